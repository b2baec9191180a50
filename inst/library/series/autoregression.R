# Autocorrelations, and autoregressions by the recursion of Levinson and Durbin (Brockwell and Davis
# 1991, Time Series: Theory and Methods, sections 8.1 and 8.2).

# For the lags 0 to `most`, of a series whose mean is 0. Pairs with an NA are left out.
.lagged_products <- function(x, most) {
  n <- .size(x)
  .each(.positions(most + 1L) - 1L, 0, function(lag) {
    products <- .at(x, .positions(n - lag)) * .at(x, .positions(n - lag) + lag)
    pairs <- sum(!is.na(products))
    .select(pairs > 0L, sum(products, na.rm = TRUE) / (pairs + lag), NA_real_)
  })
}

# The coefficients of order m, from those of order m - 1 and the partial autocorrelation k.
.raised_order <- function(ar, m, k) {
  j <- .positions(.size(ar))
  .stored(.select(j < m, ar - k * .at(ar, .pmax(m - j, 1L)), .select(j == m, k, 0)))
}

.coefficients_of <- function(partials) {
  ar <- .zeros(.size(partials))
  for (m in .positions(.size(partials))) ar <- .raised_order(ar, m, .at(partials, m))
  ar
}

# What the coefficients of order m - 1 make of the `covariances`, which start at lag 0, for lag m.
.explained_covariance <- function(ar, covariances, m) {
  total <- 0
  for (j in .positions(.pmin(m - 1L, .size(ar)))) {
    total <- total + .at(ar, j) * .at(covariances, m + 1L - j)
  }
  total
}

.partials_from <- function(covariances) {
  ar <- partials <- .zeros(.size(covariances) - 1L)
  variance <- .at(covariances, 1L)
  for (m in .positions(.size(partials))) {
    k <- (.at(covariances, m + 1L) - .explained_covariance(ar, covariances, m)) / variance
    partials <- .put(partials, m, k)
    ar <- .raised_order(ar, m, k)
    variance <- variance * (1 - k^2)
  }
  partials
}

# Burg's, which minimise the errors forwards and backwards together (Percival and Walden 1993,
# Spectral Analysis for Physical Applications, section 9.5).
.burg_partials <- function(x, most) {
  partials <- .zeros(most)
  ahead <- behind <- .stored(x)
  for (m in .positions(most)) {
    at <- .positions(.size(x) - m)
    f <- .stored(.at(ahead, at + 1L))
    b <- .stored(.at(behind, at))
    k <- 2 * sum(f * b) / sum(f^2 + b^2)
    partials <- .put(partials, m, k)
    ahead <- .put_run(ahead, 1L, f - k * b)
    behind <- .put_run(behind, 1L, b - k * f)
  }
  partials
}

.by_lag <- function(x) .set(.bare(x), dim = c(length(x), 1L, 1L))

.complete_series <- function(x) {
  if (anyNA(.one_series(x))) stop("missing values in object")
  .real(.numeric(x))
}

add_classes(records = "ar")
declare(pacf, Box.test, ar, ar.yw, ar.burg, ar.ols, effects = "none", classes = series)
pacf <- function(x, lag.max = NULL, plot = TRUE) {
  if (plot) .refuse("Use `plot = FALSE`.")
  values <- .complete_series(x)
  most <- min(.either(lag.max, floor(10 * log10(length(x)))), length(x) - 1L)
  if (most < 1) stop("'lag.max' must be at least 1")
  partials <- .partials_from(.lagged_products(.centred(values), .extent(most)))
  result <- .record(
    c("acf", "type", "n.used", "lag", "series", "snames"),
    acf = .by_lag(partials), type = "partial", n.used = length(x),
    lag = .by_lag(seq_along(partials) / .frequency_of(x))
  )
  .set(result, class = "acf")
}

# The tests of Box and Pierce (1970, doi:10.1080/01621459.1970.10481180) and of Ljung and Box (1978,
# doi:10.1093/biomet/65.2.297).
Box.test <- function(x, lag = 1, type = "Box-Pierce", fitdf = 0) {
  values <- .real(.numeric(.one_series(x)))
  if (.size(lag) != 1L || !isTRUE(lag >= 1 & lag == trunc(lag))) {
    .refuse_task("`lag` must be a positive whole number")
  }
  n <- sum(!is.na(values))
  covariances <- .lagged_products(.stored(values - mean(values, na.rm = TRUE)), .extent(lag))
  k <- .positions(.extent(lag))
  squares <- .pmin((.at(covariances, k + 1L) / .at(covariances, 1L))^2, 1)
  adjusts <- .choice(type, c("Box-Pierce", "Ljung-Box")) == "Ljung-Box"
  statistic <- n * sum(squares * .select(adjusts, (n + 2) / (.real(n) - k), 1))
  .test_result(
    .test_fields(),
    statistic = c(`X-squared` = statistic), parameter = c(df = lag - fitdf),
    p.value = 1 - pchisq(statistic, lag - fitdf)
  )
}

