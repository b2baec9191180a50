# Making and reshaping matrices.

.row <- function(x, i) .at(x, .cell(x, i, .positions(.ncol(x))))
.col <- function(x, j) .at(x, .cell(x, .positions(.nrow(x)), j))

.divide_up <- function(n, by) .extent(if (by == 0L) 0L else (n + by - 1L) %/% by)

.cells_from <- function(data) {
  if (is.null(data)) stop("'data' must be of a vector type, was 'NULL'")
  as.vector(data)
}

declare(matrix, array, effects = "none", classes = vectors, dims = Inf)
matrix <- function(data = NA, nrow = 1L, ncol = 1L, byrow = FALSE, dimnames = NULL) {
  data <- .cells_from(data)
  if (.type(data) == "list") .refuse("A matrix can't hold a list.")
  n <- .size(data)
  rows <- .size_argument(nrow, "nrow")
  columns <- .size_argument(ncol, "ncol")
  if (missing(nrow)) {
    if (columns == 0L && n > 0L) stop("data is too long")
    rows <- .divide_up(n, columns)
  } else if (missing(ncol)) {
    if (rows == 0L && n > 0L) stop("data is too long")
    columns <- .divide_up(n, rows)
  }
  data <- .cycle(data, .product(rows, columns))
  result <- if (byrow) t(.matrix(data, columns, rows)) else .matrix(data, rows, columns)
  `dimnames<-`(result, dimnames)
}

array <- function(data = NA, dim = length(data), dimnames = NULL) {
  if (!.known(.size(dim)) || .size(dim) > 2L) .refuse("Arrays have at most two dimensions.")
  if (.size(dim) == 2L) {
    return(matrix(data, dim[[1L]], dim[[2L]], dimnames = dimnames))
  }
  if (.size(dimnames) > 1L) stop("length of 'dimnames' must match that of 'dims'")
  n <- .size_argument(dim, "dim")
  result <- .set(.cycle(.cells_from(data), n), dim = .count(n))
  if (is.null(dimnames)) result else `names<-`(result, dimnames[[1L]])
}

declare(
  as.matrix, t, row, col, upper.tri, lower.tri, diag, `diag<-`, rowSums, colSums, rowMeans,
  colMeans,
  effects = "none", classes = c(vectors, frames), dims = 2
)
as.matrix <- function(x) {
  if (identical(oldClass(x), "dist")) {
    return(.distance_matrix(x))
  }
  if (is.data.frame(x)) {
    for (column in x) {
      if (is.factor(column) || .type(column) == "character") .refuse("The columns must be numeric.")
    }
    labels <- .attr(x, "row.names")
    cells <- .bind_vectors(x, 2L)
    if (.type(labels) == "character") `rownames<-`(cells, labels) else cells
  } else if (is.matrix(x)) {
    x
  } else {
    .matrix(.cells_from(x), .size(x), 1L, names(x))
  }
}

declare(drop, effects = "none", classes = c(vectors, frames), dims = Inf)
drop <- function(x) {
  shape <- .attr(x, "dim")
  if (.holds(.size(shape) <= 2L)) {
    return(if (is.matrix(x)) x[, ] else x)
  }
  if (!.absent(dimnames(x)) || !.holds(sum(shape != 1L) <= 1L)) {
    .refuse("An array of three dimensions must have no names, and drop to a vector.")
  }
  .set(x, dim = NULL)
}

# The elements of a matrix, row after row.
.by_rows <- function(data, rows, columns) {
  grid <- .grid(columns, rows)
  .at(data, .as(grid$column, "index") + (.as(grid$row, "index") - 1L) * rows)
}

# The names of the dimnames, for the two margins that `x` and `y` become.
.margin_titles <- function(x, y) {
  titles <- list(names(.attr(x, "dimnames")), names(.attr(y, "dimnames")))
  if (!is.null(titles[[1L]]) || !is.null(titles[[2L]])) unlist(lapply(titles, .either, ""))
}

t <- function(x) {
  if (is.factor(x)) .refuse("A factor can't be a matrix.")
  m <- as.matrix(x)
  result <- .matrix(.by_rows(m, .nrow(m), .ncol(m)), .ncol(m), .nrow(m), colnames(m), rownames(m))
  titles <- if (.is_1d(x)) .margin_titles(NULL, x) else rev(names(dimnames(m)))
  if (!.absent(titles)) result <- .set(result, dimnames = .set(dimnames(result), names = titles))
  if (is.data.frame(x) || .is_series(x)) result else .with_others(result, x)
}

.places <- function(x, which) {
  if (is.data.frame(x)) x <- .matrix(NA, nrow(x), ncol(x))
  if (!is.matrix(x)) stop("a matrix is required")
  .matrix(.as(.grid(.nrow(x), .ncol(x))[[which]], "integer"), .nrow(x), .ncol(x))
}
row <- function(x) .places(x, "row")
col <- function(x) .places(x, "column")
upper.tri <- function(x, diag = FALSE) row(as.matrix(x)) < col(as.matrix(x)) + diag
lower.tri <- function(x, diag = FALSE) row(as.matrix(x)) + diag > col(as.matrix(x))

