# The eigenvalues of a symmetric matrix, by the cyclic method of Jacobi (Golub and Van Loan 2013,
# section 8.5). The vectors are left out, since their signs would differ from R's.

# Rotates rows and columns i and j so that a[i, j] becomes 0.
.annihilate <- function(a, i, j) {
  off <- .entry(a, i, j)
  ratio <- (.entry(a, j, j) - .entry(a, i, i)) / (2 * off)
  tangent <- .select(ratio < 0, -1, 1) / (abs(ratio) + sqrt(1 + ratio^2))
  cosine <- 1 / sqrt(1 + tangent^2)
  first <- .entry(a, i, i) - tangent * off
  second <- .entry(a, j, j) + tangent * off
  for (k in .positions(.nrow(a))) {
    with_i <- cosine * (.entry(a, k, i) - tangent * .entry(a, k, j))
    with_j <- cosine * (.entry(a, k, j) + tangent * .entry(a, k, i))
    a <- .with_pair(.with_pair(a, k, i, with_i), k, j, with_j)
  }
  .with_entry(.with_entry(.with_pair(a, i, j, 0), i, i, first), j, j, second)
}

.with_pair <- function(a, i, j, value) .with_entry(.with_entry(a, i, j, value), j, i, value)

.diagonalised <- function(a) {
  negligible <- .Machine$double.eps^2 * max(abs(a))
  repeat {
    rotated <- FALSE
    for (j in .positions(.nrow(a))) {
      for (i in .positions(j - 1L)) {
        if (.is_true(abs(.entry(a, i, j)) > negligible)) {
          a <- .annihilate(a, i, j)
          rotated <- TRUE
        }
      }
    }
    if (!rotated) break
  }
  a
}

declare(eigen, effects = "none", classes = c(numbers, frames), dims = 2)
eigen <- function(x, symmetric = NULL, only.values = FALSE) {
  a <- unname(.real_matrix(as.matrix(x)))
  .square_size(a)
  if (!all(is.finite(a))) stop("infinite or missing values in 'x'")
  if (is.null(symmetric)) symmetric <- sum(abs(a - t(a))) <= 100 * .Machine$double.eps * sum(abs(a))
  if (!symmetric) .refuse_task("eigen() needs a symmetric matrix")
  lower <- .copy_attributes(.select(.bare(lower.tri(a)), .bare(a), .bare(t(a))), a)
  values <- sort(diag(.diagonalised(lower)), decreasing = TRUE)
  if (.holds(only.values)) {
    return(list(values = values, vectors = NULL))
  }
  if (only.values) .refuse_task("`only.values` must be the same in every task")
  .set(.record(c("values", "vectors"), values = values), class = "eigen")
}
