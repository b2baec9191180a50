# The quasi-Newton method with bounds of Byrd, Lu, Nocedal and Zhu (1995), "A limited memory
# algorithm for bound constrained optimization". A task has few parameters, so the matrix that the
# paper keeps as factors is formed. The entry points, which call the function from one place:
#
#   .minimised(f, start, lower, upper)  for a plain f(x). It takes central differences within the
#       bounds, backs away from values that are not finite, and goes on to the last digits.
#   .quasi_newton(evaluate, start, lower, upper, ...)  where `evaluate(x)` gives a list of the
#       `value` and the `gradient`.
#
# Both give the point `x`, with its `value` and `gradient`, the numbers of `steps` and of
# `evaluations`, and a `status`: 1 if the gradient vanished, 2 if the value settled, 3 at the limit
# of steps, 4 if no lower point was found, and 5 if the start is not finite.

.clamped <- function(x, lower, upper) .pmin(.pmax(x, lower), upper)

# The curvature that the latest `pairs` of `moves` and `changes` of the gradient imply. They are
# columns of a ring, in which the latest is number `newest`.
.implied_hessian <- function(moves, changes, pairs, newest, size) {
  hessian <- .identity(.nrow(moves), size)
  for (age in .positions(pairs)) {
    k <- (newest - pairs + age - 1L) %% .ncol(moves) + 1L
    move <- .col(moves, k)
    change <- .col(changes, k)
    bent <- .columns_times(hessian, move)
    gained <- .rank_one(change, change) / sum(change * move)
    hessian <- hessian + (gained - .rank_one(bent, bent) / sum(bent * move))
  }
  hessian
}

# The first minimum of the quadratic model along the path of steepest descent, which bends at the
# bounds (section 4), and the coordinates that are still `free` there.
.cauchy_point <- function(x, gradient, hessian, lower, upper) {
  bound <- .select(gradient < 0, upper, lower)
  pinned <- x <= lower & gradient >= 0 | x >= upper & gradient <= 0
  arrival <- .stored(.select(pinned, 0, .select(gradient == 0, Inf, (x - bound) / gradient)))
  place <- function(t) .select(pinned, x, .select(arrival <= t, bound, x - t * gradient))
  t <- 0
  for (piece in .positions(.size(x))) {
    direction <- .select(arrival > t, -gradient, 0)
    bent <- .columns_times(hessian, direction)
    further <- -sum(direction * gradient + bent * (place(t) - x)) / sum(bent * direction)
    if (!.is_true(further > 0)) break
    corner <- min(.select(arrival > t, arrival, Inf))
    t <- .pmin(t + further, corner)
    if (t < corner) break
  }
  list(x = .stored(place(t)), free = .is_true(arrival > t))
}

# How many times each element of `direction` fits between x and its bound.
.room <- function(x, direction, lower, upper) {
  .select(direction == 0, Inf, .pmax((.select(direction > 0, upper, lower) - x) / direction, 0))
}

# Where the model leads: from the Cauchy point towards its minimum in the free coordinates.
.model_minimum <- function(x, gradient, hessian, lower, upper, bounded) {
  if (.known(bounded) && !bounded) {
    return(x - .ldl_solve(.ldl(hessian), gradient))
  }
  corner <- .cauchy_point(x, gradient, hessian, lower, upper)
  slopes <- gradient + .columns_times(hessian, corner$x - x)
  direction <- -.ldl_solve(.ldl(hessian * .rank_one(corner$free, corner$free)), slopes)
  room <- .room(corner$x, direction, lower, upper)
  share <- min(room, 1)
  .select(room <= share, .select(direction > 0, upper, lower), corner$x + share * direction)
}

