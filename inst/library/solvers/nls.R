# Nonlinear least squares by the Gauss-Newton method with step halving, which stops by the relative
# offset (Bates and Watts 1988, "Nonlinear Regression Analysis and Its Applications", section 2.2).

# The `values` of model(x), and their derivatives by forward or `central` differences.
.with_jacobian <- function(model, x, n, central) {
  p <- .size(x)
  columns <- .matrix(.zeros(n * (p + 1L)), n, p + 1L)
  steps <- .Machine$double.eps^(1 / (2 + central)) * .select(x == 0, 1, abs(x))
  for (k in .positions(p * (1L + central) + 1L) - 1L) {
    j <- .select(k > p, k - p, k)
    step <- .select(k > p, -1, 1) * .at(steps, .pmax(j, 1L))
    values <- model(.moved(x, j, .at(x, .pmax(j, 1L)) + step))
    columns <- .with_entries(columns, 1L, j + 1L, .select(k > p, .col(columns, j + 1L), 0) +
      .select(k > p, -values, values))
  }
  if (!is.finite(sum(0 * columns))) {
    stop("Missing value or an infinity produced when evaluating the model")
  }
  grid <- .grid(n, p)
  rises <- .at(columns, .positions(n * p) + n) - .select(central, 0, .at(columns, grid$row))
  slopes <- rises / (.at(steps, grid$column) * (1 + central))
  list(values = .col(columns, 1L), slopes = .matrix(slopes, n, p))
}

.gauss_newton <- function(model, start, y, roots, settings) {
  n <- .size(y)
  x <- best <- .stored(start)
  increment <- .zeros(.size(x))
  floor <- (n - .size(x)) * settings$scaleOffset^2
  least <- offset <- Inf
  factor <- 1
  steps <- -1L
  repeat {
    at <- .with_jacobian(model, x, n, settings$nDcentral)
    gaps <- roots * (y - at$values)
    fit <- .least_squares(at$slopes * roots, gaps)
    code <- 1L
    if (!all(fit$kept)) {
      if (steps < 0L) stop("singular gradient matrix at initial parameter estimates")
      break
    }
    if (sum(gaps^2) <= least) {
      steps <- steps + 1L
      code <- 3L * (steps >= settings$maxiter)
      if (code == 3L) break
      offset <- sqrt(sum(fit$effects^2) / (floor + sum(fit$residuals^2)))
      if (.is_true(offset <= settings$tol)) break
      least <- sum(gaps^2)
      best <- x
      increment <- fit$beta
      factor <- min(2 * factor, 1)
    } else {
      factor <- factor / 2
      code <- 2L
      if (factor < settings$minFactor) break
    }
    x <- .stored(best + factor * increment)
  }
  fit$beta <- x
  list(fit = fit, fitted = at$values, gaps = gaps, code = code, steps = steps, offset = offset)
}

# The values of the variables and the weights, in the observations that are complete and `chosen`.
.curve_data <- function(parts, formula, data, chosen, weights) {
  variables <- lapply(parts$variables, function(code) .evaluate(code, data, formula))
  n <- .size(.evaluate(parts$response, variables, formula))
  complete <- .cycle(TRUE, n)
  for (variable in c(variables, list(.either(weights, 0)))) {
    if (.type(variable) == "list" || is.matrix(variable)) .refuse("The variables must be vectors.")
    if (!.proven(!is.na(variable))) {
      complete <- complete & !(.size(variable) == n & .cycle(is.na(variable), n))
    }
  }
  if (.absent(chosen) && .holds(complete)) {
    return(list(variables = variables, weights = weights, omits = FALSE))
  }
  rows <- if (.absent(chosen)) seq_len(n) else seq_len(n)[chosen]
  usable <- .is_true(.take(complete, rows))
  .apply_na_action(data, usable)
  rows <- .keep(rows, usable)
  variables <- lapply(variables, function(x) if (.size(x) == n) x[rows] else x)
  list(variables = variables, weights = weights[rows], omits = !all(usable))
}

# The list `start`, with the elements of the vector x in place of its own.
.relisted <- function(x, start) {
  done <- 0L
  for (k in .unrolled(length(start))) {
    part <- .field(start, k)
    start <- .set_field(start, k, .at(x, .positions(.size(part)) + done))
    done <- done + .size(part)
  }
  start
}

