# The eigenvalues of a symmetric matrix: Householder's reduction to three diagonals, and then
# implicit QR steps with Wilkinson's shift (Golub and Van Loan 2013, sections 8.3.1 and 8.3.5). The
# vectors are left out, since their signs would differ from R's.

# Reflects the rows and columns after k, so that column k ends just below the diagonal.
.reflected <- function(a, k) {
  rows <- .span(k + 1L, .nrow(a))
  v <- .stored(.entry(a, rows, k))
  first <- .at(v, 1L)
  size <- .select(first < 0, -1, 1) * sqrt(sum(v^2))
  v <- .put(v, 1L, first + size)
  unit <- .select(abs(size) > 1e-18, 1 / (size * (first + size)), 0)
  p <- .unfilled(0, .size(rows))
  for (j in .apart(.size(rows))) {
    p <- .put(p, j, unit * sum(.entry(a, rows, k + j) * .at(v, .positions(.size(rows)))))
  }
  w <- p - unit * sum(p * v) / 2 * v
  for (j in .apart(.size(rows))) {
    a <- .with_entries(a, k + 1L, k + j, .entry(a, rows, k + j) - (v * .at(w, j) + w * .at(v, j)))
  }
  .with_entry(a, k + 1L, k, -size)
}

# `diagonal` and `beside` are the entries of a tridiagonal matrix that are at most about 1 in size.
.tridiagonal_values <- function(diagonal, beside) {
  couples <- function(k) .is_true(abs(.at(beside, k)) > .Machine$double.eps / 16)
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
  diagonal
}

.symmetric_values <- function(a) {
  n <- .nrow(a)
  unit <- .binary_unit(max(abs(a)))
  a <- a / unit
  for (k in .positions(n - 2L)) a <- .reflected(a, k)
  k <- .positions(n)
  unit * .tridiagonal_values(.entry(a, k, k), .entry(a, .pmin(k + 1L, n), k))
}

declare(eigen, effects = "none", classes = c(numbers, frames), dims = 2)
eigen <- function(x, symmetric = NULL, only.values = FALSE) {
  a <- unname(.real_matrix(as.matrix(x)))
  .filled_square_size(a)
  if (!all(is.finite(a))) stop("infinite or missing values in 'x'")
  if (is.null(symmetric)) symmetric <- sum(abs(a - t(a))) <= 100 * .Machine$double.eps * sum(abs(a))
  if (!symmetric) .refuse_task("eigen() needs a symmetric matrix")
  lower <- .copy_attributes(.select(.bare(lower.tri(a)), .bare(a), .bare(t(a))), a)
  values <- sort(.symmetric_values(lower), decreasing = TRUE)
  if (.holds(only.values)) {
    return(list(values = values, vectors = NULL))
  }
  if (only.values) .refuse_task("`only.values` must be the same in every task")
  .set(.record(c("values", "vectors"), values = values), class = "eigen")
}
