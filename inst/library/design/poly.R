# Orthogonal polynomials, by their three-term recurrence (Forsythe 1957, doi:10.1137/0105007).

add_classes(numbers = "poly")
declare(poly, effects = "none", classes = numbers, dims = 2)
poly <- function(x, ..., degree = 1, coefs = NULL, raw = FALSE, simple = FALSE) {
  others <- list(...)
  if (.size(others) > 0L) degree <- .field(others, 1L)
  if (.size(others) > 1L || !.known(degree) || length(degree) != 1L || NCOL(x) != 1L) {
    .refuse("It needs one vector, and a degree that is the same in every task.")
  }
  if (degree < 1) stop("'degree' must be at least 1")
  x <- .real(.numeric(x))
  fits <- !raw && .absent(coefs)
  if (fits) .check_poly_points(x, degree)
  found <- if (!raw) .orthogonal_columns(x, degree, coefs)
  data <- if (raw) outer(x, seq_len(degree), "^") else found$data
  result <- .matrix(data, .size(x), degree, NULL, as.character(seq_len(degree)))
  if (simple) {
    result
  } else {
    .set(result, coefs = found$coefs, degree = seq_len(degree), class = c("poly", "matrix"))
  }
}

.check_poly_points <- function(x, degree) {
  if (anyNA(x)) stop("missing values are not allowed in 'poly'")
  passed <- min(x)
  for (k in .positions(degree)) passed <- min(.select(x > passed, x, Inf))
  if (passed == Inf) stop("'degree' must be less than number of unique points")
}

# The recurrence's `coefs` are those of `x`, unless they are given.
.orthogonal_columns <- function(x, degree, coefs) {
  alpha <- coefs$alpha
  norms <- .either(coefs$norm2, c(1, length(x)))
  data <- NULL
  before <- 0
  current <- .cycle(1, .size(x))
  for (k in .unrolled(degree)) {
    if (.absent(coefs)) alpha <- c(alpha, sum(x * current^2) / norms[[k + 1L]])
    following <- (x - alpha[[k]]) * current - norms[[k + 1L]] / norms[[k]] * before
    before <- current
    current <- following
    if (.absent(coefs)) norms <- c(norms, sum(current^2))
    data <- c(data, current / sqrt(norms[[k + 2L]]))
  }
  list(data = data, coefs = list(alpha = alpha, norm2 = norms))
}
