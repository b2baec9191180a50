# The variable metric method of Fletcher (1970) in the form of Nash (1990), "Compact Numerical
# Methods for Computers", algorithm 21, which optim() calls "BFGS".

# The inverse Hessian after a `move` that changed the gradient by `change`.
.updated_inverse <- function(inverse, move, change) {
  bent <- .columns_times(inverse, change)
  rise <- sum(move * change)
  weight <- 1 + sum(bent * change) / rise
  inverse + (weight * .rank_one(move, move) - .rank_one(move, bent) - .rank_one(bent, move)) / rise
}

# `evaluate(x, value, gradient)` computes what the two flags ask for. A round takes the value at a
# trial point, or the gradient at one that was `accepted`. `age` counts the updates of the inverse.
.variable_metric <- function(evaluate, start, settings) {
  n <- .size(start)
  x <- base <- .stored(start)
  gradient <- direction <- .zeros(n)
  inverse <- .identity(n)
  value <- latest <- slope <- step <- 0
  calls <- gradients <- age <- 0L
  accepted <- FALSE
  repeat {
    moves <- calls == 0L || !.is_true(all(10 + x == 10 + base))
    at <- evaluate(x, moves && !accepted, accepted)
    if (accepted) {
      accepted <- FALSE
      gradients <- gradients + 1L
      change <- at$gradient - gradient
      age <- .select(.is_true(step * sum(direction * change) > 0) & age < 2L * n, age + 1L, 0L)
      if (age > 0L) inverse <- .updated_inverse(inverse, step * direction, change)
      gradient <- .stored(at$gradient)
      if (gradients > 1L && gradients >= settings$maxit) break
    } else {
      if (moves) latest <- at$value
      calls <- calls + moves
      if (gradients == 0L) {
        if (!is.finite(latest)) stop("initial value in 'vmmin' is not finite")
      } else if (moves && !(is.finite(latest) && .is_true(latest <= value + slope * step * 1e-4))) {
        step <- 0.2 * step
        x <- .stored(base + step * direction)
        next
      }
      gains <- gradients == 0L || .is_true(
        latest > settings$abstol &
          abs(latest - value) > settings$reltol * (abs(value) + settings$reltol)
      )
      if (moves || !gains) value <- latest
      accepted <- moves && gains && settings$maxit > 0L
      if (accepted) next
      if (age == 0L) break
      age <- 0L
    }
    # If the direction does not lead downhill, steepest descent starts afresh.
    direction <- -.columns_times(inverse, gradient)
    if (age == 0L || !.is_true(sum(direction * gradient) < 0)) {
      age <- 0L
      inverse <- .identity(n)
      direction <- -gradient
    }
    slope <- sum(direction * gradient)
    if (!.is_true(slope < 0)) break
    base <- x
    step <- 1
    x <- .stored(base + direction)
  }
  list(
    x = x, value = value, counts = c(calls * (gradients > 0L), gradients),
    code = as.integer(gradients > 0L & gradients >= settings$maxit)
  )
}
