# Making and reshaping matrices.

.row <- function(x, i) .at(x, .cell(x, i, .positions(.ncol(x))))
.col <- function(x, j) .at(x, .cell(x, .positions(.nrow(x)), j))

.divide_up <- function(n, by) .extent(if (by == 0L) 0L else (n + by - 1L) %/% by)

matrix <- function(data = NA, nrow = 1L, ncol = 1L, byrow = FALSE, dimnames = NULL) {
  data <- as.vector(data)
  if (.type(data) == "list") .refuse("A matrix can't hold a list.")
  n <- .size(data)
  rows <- .size_argument(nrow, "nrow")
  columns <- .size_argument(ncol, "ncol")
  if (missing(nrow)) {
    rows <- .divide_up(n, columns)
  } else if (missing(ncol)) {
    columns <- .divide_up(n, rows)
  }
  data <- .cycle(data, .product(rows, columns))
  result <- if (byrow) t(.matrix(data, columns, rows)) else .matrix(data, rows, columns)
  `dimnames<-`(result, dimnames)
}

array <- function(data = NA, dim = length(data), dimnames = NULL) {
  if (!.known(.size(dim)) || .size(dim) != 2L) .refuse("Arrays must have two dimensions.")
  matrix(data, dim[[1L]], dim[[2L]], dimnames = dimnames)
}

as.matrix <- function(x) {
  if (is.data.frame(x)) {
    do.call(cbind, lapply(x, .numeric))
  } else if (is.matrix(x)) {
    x
  } else {
    .matrix(x, .size(x), 1L, names(x))
  }
}

drop <- function(x) if (is.matrix(x)) x[, ] else x

t <- function(x) {
  x <- as.matrix(x)
  grid <- .grid(.ncol(x), .nrow(x))
  .matrix(.at(x, .cell(x, grid$column, grid$row)), .ncol(x), .nrow(x), colnames(x), rownames(x))
}

.places <- function(x, which) {
  if (!is.matrix(x)) stop("a matrix is required")
  .matrix(.as(.grid(.nrow(x), .ncol(x))[[which]], "integer"), .nrow(x), .ncol(x))
}
row <- function(x) .places(x, "row")
col <- function(x) .places(x, "column")
upper.tri <- function(x, diag = FALSE) row(x) < col(x) + diag
lower.tri <- function(x, diag = FALSE) row(x) + diag > col(x)

# What a part adds to cbind(): its data, and how many columns with which names.
.column_block <- function(part, tag, rows) {
  if (is.matrix(part)) {
    if (.nrow(part) != rows) stop("number of rows of matrices must match")
    list(data = .bare(part), width = .ncol(part), labels = colnames(part))
  } else {
    width <- .extent(.size(part) > 0L | (rows == 0L & !is.null(part)))
    data <- .cycle(.bare(part), .product(rows, width))
    list(data = data, width = width, labels = if (tag != "" && width > 0L) tag)
  }
}

cbind <- function(...) {
  parts <- list(...)
  tags <- .either(names(parts), character(length(parts)))
  longest <- 0L
  fixed <- -1L
  for (part in parts) {
    if (.type(part) == "list") .refuse("Only vectors and matrices can be bound.")
    if (is.matrix(part)) fixed <- .nrow(part) else longest <- .longer(longest, .size(part))
  }
  rows <- .extent(if (fixed >= 0L) fixed else longest)
  blocks <- list()
  row_names <- NULL
  named <- FALSE
  for (k in as.list(seq_along(tags))) {
    part <- .field(parts, k)
    block <- .column_block(part, tags[[k]], rows)
    blocks <- .append_field(blocks, block)
    named <- named || !is.null(block$labels)
    if (is.matrix(part)) row_names <- .either(row_names, rownames(part))
  }
  for (part in parts) row_names <- .either(row_names, .attribute_for(part, "names", rows))
  column_names <- if (named) {
    do.call(c, lapply(blocks, function(block) .either(block$labels, rep("", block$width))))
  }
  columns <- 0L
  for (block in blocks) columns <- columns + block$width
  data <- do.call(.join, .alike(lapply(blocks, function(block) block$data)))
  .matrix(data, rows, columns, row_names, column_names)
}

.longer <- function(m, n) if (.known(m) && m == 0L) n else if (.known(m) && .known(n)) max(m, n) else .pmax(m, n)

rbind <- function(...) t(do.call(cbind, lapply(list(...), function(x) if (is.matrix(x)) t(x) else x)))

.diagonal_cells <- function(x) {
  k <- .positions(min(.nrow(x), .ncol(x)))
  .cell(x, k, k)
}

diag <- function(x = 1, nrow, ncol, names = TRUE) {
  if (is.matrix(x)) {
    values <- .at(x, .diagonal_cells(x))
    shared <- names && identical(rownames(x)[seq_along(values)], colnames(x)[seq_along(values)])
    return(.set(values, names = if (shared) rownames(x)[seq_along(values)]))
  }
  if (missing(nrow) && .is_one(.size(x))) {
    return(diag(1, .size_argument(x, "nrow")))
  }
  rows <- if (missing(nrow)) .size(x) else .size_argument(nrow, "nrow")
  columns <- if (missing(ncol)) rows else .size_argument(ncol, "ncol")
  grid <- .grid(rows, columns)
  values <- .select(grid$row == grid$column, .at(.cycle(x, rows), grid$row), FALSE)
  labels <- if (names && rows == columns) .attribute_for(x, "names", rows)
  .matrix(values, rows, columns, labels, labels)
}

`diag<-` <- function(x, value) {
  cells <- .diagonal_cells(x)
  if (.size(value) != 1L && .size(value) != .size(cells)) stop("replacement diagonal has wrong length")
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

outer <- function(X, Y, FUN = "*", ...) {
  if (is.matrix(X) || is.matrix(Y)) .refuse("Arrays have at most two dimensions.")
  grid <- .grid(.size(X), .size(Y))
  x <- .at(X, grid$row)
  y <- .at(Y, grid$column)
  values <- if (.type(FUN) == "character" && FUN == "*") .real(x) * y else match.fun(FUN)(x, y, ...)
  if (.size(values) != .size(x)) stop("dims do not match the length of object")
  .matrix(values, .size(X), .size(Y), names(X), names(Y))
}
`%o%` <- function(X, Y) outer(X, Y)

sweep <- function(x, MARGIN, STATS, FUN = "-", ...) {
  grid <- .grid(.nrow(x), .ncol(x))
  stats <- .cycle(STATS, if (MARGIN == 1L) .nrow(x) else .ncol(x))
  match.fun(FUN)(x, .at(stats, if (MARGIN == 1L) grid$row else grid$column), ...)
}
