# Minima and roots of a function of one number, by the methods of Brent (1973), "Algorithms for
# Minimization without Derivatives", chapters 5 and 4. They stop where R's do, well short of the
# last digit, so each step has to be the one that R takes.

# The value of a user's function for `solver`, with the largest number in place of one that is not
# finite. If `signed`, -Inf stays negative.
.finite_value <- function(value, solver, signed = FALSE) {
  y <- .one_number(value, "invalid function value in ", solver)
  negative <- signed && .is_true(y == -Inf)
  if (negative) {
    warning("-Inf replaced by maximally negative value")
  } else if (!is.finite(y)) {
    warning("NA/Inf replaced by maximum positive value")
  }
  .select(is.finite(y), y, .select(negative, -1, 1) * .Machine$double.xmax)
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

declare(optimize, optimise, uniroot, effects = "calls", classes = numbers, dims = 2)
optimize <- function(f, interval, ..., lower = min(interval), upper = max(interval),
                     maximum = FALSE, tol = .Machine$double.eps^0.25) {
  if (!.known(maximum)) .refuse("`maximum` must be the same in every task.")
  if (!is.finite(lower)) stop("invalid 'xmin' value")
  if (!is.finite(upper)) stop("invalid 'xmax' value")
  if (lower >= upper) stop("'xmin' not less than 'xmax'")
  objective <- function(x) f(x, ...)
  height <- function(x) {
    .finite_value(if (maximum) -objective(x) else objective(x), "'optimize'")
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

# The root `x`, the `rounds` that it took, which is -1 if they ran out, and the `width` left.
.root <- function(height, last, best, tol, limit) {
  other <- last
  rounds <- -1L
  for (round in .positions(limit + 1L)) {
    step <- best$x - last$x
    if (abs(other$y) < abs(best$y)) {
      last <- best
      best <- other
      other <- last
    }
    least <- 2 * .Machine$double.eps * abs(best$x) + tol / 2
    if (abs(other$x - best$x) / 2 <= least || best$y == 0) {
      rounds <- .as(round - 1L, "integer")
      break
    }
    step <- .root_step(list(x = last$x, y = last$y, step = step), best, other, least)
    last <- best
    x <- best$x + .select(step > 0, 1, -1) * max(abs(step), least)
    best <- list(x = x, y = height(x))
    if (sign(best$y) * sign(other$y) > 0) other <- last
  }
  list(x = best$x, rounds = rounds, width = abs(other$x - best$x))
}

# Moves the ends `x`, where the function is `y`, outwards by steps that double, until the sign
# changes. With a `trend` of 0 both move in each round, and otherwise the one on the wrong side.
.extended_interval <- function(value, x, y, trend, limit) {
  steps <- c(-0.01, 0.01) * .pmax(abs(x), 1e-4)
  rounds <- 0L
  wrong <- function() .is_true(.select(trend == 0, y[[1L]] * y[[2L]] > 0, c(trend, -trend) * y > 0))
  while (any(wrong() & is.finite(x))) {
    rounds <- rounds + 1L
    if (rounds > limit) stop("no sign change found in ", rounds - 1L, " iterations")
    moving <- .stored(wrong() & is.finite(x) & (trend == 0 | c(TRUE, !wrong()[[1L]])))
    for (end in .positions(2L)) {
      if (!.at(moving, end)) next
      reached <- .at(x, end) + .at(steps, end)
      height <- value(reached)
      if (!is.na(height)) {
        x <- .put(x, end, reached)
        y <- .put(y, end, height)
      }
      steps <- .put(steps, end, .at(steps, end) * .select(is.na(height), 0.5, 2))
    }
  }
  list(x = x, y = y, rounds = rounds)
}

uniroot <- function(f, interval, ..., lower = min(interval), upper = max(interval), f.lower,
                    f.upper, extendInt = "no", check.conv = FALSE, tol = .Machine$double.eps^0.25,
                    maxiter = 1000, trace) {
  if (!missing(trace)) .refuse("`trace` is not supported.")
  if (!missing(interval) && .size(interval) != 2L) stop("'interval' must be a vector of length 2")
  if (lower >= upper) stop("lower < upper  is not fulfilled")
  extension <- .choice(extendInt, c("no", "yes", "downX", "upX"))
  objective <- function(x) f(x, ...)
  number <- function(y) .one_number(y, "invalid function value in 'zeroin'")
  x <- .real(c(.bare(lower), .bare(upper)))
  y <- number(if (missing(f.lower)) objective(x[[1L]]) else f.lower)
  if (is.na(y)) stop("f.lower = f(lower) is NA")
  y <- c(y, number(if (missing(f.upper)) objective(x[[2L]]) else f.upper))
  if (is.na(y[[2L]])) stop("f.upper = f(upper) is NA")
  ends <- list(x = x, y = y, rounds = 0L)
  if (extension != "no") {
    trend <- (extension == "upX") - (extension == "downX")
    ends <- .extended_interval(function(x) number(objective(x)), x, y, trend, maxiter)
  }
  end <- function(k) list(x = .at(ends$x, k), y = .at(ends$y, k))
  if (!.is_true(sign(end(1L)$y) * sign(end(2L)$y) <= 0)) {
    if (ends$rounds > 0L) {
      stop("did not succeed extending the interval endpoints for f(lower) * f(upper) <= 0")
    }
    stop("f() values at end points not of opposite sign")
  }
  if (!is.finite(end(1L)$x)) stop("invalid 'xmin' value")
  if (!is.finite(end(2L)$x)) stop("invalid 'xmax' value")
  height <- function(x) .finite_value(objective(x), "'zeroin'", TRUE)
  found <- .root(height, end(1L), end(2L), tol, .extent(maxiter))
  rounds <- found$rounds
  if (rounds < 0L) {
    if (check.conv) stop("_NOT_ converged in ", maxiter, " iterations")
    warning("_NOT_ converged in ", maxiter, " iterations")
    rounds <- maxiter
  }
  root <- .select(end(1L)$y == 0, end(1L)$x, found$x)
  list(
    root = root, f.root = objective(root), iter = rounds + ends$rounds,
    init.it = .select(ends$rounds > 0L, ends$rounds, NA_integer_),
    estim.prec = .select(any(ends$y == 0), 0, found$width)
  )
}
