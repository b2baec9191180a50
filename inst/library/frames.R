# Data frames: lists of columns with fixed names, whose rows are only numbered.

.column <- function(value, rows) {
  if (.type(value) == "list" || !.absent(.attr(value, "dim"))) {
    .refuse("The columns of a data frame must be vectors.")
  }
  if (.size(value) != rows && (.size(value) == 0L || rows == 0L || rows %% .size(value) != 0L)) {
    stop("arguments imply differing number of rows")
  }
  column <- .like_factor(.cycle(value, rows), value)
  if (is.factor(value)) .like_part_of(column, value) else .inherit_others(column, value)
}

.frame <- function(columns, model = NULL) {
  rows <- if (.size(columns) > 0L) length(.field(columns, 1L)) else nrow(model)
  .set(columns, class = .either(oldClass(model), "data.frame"), row.names = c(NA, -rows))
}

declare(data.frame, effects = "none", classes = vectors, dims = 2, labels = TRUE)
data.frame <- function(..., stringsAsFactors = FALSE) {
  columns <- list(...)
  if (is.null(names(columns)) || any(names(columns) == "")) .refuse("Name every column.")
  if (stringsAsFactors) {
    columns <- lapply(columns, function(x) if (.type(x) == "character") factor(x) else x)
  }
  rows <- .extent(do.call(max, lapply(unname(columns), length)))
  .frame(.set(lapply(columns, .column, rows), names = make.names(names(columns), unique = TRUE)))
}

.row_positions <- function(x, i) {
  if (.type(i) == "character") .refuse("Data frames have no row names in a task.")
  .subscript(i, .size(.field(x, 1L)))
}

.frame_subset <- function(x, i, j, drop) {
  if (!missing(j) && !.known(j) && .is_single(j) && .type(j) != "logical" && drop) {
    if (.type(j) == "character" || .holds(j >= 1L)) {
      return(if (missing(i)) x[[j]] else x[[j]][.row_positions(x, i)])
    }
  }
  columns <- if (missing(j)) x else x[j]
  if (!missing(i)) {
    at <- .row_positions(x, i)
    columns <- .frame(lapply(columns, function(column) .rows_of(column, at)), x)
  }
  if (drop && .size(columns) == 1L) .field(columns, 1L) else columns
}

.rows_of <- function(column, at) {
  if (!.absent(dim(column))) .refuse("The columns of a data frame must be vectors.")
  .like_part_of(.take(column, at), column)
}

.frame_assign <- function(x, i, j, value) {
  if (!missing(j) && !.known(j)) .refuse("The columns must be the same in every task.")
  columns <- if (missing(j)) seq_along(x) else if (is.character(j)) j else .subscript(j, .size(x))
  rows <- .size(.field(x, 1L))
  if (!missing(i) && .type(i) == "logical" && .size(i) > rows) {
    .refuse_task("a logical subscript can't be longer than the data frame")
  }
  at <- if (missing(i)) .positions(rows) else .row_positions(x, i)
  if (anyNA(at)) stop("missing values are not allowed in subscripted assignments of data frames")
  if (!.holds(at < rows + 1L)) {
    rows <- .pmax(rows, .extent(max(at, 0L)))
    x <- .frame(lapply(x, .rows_of, .positions(rows)), x)
  }
  for (k in .unrolled(length(columns))) {
    part <- if (.type(value) == "list") {
      value[[(k - 1L) %% length(value) + 1L]]
    } else {
      cells <- .positions(.size(at)) + (k - 1L) * .size(at)
      .like_factor(.at(.cycle(value, .size(at) * length(columns)), cells), value)
    }
    j <- columns[[k]]
    if (missing(i)) {
      if (rows == 0L && .size(value) > 0L) .refuse_task("the data frame has no rows")
      # A whole column is replaced, whatever its type was.
      x <- .with_element(x, j, part)
      next
    }
    old <- x[[j]]
    new <- replace(.either(old, .cycle(NA, rows)), at, part)
    # Unlike a vector, a column keeps its type if nothing is replaced.
    widens <- !.absent(old) && .type(new) != .type(old)
    x <- .with_field(x, j, if (widens && !.holds(.size(at) > 0L) && .size(at) == 0L) old else new)
  }
  x
}

declare(subset, effects = "calls", classes = c(vectors, frames), dims = 2, lazy = "subset")
subset <- function(x, subset) {
  if (is.data.frame(x)) {
    code <- .thunk(subset)
    x[.kept(.evaluate(.code(code), x, code), nrow(x)), , drop = FALSE]
  } else if (is.matrix(x)) {
    if (ncol(x) == 0L) .refuse_task("the matrix has no columns")
    if (.size(subset) > nrow(x)) stop("(subscript) logical subscript too long")
    x[.kept(subset, nrow(x)), , drop = FALSE]
  } else {
    x[.kept(subset, length(x))]
  }
}

# Where `mask`, recycled to n, is TRUE.
.kept <- function(mask, n) {
  which(if (.holds(.size(mask) >= n)) mask else .cycle(mask, .pmax(.size(mask), n)))
}
