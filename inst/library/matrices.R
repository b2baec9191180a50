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
  if (.is_users_call()) .warn_if_misfit(n, rows, columns)
  data <- .cycle(data, .product(rows, columns))
  result <- if (byrow) t(.matrix(data, columns, rows)) else .matrix(data, rows, columns)
  `dimnames<-`(result, dimnames)
}

# R's message has the sizes, which it can be given only if they are known.
.warn_if_misfit <- function(n, rows, columns) {
  cells <- .product(rows, columns)
  if (!.known(n) || !.known(cells)) {
    .warn_if(
      n > 1L & (cells == 0L | cells %% .pmax(n, 1L) != 0L),
      "data length is not a sub-multiple or multiple of the number of rows or columns"
    )
  } else if (n > 1L && (cells == 0L || cells %% n != 0L)) {
    said <- .matrix_warning(n, rows, columns)
    if (!is.null(said)) warning(said)
  }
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
    .frame_matrix(x)
  } else if (is.matrix(x)) {
    x
  } else {
    .matrix(.cells_from(x), .size(x), 1L, names(x))
  }
}

.frame_matrix <- function(x) {
  strings <- 0L
  for (column in x) strings <- strings + (is.factor(column) || .type(column) == "character")
  if (strings > 0L && strings < .size(x)) .refuse("The columns must all be numeric, or none.")
  columns <- lapply(x, function(column) {
    # A matrix of one column, as from scale(), goes by the name that it has in the frame.
    if (!.is_matrix_column(column) || !.holds(.ncol(column) == 1L)) .vector_column(column)
    as.vector(column)
  })
  cells <- .bind_vectors(columns, 2L)
  if (.absent(.row_names(x))) cells else `rownames<-`(cells, .row_names(x))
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
  if (!is.matrix(x)) {
    stop("a matrix-like object is required as argument to '", substr(which, 1L, 3L), "'")
  }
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

declare(max.col, effects = "calls", classes = c(numbers, frames), dims = 2)
max.col <- function(m, ties.method = "random") {
  ties.method <- .choice(ties.method, c("random", "first", "last"))
  m <- .real_matrix(as.matrix(m))
  if (.ncol(m) == 0L) .refuse_task("the matrix has no columns")
  .each(.positions(.nrow(m)), 0L, function(i) {
    values <- .row(m, i)
    # R takes values within 1e-5 of the largest in size for ties, if it breaks them at random.
    slack <- .select(ties.method == "random", 1e-5 * max(0, abs(values[is.finite(values)])), 0)
    best <- .is_true(values >= max(values) - slack)
    if (ties.method == "random" && sum(best) > 1L) .refuse_task("give `ties.method` for the ties")
    at <- .select(ties.method == "last", max(0L, which(best)), .first_position(best))
    .select(anyNA(values), NA_integer_, .as(.pmin(at, .ncol(m)), "integer"))
  })
}

declare(toeplitz, effects = "none", classes = numbers)
toeplitz <- function(x) {
  if (!is.vector(x)) stop("'x' is not a vector")
  grid <- .grid(.size(x), .size(x))
  .matrix(.at(x, abs(grid$row - grid$column) + 1L), .size(x), .size(x))
}
