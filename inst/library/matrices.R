# Making and reshaping matrices.

.row <- function(x, i) .at(x, .cell(x, i, .positions(.ncol(x))))
.col <- function(x, j) .at(x, .cell(x, .positions(.nrow(x)), j))

.divide_up <- function(n, by) .extent(if (by == 0L) 0L else (n + by - 1L) %/% by)

.cells_from <- function(data) {
  if (is.null(data)) stop("'data' must be of a vector type, was 'NULL'")
  as.vector(data)
}

declare(matrix, effects = "none", classes = vectors, dims = Inf)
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

declare(as.matrix, effects = "none", classes = c(vectors, frames), dims = Inf)
declare(
  t, row, col, upper.tri, lower.tri, diag, `diag<-`,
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
  if (.holds(.size(.attr(x, "dim")) <= 2L)) {
    if (is.matrix(x)) .with_others(x[, ], x) else x
  } else {
    .dropped(x)
  }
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
