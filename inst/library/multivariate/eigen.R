# The eigenvalues and vectors of a symmetric matrix: Householder's reduction to three diagonals, and
# then implicit QR steps with Wilkinson's shift (Golub and Van Loan 2013, sections 8.3.1 and 8.3.5).

# Reflects the rows and columns after k, so that column k ends just below the diagonal. The vector
# of the reflection stays in the rest of that column, with its first element beside the diagonal.
.reflected <- function(a, k) {
  rows <- .span(k + 1L, .nrow(a))
  v <- .stored(.entry(a, rows, k))
  first <- .at(v, 1L)
  ends <- .is_true(all(.entry(a, .span(k + 2L, .nrow(a)), k) == 0))
  size <- .select(ends, -first, .select(first < 0, -1, 1) * sqrt(sum(v^2)))
  v <- .put(v, 1L, first + size)
  unit <- .reflection_unit(size, first + size)
  p <- .unfilled(0, .size(rows))
  for (j in .apart(.size(rows))) {
    p <- .put(p, j, unit * sum(.entry(a, rows, k + j) * .at(v, .positions(.size(rows)))))
  }
  w <- p - unit * sum(p * v) / 2 * v
  for (j in .apart(.size(rows))) {
    a <- .with_entries(a, k + 1L, k + j, .entry(a, rows, k + j) - (v * .at(w, j) + w * .at(v, j)))
  }
  .with_entry(.with_entry(a, k + 1L, k, -size), k, k + 1L, first + size)
}

.reflection_unit <- function(size, first) .select(abs(size * first) > 1e-36, 1 / (size * first), 0)

# The vectors of the tridiagonal matrix, taken back through the reflections that `a` holds.
.unreflected <- function(a, vectors) {
  n <- .nrow(a)
  for (back in .positions(n - 2L)) {
    k <- n - 1L - back
    rows <- .span(k + 1L, n)
    v <- .put(.stored(.entry(a, rows, k)), 1L, .entry(a, k, k + 1L))
    unit <- .reflection_unit(-.entry(a, k + 1L, k), .entry(a, k, k + 1L))
    for (j in .apart(n)) {
      share <- unit * sum(.entry(vectors, rows, j) * v)
      vectors <- .with_entries(vectors, k + 1L, j, .entry(vectors, rows, j) - share * v)
    }
  }
  vectors
}

# Turns the columns j and k of a matrix.
.rotated <- function(x, j, k, cosine, sine) {
  for (i in .apart(.nrow(x))) {
    left <- .entry(x, i, j)
    right <- .entry(x, i, k)
    x <- .with_entry(x, i, j, cosine * left + sine * right)
    x <- .with_entry(x, i, k, cosine * right - sine * left)
  }
  x
}

.columns_at <- function(x, at) {
  grid <- .grid(.nrow(x), .size(at))
  .matrix(.entry(x, grid$row, .at(at, grid$column)), .nrow(x), .size(at))
}

.scaled_columns <- function(x, factors) x * .at(factors, .grid(.nrow(x), .ncol(x))$column)

# The sign of the largest element of each column.
.leading_signs <- function(x) {
  signs <- .zeros(.ncol(x))
  for (j in .apart(.ncol(x))) {
    signs <- .put(signs, j, .select(max(.col(x, j)) >= -min(.col(x, j)), 1, -1))
  }
  signs
}

