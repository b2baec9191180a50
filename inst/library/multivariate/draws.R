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

# A matrix whose product with its transpose is `Sigma`. For a covariance that is the same in every
# task it is the one that MASS takes. That rests on LAPACK's choice of eigenvectors, which a device
# can't repeat, so any other covariance gets its symmetric root.
.covariance_root <- function(Sigma, tol) {
  parts <- eigen(Sigma, symmetric = TRUE)
  largest <- abs(parts$values[[1L]])
  if (!all(parts$values >= -tol * largest)) stop("'Sigma' is not positive definite")
  if (.known(Sigma) && .is_fixed_covariance(Sigma)) {
    return(parts$vectors %*% diag(sqrt(pmax(parts$values, 0)), nrow(Sigma)))
  }
  sizes <- sqrt(parts$values * (parts$values > 1e-14 * largest))
  root <- parts$vectors %*% (sizes * t(parts$vectors))
  # A replay knows the first kind only by its value, so the same value must give the same root.
  noted <- if (!.known(Sigma)) .noted_covariances(.bounds(.size(Sigma))[[2L]])
  for (k in if (length(noted) > 0L) .unrolled(length(noted))) {
    other <- noted[[k]]
    if (.size(other) == .size(Sigma) && all(.bare(other) == .bare(Sigma))) {
      root <- .covariance_root(other, tol)
    }
  }
  root
}

declare(mvrnorm, package = "MASS", effects = "draws", classes = c(tables, frames), dims = 2)
mvrnorm <- function(n = 1, mu, Sigma, tol = 1e-06, empirical = FALSE) {
  p <- length(mu)
  if (!all(dim(Sigma) == p)) stop("incompatible arguments")
  if (NROW(Sigma) != p || NCOL(Sigma) != p) .refuse_task("`Sigma` must be a matrix")
  root <- .covariance_root(matrix(as.numeric(as.matrix(Sigma)), p), tol)
  z <- matrix(rnorm(p * n), n)
  if (empirical) {
    if (n <= p) .refuse_task("`empirical = TRUE` needs more rows than columns")
    z <- z - rep(colMeans(z), each = n)
    z <- z %*% backsolve(chol(crossprod(z) / (n - 1)), diag(1, p))
  }
  x <- as.vector(mu) + root %*% t(z)
  labels <- if (is.null(names(mu))) rownames(Sigma) else names(mu)
  if (!is.null(labels)) dimnames(x) <- list(labels, NULL)
  if (n == 1) drop(x) else t(x)
}
