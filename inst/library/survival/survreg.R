# Parametric regression of survival times (Kalbfleisch and Prentice 2002, The Statistical Analysis
# of Failure Time Data, chapter 3). A time, or its logarithm, is the linear predictor plus `scale`
# times an error of some `shape`.
#
# The log likelihood is concave in 1 / scale and the coefficients over the scale (Burridge 1981,
# doi:10.1111/j.2517-6161.1981.tb01148.x), so Newton's method works on those.

# The logarithms of the `density` and of the chances `below` and `above` z, and the first two
# derivatives of the first.
.error_law <- function(z, shape) {
  switch(shape,
    extreme = list(
      density = z - exp(z), below = log(-expm1(-exp(z))), above = -exp(z), slope = 1 - exp(z),
      bend = -exp(z)
    ),
    logistic = list(
      density = dlogis(z, log = TRUE), below = plogis(z, log.p = TRUE),
      above = plogis(-z, log.p = TRUE), slope = -tanh(z / 2), bend = -2 * dlogis(z)
    ),
    list(
      density = dnorm(z, log = TRUE), below = pnorm(z, log.p = TRUE),
      above = pnorm(-z, log.p = TRUE), slope = -z, bend = -1
    )
  )
}

# Each observation's log likelihood at the errors `a` and `b`, and its first and second derivatives
# in them. `status` is that of an interval in Surv(), and only an interval has a `b`.
.censored_terms <- function(a, b, status, shape) {
  from <- .error_law(a, shape)
  chance <- .select(status == 2, from$below, from$above)
  if (!.absent(b)) {
    to <- .error_law(b, shape)
    larger <- .select(a > 0, from$above, to$below)
    between <- larger + log(-expm1(.select(a > 0, to$above, from$below) - larger))
    chance <- .select(status == 3, between, chance)
  }
  value <- .stored(.select(status == 1, from$density, chance))
  hazard <- .select(status == 2, 1, -1) * exp(from$density - value)
  da <- .stored(.select(status == 1, from$slope, hazard))
  db <- if (!.absent(b)) .stored(.select(status == 3, exp(to$density - value), 0))
  list(
    value = value, a = da, aa = .stored(.select(status == 1, from$bend, da * (from$slope - da))),
    b = db, bb = if (!.absent(b)) .stored(.select(status == 3, db * (to$slope - db), 0))
  )
}

# Minus the log likelihood with its derivatives. The errors are `ends$from` and `ends$to` times the
# last parameter, less the `basis` times the others. Unless it is `free`, the last stays as it is.
.censored_misfit <- function(parameters, basis, ends, shape, free) {
  p <- .ncol(basis)
  precision <- .at(parameters, p + 1L)
  shift <- .column_total(basis, parameters)
  error <- function(y) if (!.absent(y)) .stored(precision * y - shift)
  terms <- .censored_terms(error(ends$from), error(ends$to), ends$status, shape)
  slope <- function(y, j) .select(j > p, y * free, -.col(basis, .pmin(j, p)))
  deaths <- sum(ends$weights * (ends$status == 1))
  gradient <- .zeros(p + 1L)
  hessian <- .identity(p + 1L, 0)
  for (j in .positions(p + 1L)) {
    first <- terms$a * slope(ends$from, j)
    if (!.absent(ends$to)) first <- first + terms$b * slope(ends$to, j)
    own <- (j > p) * free * deaths / precision
    gradient <- .put(gradient, j, -sum(ends$weights * first) - own)
    for (k in .positions(j)) {
      second <- terms$aa * slope(ends$from, j) * slope(ends$from, k)
      if (!.absent(ends$to)) {
        mixed <- slope(ends$from, j) * slope(ends$to, k) + slope(ends$to, j) * slope(ends$from, k)
        second <- second + terms$bb * slope(ends$to, j) * slope(ends$to, k) -
          terms$a * terms$b * mixed
      }
      entry <- (k > p) * own / precision - sum(ends$weights * second)
      hessian <- .with_entry(.with_entry(hessian, j, k, entry), k, j, entry)
    }
  }
  value <- -sum(ends$weights * terms$value) - deaths * log(precision)
  list(value = value, gradient = gradient, hessian = hessian)
}

