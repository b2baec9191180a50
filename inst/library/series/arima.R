# arima(). The series is differenced, and its regression is taken out by least squares. The
# parameters are the coefficients of arma.R, and then shifts along an orthonormal basis of the
# regressors. The search starts and stops where R's does, since a likelihood may have several peaks.

.differenced <- function(x, differences) {
  m <- length(differences) - 1L
  if (m == 0L) x else .moving_sums(x, differences, 1L, FALSE)[-seq_len(m)]
}

# The differenced series `y` less its `plain` regression on the `x`, whose shifts have this `unit`.
.arima_problem <- function(values, x, orders) {
  y <- .stored(.differenced(values, orders$differences))
  count <- sum(!is.na(y))
  if (count == 0L) stop("too few non-missing observations")
  if (.absent(x)) {
    return(list(y = y, orders = orders, count = count, size = length(orders$labels)))
  }
  columns <- lapply(.unrolled(ncol(x)), function(k) .differenced(x[, k], orders$differences))
  design <- matrix(unlist(columns), ncol = ncol(x))
  if (!.holds(!is.na(y))) design <- design * !is.na(y)
  plain <- .least_squares(design, .select(is.na(y), 0, y))
  if (!all(plain$kept)) stop("non-finite value supplied by optim")
  list(
    y = .stored(.select(is.na(y), NA_real_, plain$residuals)), orders = orders, count = count,
    size = length(orders$labels) + ncol(x), plain = plain, regressors = ncol(x),
    basis = .matrix(.stored(.bare(plain$basis)), .size(y), .ncol(x)),
    unit = 10 * sqrt(sum(plain$residuals^2) / (count - ncol(x)))
  )
}

.shifts_of <- function(problem, parameters) {
  problem$unit * parameters[length(problem$orders$labels) + seq_len(problem$regressors)]
}

.arima_series <- function(problem, parameters) {
  if (.absent(problem$plain)) {
    return(problem$y)
  }
  .stored(problem$y - .column_total(problem$basis, .shifts_of(problem, parameters)))
}

# The parameters with `f` applied to those of each of the `kinds`.
.with_kinds_changed <- function(parameters, orders, kinds, f) {
  for (at in orders$at[kinds]) {
    if (length(at) > 0L) parameters[at] <- f(parameters[at])
  }
  parameters
}

# The search for the exact likelihood sees atanh() of the partial autocorrelations, so that it can't
# leave the stationary models (Jones 1980, doi:10.1080/00401706.1980.10486171).
.from_free <- function(parameters, orders) {
  .with_kinds_changed(parameters, orders, c("ar", "sar"), function(x) .coefficients_of(tanh(x)))
}

.arima_misfit <- function(at) (log(at$squares / at$count) + at$logs / at$count) / 2

.arima_objective <- function(problem, parameters, exact) {
  orders <- problem$orders
  y <- .arima_series(problem, parameters)
  process <- .arma_process(orders, .select(exact, .from_free(parameters, orders), parameters))
  if (exact) {
    .arima_misfit(.kalman_filter(process, y))
  } else {
    .arima_misfit(.conditional_filter(process, y, orders$p, orders$q))
  }
}

.exact_start <- function(parameters, orders) {
  for (kind in list("ar", "sar")) {
    if (length(orders$at[[kind]]) > 0L && !.is_stationary(parameters[orders$at[[kind]]])) {
      stop("non-stationary ", if (kind == "sar") "seasonal ", "AR part from CSS")
    }
  }
  .with_kinds_changed(parameters, orders, c("ar", "sar"), function(x) atanh(.partials_of(x)))
}

# Pass 1 minimises the conditional squares, and pass 2 goes on to the exact likelihood. The result
# has the `parameters`, their `covariance` and the `code` of optim().
.arima_search <- function(problem, method, control) {
  orders <- problem$orders
  n <- problem$size
  settings <- .optim_settings(control, n, "BFGS")
  evaluator <- function(exact) {
    objective <- function(x) .unit(.arima_objective(problem, .stored(x), exact))
    .scaled_problem(numeric(n), objective, NULL, settings)$evaluate
  }
  x <- .zeros(n)
  code <- 0L
  skips <- method == "ML" || method == "CSS-ML" && anyNA(problem$y)
  for (pass in .span(1L + skips, 1L + (method != "CSS"))) {
    if (pass == 2L) x <- .exact_start(x, orders)
    found <- .variable_metric(evaluator(pass == 2L), x, settings)
    code <- found$code
    if (code == 0L || pass == 2L || method == "CSS") x <- found$x
    if (method != "CSS") x <- .with_kinds_changed(x, orders, c("ma", "sma"), .invertible)
  }
  exact <- method != "CSS"
  if (exact && code > 0L) warning("possible convergence problem: optim gave code = ", code)
  evaluate <- evaluator(exact)
  hessian <- .differenced_hessian(
    function(x, from) evaluate(x, FALSE, TRUE, from)$gradient, x, .cycle(1e-3, n), TRUE
  )
  parameters <- if (exact) .from_free(x, orders) else x
  slopes <- .identity(n)
  for (j in .positions(n * exact)) {
    moved <- .from_free(.moved(x, j, .at(x, j) + 1e-3), orders)
    slopes <- .with_entries(slopes, 1L, j, (moved - parameters) / 1e-3)
  }
  covariance <- .inner_products(slopes, solve(hessian * problem$count, t(slopes)))
  list(parameters = parameters, covariance = covariance, code = code)
}