add_classes(records = c("nls", "summary.nls"))
declare(nls.control, effects = "none")
declare(
  nls,
  effects = "calls", classes = c(numbers, frames, "formula"), lazy = c("subset", "weights"),
  options = "na.action"
)
nls <- function(formula, data = NULL, start, control = list(), algorithm = "default", trace = FALSE,
                subset, weights) {
  if (missing(start)) .refuse("It needs `start`.")
  if (!identical(algorithm, "default") || !isFALSE(trace)) {
    .refuse("Only the default `algorithm` is supported, without `trace`.")
  }
  settings <- .settings(control, nls.control())
  if (!.known(settings$maxiter) || !.known(settings$minFactor) || settings$maxiter < 1L) {
    .refuse("`maxiter` and `minFactor` must be positive, and the same in every task.")
  }
  start <- as.list(start)
  if (!.is_formula(formula) || !.known(names(start))) {
    .refuse("It needs a formula, and fixed names.")
  }
  parts <- .curve_parts(.code(formula), names(start))
  if (!parts$usable) .refuse("The formula needs a response, and the parameters on its right side.")
  given <- function(code) .evaluate(.code(code), data, code)
  frame <- .curve_data(
    parts, formula, data, if (!missing(subset)) given(.thunk(subset)),
    if (!missing(weights)) .numeric(given(.thunk(weights)))
  )
  y <- .stored(.real(.numeric(.evaluate(parts$response, frame$variables, formula))))
  if (any(frame$weights < 0)) stop("missing or negative weights not allowed")
  if (!is.finite(sum(y))) .refuse_task("the response must be finite")
  roots <- if (missing(weights)) 1 else .cycle(sqrt(frame$weights), .size(y))
  curve <- function(x, variables) .evaluate(parts$model, c(.relisted(x, start), variables), formula)
  model <- function(x) {
    values <- .real(.numeric(curve(x, frame$variables)))
    if (.size(values) != 1L && .size(values) != .size(y)) .refuse_task("the lengths must agree")
    .cycle(values, .size(y))
  }
  first <- unlist(start)
  found <- .gauss_newton(model, .start_of(first), y, roots, settings)
  messages <- .curve_messages(settings$minFactor, settings$maxiter)
  for (code in .unrolled(3L)) {
    if (found$code != code) next
    if (settings$warnOnly) warning(messages[[code + 1L]]) else stop(messages[[code + 1L]])
  }
  result <- .varying_record(
    list(
      c("m", "convInfo", "data", "call"),
      na.action = frame$omits, "dataClasses", weights = !missing(weights), "control"
    ),
    convInfo = list(
      isConv = found$code == 0L, finIter = found$steps, finTol = found$offset,
      stopCode = found$code, stopMessage = .take(messages, found$code + 1L)
    ),
    weights = frame$weights, control = settings
  )
  state <- list(
    fit = found$fit, fitted = found$fitted, gaps = found$gaps, y = y, weights = frame$weights,
    labels = names(first), curve = curve, variables = frame$variables
  )
  .set(result, class = "nls", .state = state)
}

# What the methods of a fit need, which is lost if the fit is changed.
.own_state <- function(object) {
  state <- .attr(object, ".state")
  if (.absent(state) || !.holds(!is.null(state))) {
    .refuse("It works only on a model that is fitted within the task, and not changed.")
  }
  state
}

declare(
  coef.nls, deviance.nls, nobs.nls, df.residual.nls, sigma.nls, fitted.nls, residuals.nls, vcov.nls,
  logLik.nls, summary.nls,
  effects = "none", classes = "nls"
)
coef.nls <- function(object) .named(.own_state(object)$fit$beta, .own_state(object)$labels)
deviance.nls <- function(object) sum(.own_state(object)$gaps^2)
df.residual.nls <- function(object) nobs.nls(object) - length(.own_state(object)$fit$beta)
sigma.nls <- function(object) sqrt(deviance.nls(object) / df.residual.nls(object))
fitted.nls <- function(object) .set(.own_state(object)$fitted, label = "Fitted values")

nobs.nls <- function(object) {
  state <- .own_state(object)
  if (.absent(state$weights)) length(state$y) else sum(state$weights != 0)
}

residuals.nls <- function(object, type = "response") {
  state <- .own_state(object)
  if (.choice(type, c("response", "pearson")) == "response") {
    .set(state$y - state$fitted, label = "Residuals")
  } else {
    .set(state$gaps / sigma.nls(object), label = "Standardized residuals")
  }
}

.curve_covariance <- function(state) {
  p <- .size(state$fit$beta)
  .matrix(tcrossprod(.inverse_root(state$fit)), p, p, state$labels, state$labels)
}

vcov.nls <- function(object) .curve_covariance(.own_state(object)) * sigma.nls(object)^2

logLik.nls <- function(object) {
  state <- .own_state(object)
  n <- nobs.nls(object)
  weights <- .either(state$weights, 1)
  value <- sum(log(weights + (weights == 0))) - n * (1 + log(2 * pi * deviance.nls(object) / n))
  .set(value / 2, df = length(state$fit$beta) + 1L, nall = n, nobs = n, class = "logLik")
}

summary.nls <- function(object) {
  state <- .own_state(object)
  df <- df.residual.nls(object)
  sigma <- sigma.nls(object)
  table <- .coefficient_table(state$fit, state$labels, sigma, "t", function(q) pt(q, df))
  result <- .record(
    c(
      "formula", "residuals", "sigma", "df", "cov.unscaled", "call", "convInfo", "control",
      "na.action", "coefficients", "parameters"
    ),
    residuals = state$gaps, sigma = sigma, df = c(length(state$fit$beta), df),
    cov.unscaled = .curve_covariance(state), convInfo = object$convInfo, coefficients = table,
    parameters = table
  )
  .set(result, class = "summary.nls")
}

declare(predict.nls, effects = "calls", classes = c("nls", frames))
predict.nls <- function(object, newdata) {
  state <- .own_state(object)
  if (missing(newdata)) {
    return(state$fitted)
  }
  older <- state$variables[!names(state$variables) %in% names(newdata)]
  state$curve(state$fit$beta, c(older, as.list(newdata)))
}
