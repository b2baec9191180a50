# nlm(): the secant method with a backtracking line search of Dennis and Schnabel (1983), "Numerical
# Methods for Unconstrained Optimization and Nonlinear Equations", algorithms A6.3.1, A7.2.1 and
# A9.4.1. It works in the units of `typsize`.

# The next, shorter step, from the parabola through the `last` trial, or the cubic through two.
# Their values are less the one at the start, where the slope is `slope`.
.shorter_step <- function(slope, last, before) {
  excess <- function(trial) (trial$value - trial$t * slope) / trial$t^2
  a <- (excess(last) - excess(before)) / (last$t - before$t)
  b <- (excess(before) * last$t - excess(last) * before$t) / (last$t - before$t)
  square <- b^2 - 3 * a * slope
  root <- .select(a < 0, -1, 1) * .select(square > b^2, 1, -1) * sqrt(square)
  step <- .select(
    before$t == 0, -slope / (2 * excess(last)), .pmin((root - b) / (3 * a), last$t / 2)
  )
  .select(.is_true(step > last$t / 10), step, last$t / 10)
}

# The update of Broyden, Fletcher, Goldfarb and Shanno, unless the change is within the `noise`.
.secant_update <- function(hessian, move, change, noise, rescale) {
  rise <- sum(move * change)
  bent <- .columns_times(hessian, move)
  factor <- .select(rescale, rise / sum(bent * move), 1)
  bent <- factor * bent
  if (.is_true(all(abs(change - bent) < noise))) {
    return(factor * hessian)
  }
  factor * hessian + (.rank_one(change, change) / rise - .rank_one(bent, bent) / sum(bent * move))
}

# `evaluate(x, value, gradient, central, height)` computes what its flags ask for. A round takes the
# value at a trial point, or the gradient at x, where the function is `height`.
.secant_descent <- function(evaluate, start, settings) {
  n <- .size(start)
  x <- trial <- base <- .stored(start)
  gradient <- direction <- .zeros(n)
  hessian <- .identity(n)
  value <- slope <- step <- 0
  before <- list(t = 0, value = 0)
  steps <- code <- full_steps <- 0L
  searching <- rescale <- TRUE
  central <- again <- FALSE
  repeat {
    at <- evaluate(trial, searching, !searching, central, value)
    if (searching) {
      last <- list(t = step, value = at$value - value)
      if (steps == 0L || .is_true(at$value <= value + slope * 1e-4 * step)) {
        searching <- FALSE
        value <- at$value
        x <- trial
      } else if (!.is_true(step >= settings$steptol / max(abs(direction) / .pmax(abs(x), 1)))) {
        # Before giving up, it tries again with a more exact gradient.
        searching <- FALSE
        again <- !central && !settings$analytic
        central <- TRUE
        code <- 3L * !again
        trial <- x
        if (!again) break
      } else {
        wild <- at$value >= .Machine$double.xmax
        step <- .select(wild, step / 10, .shorter_step(slope, last, before))
        before <- list(t = last$t * !wild, value = last$value)
        trial <- .stored(x + step * direction)
      }
      next
    }
    if (!again) {
      move <- x - base
      change <- at$gradient - gradient
      stride <- sqrt(sum(move^2))
      full_steps <- (full_steps + 1L) * .is_true(step == 1 & stride > 0.99 * settings$stepmax)
      sizes <- .pmax(abs(x), 1)
      level <- max(abs(at$gradient) * sizes) / max(abs(value), settings$fscale) <= settings$gradtol
      still <- max(abs(move) / sizes) <= settings$steptol
      code <- .select(steps >= settings$iterlim, 4L, 5L * (full_steps >= 5L))
      code <- .select(.is_true(level), 1L, .select(.is_true(still), 2L, code) * (steps > 0L))
      curves <- sum(move * change) >= sqrt(.Machine$double.eps * sum(change^2)) * stride
      if (code == 0L && steps > 0L && .is_true(curves)) {
        noise <- .select(settings$analytic, settings$noise, sqrt(settings$noise))
        noise <- noise * .pmax(abs(gradient), abs(at$gradient))
        hessian <- .secant_update(hessian, move, change, noise, rescale)
        rescale <- FALSE
      }
      steps <- steps + (code == 0L)
    }
    gradient <- .stored(at$gradient)
    if (code != 0L) break
    direction <- -.ldl_solve(.ldl(hessian), gradient)
    direction <- direction * min(1, settings$stepmax / sqrt(sum(direction^2)))
    slope <- sum(gradient * direction)
    base <- x
    step <- 1
    before <- list(t = 0, value = 0)
    trial <- .stored(x + direction)
    searching <- TRUE
    again <- FALSE
  }
  list(x = x, value = value, gradient = gradient, code = code, steps = steps)
}

