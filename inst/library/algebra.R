# Products and factorisations of the small matrices that one task holds.

.entry <- function(x, i, j) .at(x, .cell(x, i, j))
.with_entry <- function(x, i, j, value) .copy_attributes(.put(x, .cell(x, i, j), value), x)
# The same for a run of entries, down from row i.
.with_entries <- function(x, i, j, values) .copy_attributes(.put_run(x, .cell(x, i, j), values), x)
.real_matrix <- function(x) .copy_attributes(.real(.numeric(x)), x)

# The positions from..to, or none.
.span <- function(from, to) .positions(to - from + 1L) + (from - 1L)

# A narrow matrix times a column is a sum of its columns, which needs no storage.
.combine_columns <- function(x, y) {
  total <- .col(x, 1L) * .at(y, 1L)
  for (k in .unrolled(.ncol(x))[-1L]) total <- total + .col(x, k) * .at(y, k)
  total
}

.inner_products <- function(x, y) {
  product <- .matrix(.cycle(0, .product(.nrow(x), .ncol(y))), .nrow(x), .ncol(y))
  for (j in .positions(.ncol(y))) {
    for (i in .positions(.nrow(x))) {
      total <- 0
      for (k in .positions(.ncol(x))) total <- total + .entry(x, i, k) * .entry(y, k, j)
      product <- .with_entry(product, i, j, total)
    }
  }
  product
}

# Whether registers would hold most of a product's work.
.is_small_product <- function(n, m, p) .proven(.real(n) * m * p <= 512)

# An n by p product with m terms in each entry, by a routine of task_product.cl. It goes a panel of
# columns at a time, so that a long product can pause.
.in_panels <- function(routine, x, y, n, m, p, ...) {
  product <- .unfilled(0, .product(n, p))
  for (panel in .positions(.divide_up(p, 32L))) {
    done <- 32L * (panel - 1L)
    work <- 2L * .as(n, "index") * m * .pmin(p, 32L)
    product <- .routine(routine, work, product, list(x, y), m, n, done, .pmin(done + 32L, p), ...)
  }
  product
}

# The elements of t(x) y. Without `y`, that is `x`.
.column_products <- function(x, y = NULL) {
  other <- if (.absent(y)) x else y
  .in_panels("cross_multiply", x, other, .ncol(x), .nrow(x), .ncol(other), .absent(y))
}

.product_of <- function(x, y) {
  n <- .nrow(x)
  m <- .ncol(x)
  p <- .ncol(y)
  if (.known(m) && .proven(m >= 1L & m <= 8L & p == 1L)) {
    .combine_columns(x, y)
  } else if (.is_small_product(n, m, p)) {
    .inner_products(x, y)
  } else if (.proven(m >= 4 * n)) {
    .column_products(t(x), y)
  } else {
    .in_panels("multiply", x, y, n, m, p)
  }
}

.multiply <- function(x, y) {
  if (.ncol(x) != .nrow(y)) stop("non-conformable arguments")
  values <- .product_of(.real_matrix(x), .real_matrix(y))
  product <- .matrix(values, .nrow(x), .ncol(y), rownames(x), colnames(y))
  left <- names(.attr(x, "dimnames"))
  right <- names(.attr(y, "dimnames"))
  if (.absent(left) && .absent(right) || is.null(dimnames(product))) {
    return(product)
  }
  titles <- c(.either(left[1L], ""), .either(right[2L], ""))
  .set(product, dimnames = .set(dimnames(product), names = titles))
}

# A vector is a row or a column, whichever fits.
.oriented <- function(x, as_row) {
  n <- .size(x)
  if (.assume(as_row) || as_row) .matrix(x, 1L, n) else .matrix(x, n, 1L)
}

declare(`%*%`, crossprod, tcrossprod, effects = "none", classes = numbers, dims = 2)
`%*%` <- function(x, y) {
  if (is.null(x) || is.null(y)) stop("requires numeric/complex matrix/vector arguments")
  if (!is.matrix(x) && !is.matrix(y) && .size(x) != .size(y) && .size(x) != 1L) {
    if (.size(y) == 1L) .refuse_task("use `*` to multiply a vector by one number")
    stop("non-conformable arguments")
  }
  if (!is.matrix(x)) x <- .oriented(x, .size(x) == NROW(y) || !is.matrix(y) && .size(x) == 1L)
  if (!is.matrix(y)) y <- t(.oriented(y, .size(y) == .ncol(x)))
  .multiply(x, y)
}

.unnamed_if_vector <- function(x) if (is.matrix(x)) x else .numeric(x)