# The fit of the design `x` to the `response`. A `scale` of 0 is estimated. The search starts from
# least squares, and sees only its residuals and an orthonormal basis, so that units don't matter.
.censored_fit <- function(x, response, shape, scale) {
  p <- .ncol(x)
  free <- scale == 0
  middle <- if (.absent(response$to)) response$from else (response$from + response$to) / 2
  plain <- .least_squares(x, middle)
  unit <- if (free) max(abs(plain$residuals)) / 2 else scale
  residual <- function(y) if (!.absent(y)) .stored((y - middle + plain$residuals) / unit)
  ends <- list(
    from = residual(response$from), to = residual(response$to), status = response$status,
    weights = response$weights
  )
  basis <- .matrix(.stored(.bare(plain$basis)), .nrow(x), p)
  found <- .newton(
    function(parameters) .censored_misfit(parameters, basis, ends, shape, free),
    c(.cycle(0, p), 1), 1e-10, 100L
  )
  precision <- .at(found$x, p + 1L)
  effects <- .stored(unit * .at(found$x, .positions(p)) / precision)
  # The derivatives of the effects and of log(scale) in the parameters, then of the coefficients.
  grid <- .grid(p + 1L, p + 1L)
  last <- -.at(c(effects, 1), grid$row)
  slopes <- .select(grid$column > p, last, unit * (grid$row == grid$column)) / precision
  slopes <- .substitute(plain$r, .matrix(slopes, p + 1L, p + 1L), p)
  variance <- .inner_products(.inner_products(slopes, .ldl_inverse(found$factors)), t(slopes))
  beta <- .bare(.substitute(plain$r, .matrix(plain$effects + effects, p, 1L), p))
  deaths <- sum(response$weights * (response$status == 1))
  list(
    beta = .select(plain$kept, beta, NA_real_), kept = plain$kept, scale = unit / precision,
    variance = variance, converged = found$converged,
    loglik = -found$at$value - deaths * log(unit) - response$stretch
  )
}

# The ends of each observation on the scale of the model, and the `stretch` of the densities that
# this scale causes.
.censored_response <- function(frame, censoring, logs) {
  y <- frame$y
  status <- .col(y, .ncol(y))
  if (censoring == "left") status <- 2 - status
  scaled <- function(times) if (logs) log(times) else times
  from <- .stored(scaled(.col(y, 1L)))
  to <- if (censoring == "interval") .stored(.select(status == 3, scaled(.col(y, 2L)), from))
  if (!is.finite(sum(from, to))) stop("Invalid survival times for this distribution")
  if (all(status == 0) || all(status == 2)) .refuse_task("every time is censored on one side")
  weights <- .cycle(.real(.either(frame$weights, 1)), frame$n)
  list(
    from = .less_offset(from, frame$offset), to = if (!.absent(to)) .less_offset(to, frame$offset),
    status = .stored(status), weights = weights,
    stretch = if (logs) sum(weights * from * (status == 1)) else 0
  )
}

add_classes(records = c("survreg", "summary.survreg"))
declare(survreg.control, package = "survival", effects = "none")
declare(
  survreg,
  package = "survival", effects = "calls", classes = c(frames, "formula"),
  lazy = c("subset", "weights"), options = c("contrasts", "na.action")
)
survreg <- function(formula, data = NULL, weights, subset, na.action, dist = "weibull", scale = 0,
                    control = list()) {
  law <- if (.known(dist) && .known(scale) && .known(control)) .survreg_law(dist, scale, control)
  if (.absent(law)) .refuse("That `dist`, `scale` or `control` is not supported.")
  given <- .survival_data(formula, data, list(
    subset = if (!missing(subset)) .thunk(subset), weights = if (!missing(weights)) .thunk(weights),
    na.action = if (!missing(na.action)) .action_name(na.action)
  ), "No (non-missing) observations")
  if (given$censoring == "counting") stop("start-stop type Surv objects are not supported")
  frame <- .survival_frame(given, data, FALSE, NULL)
  if (length(frame$specials) > 0L) .refuse("Strata and clusters are not supported.")
  if (length(frame$layout$terms) == 0L && !frame$layout$intercept) .refuse("The model is empty.")
  response <- .censored_response(frame, given$censoring, law$logs)
  fit <- .unit(.censored_fit(frame$x, response, law$shape, law$scale))
  if (!fit$converged) warning("Ran out of iterations and did not converge")
  null <- .unit(.censored_fit(matrix(1, frame$n, 1L), response, law$shape, law$scale))
  .survreg_record(frame, law, fit, null)
}

.survreg_record <- function(frame, law, fit, null) {
  free <- law$scale == 0
  alone <- length(frame$layout$terms) == 0L
  labels <- c(colnames(frame$x), if (free) "Log(scale)")
  df <- length(labels)
  beta <- .named(fit$beta, colnames(frame$x))
  grid <- .grid(df, df)
  variance <- .entry(fit$variance, grid$row, grid$column)
  result <- .varying_record(
    list(
      c(
        "coefficients", "icoef", "var", "loglik", "iter", "linear.predictors", "df", "scale", "idf",
        "df.residual", "terms"
      ),
      contrasts = frame$has_factors, xlevels = frame$has_factors, "means",
      weights = !.absent(frame$weights), c("call", "dist", "y"), na.action = frame$omits
    ),
    coefficients = beta, var = .matrix(variance, df, df, if (alone) labels, if (alone) labels),
    loglik = c(null$loglik, fit$loglik), df = df, scale = fit$scale, idf = 1 + free,
    linear.predictors = .plus_offset(.linear_predictor(fit, frame$x), frame$offset),
    df.residual = .count(frame$n) - df, dist = law$name
  )
  .set(result, class = "survreg", .state = list(
    frame = frame, law = law, fit = fit, labels = labels, call = .fitting_call("survival::survreg")
  ))
}
