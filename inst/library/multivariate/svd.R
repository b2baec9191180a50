# The singular value decomposition: a QR factorisation, and then one-sided Jacobi rotations of the
# transposed triangle (Drmac and Veselic 2008, "New fast and accurate Jacobi SVD algorithm").

# Turns pairs of `columns` until all are orthogonal. `turns` is the product of the rotations.
.orthogonalised <- function(columns) {
  p <- .ncol(columns)
  turns <- .identity(p)
  for (sweep in .positions(60L)) {
    turned <- FALSE
    for (k in .span(2L, p)) {
      for (j in .positions(k - 1L)) {
        left <- sum(.col(columns, j)^2)
        right <- sum(.col(columns, k)^2)
        overlap <- sum(.col(columns, j) * .col(columns, k))
        leans <- abs(overlap) > 2 * .Machine$double.eps * sqrt(left) * sqrt(right)
        if (!.is_true(leans & min(left, right) > .Machine$double.eps^4)) next
        ratio <- (left - right) / (2 * overlap)
        tangent <- .select(ratio < 0, -1, 1) / (abs(ratio) + sqrt(1 + ratio^2))
        cosine <- 1 / sqrt(1 + tangent^2)
        columns <- .rotated(columns, j, k, cosine, cosine * tangent)
        turns <- .rotated(turns, j, k, cosine, cosine * tangent)
        turned <- TRUE
      }
    }
    if (!turned) break
  }
  list(columns = columns, turns = turns)
}

# For a matrix with no more columns than rows. `left(count)` gives the first left vectors.
.tall_svd <- function(x) {
  p <- .ncol(x)
  unit <- .binary_unit(max(abs(x)))
  factors <- .householder(x / unit)
  found <- .orthogonalised(t(.triangle_of(factors, p)))
  d <- sqrt(colSums(found$columns^2))
  sorting <- .order_by(list(-d))
  # A second factorisation scales the columns, and completes those that vanish.
  basis <- .householder(.columns_at(found$columns, sorting))
  v <- .times_q(basis, .identity(p), FALSE)
  signs <- .leading_signs(v)
  flips <- signs * .select(.at(basis$qr, .diagonal_cells(basis$qr)) < 0, -1, 1)
  left <- function(count) {
    turns <- .scaled_columns(.columns_at(found$turns, sorting), flips)
    grid <- .grid(.nrow(x), count)
    inner <- .entry(turns, .pmin(grid$row, p), .pmin(grid$column, p))
    start <- .select(grid$row <= p & grid$column <= p, inner, grid$row == grid$column)
    .times_q(factors, .matrix(start, .nrow(x), count), FALSE)
  }
  list(d = unit * .at(d, sorting), v = .scaled_columns(v, signs), left = left)
}

# The values, and the first `nu` and `nv` vectors. A count that is NULL costs nothing.
.svd <- function(x, nu, nv) {
  if (.size(x) == 0L) stop("a dimension is zero")
  if (!all(is.finite(x))) stop("infinite or missing values in 'x'")
  x <- .matrix(.real(.numeric(x)), .nrow(x), .ncol(x))
  wide <- !.holds(.nrow(x) >= .ncol(x)) && .nrow(x) < .ncol(x)
  found <- .tall_svd(if (wide) t(x) else x)
  side <- function(count, long) {
    if (.absent(count)) {
      return(NULL)
    }
    if (long) found$left(count) else .columns_at(found$v, .positions(count))
  }
  list(d = found$d, u = side(nu, !wide), v = side(nv, wide))
}

declare(svd, effects = "none", classes = c(numbers, frames), dims = 2)
svd <- function(x, nu = min(dim(x)), nv = min(dim(x))) {
  x <- as.matrix(x)
  count <- function(wanted, most) {
    if (.known(wanted) && wanted == 0L) {
      return(NULL)
    }
    if (.size(x) > 0L && (wanted < 1L || wanted > most)) {
      .refuse_task("`nu` and `nv` must be within the size of the matrix")
    }
    .extent(wanted)
  }
  found <- .svd(x, count(nu, nrow(x)), count(nv, ncol(x)))
  found[c(TRUE, !.absent(found$u), !.absent(found$v))]
}