crossprod <- function(x, y = NULL) {
  other <- .either(y, x)
  fits <- is.matrix(x) && .proven(NROW(other) == .nrow(x)) && .absent(.margin_titles(x, other))
  if (!fits || .is_small_product(.ncol(x), .nrow(x), NCOL(other))) {
    return(t(.unnamed_if_vector(x)) %*% other)
  }
  other <- as.matrix(.unnamed_if_vector(other))
  product <- .column_products(.real_matrix(x), if (!is.null(y)) .real_matrix(other))
  .matrix(product, .ncol(x), .ncol(other), colnames(x), colnames(other))
}

tcrossprod <- function(x, y = NULL) {
  y <- .unnamed_if_vector(.either(y, x))
  if (is.matrix(y)) x %*% t(y) else if (is.matrix(x)) x %*% y else as.matrix(.numeric(x)) %*% t(y)
}

.square_size <- function(x) {
  if (!is.matrix(x) || .nrow(x) != .ncol(x)) stop("'a' must be a square matrix")
  .nrow(x)
}

# The same, for the functions that take no empty matrix.
.filled_square_size <- function(x) {
  if (.square_size(x) == 0L) stop("'a' must have dims > 0")
  .nrow(x)
}

.pivot_row <- function(a, k, n) {
  pivot <- k
  for (i in .span(k + 1L, n)) {
    if (.is_less(abs(.entry(a, pivot, k)), abs(.entry(a, i, k)))) pivot <- i
  }
  pivot
}

# Gaussian elimination with partial pivoting on the first n columns of `a`.
.eliminate <- function(a, n) {
  sign <- 1
  for (k in .positions(n)) {
    pivot <- .pivot_row(a, k, n)
    if (pivot != k) sign <- -sign
    for (step in .apart(.ncol(a) - k + 1L)) {
      j <- k + step - 1L
      upper <- .entry(a, pivot, j)
      a <- .with_entry(.with_entry(a, pivot, j, .entry(a, k, j)), k, j, upper)
    }
    reciprocal <- .select(.entry(a, k, k) == 0, 0, 1 / .entry(a, k, k))
    below <- .span(k + 1L, n)
    for (step in .apart(.ncol(a) - k)) {
      j <- k + step
      rest <- .entry(a, below, j) - .entry(a, below, k) * reciprocal * .entry(a, k, j)
      a <- .with_entries(a, k + 1L, j, rest)
    }
  }
  list(reduced = a, sign = sign)
}

# Solves r %*% x = b, where the leading n rows and columns of `r` are triangular.
.substitute <- function(r, b, n, upper = TRUE) {
  for (j in .apart(.ncol(b))) {
    for (step in .positions(n)) {
      i <- if (upper) n + 1L - step else step
      rest <- .entry(b, i, j)
      for (k in if (upper) .span(i + 1L, n) else .positions(i - 1L)) {
        rest <- rest - .entry(r, i, k) * .entry(b, k, j)
      }
      b <- .with_entry(b, i, j, rest / .entry(r, i, i))
    }
  }
  b
}

# Stops unless the reciprocal of the condition number of `a` is at least `tol`. Estimating it takes
# the inverse of the triangle that elimination left, so that waits until the pivots are far apart.
.check_regular <- function(a, reduced, tol) {
  pivots <- abs(.at(reduced, .diagonal_cells(reduced)))
  if (!is.finite(max(pivots))) {
    # Whether that is an error depends on the version of R.
    if (isFALSE(.error_on_nan("solve")) || tol <= 0) .refuse_task("solve() needs a finite matrix")
    stop(.error_on_nan("solve"))
  }
  if (min(pivots) == 0) {
    k <- .count(.first_position(pivots == 0))
    stop("Lapack routine dgesv: system is exactly singular: U[", k, ",", k, "] = 0")
  }
  if (.is_true(min(pivots) <= sqrt(tol) * max(pivots))) {
    n <- .nrow(a)
    reciprocal <- 1 / (norm(a) * norm(.substitute(reduced, diag(1, n), n)))
    if (!.is_true(reciprocal >= tol)) {
      shown <- .signif(reciprocal, 6)
      stop("system is computationally singular: reciprocal condition number = ", shown)
    }
  }
}

