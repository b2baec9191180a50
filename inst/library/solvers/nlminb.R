# nlminb(), by the shared quasi-Newton method. R's takes other steps to the same minimum.

.nlminb_settings <- function(control) {
  settings <- .settings(control, list(
    eval.max = 200L, iter.max = 150L, trace = 0, abs.tol = 0, rel.tol = 1e-10, x.tol = 1.5e-8
  ))
  if (!all(names(control) %in% names(settings)) || !identical(settings$trace + 0, 0)) {
    .refuse("`control` may set only `eval.max`, `iter.max`, `rel.tol` and `x.tol`.")
  }
  if (settings$abs.tol != 0) .refuse_task("`abs.tol` is not supported")
  # R's results would then depend on its steps.
  if (min(settings$eval.max, settings$iter.max) < 50L || settings$rel.tol > 1e-8 ||
        settings$x.tol > 1e-5) {
    .refuse_task(
      "nlminb() can't stop early: its limits must be 50 or more, and its tolerances small"
    )
  }
  settings
}

declare(nlminb, effects = "calls", classes = numbers, dims = 2)
nlminb <- function(start, objective, gradient = NULL, hessian = NULL, ..., scale = 1,
                   control = list(), lower = -Inf, upper = Inf) {
  settings <- .nlminb_settings(control)
  n <- .size(start)
  if (!isTRUE(all(scale > 0))) .refuse_task("`scale` must be positive")
  scale <- .cycle(.real(.numeric(scale)), n)
  lower <- .real(.numeric(lower))
  upper <- .real(.numeric(upper))
  if (!isTRUE(all(lower <= upper))) .refuse_task("`lower` must not exceed `upper`")
  if (!missing(scale)) {
    lower <- .cycle(lower, n) * scale
    upper <- .cycle(upper, n) * scale
  }
  unscaled <- function(x) .set(x / scale, names = names(start))
  f <- function(x) {
    value <- .real(.numeric(objective(unscaled(x), ...)))
    if (.size(value) != 1L) .refuse_task("the objective must give one number")
    if (is.na(value[[1L]])) warning("NA/NaN function evaluation")
    .select(is.na(value[[1L]]), Inf, value[[1L]])
  }
  evaluate <- function(x) {
    if (.absent(gradient)) {
      return(.with_slopes(f, x, .cycle(lower, n), .cycle(upper, n)))
    }
    value <- f(x)
    slopes <- .zeros(n)
    if (is.finite(value)) {
      given <- .real(.numeric(gradient(unscaled(x), ...)))
      if (.size(given) != n) {
        stop("gradient function must return a numeric vector of length ", length(start))
      }
      if (anyNA(given)) stop("NA/NaN gradient evaluation")
      slopes <- .cycle(given, n) / scale
    }
    list(value = value, gradient = slopes)
  }
  limit <- min(settings$iter.max, settings$eval.max)
  found <- .quasi_newton(evaluate, .start_of(start) * scale, lower, upper, 1e-14, 0, limit)
  # A descent that ends on a slope has not found a minimum.
  slope <- .clamped(found$gradient, found$x - upper, found$x - lower) * .pmax(abs(found$x), 1)
  stranded <- .is_true(max(abs(slope)) > 0.01 * max(abs(found$value), 1))
  outcome <- .select(found$status == 5L, 4L, .select(found$status == 3L, 3L, 1L + stranded))
  messages <- c(
    "relative convergence (4)", "false convergence (8)",
    "iteration limit reached without convergence (10)", "X-convergence (3)"
  )
  list(
    par = unscaled(found$x), objective = found$value,
    convergence = .take(c(0L, 1L, 1L, 0L), outcome), iterations = found$steps,
    evaluations = c(`function` = found$evaluations, gradient = found$evaluations),
    message = .take(messages, outcome)
  )
}
