# optim() and optimHess(). The methods work on the problem in the units of `parscale` and `fnscale`.

# The `defaults`, each replaced by the element of `control` that has its name.
.settings <- function(control, defaults) {
  control <- as.list(control)
  if (!.known(names(control))) .refuse("The names in `control` must be the same in every task.")
  for (k in .unrolled(length(names(control)))) {
    at <- match(names(control)[[k]], names(defaults))
    if (!is.na(at)) defaults <- .set_field(defaults, at, .bare(.field(control, k)))
  }
  defaults
}

.optim_settings <- function(control, n, method) {
  settings <- .settings(control, list(
    trace = 0, fnscale = 1, parscale = .cycle(1, n), ndeps = .cycle(1e-3, n),
    maxit = if (method == "Nelder-Mead") 500L else 100L, abstol = -Inf,
    reltol = sqrt(.Machine$double.eps), alpha = 1, beta = 0.5, gamma = 2, REPORT = 10,
    warn.1d.NelderMead = TRUE, type = 1, lmm = 5L, factr = 1e7, pgtol = 0, tmax = 10, temp = 10
  ))
  unknown <- setdiff(names(control), names(settings))
  if (length(unknown) > 0L) warning("unknown names in control: ", paste(unknown, collapse = ", "))
  if (!.known(settings$trace) || settings$trace != 0) .refuse("`trace` is not supported.")
  if (.size(settings$parscale) != n) stop("'parscale' is of the wrong length")
  settings$parscale <- .cycle(.real(settings$parscale), n)
  settings
}

# What a user's function gave, as one double.
.one_number <- function(value, ...) {
  if (.size(value) != 1L) stop(...)
  .real(.item(.numeric(value), 1L))
}

.start_of <- function(par) {
  if (.size(par) == 0L) .refuse_task("there must be a parameter")
  .real(.numeric(par))
}

# The scaled function `f`, and `evaluate(x, value, gradient, from)`, which computes what its flags
# ask for. `fn` and `gr` take only the parameters, and `gr` may be NULL.
.scaled_problem <- function(par, fn, gr, settings, lower = -Inf, upper = Inf) {
  n <- .size(par)
  unscaled <- function(x) {
    if (!is.finite(sum(0 * x))) stop("non-finite value supplied by optim")
    .set(x * settings$parscale, names = names(par))
  }
  f <- function(x) {
    value <- fn(unscaled(x))
    .one_number(
      value, "objective function in optim evaluates to length ", length(value), " not 1"
    ) / settings$fnscale
  }
  evaluate <- function(x, value, gradient, from = 1L) {
    if (!.absent(gr)) {
      return(
        list(value = if (value) f(x) else 0, gradient = if (gradient) slopes(x) else .zeros(n))
      )
    }
    if (.size(settings$ndeps) != n) stop("'ndeps' is of the wrong length")
    steps <- .cycle(settings$ndeps, n)
    at <- .sloped(
      f, x, .pmin(x + steps, upper), .pmax(x - steps, lower),
      .select(value, 1L, 2L * from), .select(gradient, 2L * n + 1L, 1L)
    )
    if ((!value || is.finite(at$value)) && !all(is.finite(at$gradient))) {
      stop("non-finite finite-difference value [", which.min(is.finite(at$gradient)), "]")
    }
    at
  }
  slopes <- function(x) {
    value <- .real(.numeric(gr(unscaled(x))))
    if (.size(value) != n) {
      stop("gradient in optim evaluated to length ", length(value), " not ", length(par))
    }
    .cycle(value, n) * settings$parscale / settings$fnscale
  }
  list(f = f, evaluate = evaluate)
}

.optim_hessian <- function(par, fn, gr, settings) {
  scales <- settings$parscale
  evaluate <- .scaled_problem(par, fn, gr, settings)$evaluate
  hessian <- .differenced_hessian(
    function(x, from) evaluate(x, FALSE, TRUE, from)$gradient, .start_of(par) / scales,
    .cycle(settings$ndeps, .size(par)) / scales, .absent(gr) && all(scales == 1)
  )
  values <- .bare(hessian) * settings$fnscale / .rank_one(scales, scales)
  .matrix(values, .size(par), .size(par), names(par), names(par))
}

