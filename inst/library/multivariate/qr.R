# Householder's QR factorisation, in the compact form of Dongarra, Bunch, Moler and Stewart (1979),
# "LINPACK Users' Guide", chapter 9, which R's objects of class "qr" have. So the functions below
# take a factorisation that R made, too.

# The triangle, with the vector of each reflection below the diagonal and its first element in
# `qraux`. A column of which less than the share `tol` is left goes to the end.
.householder <- function(x, tol = NULL) {
  n <- .nrow(x)
  p <- .ncol(x)
  qraux <- sizes <- .zeros(p)
  pivot <- .stored(seq_len(p))
  if (!.absent(tol)) {
    for (j in .positions(p)) sizes <- .put(sizes, j, .euclidean_norm(.col(x, j)))
  }
  rank <- .as(p, "index")
  k <- .as(1L, "index")
  while (k <= p) {
    rows <- .span(.pmin(k, n), n)
    size <- .euclidean_norm(.entry(x, rows, k))
    whole <- .at(sizes, .at(pivot, k))
    if (!.absent(tol) && k <= .pmin(rank, n) && .is_true(size < tol * (whole + (whole == 0)))) {
      moved <- .positions(p)
      moved <- .select(moved == p, k, moved + (moved >= k))
      x <- .columns_at(x, moved)
      pivot <- .at(pivot, moved)
      rank <- rank - 1L
      next
    }
    qraux <- .put(qraux, k, size)
    if (k < n && .is_true(size > 0)) {
      size <- .select(.entry(x, k, k) < 0, -size, size)
      x <- .with_entries(x, k, k, .entry(x, rows, k) / size + (rows == k))
      qraux <- .put(qraux, k, .entry(x, k, k))
      for (later in .apart(p - k)) {
        j <- k + later
        share <- sum(.entry(x, rows, k) * .entry(x, rows, j)) / .at(qraux, k)
        x <- .with_entries(x, k, j, .entry(x, rows, j) - share * .entry(x, rows, k))
      }
      x <- .with_entry(x, k, k, -size)
    }
    k <- k + 1L
  }
  list(qr = x, rank = .as(.pmin(rank, n), "integer"), qraux = qraux, pivot = pivot)
}

# Q y, or t(Q) y, for a matrix y.
.times_q <- function(factors, y, transposed) {
  n <- .nrow(y)
  count <- .pmin(.extent(factors$rank), n - 1L)
  for (j in .apart(.ncol(y))) {
    for (step in .positions(count)) {
      k <- if (transposed) step else count + 1L - step
      rows <- .span(k, n)
      first <- .at(factors$qraux, k)
      v <- .select(rows == k, first, .entry(factors$qr, rows, k))
      share <- .select(first == 0, 0, sum(v * .entry(y, rows, j)) / first)
      y <- .with_entries(y, k, j, .entry(y, rows, j) - share * v)
    }
  }
  y
}

# The first rows of the triangle.
.triangle_of <- function(factors, rows) {
  grid <- .grid(rows, .ncol(factors$qr))
  entries <- .entry(factors$qr, grid$row, grid$column)
  .matrix(.select(grid$row > grid$column, 0, entries), rows, .ncol(factors$qr))
}

.checked_qr <- function(qr) {
  if (!inherits(qr, "qr")) stop("argument is not a QR decomposition")
  if (!.absent(.attr(qr, "useLAPACK"))) .refuse("`LAPACK = TRUE` is not supported.")
  qr
}

.right_side <- function(qr, y) {
  n <- .nrow(.checked_qr(qr)$qr)
  if (NROW(y) != n) stop("'qr' and 'y' must have the same number of rows")
  .matrix(.cycle(.real(.numeric(y)), .product(n, NCOL(y))), n, NCOL(y))
}

.finite_side <- function(qr, y) {
  if (!all(is.finite(y))) .refuse_task("the right-hand side must be finite")
  .right_side(qr, y)
}

# The part of y that the first k columns explain, or the rest.
.qr_part <- function(qr, y, k, explained) {
  effects <- .times_q(qr, .finite_side(qr, y), TRUE)
  kept <- (.grid(.nrow(effects), .ncol(effects))$row <= k) == explained
  .copy_attributes(.times_q(qr, effects * kept, FALSE), y)
}

add_classes(records = "qr")
declare(
  qr, qr.Q, qr.R, qr.qy, qr.qty, qr.coef, qr.fitted, qr.resid, qr.solve, solve.qr,
  effects = "none", classes = c(numbers, frames, "qr"), dims = 2
)
qr <- function(x, tol = 1e-7) {
  x <- .real_matrix(as.matrix(x))
  if (!all(is.finite(x))) stop("NA/NaN/Inf in foreign function call (arg 1)")
  if (.size(x) == 0L) .refuse_task("qr() needs a row and a column")
  factors <- .householder(.matrix(x, .nrow(x), .ncol(x)), tol)
  factors$qr <- .copy_attributes(factors$qr, x)
  if (!is.null(colnames(x))) factors$qr <- `colnames<-`(factors$qr, colnames(x)[factors$pivot])
  .set(factors, class = "qr")
}

qr.Q <- function(qr, complete = FALSE) {
  n <- .nrow(.checked_qr(qr)$qr)
  .times_q(qr, diag(1, n, if (complete) n else min(dim(qr$qr))), FALSE)
}

qr.R <- function(qr, complete = FALSE) {
  x <- .checked_qr(qr)$qr
  rows <- if (complete) .nrow(x) else .extent(min(dim(x)))
  .matrix(.triangle_of(qr, rows), rows, .ncol(x), rownames(x)[seq_len(rows)], colnames(x))
}

qr.qy <- function(qr, y) .copy_attributes(.times_q(qr, .finite_side(qr, y), FALSE), y)
qr.qty <- function(qr, y) .copy_attributes(.times_q(qr, .finite_side(qr, y), TRUE), y)
qr.fitted <- function(qr, y) .qr_part(qr, y, qr$rank, TRUE)
qr.resid <- function(qr, y) .qr_part(qr, y, qr$rank, FALSE)

qr.coef <- function(qr, y) {
  effects <- .times_q(qr, .right_side(qr, y), TRUE)
  solved <- .substitute(qr$qr, effects, .extent(qr$rank))
  place <- .scatter(.stored(qr$pivot), qr$pivot, seq_along(qr$pivot))
  grid <- .grid(.size(place), .ncol(solved))
  row <- .at(place, grid$row)
  values <- .select(
    row <= qr$rank, .entry(solved, .pmin(row, .nrow(solved)), grid$column), NA_real_
  )
  labels <- colnames(qr$qr)[place]
  if (!is.matrix(y)) {
    return(.named(values, labels))
  }
  .matrix(values, .size(place), .ncol(y), labels, colnames(y))
}

.solved_by_qr <- function(a, b, singular) {
  if (a$rank != min(dim(a$qr))) stop(singular)
  if (.absent(b) && .nrow(a$qr) != .ncol(a$qr)) stop("only square matrices can be inverted")
  solution <- qr.coef(a, .either(b, diag(1, .ncol(a$qr))))
  .copy_attributes(.select(is.na(.bare(solution)), 0, .bare(solution)), solution)
}

qr.solve <- function(a, b = NULL, tol = 1e-7) {
  .solved_by_qr(if (inherits(a, "qr")) a else qr(a, tol), b, "singular matrix 'a' in solve")
}

solve.qr <- function(a, b = NULL) .solved_by_qr(a, b, "singular matrix 'a' in 'solve'")