declare(
  solve, det, chol, backsolve, forwardsolve, chol2inv, norm,
  effects = "none", classes = c(numbers, frames), dims = 2
)
solve <- function(a, b, tol = 2.220446049250313e-16) {
  a <- as.matrix(a)
  n <- .nrow(a)
  if (n == 0L) stop("'a' is 0-diml")
  if (.ncol(a) != n) stop("'a' (", nrow(a), " x ", ncol(a), ") must be square")
  right <- if (missing(b)) `colnames<-`(diag(1, n), rownames(a)) else as.matrix(b)
  if (.nrow(right) != n) stop("'b' must be compatible with 'a'")
  both <- .matrix(.real(.join(.numeric(a), .numeric(right))), n, n + .ncol(right))
  reduced <- .eliminate(both, n)$reduced
  .check_regular(a, reduced, tol)
  solution <- .matrix(.at(reduced, .positions(.size(right)) + n * n), n, .ncol(right))
  solution <- .substitute(reduced, solution, n)
  if (missing(b) || is.matrix(b)) {
    .matrix(solution, n, .ncol(right), colnames(a), colnames(right))
  } else {
    .set(.bare(solution), names = colnames(a))
  }
}

det <- function(x) {
  parts <- .eliminate(unname(.real_matrix(x)), .square_size(x))
  parts$sign * prod(diag(parts$reduced))
}

add_classes(records = "det")

declare(determinant, effects = "none", classes = numbers, dims = 2, like = "matrix")
determinant <- function(x, logarithm = TRUE) {
  parts <- .eliminate(unname(.real_matrix(x)), .square_size(x))
  pivots <- diag(parts$reduced)
  modulus <- if (logarithm) sum(log(abs(pivots))) else prod(abs(pivots))
  sign <- .select(any(pivots == 0), 1, parts$sign * prod(.select(pivots < 0, -1, 1)))
  .set(list(modulus = .set(modulus, logarithm = logarithm), sign = as.integer(sign)), class = "det")
}

chol <- function(x) {
  r <- .real_matrix(as.matrix(x))
  n <- .filled_square_size(r)
  unexplained <- function(i, j) {
    rest <- .entry(r, i, j)
    for (k in .positions(i - 1L)) rest <- rest - .entry(r, k, i) * .entry(r, k, j)
    rest
  }
  for (i in .positions(n)) {
    square <- unexplained(i, i)
    if (!.is_true(square > 0)) {
      # Whether that is an error depends on the LAPACK that R uses.
      if (is.na(square) && isFALSE(.error_on_nan("chol"))) .refuse_task("chol() takes no NA")
      stop(.minor_message()[[1L]], i, .minor_message()[[2L]])
    }
    root <- sqrt(square)
    for (step in .apart(n - i)) {
      r <- .with_entry(r, i, i + step, unexplained(i, i + step) / root)
      r <- .with_entry(r, i + step, i, 0)
    }
    r <- .with_entry(r, i, i, root)
  }
  r
}

backsolve <- function(r, x, upper.tri = TRUE, transpose = FALSE) {
  r <- as.matrix(r)
  n <- .ncol(r)
  if (n == 0L || .nrow(r) < n || NROW(x) < n) stop("invalid 'k' argument")
  zero <- .first_position(.is_true(.bare(diag(r)) == 0))
  if (zero <= n) stop("singular matrix in 'backsolve'. First zero in diagonal [", zero, "]")
  right <- unname(.real_matrix(as.matrix(x)))[seq_len(n), , drop = FALSE]
  triangle <- .real_matrix(if (transpose) t(r) else r)
  solution <- .substitute(triangle, right, n, upper.tri != transpose)
  if (is.matrix(x)) solution else .bare(solution)
}

forwardsolve <- function(l, x, upper.tri = FALSE, transpose = FALSE) {
  backsolve(l, x, upper.tri, transpose)
}

chol2inv <- function(x) {
  if (!is.matrix(x) && !(is.double(x) && .size(x) > 0L)) .refuse_task("chol2inv() needs a matrix")
  zero <- .first_position(.is_true(.bare(diag(as.matrix(x))) == 0))
  if (zero <= NCOL(x)) {
    stop("element (", zero, ", ", zero, ") is zero, so the inverse cannot be computed")
  }
  tcrossprod(backsolve(x, diag(1, NCOL(x))))
}

# Dividing by the largest keeps the squares in range.
.euclidean_norm <- function(x) {
  largest <- max(abs(x), 0)
  .select(is.finite(largest) & largest > 0, largest * sqrt(sum((x / largest)^2)), largest)
}

norm <- function(x, type = "O") {
  type <- toupper(substr(type[[1L]], 1L, 1L))
  if (type == "2") {
    if (NROW(x) > 1L && NCOL(x) > 1L) .refuse_task("the 2-norm is only for vectors")
  } else if (!is.matrix(x)) {
    stop("'A' must be a numeric matrix")
  }
  switch(type,
    O = ,
    `1` = max(0, colSums(abs(x))),
    I = max(0, rowSums(abs(x))),
    M = max(0, abs(x)),
    `2` = ,
    E = ,
    F = .euclidean_norm(.real(.numeric(x))),
    stop("argument type must be one of 'M','1','O','I','F','E' or '2'")
  )
}