.optim_within_bounds <- function(par, fn, gr, settings, lower, upper) {
  lower <- .cycle(.real(.numeric(lower)), .size(par)) / settings$parscale
  upper <- .cycle(.real(.numeric(upper)), .size(par)) / settings$parscale
  lower <- .select(is.finite(lower), lower, -Inf)
  upper <- .select(is.finite(upper), upper, Inf)
  if (any(lower > upper)) .refuse_task("`lower` must not exceed `upper`")
  problem <- .scaled_problem(par, fn, gr, settings, lower, upper)
  evaluate <- function(x) {
    at <- problem$evaluate(x, TRUE, TRUE)
    if (!is.finite(at$value)) stop("L-BFGS-B needs finite values of 'fn'")
    if (!is.finite(sum(at$gradient))) stop("non-finite value supplied by optim")
    at
  }
  found <- .quasi_newton(
    evaluate, .start_of(par) / settings$parscale, lower, upper,
    settings$factr * .Machine$double.eps, settings$pgtol, settings$maxit,
    .size_argument(max(settings$lmm, 1L), "lmm")
  )
  messages <- c(
    "CONVERGENCE: NORM OF PROJECTED GRADIENT <= PGTOL",
    "CONVERGENCE: REL_REDUCTION_OF_F <= FACTR*EPSMCH", "NEW_X",
    "ERROR: ABNORMAL_TERMINATION_IN_LNSRCH"
  )
  list(
    x = found$x, value = found$value, counts = c(found$evaluations, found$evaluations),
    code = .take(c(0L, 0L, 1L, 52L), found$status), message = .take(messages, found$status)
  )
}

.optim_in_interval <- function(par, fn, settings, lower, upper) {
  if (.size(par) != 1L) {
    stop("method = \"Brent\" is only available for one-dimensional optimization")
  }
  if (!all(is.finite(c(lower, upper)))) stop("'lower' and 'upper' must be finite values")
  found <- optimize(
    function(x) fn(x) / settings$fnscale, lower = lower, upper = upper, tol = settings$reltol
  )
  list(
    par = found$minimum, value = found$objective * settings$fnscale,
    counts = c(`function` = NA, gradient = NA), convergence = 0L, message = NULL
  )
}

.optim_method <- function(method, lower, upper) {
  if (.size(method) > 1L) .refuse("`method` must be one string.")
  method <- .choice(method, c("Nelder-Mead", "BFGS", "L-BFGS-B", "Brent"), c("CG", "SANN"))
  if (!.known(method)) .refuse("`method` must be the same in every task.")
  if (method %in% c("L-BFGS-B", "Brent")) {
    return(method)
  }
  bounded <- any(lower > -Inf) || any(upper < Inf)
  if (!.known(bounded)) .refuse("With bounds, say `method = \"L-BFGS-B\"`.")
  if (bounded) warning("bounds can only be used with method L-BFGS-B (or Brent)")
  if (bounded) "L-BFGS-B" else method
}

declare(optim, optimHess, effects = "calls", classes = numbers, dims = 2)
optim <- function(par, fn, gr = NULL, ..., method = "Nelder-Mead", lower = -Inf, upper = Inf,
                  control = list(), hessian = FALSE) {
  if (!.known(hessian)) .refuse("`hessian` must be the same in every task.")
  method <- .optim_method(method, lower, upper)
  settings <- .optim_settings(control, .size(par), method)
  objective <- function(x) fn(x, ...)
  gradient <- if (!.absent(gr)) function(x) gr(x, ...)
  if (method == "L-BFGS-B" && any(c("reltol", "abstol") %in% names(control))) {
    warning("method L-BFGS-B uses 'factr' (and 'pgtol') instead of 'reltol' and 'abstol'")
  }
  if (method == "Nelder-Mead") {
    if (settings$maxit <= 0L) .refuse_task("`maxit` must be positive")
    if (.size(par) == 1L && settings$warn.1d.NelderMead) {
      warning(
        "one-dimensional optimization by Nelder-Mead is unreliable:\n",
        "use \"Brent\" or optimize() directly"
      )
    }
  }
  if (method == "Brent") {
    result <- .optim_in_interval(par, objective, settings, lower, upper)
  } else {
    problem <- .scaled_problem(par, objective, gradient, settings)
    start <- .start_of(par) / settings$parscale
    found <- switch(method,
      `Nelder-Mead` = .nelder_mead(problem$f, start, settings),
      BFGS = .variable_metric(problem$evaluate, start, settings),
      .optim_within_bounds(par, objective, gradient, settings, lower, upper)
    )
    result <- list(
      par = .copy_attributes(found$x * settings$parscale, par),
      value = found$value * settings$fnscale,
      counts = .named(found$counts, c("function", "gradient")), convergence = found$code,
      message = found$message
    )
  }
  if (hessian) result$hessian <- .optim_hessian(result$par, objective, gradient, settings)
  result
}

optimHess <- function(par, fn, gr = NULL, ..., control = list()) {
  gradient <- if (!.absent(gr)) function(x) gr(x, ...)
  .optim_hessian(par, function(x) fn(x, ...), gradient, .optim_settings(control, .size(par), ""))
}