# Second differences forwards from x, where f is `value`.
.forward_hessian <- function(f, x, value, steps) {
  n <- .size(x)
  steps <- .stored((x + steps) - x)
  along <- .zeros(n)
  hessian <- .identity(n, 0)
  # Round 0 of each coordinate moves it alone.
  for (i in .positions(n)) {
    for (j in .positions(i + 1L) - 1L) {
      height <- f(.stored(x + steps * ((.positions(n) == i) + (.positions(n) == j))))
      if (j == 0L) {
        along <- .put(along, i, height)
      } else {
        bend <- ((value - .at(along, i)) + (height - .at(along, j))) /
          (.at(steps, i) * .at(steps, j))
        hessian <- .with_entry(.with_entry(hessian, i, j, bend), j, i, bend)
      }
    }
  }
  hessian
}

declare(nlm, effects = "calls", classes = numbers, dims = 2)
nlm <- function(f, p, ..., hessian = FALSE, typsize = rep(1, length(p)), fscale = 1,
                print.level = 0, ndigit = 12, gradtol = 1e-6,
                stepmax = max(1000 * sqrt(sum((p / typsize)^2)), 1000), steptol = 1e-6,
                iterlim = 100, check.analyticals = TRUE) {
  if (!.known(hessian)) .refuse("`hessian` must be the same in every task.")
  if (!.known(print.level) || print.level != 0) .refuse("`print.level` is not supported.")
  if (!all(is.finite(p))) stop("missing value in parameter")
  n <- .size(p)
  if (.size(typsize) != n || !isTRUE(all(c(typsize, fscale, ndigit, stepmax, iterlim) > 0))) {
    .refuse_task("the sizes and limits of nlm() must be positive")
  }
  units <- .cycle(.real(.numeric(typsize)), n)
  start <- .start_of(p) / units
  objective <- function(x) f(x * units, ...)
  height <- function(x) .finite_value(objective(x), "'nlm' optimizer")
  noise <- max(10^-ndigit, .Machine$double.eps)
  first <- objective(start)
  analytic <- !.absent(.attr(first, "gradient"))
  evaluate <- function(x, value, gradient, central, known) {
    if (analytic) {
      at <- objective(x)
      slopes <- .cycle(.real(.numeric(.attr(at, "gradient"))), n)
      return(list(value = .finite_value(at, "'nlm' optimizer"), gradient = slopes * units))
    }
    steps <- .select(central, noise^(1 / 3), sqrt(noise)) * .pmax(abs(x), 1)
    .sloped(
      height, x, x + steps, x - central * steps, 2L - value, .select(gradient, 2L * n + 1L, 1L),
      known
    )
  }
  if (analytic && check.analyticals) .check_gradient(height, start, first, units, noise, fscale)
  found <- .secant_descent(evaluate, start, list(
    fscale = fscale, gradtol = gradtol, steptol = steptol, stepmax = stepmax, iterlim = iterlim,
    noise = noise, analytic = analytic
  ))
  result <- list(
    minimum = found$value, estimate = found$x * units, gradient = found$gradient / units
  )
  if (hessian) {
    steps <- .pmax(found$x, 1) * 10^(-ndigit / 3)
    result$hessian <- .forward_hessian(height, found$x, found$value, steps) /
      .rank_one(units, units)
  }
  c(result, list(code = found$code, iterations = found$steps))
}

.check_gradient <- function(height, x, first, units, noise, fscale) {
  sizes <- .pmax(abs(x), 1)
  given <- .cycle(.real(.numeric(.attr(first, "gradient"))), .size(x)) * units
  at <- .sloped(height, x, x + sqrt(noise) * sizes, x)
  allowed <- .pmax(abs(given), max(abs(at$value), fscale) / sizes) * max(0.1, sqrt(noise))
  if (.is_true(any(abs(given - at$gradient) > allowed))) {
    stop("probable coding error in analytic gradient")
  }
}