.diagonal_cells <- function(x) {
  k <- .positions(min(.nrow(x), .ncol(x)))
  .cell(x, k, k)
}

# It has names only where rows and columns agree on them.
.diagonal <- function(x, named) {
  values <- .at(x, .diagonal_cells(x))
  k <- seq_along(values)
  .set(values, names = if (named && identical(rownames(x)[k], colnames(x)[k])) rownames(x)[k])
}

diag <- function(x = 1, nrow, ncol, names = TRUE) {
  if (is.matrix(x)) {
    return(.like_as_is(.diagonal(x, names), x))
  }
  if (missing(nrow) && .is_one(.size(x))) {
    return(diag(1, .size_argument(x, "nrow")))
  }
  rows <- if (missing(nrow)) .size(x) else .size_argument(nrow, "nrow")
  columns <- if (missing(ncol)) rows else .size_argument(ncol, "ncol")
  grid <- .grid(rows, columns)
  values <- .select(grid$row == grid$column, .at(.cycle(.numeric(x), rows), grid$row), FALSE)
  # Whether the names are kept depends on the version of R.
  keeps_names <- !is.null(dimnames(diag(c(a = 1, b = 1))))
  labels <- if (keeps_names && names && rows == columns) .attribute_for(x, "names", rows)
  .matrix(values, rows, columns, labels, labels)
}

`diag<-` <- function(x, value) {
  if (is.data.frame(x)) .refuse("Use `as.matrix()` first.")
  if (!is.matrix(x)) stop("only matrix diagonals can be replaced")
  cells <- .diagonal_cells(x)
  if (.size(value) != 1L && .size(value) != .size(cells)) {
    stop("replacement diagonal has wrong length")
  }
  replace(x, cells, value)
}

.margin_summary <- function(x, margin, reduction, na.rm) {
  if (.size(dim(x)) != 2L) stop("'x' must be an array of at least two dimensions")
  x <- as.matrix(x)
  result <- .each(.positions(if (margin == 1L) .nrow(x) else .ncol(x)), 0, function(k) {
    .reduce(.without_na(.numeric(if (margin == 1L) .row(x, k) else .col(x, k)), na.rm), reduction)
  })
  .set(result, names = .margin_names(x, margin))
}
rowSums <- function(x, na.rm = FALSE) .margin_summary(x, 1L, "sum", na.rm)
colSums <- function(x, na.rm = FALSE) .margin_summary(x, 2L, "sum", na.rm)
rowMeans <- function(x, na.rm = FALSE) .margin_summary(x, 1L, "mean", na.rm)
colMeans <- function(x, na.rm = FALSE) .margin_summary(x, 2L, "mean", na.rm)

declare(outer, sweep, effects = "calls", classes = c(vectors, frames), dims = 2)
# This and sweep() use only functions that R computes ahead where the arguments are known.
outer <- function(X, Y, FUN = "*", ...) {
  if (is.matrix(X) || is.matrix(Y)) .refuse("Arrays have at most two dimensions.")
  x <- rep(X, times = length(Y))
  y <- rep(Y, each = length(X))
  multiplies <- .type(FUN) == "character" && FUN == "*"
  if (multiplies && (is.null(X) || is.null(Y))) stop("requires numeric arguments")
  values <- if (multiplies) .real(.numeric(x)) * y else match.fun(FUN)(x, y, ...)
  if (.size(values) != .size(x)) stop("dims do not match the length of object")
  if (!(.known(names(X)) && .known(names(Y))) && .absent(.margin_titles(X, Y))) {
    return(.matrix(as.vector(values), .size(X), .size(Y), names(X), names(Y)))
  }
  labels <- if (!is.null(names(X)) || !is.null(names(Y))) {
    setNames(list(names(X), names(Y)), .margin_titles(X, Y))
  }
  matrix(values, length(X), length(Y), dimnames = labels)
}
declare(`%o%`, effects = "none", classes = numbers, dims = 2)
`%o%` <- function(X, Y) outer(X, Y)

sweep <- function(x, MARGIN, STATS, FUN = "-", ...) {
  if (.size(dim(x)) != 2L) .refuse_task("sweep() needs a matrix or a data frame")
  if (!is.numeric(MARGIN) || .size(MARGIN) != 1L) .refuse_task("`MARGIN` must be 1 or 2")
  if (MARGIN != 1L && MARGIN != 2L) {
    if (MARGIN < 3L) .refuse_task("`MARGIN` must be 1 or 2")
    stop("'MARGIN' does not match dim(X)")
  }
  match.fun(FUN)(x, matrix(as.vector(STATS), nrow(x), ncol(x), byrow = MARGIN == 2L), ...)
}
