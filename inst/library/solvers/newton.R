# Newton's method, and the small symmetric systems that the solvers share. The entry points:
#
#   .newton(evaluate, start, tol, limit)  minimises. `evaluate(x)` gives a list of the `value`, the
#       `gradient` and the `hessian`, a matrix, and may give more. It is called from one place.
#   .ldl(a, tol)  factorises a symmetric matrix, leaving out the columns that earlier ones explain.
#   .ldl_solve(factors, b), .ldl_inverse(factors)  put 0 for those columns, which `.ldl_kept()`
#   tells.
#
# quasi-newton.R is for a function without second derivatives, or with bounds.

.zeros <- function(n) .stored(.cycle(0, n))

.identity <- function(n, size = 1) {
  grid <- .grid(n, n)
  .matrix(.select(grid$row == grid$column, size, 0), n, n)
}

# t(a) %*% v, as a vector.
.columns_times <- function(a, v) {
  product <- .zeros(.ncol(a))
  for (j in .apart(.ncol(a))) product <- .put(product, j, sum(.col(a, j) * v))
  product
}

# The elements of u %*% t(v).
.rank_one <- function(u, v) {
  grid <- .grid(.size(u), .size(v))
  .at(u, grid$row) * .at(v, grid$column)
}

# a = l d t(l), with d on the diagonal and l below it. A pivot of at most `tol` times the largest
# diagonal entry becomes 0, and so does the rest of its column.
.ldl <- function(a, tol = 0) {
  n <- .nrow(a)
  least <- tol * max(.at(a, .diagonal_cells(a)), 0)
  for (k in .positions(n)) {
    pivot <- .entry(a, k, k)
    keeps <- .is_true(pivot > least & pivot < Inf)
    a <- .with_entry(a, k, k, .select(keeps, pivot, 0))
    for (j in .span(k + 1L, n)) {
      ratio <- .select(keeps, .entry(a, j, k) / pivot, 0)
      for (i in .span(j, n * keeps)) {
        a <- .with_entry(a, i, j, .entry(a, i, j) - ratio * .entry(a, i, k))
      }
      a <- .with_entry(a, j, k, ratio)
    }
  }
  a
}

.ldl_kept <- function(factors) .at(factors, .diagonal_cells(factors)) > 0

.ldl_solve <- function(factors, b) {
  n <- .nrow(factors)
  x <- .stored(.bare(b))
  for (i in .positions(n)) {
    rest <- .at(x, i)
    for (k in .positions(i - 1L)) rest <- rest - .entry(factors, i, k) * .at(x, k)
    x <- .put(x, i, rest)
  }
  for (step in .positions(n)) {
    i <- n + 1L - step
    rest <- .at(x, i) / .entry(factors, i, i)
    for (k in .span(i + 1L, n)) rest <- rest - .entry(factors, k, i) * .at(x, k)
    x <- .put(x, i, .select(.entry(factors, i, i) > 0, rest, 0))
  }
  x
}

.ldl_inverse <- function(factors) {
  n <- .nrow(factors)
  inverse <- .identity(n)
  for (j in .positions(n)) {
    inverse <- .with_entries(inverse, 1L, j, .ldl_solve(factors, .col(inverse, j)))
  }
  inverse
}

# It has converged when a whole step changes the value by a share of at most `tol`. A step that
# raises the value is cut to a half, then to a third of that, and so on.
#
# The result has the point `x`, what `evaluate()` gave there (`at`) and at the start (`first`), the
# `factors` of the Hessian, the number of `steps`, and whether it `converged`.
.newton <- function(evaluate, start, tol = 1e-9, limit = 20L, singular = .Machine$double.eps^0.75) {
  x <- best <- .stored(.real(start))
  least <- Inf
  steps <- cuts <- 0L
  first <- .nothing()
  repeat {
    at <- evaluate(x)
    if (steps == 0L) first <- at
    factors <- .ldl(at$hessian, singular)
    usable <- is.finite(at$value + sum(at$gradient) + sum(at$hessian))
    settled <- usable && steps > 0L && .is_true(abs(least - at$value) <= tol * abs(at$value))
    improves <- usable && at$value <= least
    # At the limit, one more round goes back to the best point.
    if (settled && cuts == 0L || steps > limit || steps == limit && improves) break
    steps <- steps + 1L
    cuts <- .select(improves | settled, 0L, cuts + 1L)
    if (cuts == 0L) {
      least <- at$value
      best <- x
      x <- x - .ldl_solve(factors, at$gradient)
    } else {
      x <- .select(steps > limit, best, (x + cuts * best) / (cuts + 1))
    }
  }
  list(
    x = x, at = at, first = first, factors = factors, steps = min(steps, limit),
    converged = settled && cuts == 0L
  )
}
