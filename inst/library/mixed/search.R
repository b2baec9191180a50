# Newton's method on differences, for the few parameters of a mixed model. The tests of the fixed
# effects need the curvature at the optimum, which this leaves behind.
#
# A deviance stays the same if a column of Lambda changes sign. So there are no bounds, and a
# variance of 0 is a smooth minimum like any other.

# The step to the minimum of the quadratic model. Where that has none, it goes `reach` downhill in
# each coordinate whose pivot is not positive, which also leads off a saddle.
.newton_step <- function(gradient, hessian, reach) {
  factors <- .ldl(hessian)
  curved <- .ldl_kept(factors)
  pushed <- step <- .zeros(.size(gradient))
  for (pass in .positions(2L - all(curved))) {
    downhill <- .select(gradient + .columns_times(hessian, step) > 0, -reach, reach)
    pushed <- .select(curved | pass == 1L, 0, downhill)
    step <- pushed - .ldl_solve(factors, gradient + .columns_times(hessian, pushed))
  }
  step
}

# Minimises the `value` of the list that `evaluate(x, is_centre)` gives. Points that are not centres
# lie around the last one that was. `sizes(x)` gives the scale on which each parameter matters.
#
# The result has the point `x`, what `evaluate()` gave there (`at`), and whether it `converged`. The
# `hessian`, and the `slopes` of any vector that `evaluate()` gives as `watched`, which has
# `watches` elements, are in units of the `steps`.
.curved_minimum <- function(evaluate, start, sizes, watches = 0L, limit = 200L) {
  spacing <- 1e-3
  d <- .size(start)
  x <- best <- .stored(start)
  steps <- move <- gradient <- .zeros(d)
  sums <- hessian <- .identity(d, 0)
  slopes <- .matrix(.zeros(watches * d), watches, d)
  least <- value <- Inf
  rounds <- 0L
  ends <- limit == 0L
  converged <- improves <- FALSE
  at <- .nothing()
  repeat {
    # Row 0 is x itself. Row i moves both ways in coordinate i, along with each j up to i.
    for (i in .span(0L, d)) {
      for (point in .positions(.pmax(2L * i, 1L))) {
        j <- (point + 1L) %/% 2L
        side <- .select(i == 0L, 0, .select(point %% 2L == 0L, 1, -1))
        moves <- .positions(d) == i | .positions(d) == j
        at <- evaluate(.stored(x + .select(moves, side * steps, 0)), i == 0L)
        if (i == 0L) {
          value <- at$value
        } else {
          sums <- .with_entry(sums, i, j, (side > 0) * .entry(sums, i, j) + (at$value - value))
        }
        if (j == i) {
          half <- side * (at$value - value) / 2
          gradient <- .put(gradient, i, (side > 0) * .at(gradient, i) + half)
          if (!.absent(at$watched)) {
            column <- (side > 0) * .col(slopes, i) + side * at$watched / 2
            slopes <- .with_entries(slopes, 1L, i, column)
          }
        }
      }
      if (i == 0L) {
        # Near the minimum the error of the differences may cost a little.
        improves <- is.finite(value) && value < least + 1e-9
        if (ends || !improves) break
        steps <- .stored(spacing * sizes(x))
      }
    }
    if (ends && (improves || !converged) || least == Inf && !improves) break
    rounds <- rounds + 1L
    if (improves) {
      grid <- .grid(d, d)
      both <- .entry(sums, .pmax(grid$row, grid$column), .pmin(grid$row, grid$column))
      alone <- .entry(sums, grid$row, grid$row) + .entry(sums, grid$column, grid$column)
      hessian <- .matrix(.stored(.select(grid$row == grid$column, both, (both - alone) / 2)), d, d)
      move <- .newton_step(gradient, hessian, 0.5 / spacing)
      move <- move * steps / max(abs(move) * steps / .pmax(sizes(x), 1) / 0.8, 1)
      converged <- .is_true(least - value < 1e-10)
      least <- value
      best <- x
    } else {
      move <- move / 4
    }
    short <- !.is_true(max(abs(move) / steps) * spacing > 1e-5)
    stays <- converged || !improves && short || rounds >= limit
    ends <- stays || short
    converged <- ends && rounds < limit
    x <- .stored(.select(stays, best, best + move))
    if (stays) least <- Inf
  }
  # In single precision the differences would be all rounding.
  if (.is_true(is.finite(value) & (abs(value) + 1) * (1 + 1e-12) == abs(value) + 1)) {
    .refuse_task("a mixed model needs double precision")
  }
  list(
    x = x, at = at, converged = converged && is.finite(value), hessian = hessian, slopes = slopes,
    steps = steps
  )
}