ar <- function(x, aic = TRUE, order.max = NULL, method = "yule-walker", demean = TRUE) {
  if (!.known(method)) .refuse("`method` must be the same in every task.")
  switch(.choice(method, c("yule-walker", "burg", "ols", "yw"), "mle"),
    burg = ar.burg(x, aic, order.max, demean),
    ols = ar.ols(x, aic, order.max, demean),
    ar.yw(x, aic, order.max, demean)
  )
}

ar.yw <- function(x, aic = TRUE, order.max = NULL, demean = TRUE) {
  .recursive_autoregression(x, aic, order.max, demean, FALSE)
}
ar.burg <- function(x, aic = TRUE, order.max = NULL, demean = TRUE) {
  .recursive_autoregression(x, aic, order.max, demean, TRUE)
}

.highest_order <- function(x, order.max) {
  n <- length(x)
  most <- round(.either(order.max, min(n - 1L, floor(10 * log10(n)))))
  if (most < 1) .refuse_task("`order.max` must be at least 1")
  if (most >= n) stop("'order.max' must be < 'n.obs'")
  most
}

# What the coefficients leave of a series, with NA where it has no past.
.autoregression_errors <- function(gaps, ar) {
  .moving_sums(gaps, .stored(c(1, -ar)), 1L, FALSE)
}

.recursive_autoregression <- function(x, aic, order.max, demean, burg) {
  values <- .complete_series(x)
  n <- length(values)
  centre <- if (demean) mean(values) else 0
  gaps <- .stored(values - centre)
  most <- .highest_order(x, order.max)
  covariances <- .lagged_products(gaps, .extent(most))
  if (!isTRUE(.at(covariances, 1L) > 0)) {
    if (burg) .refuse_task("the series is constant") else stop("zero-variance series")
  }
  partials <- if (burg) .burg_partials(gaps, .extent(most)) else .partials_from(covariances)
  variances <- .at(covariances, 1L) * cumprod(c(1, 1 - partials^2))
  criteria <- n * log(variances) + 2 * seq_along(variances)
  order <- if (aic) which.min(criteria) - 1L else most
  ar <- .coefficients_of(.at(partials, .positions(.extent(order))))
  variance <- .at(variances, .size(ar) + 1L) * if (burg) 1 else n / (n - order - 1)
  grid <- .grid(.size(ar), .size(ar))
  toeplitz <- .matrix(.at(covariances, abs(grid$row - grid$column) + 1L), .size(ar), .size(ar))
  errors <- .autoregression_errors(gaps, ar)
  orders <- if (.known(most)) as.character(0:most) else .as(seq_along(criteria) - 1L, "numeral")
  result <- .varying_record(
    list(
      c(
        "order", "ar", "var.pred", "x.mean", "aic", "n.used", "n.obs", "order.max", "partialacf",
        "resid", "method", "series", "frequency", "call"
      ),
      asy.var.coef = order > 0
    ),
    order = order, ar = ar, var.pred = variance, x.mean = centre,
    aic = .named(criteria - min(criteria), orders), n.used = n,
    n.obs = n, order.max = most, partialacf = .by_lag(partials), resid = .like_series(errors, x),
    method = if (burg) "Burg" else "Yule-Walker", frequency = .frequency_of(x),
    asy.var.coef = .ldl_inverse(.ldl(toeplitz)) * variance / n
  )
  .set(result, class = "ar")
}

ar.ols <- function(x, aic = TRUE, order.max = NULL, demean = TRUE, intercept = demean) {
  if (!isFALSE(aic)) .refuse_task("least squares needs `aic = FALSE`")
  if (!.known(intercept)) .refuse("`intercept` must be the same in every task.")
  values <- .complete_series(x)
  centre <- if (demean) mean(values) else 0
  gaps <- .stored(values - centre)
  order <- .highest_order(x, order.max)
  lags <- embed(gaps, order + 1)
  design <- cbind(if (intercept) 1, lags[, -1L, drop = FALSE])
  fit <- .least_squares(design, .col(lags, 1L))
  if (!all(fit$kept)) .refuse_task("the lags are collinear")
  variance <- mean(fit$residuals^2)
  errors <- .standard_errors(fit, sqrt(variance))
  own <- .positions(.extent(order)) + intercept
  result <- .record(
    c(
      "order", "ar", "var.pred", "x.mean", "x.intercept", "aic", "n.used", "n.obs", "order.max",
      "partialacf", "resid", "method", "series", "frequency", "call", "asy.se.coef"
    ),
    order = order, ar = .by_lag(.at(fit$beta, own)), var.pred = variance, x.mean = centre,
    x.intercept = if (intercept) .at(fit$beta, 1L), n.used = length(x), n.obs = length(x),
    order.max = order, resid = .like_series(c(rep(NA_real_, order), fit$residuals), x),
    method = "Unconstrained LS", frequency = .frequency_of(x),
    asy.se.coef = list(x.mean = if (intercept) .at(errors, 1L) else 0, ar = .at(errors, own))
  )
  .set(result, class = "ar")
}
