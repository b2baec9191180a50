# Minima and roots of a function of one number, by the methods of Brent (1973), "Algorithms for
# Minimization without Derivatives", chapters 5 and 4. They stop where R's do, well short of the
# last digit, so each step has to be the one that R takes.

.function_value <- function(f, x) {
  value <- f(x)
  if (.size(value) != 1L) stop("f() must give one number")
  .real(.item(.numeric(value), 1L))
}

# The step from `best` to the vertex of the parabola through the three points, as a fraction.
.towards_vertex <- function(best, second, third) {
  a <- (best$x - second$x) * (best$y - third$y)
  b <- (best$x - third$x) * (best$y - second$y)
  top <- (best$x - third$x) * b - (best$x - second$x) * a
  list(top = if (b > a) -top else top, bottom = 2 * abs(b - a))
}

# The next step, and the length that the one after it must be under half of.
.minimum_step <- function(best, vertex, low, high, steps, least) {
  upwards <- best$x < (low + high) / 2
  trusted <- abs(steps$before) > least & abs(vertex$top) < abs(vertex$bottom / 2 * steps$before) &
    vertex$top > vertex$bottom * (low - best$x) & vertex$top < vertex$bottom * (high - best$x)
  if (!.is_true(trusted)) {
    wider <- .select(upwards, high, low) - best$x
    return(list(last = (3 - sqrt(5)) / 2 * wider, before = wider))
  }
  step <- vertex$top / vertex$bottom
  if (min(best$x + step - low, high - (best$x + step)) < 2 * least) {
    step <- .select(upwards, least, -least)
  }
  list(last = step, before = steps$last)
}

.minimum <- function(height, low, high, tol) {
  point <- function(x) list(x = x, y = height(x))
  best <- second <- third <- point(low + (3 - sqrt(5)) / 2 * (high - low))
  steps <- list(last = 0, before = 0)
  # Golden sections alone would span all doubles in fewer rounds.
  for (round in .positions(10000L)) {
    least <- sqrt(.Machine$double.eps) * abs(best$x) + tol / 3
    if (abs(best$x - (low + high) / 2) <= 2 * least - (high - low) / 2) break
    steps <- .minimum_step(best, .towards_vertex(best, second, third), low, high, steps, least)
    new <- point(best$x + .select(steps$last > 0, 1, -1) * max(abs(steps$last), least))
    improves <- new$y <= best$y
    end <- .select(improves, best$x, new$x)
    if ((new$x < best$x) == improves) high <- end else low <- end
    if (improves || new$y <= second$y || second$x == best$x) {
      third <- second
      second <- if (improves) best else new
      if (improves) best <- new
    } else if (new$y <= third$y || third$x == best$x || third$x == second$x) {
      third <- new
    }
  }
  best$x
}

.check_interval <- function(lower, upper) {
  if (!is.finite(lower) || !is.finite(upper) || lower >= upper) {
    stop("the interval must be finite, with 'lower' below 'upper'")
  }
}

declare(optimize, optimise, uniroot, effects = "calls", classes = numbers, dims = 2)
optimize <- function(f, interval, ..., lower = min(interval), upper = max(interval),
                     maximum = FALSE, tol = .Machine$double.eps^0.25) {
  if (!.known(maximum)) .refuse("`maximum` must be the same in every task.")
  .check_interval(lower, upper)
  objective <- function(x) f(x, ...)
  height <- function(x) {
    y <- (1 - 2 * maximum) * .function_value(objective, x)
    .select(is.finite(y), y, .Machine$double.xmax)
  }
  x <- .minimum(height, .real(.bare(lower)), .real(.bare(upper)), tol)
  .set(list(x, objective(x)), names = c(if (maximum) "maximum" else "minimum", "objective"))
}
optimise <- optimize

# The step from `best`: along the secant or the inverse parabola if that is safe, or else half way
# to `other`, which is across the root.
.root_step <- function(last, best, other, least) {
  gap <- other$x - best$x
  if (abs(last$step) < least || abs(last$y) <= abs(best$y)) {
    return(gap / 2)
  }
  shrink <- best$y / last$y
  a <- last$y / other$y
  b <- best$y / other$y
  on_line <- last$x == other$x
  top <- .select(on_line, gap * shrink, shrink * (gap * a * (a - b) - (best$x - last$x) * (b - 1)))
  bottom <- .select(on_line, 1 - shrink, (a - 1) * (b - 1) * (shrink - 1))
  bottom <- .select(top > 0, -bottom, bottom)
  most <- min(0.75 * gap * bottom - abs(least * bottom) / 2, abs(last$step * bottom / 2))
  .select(.is_true(abs(top) < most), abs(top) / bottom, gap / 2)
}

.root <- function(height, last, best, tol, rounds) {
  other <- last
  for (round in .positions(rounds + 1L)) {
    step <- best$x - last$x
    if (abs(other$y) < abs(best$y)) {
      last <- best
      best <- other
      other <- last
    }
    least <- 2 * .Machine$double.eps * abs(best$x) + tol / 2
    if (abs(other$x - best$x) / 2 <= least || best$y == 0) break
    step <- .root_step(list(x = last$x, y = last$y, step = step), best, other, least)
    last <- best
    x <- best$x + .select(step > 0, 1, -1) * max(abs(step), least)
    best <- list(x = x, y = height(x))
    if (sign(best$y) * sign(other$y) > 0) other <- last
  }
  best$x
}

uniroot <- function(f, interval, ..., lower = min(interval), upper = max(interval), f.lower,
                    f.upper, extendInt = "no", check.conv, tol = .Machine$double.eps^0.25,
                    maxiter = 1000, trace) {
  if (!all(missing(f.lower), missing(f.upper), missing(check.conv), missing(trace)) ||
        !identical(extendInt, "no")) {
    .refuse("Only `tol` and `maxiter` may be set.")
  }
  .check_interval(lower, upper)
  objective <- function(x) f(x, ...)
  end <- function(x) list(x = .real(.bare(x)), y = .function_value(objective, x))
  low <- end(lower)
  high <- end(upper)
  if (is.na(low$y) || is.na(high$y)) stop("f() is NA at an end of the interval")
  if (!.is_true(sign(low$y) * sign(high$y) <= 0)) stop("f() has the same sign at both ends")
  height <- function(x) {
    y <- .function_value(objective, x)
    .select(is.finite(y), y, .select(.is_true(y < 0), -1, 1) * .Machine$double.xmax)
  }
  x <- if (low$y == 0) low$x else .root(height, low, high, tol, .extent(maxiter))
  .record(c("root", "f.root", "iter", "init.it", "estim.prec"), root = x, f.root = objective(x))
}