# The coefficients and their covariance, in the units of the regressors.
.arima_estimates <- function(problem, found) {
  if (.absent(problem$plain)) {
    return(list(values = found$parameters, covariance = found$covariance))
  }
  k <- problem$regressors
  own <- problem$size - k + seq_len(k)
  root <- .inverse_root(problem$plain)
  slopes <- diag(problem$size)
  slopes[own, own] <- root * problem$unit
  values <- found$parameters
  values[own] <- problem$plain$beta + .bare(root %*% .shifts_of(problem, values))
  list(values = values, covariance = slopes %*% tcrossprod(found$covariance, slopes))
}

# The regressors as a matrix with names. `code` is that of the argument.
.arima_regressors <- function(xreg, code, n, has_mean) {
  if (!.absent(xreg) && NROW(xreg) != n) stop("lengths of 'x' and 'xreg' do not match")
  x <- if (!.absent(xreg)) as.matrix(xreg)
  labels <- if (!.absent(x)) {
    .either(colnames(x), paste0(.code_text(code), if (ncol(x) > 1L) seq_len(ncol(x))))
  }
  labels <- c(if (has_mean) "intercept", labels)
  if (!.known(labels)) .refuse("The regressors must be the same in every task.")
  if (anyNA(x)) .refuse_task("a regressor is missing")
  if (length(labels) > 0L) {
    matrix(c(rep(1, has_mean * n), as.numeric(x)), n, length(labels), dimnames = list(NULL, labels))
  }
}

add_classes(records = "Arima")
declare(arima, effects = "calls", classes = c(series, frames), dims = 2, lazy = "xreg")
arima <- function(x, order = c(0L, 0L, 0L), seasonal = c(0L, 0L, 0L), xreg = NULL,
                  include.mean = TRUE, method = "CSS-ML", optim.control = list()) {
  fixed <- .known(order) && .known(seasonal) && .known(include.mean) && .known(method)
  frequency <- .frequency_of(x)
  # A frequency that only the task knows is expected to be 1.
  if (!.known(frequency) && .holds(frequency == 1)) frequency <- 1
  orders <- if (fixed && .known(frequency)) .arima_orders(order, seasonal, frequency)
  if (.absent(orders)) .refuse("The orders and the options must be the same in every task.")
  if (!all(names(optim.control) %in% c("maxit", "reltol"))) {
    .refuse("`optim.control` can only have `maxit` and `reltol`.")
  }
  method <- .choice(method, c("CSS-ML", "ML", "CSS"))
  values <- .real(.numeric(.one_series(x)))
  lost <- length(orders$differences) - 1L
  if (length(values) <= lost) stop("too few non-missing observations")
  if (lost > 0L && anyNA(values)) .refuse_task("a series with NA can't be differenced")
  has_mean <- include.mean && lost == 0L
  regressors <- .arima_regressors(xreg, .code(.thunk(xreg)), length(values), has_mean)
  problem <- .arima_problem(values, unname(regressors), orders)
  found <- if (problem$size > 0L) {
    .arima_search(problem, method, optim.control)
  } else {
    list(parameters = numeric(), code = 0L)
  }
  estimates <- .arima_estimates(problem, found)
  labels <- c(orders$labels, colnames(regressors))
  beta <- estimates$values[length(orders$labels) + seq_along(colnames(regressors))]
  state <- list(
    orders = orders, process = .arma_process(orders, found$parameters), has_mean = has_mean,
    y = .arima_series(problem, found$parameters), beta = beta, times = .at_times_of(values, x),
    levels = if (.absent(regressors)) values else values - .bare(unname(regressors) %*% beta)
  )
  .arima_record(state, estimates, labels, method == "CSS", found$code, problem$count)
}