# It stops when a step lowers the value by a share of at most `tol`, or when no element of the
# gradient, cut off at the bounds, exceeds `flat`.
.quasi_newton <- function(evaluate, start, lower = -Inf, upper = Inf, tol = 1e-14, flat = 0,
                          limit = 500L, memory = 10L) {
  n <- .size(start)
  bounded <- any(is.finite(lower)) || any(is.finite(upper))
  boxed <- all(is.finite(lower)) && all(is.finite(upper))
  lower <- .cycle(.real(lower), n)
  upper <- .cycle(.real(upper), n)
  x <- trial <- target <- .stored(.clamped(.real(.bare(start)), lower, upper))
  gradient <- .zeros(n)
  moves <- .matrix(.zeros(n * memory), n, memory)
  changes <- .matrix(.zeros(n * memory), n, memory)
  search <- .new_search(0, 0, 0, 0)
  value <- 0
  size <- 1
  pairs <- newest <- evaluations <- status <- 0L
  steps <- -1L
  repeat {
    at <- evaluate(trial)
    evaluations <- evaluations + 1L
    slope <- sum(at$gradient * (target - x))
    if (steps >= 0L) search <- .searched(search, at$value, slope)
    arrives <- steps < 0L || search$done
    if (arrives) {
      steps <- steps + 1L
      rise <- (slope - search$origin$slope) * search$step
      if (.is_true(rise > .Machine$double.eps * -search$origin$slope * search$step)) {
        newest <- newest + 1L
        pairs <- .pmin(pairs + 1L, .as(memory, "integer"))
        column <- (newest - 1L) %% memory + 1L
        moves <- .with_entries(moves, 1L, column, search$step * (target - x))
        changes <- .with_entries(changes, 1L, column, at$gradient - gradient)
        size <- sum((at$gradient - gradient)^2) / rise
      }
      settled <- steps > 0L && .is_true(value - at$value <= tol * max(abs(value), abs(at$value), 1))
      x <- trial
      value <- at$value
      gradient <- .stored(at$gradient)
      level <- .is_true(max(abs(.clamped(gradient, x - upper, x - lower))) <= flat)
      status <- .select(steps > limit, 3L, .select(level, 1L, 2L * settled))
      if (!is.finite(value + sum(gradient))) status <- 5L
    }
    # After a search that failed, the past is forgotten. If there is none, that is the end.
    failed <- !arrives && search$trials >= 20L
    while (status == 0L && (arrives || failed)) {
      if (failed && pairs == 0L) status <- 4L
      if (failed) pairs <- 0L
      hessian <- .implied_hessian(moves, changes, pairs, newest, .select(pairs > 0L, size, 1))
      target <- .stored(.model_minimum(x, gradient, hessian, lower, upper, bounded))
      longest <- .select(bounded & steps == 0L, 1, min(.room(x, target - x, lower, upper), 1e10))
      first <- .select(steps == 0L & !boxed, .pmin(1 / sqrt(sum((target - x)^2)), longest), 1)
      search <- .new_search(value, sum(gradient * (target - x)), first, longest)
      arrives <- FALSE
      failed <- !.is_true(search$origin$slope < 0)
    }
    if (status != 0L) break
    between <- .clamped(x + search$step * (target - x), lower, upper)
    trial <- .stored(.select(search$step == 1, target, between))
  }
  list(
    x = x, value = value, gradient = gradient, steps = steps, evaluations = evaluations,
    status = status
  )
}

# Central differences with steps that suit x. One that a bound cuts short is one-sided.
.with_slopes <- function(f, x, lower, upper) {
  steps <- .Machine$double.eps^(1 / 3) * .pmax(abs(x), 0.1)
  at <- .sloped(f, x, .pmin(x + steps, upper), .pmax(x - steps, lower))
  list(value = at$value, gradient = .select(lower == upper, 0, at$gradient))
}

.minimised <- function(f, start, lower = -Inf, upper = Inf, tol = 1e-14, limit = 500L) {
  .quasi_newton(function(x) .with_slopes(f, x, lower, upper), start, lower, upper, tol, 0, limit)
}