# `diagonal` and `beside` are the entries of a tridiagonal matrix that are at most about 1 in size.
.tridiagonal_eigen <- function(diagonal, beside, only_values) {
  vectors <- if (!only_values) .identity(.size(diagonal))
  # An entry that is lost in the rounding of its neighbours would never move the shift.
  couples <- function(k) {
    size <- abs(.at(diagonal, k)) + abs(.at(diagonal, k + 1L))
    .is_true(abs(.at(beside, k)) > .Machine$double.eps * .pmax(size, 1 / 16))
  }
  last <- .as(.size(diagonal), "index")
  while (last > 1L) {
    first <- last
    while (first > 1L && couples(first - 1L)) first <- first - 1L
    if (first == last) {
      last <- last - 1L
      next
    }
    half <- (.at(diagonal, last - 1L) - .at(diagonal, last)) / 2
    square <- .at(beside, last - 1L)^2
    reach <- half + .select(half < 0, -1, 1) * sqrt(half^2 + square)
    shift <- .at(diagonal, last) - square / reach
    upper <- .at(diagonal, first)
    x <- upper - shift
    off <- bulge <- .at(beside, first)
    # Each rotation moves the bulge one row down.
    for (k in .span(first, last - 1L)) {
      radius <- sqrt(x^2 + bulge^2)
      cosine <- .select(radius > 0, x / radius, 1)
      sine <- .select(radius > 0, bulge / radius, 0)
      if (!only_values) vectors <- .rotated(vectors, k, k + 1L, cosine, sine)
      lower <- .at(diagonal, k + 1L)
      following <- .at(beside, k + 1L)
      moved <- (lower - upper) * sine + 2 * cosine * off
      diagonal <- .put(diagonal, k, upper + sine * moved)
      if (k > first) beside <- .put(beside, k - 1L, radius)
      upper <- lower - sine * moved
      x <- cosine * moved - off
      bulge <- sine * following
      off <- cosine * following
    }
    diagonal <- .put(diagonal, last, upper)
    beside <- .put(beside, last - 1L, x)
  }
  list(values = diagonal, vectors = vectors)
}

# The signs are those that LAPACK gives most matrices: the largest element of a vector is positive
# before it is reflected back, and two vectors of two elements form a rotation.
.symmetric_eigen <- function(a, only_values) {
  n <- .nrow(a)
  unit <- .binary_unit(max(abs(a)))
  a <- a / unit
  for (k in .positions(n - 2L)) a <- .reflected(a, k)
  k <- .positions(n)
  found <- .tridiagonal_eigen(.entry(a, k, k), .entry(a, .pmin(k + 1L, n), k), only_values)
  values <- unit * sort(found$values, decreasing = TRUE)
  if (only_values) {
    return(list(values = values, vectors = NULL))
  }
  vectors <- .columns_at(found$vectors, .at(.order_by(list(found$values)), n + 1L - k))
  signs <- .leading_signs(vectors)
  if (n == 2L) {
    first <- .select(.at(a, 1L) > .at(a, 4L), -.at(signs, 1L), .select(.at(vectors, 2L) < 0, -1, 1))
    turn <- sign(.at(vectors, 1L) * .at(vectors, 4L) - .at(vectors, 2L) * .at(vectors, 3L))
    signs <- .select(k == 1L, first, first * turn)
  }
  list(values = values, vectors = .unreflected(a, .scaled_columns(vectors, signs)))
}

.is_symmetric <- function(a, tol) sum(abs(a - t(a))) <= tol * sum(abs(a))

declare(eigen, effects = "none", classes = c(numbers, frames), dims = 2)
eigen <- function(x, symmetric = NULL, only.values = FALSE) {
  a <- unname(.real_matrix(as.matrix(x)))
  if (.nrow(a) == 0L) stop("0 x 0 matrix")
  if (.nrow(a) != .ncol(a)) stop("non-square matrix in 'eigen'")
  if (!all(is.finite(a))) stop("infinite or missing values in 'x'")
  if (is.null(symmetric)) symmetric <- .is_symmetric(a, 100 * .Machine$double.eps)
  if (!symmetric) .refuse_task("eigen() needs a symmetric matrix")
  lower <- .copy_attributes(.select(.bare(lower.tri(a)), .bare(a), .bare(t(a))), a)
  if (.holds(only.values)) {
    return(.symmetric_eigen(lower, TRUE))
  }
  if (only.values) .refuse_task("`only.values` must be the same in every task")
  .set(.symmetric_eigen(lower, FALSE), class = "eigen")
}
