# Functions of all pairs or subsets.

declare(dist, effects = "none", classes = c(numbers, frames), dims = 2)
dist <- function(x, method = "euclidean") {
  x <- .real_matrix(as.matrix(x))
  if (!is.null(rownames(x))) .refuse("Use `unname()` on the points.")
  if (!all(is.finite(x))) .refuse_task("dist() needs finite values")
  n <- .nrow(x)
  if (.ncol(x) == 0L && n > 1L) .refuse_task("dist() needs a column")
  method <- .choice(
    method, c("euclidean", "manhattan", "maximum"), c("canberra", "binary", "minkowski")
  )
  measure <- switch(method,
    euclidean = function(gaps) sqrt(sum(gaps^2)),
    manhattan = function(gaps) sum(abs(gaps)),
    maximum = function(gaps) max(abs(gaps))
  )
  values <- .cycle(0, (n * (n - 1L)) %/% 2L)
  for (j in .positions(n - 1L)) {
    for (i in .span(j + 1L, n)) {
      values <- .put(values, .pair_number(i, j, n), measure(.row(x, i) - .row(x, j)))
    }
  }
  .set(values,
    Size = .count(n), Diag = FALSE, Upper = FALSE, method = method, call = .withheld("call"),
    class = "dist"
  )
}

# The place of row i and column j, below the diagonal, among such entries by column.
.pair_number <- function(i, j, n) (j - 1L) * n - (j * (j + 1L)) %/% 2L + i

.distance_matrix <- function(x) {
  n <- .extent(floor(sqrt(2 * .size(x))) + 1)
  grid <- .grid(n, n)
  at <- .pair_number(.pmax(grid$row, grid$column), .pmin(grid$row, grid$column), n)
  labels <- as.character(seq_len(n))
  .matrix(.select(grid$row == grid$column, 0, .take(.bare(x), at)), n, n, labels, labels)
}

declare(combn, effects = "calls", classes = c(vectors, frames), dims = 2)
combn <- function(x, m, FUN = NULL, simplify = TRUE, ...) {
  if (.known(x) && .known(m) && is.null(FUN)) {
    return(.in_r_combn(x, m, simplify))
  }
  if (.is_single(x) && .known(x) && is.numeric(x)) x <- seq_len(x)
  if (!.known(.size(x)) || .size(x) < 2L || !.known(m) || .type(x) == "list" || is.factor(x)) {
    .refuse("It needs a vector whose length, like `m`, is the same in every task.")
  }
  subsets <- .in_r_combn(length(x), m, TRUE)
  if (is.null(FUN) && simplify) {
    return(.matrix(.take(.bare(x), .bare(subsets)), m, ncol(subsets)))
  }
  FUN <- if (is.null(FUN)) identity else match.fun(FUN)
  one <- function(k) FUN(x[.col(subsets, k)], ...)
  if (!simplify) {
    return(lapply(seq_len(ncol(subsets)), one))
  }
  values <- unname(.collect(ncol(subsets), one, NULL, TRUE))
  if (is.matrix(values)) values else .set(values, dim = ncol(subsets))
}
