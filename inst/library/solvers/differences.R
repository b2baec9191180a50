# Derivatives by differences. A user's function is inlined wherever it is called, so each of these
# calls it from one place, in a loop.

.moved <- function(x, i, to) .stored(.select(.positions(.size(x)) == i, to, x))

# The `value` of f at x, and its `gradient` as the slopes between `down` and `up` in each
# coordinate. Only the points from `first` to `last` are visited: x is number 1, and coordinate i
# has 2i and 2i + 1. A `down` that is x itself costs nothing if the value is computed or given.
.sloped <- function(f, x, up, down, first = 1L, last = 2L * .size(x) + 1L, value = NaN) {
  gradient <- .zeros(.size(x))
  above <- 0
  for (k in .span(first, last)) {
    i <- .pmax(k %/% 2L, 1L)
    upwards <- k %% 2L == 0L
    low <- .at(down, i)
    height <- value
    if (k == 1L || upwards || is.na(value) || .is_true(low != .at(x, i))) {
      height <- f(.moved(x, k %/% 2L, .select(upwards, .at(up, i), low)))
    }
    if (k == 1L) {
      value <- height
    } else if (upwards) {
      above <- height
    } else {
      gradient <- .put(gradient, i, (above - height) / (.at(up, i) - low))
    }
  }
  list(value = value, gradient = gradient)
}

# Central differences of a gradient. `slopes(x, from)` need only give the elements from `from` on,
# which is all that is asked of it if the matrix is `mirrored`. Otherwise it is averaged with its
# transpose.
.differenced_hessian <- function(slopes, x, steps, mirrored) {
  n <- .size(x)
  hessian <- .identity(n, 0)
  for (k in .positions(2L * n)) {
    i <- (k + 1L) %/% 2L
    step <- .select(k %% 2L == 1L, 1, -1) * .at(steps, i)
    gradient <- slopes(.moved(x, i, .at(x, i) + step), .select(mirrored, i, 1L))
    hessian <- .with_entries(hessian, 1L, i, .col(hessian, i) + gradient / (2 * step))
  }
  grid <- .grid(n, n)
  below <- .entry(hessian, .pmax(grid$row, grid$column), .pmin(grid$row, grid$column))
  .matrix(.select(mirrored, below, (.bare(hessian) + .bare(t(hessian))) / 2), n, n)
}