.arima_record <- function(state, estimates, labels, conditional, code, count) {
  orders <- state$orders
  lost <- length(orders$differences) - 1L
  n <- length(labels)
  at <- if (conditional) {
    .conditional_filter(state$process, state$y, orders$p, orders$q)
  } else {
    .kalman_filter(state$process, state$y, TRUE)
  }
  first <- if (conditional || lost == 0L) {
    numeric(lost)
  } else {
    .bare(.diffuse_whitener(orders$differences) %*% state$levels[seq_len(lost)])
  }
  loglik <- -count * (.arima_misfit(at) + (1 + log(2 * pi)) / 2)
  result <- .record(
    c(
      "coef", "sigma2", "var.coef", "mask", "loglik", "aic", "arma", "residuals", "call", "series",
      "code", "n.cond", "nobs", "model"
    ),
    coef = .named(estimates$values, labels),
    sigma2 = at$squares / if (conditional) at$count else count,
    var.coef = if (n > 0L) .matrix(estimates$covariance, n, n, labels, labels) else numeric(),
    mask = rep(TRUE, n), loglik = loglik, aic = if (conditional) NA else 2 * (n + 1 - loglik),
    arma = orders$arma, residuals = .at_times_of(c(first, at$errors), state$times), code = code,
    nobs = count
  )
  .set(result, class = "Arima", .state = state)
}

declare(
  coef.Arima, vcov.Arima, logLik.Arima, predict.Arima,
  effects = "none", classes = c("Arima", series, frames), dims = 2
)
coef.Arima <- function(object) object$coef
vcov.Arima <- function(object) object$var.coef
logLik.Arima <- function(object) {
  value <- if (is.na(object$aic)) NA_real_ else object$loglik
  .log_likelihood(value, df = length(object$coef) + 1, nobs = object$nobs)
}

# The first n values of `x`, with zeros after its end, through the recursive filters of the `ar`
# coefficients and then of the `differences`. That has the `past` before its start.
.integrated <- function(x, n, ar, differences, past = numeric(length(differences) - 1L)) {
  values <- .fed_back(.select(.positions(n) <= .size(x), .take(x, .positions(n)), 0), ar, 0 * ar)
  .stored(if (length(differences) > 1L) .fed_back(values, -differences[-1L], past) else values)
}

predict.Arima <- function(object, n.ahead = 1L, newxreg = NULL, se.fit = TRUE) {
  if (!.known(se.fit)) .refuse("`se.fit` must be the same in every task.")
  state <- .state_of(object)
  ar <- state$process$ar
  if (!.is_stationary(ar)) .refuse_task("the model is not stationary")
  if ((if (.absent(newxreg)) 0L else NCOL(newxreg)) != length(state$beta) - state$has_mean) {
    stop("'xreg' and 'newxreg' have different numbers of columns")
  }
  n <- .size_argument(n.ahead, "n.ahead")
  if (n == 0L || !.absent(newxreg) && NROW(newxreg) != n) {
    .refuse_task("`n.ahead` must be positive, with a row of `newxreg` for each step")
  }
  differences <- state$orders$differences
  at <- .kalman_filter(state$process, state$y)
  past <- rev(state$levels)[seq_len(length(differences) - 1L)]
  values <- .integrated(at$state, n, ar, differences, past)
  if (length(state$beta) > 0L) {
    ahead <- c(rep(1, state$has_mean * n), if (!.absent(newxreg)) as.numeric(as.matrix(newxreg)))
    values <- values + .bare(matrix(ahead, n) %*% state$beta)
  }
  times <- .attr(state$times, "tsp")
  later <- function(x) .series_of(x, times[[2L]] + 1 / times[[3L]], times[[3L]])
  if (!se.fit) {
    return(later(values))
  }
  # The error of a forecast is that of the next state, and then the innovations that follow it.
  of_state <- .integrated(1, n, ar, differences)
  of_innovations <- .integrated(state$process$ma, n, ar, differences)
  variances <- .each(.positions(n), 0, function(h) {
    grid <- .grid(.pmin(h, .size(ar)), .pmin(h, .size(ar)))
    entries <- .entry(at$covariance, .pmax(grid$row, grid$column), .pmin(grid$row, grid$column))
    sum(entries * .at(of_state, h + 1L - grid$row) * .at(of_state, h + 1L - grid$column)) +
      sum(.at(of_innovations, .positions(h - 1L))^2)
  })
  list(pred = later(values), se = later(sqrt(variances * object$sigma2)))
}
