# Draws of vectors and matrices. R runs these too, when it replays a task.

# Bartlett's decomposition (Odell and Feiveson 1966, doi:10.1080/01621459.1966.10502018).
declare(rWishart, effects = "draws", dims = 2)
rWishart <- function(n, df, Sigma) {
  if (!is.matrix(Sigma) || !is.double(Sigma) || nrow(Sigma) != ncol(Sigma)) {
    stop("'scal' must be a square, real matrix")
  }
  if (length(n) != 1L || length(df) != 1L || is.na(n + df)) {
    .refuse_task("`n` and `df` must be single numbers")
  }
  p <- nrow(Sigma)
  root <- unname(chol(Sigma))
  if (df < p) stop("inconsistent degrees of freedom and dimension")
  n <- .size_argument(max(n, 1L), "n")
  values <- .cycle(0, n * p * p)
  for (k in .positions(n)) {
    lengths <- sqrt(rchisq(p, df - seq_len(p) + 1))
    triangle <- matrix(rnorm(p * p), p) * upper.tri(root) + diag(lengths, p)
    values[(k - 1L) * p * p + seq_len(p * p)] <- crossprod(triangle %*% root)
  }
  array(values, c(p, p, n))
}
