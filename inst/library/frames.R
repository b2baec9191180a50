# Data frames: lists of columns with fixed names. A column is a vector or a matrix. The rows have
# names only where those are strings that are the same in every task, and are otherwise numbered.

.row_count <- function(x) {
  if (.field_count(x) > 0L) {
    return(NROW(.field(x, 1L)))
  }
  rows <- .attr(x, "row.names")
  numbered <- .type(rows) != "character" && .size(rows) == 2L && is.na(.item(rows, 1L))
  if (numbered) abs(.item(rows, 2L)) else length(rows)
}

# Those that a task gives are in `.rows`, so that paths with and without them can meet.
.row_names <- function(x) {
  if (.type(.attr(x, "row.names")) == "character") {
    .attr(x, "row.names")
  } else if (.known(.attr(x, ".rows"))) {
    .attr(x, ".rows")
  }
}

.needed_row_names <- function(x) {
  if (.absent(.row_names(x))) .refuse("The rows of this data frame have no names in a task.")
  .row_names(x)
}

.with_row_names <- function(x, labels) .set(x, .rows = labels)

# Its rows are numbered.
.frame <- function(columns, model = NULL) {
  rows <- if (.size(columns) > 0L) NROW(.field(columns, 1L)) else .row_count(model)
  class <- .either(oldClass(model), "data.frame")
  .set(columns, class = class, row.names = c(NA, -rows), .rows = NULL)
}

# Other columns for the same rows.
.like_frame <- function(columns, model) .with_row_names(.frame(columns, model), .row_names(model))

.is_matrix_column <- function(x) !.absent(.attr(x, "dim")) && !.may_be_1d(x)

.vector_column <- function(x) {
  if (.is_matrix_column(x)) .refuse("It takes no data frame with a matrix for a column.")
  x
}

.recycles_to <- function(n, rows) n == rows || n > 0L && rows > 0L && rows %% n == 0L

# `value` as a column of that many rows.
.column <- function(value, rows) {
  if (.type(value) == "list") .refuse("A column of a data frame can't be a list.")
  n <- NROW(value)
  if (if (.is_matrix_column(value)) n != rows else !.recycles_to(n, rows)) {
    if (n == 1L) stop("replacement has 1 row, data has ", rows)
    stop("replacement has ", n, " rows, data has ", rows)
  }
  if (.is_matrix_column(value)) {
    if (.rank(value) != 2L) .refuse("A column of a data frame has at most two dimensions.")
    return(value)
  }
  if (.known(value) && .known(rows)) {
    return(unname(if (n == rows) value else rep(value, length.out = rows)))
  }
  column <- .like_factor(.cycle(value, rows), value)
  if (is.factor(value)) {
    return(.like_part_of(column, value))
  }
  .inherit_others(.set(column, dim = .attribute_for(value, "dim", rows)), value)
}

declare(data.frame, effects = "none", classes = vectors, dims = 2, lazy = "...")
data.frame <- function(..., row.names = NULL, check.names = TRUE, stringsAsFactors = FALSE) {
  parts <- list(...)
  thunks <- .thunks(...)
  tags <- .either(names(parts), character(length(parts)))
  for (k in as.list(which(tags == ""))) {
    if (!.needs_tag(parts[[k]])) next
    code <- .code(.field(thunks, k))
    if (!.known(code)) .refuse("Name every column.")
    tags[[k]] <- .column_tag(code)
  }
  parts <- if (.known(parts)) setNames(parts, tags) else .set(parts, names = tags)
  frame <- .new_frame(parts, check.names, stringsAsFactors)
  if (missing(row.names)) {
    return(frame)
  }
  if (.size(row.names) == 1L && nrow(frame) != 1L || .size(parts) == 0L && .size(row.names) > 0L) {
    .refuse_task("`row.names` must have a name for each row")
  }
  if (!is.null(row.names) && .size(row.names) != nrow(frame)) {
    stop("row names supplied are of the wrong length")
  }
  `row.names<-`(frame, row.names)
}

# Whether a part of a data frame is one column, and has no name for it.
.needs_tag <- function(part) {
  if (.type(part) == "list" || is.null(part) || inherits(part, "table")) {
    return(FALSE)
  }
  !.is_matrix_column(part) || .is_as_is(part) || .is_one(.ncol(part)) && is.null(colnames(part))
}

# The data frame of the `parts`, side by side.
.new_frame <- function(parts, check_names = FALSE, as_factors = FALSE) {
  if (!.known(check_names) || !.known(as_factors)) .refuse("Its flags must be fixed.")
  if (.known(parts)) {
    return(.in_r_frame(parts, check_names, as_factors))
  }
  tags <- .either(names(parts), character(length(parts)))
  pieces <- lapply(unname(parts), .frame_piece, as_factors)
  rows <- 0L
  for (piece in pieces) rows <- .longer(rows, .extent(piece$rows))
  columns <- list()
  labels <- row_names <- NULL
  for (k in .unrolled(length(tags))) {
    piece <- .field(pieces, k)
    if (!.recycles_to(piece$rows, rows)) .stop_for_rows(pieces)
    for (column in piece$columns) columns <- .append_field(columns, .column(column, rows))
    labels <- c(labels, .piece_names(tags[[k]], piece$names, length(piece$columns)))
    if (.absent(row_names) && .are_row_names(piece$row_names, rows)) row_names <- piece$row_names
  }
  if (length(labels) == 0L) .refuse("A data frame needs a column.")
  frame <- .frame(.set(columns, names = .column_names(labels, check_names)))
  .with_row_names(frame, row_names)
}

.stop_for_rows <- function(pieces) {
  first <- .field(pieces, 1L)$rows
  for (piece in pieces) {
    if (piece$rows != first) {
      stop("arguments imply differing number of rows: ", first, ", ", piece$rows)
    }
  }
}

.are_row_names <- function(labels, rows) {
  .known(labels) && .known(rows) && length(labels) == rows && .are_distinct_names(labels)
}

# The `columns` that a part gives, their `names` if it has any, its `rows` and their `row_names`.
.frame_piece <- function(part, as_factors) {
  .check_column_class(part)
  if (inherits(part, "table")) part <- .table_frame(part)
  if (.type(part) == "list") {
    if (!is.data.frame(part)) part <- .list_frame(part, FALSE, as_factors)
    columns <- .set(do.call(list, part), names = NULL)
    return(list(
      columns = columns, names = names(part), rows = nrow(part), row_names = .row_names(part)
    ))
  }
  labels <- NULL
  row_names <- if (.is_matrix_column(part)) rownames(part) else names(part)
  if (.absent(part)) {
    columns <- list()
  } else if (.is_matrix_column(part) && !.is_as_is(part)) {
    if (.rank(part) != 2L || !.known(.ncol(part)) || !.known(colnames(part))) {
      .refuse("It needs a matrix with the same columns in every task.")
    }
    column <- function(j) if (.known(part)) as.vector(part[, j]) else .col(part, j)
    columns <- lapply(.unrolled(.ncol(part)), column)
    labels <- if (!is.null(colnames(part))) .matrix_column_names(colnames(part), .ncol(part))
  } else {
    columns <- list(if (.may_be_1d(part)) .bare(part) else part)
  }
  coded <- function(x) if (as_factors && .type(x) == "character" && !.is_as_is(x)) factor(x) else x
  list(columns = lapply(columns, coded), names = labels, rows = NROW(part), row_names = row_names)
}

.check_column_class <- function(x) {
  other <- setdiff(oldClass(x), c(
    "factor", "ordered", "AsIs", "ts", "mts", "matrix", "array", "table", "xtabs", "data.frame",
    "tbl_df", "tbl", "anova"
  ))
  if (.type(x) %in% c("closure", "other")) .refuse("A data frame holds only vectors and matrices.")
  if (length(other) > 0L) {
    .refuse(paste0("In a task it takes no object of class \"", other[[1L]], "\"."))
  }
}

.list_frame <- function(x, check_names, as_factors) {
  parts <- do.call(list, .fixed(x))
  tags <- .either(names(parts), character(length(parts)))
  for (k in as.list(which(tags == "" & !.known(parts)))) {
    if (.needs_tag(parts[[k]])) .refuse("Name every column.")
  }
  .new_frame(parts, check_names, as_factors)
}

# A row for each cell of a table.
.table_frame <- function(x, response = "Freq", as_factors = TRUE) {
  extents <- .extents(x)
  margins <- lapply(.unrolled(.size(extents)), function(k) {
    labels <- .margin_names(x, k)
    if (is.null(labels)) .refuse_task("the table needs dimnames")
    column <- .factor_of(.place_along(extents, k), labels)
    if (as_factors) column else as.character(column)
  })
  labels <- .table_column_names(names(dimnames(x)), .size(extents), response)
  .frame(.set(.append_field(margins, .bare(x)), names = labels))
}

declare(as.data.frame.table, effects = "none", classes = "any", dims = Inf)
as.data.frame.table <- function(x, responseName = "Freq", stringsAsFactors = TRUE) {
  if (!is.array(x)) .refuse_task("it needs an array")
  as.data.frame(as.table(x), responseName = responseName, stringsAsFactors = stringsAsFactors)
}

# R can't compute it ahead, since it names a vector after its code.
declare(as.data.frame, effects = "calls", classes = "any", dims = Inf)
as.data.frame <- function(x, stringsAsFactors = inherits(x, "table"), responseName = "Freq",
                          check.names = TRUE) {
  if (!.known(list(stringsAsFactors, responseName))) .refuse("Only `x` may depend on the task.")
  if (is.data.frame(x)) {
    if (identical(oldClass(x), "data.frame")) x else .set(x, class = "data.frame")
  } else if (inherits(x, "table")) {
    .table_frame(x, responseName, stringsAsFactors)
  } else if (.type(x) == "list" && .absent(oldClass(x)) && .absent(.attr(x, "dim"))) {
    .list_frame(x, check.names, stringsAsFactors)
  } else if (.is_matrix_column(x) && .type(x) != "list" && !.is_as_is(x) && !.is_series(x)) {
    frame <- .new_frame(list(x), FALSE, stringsAsFactors)
    `names<-`(frame, .matrix_column_names(colnames(x), length(frame)))
  } else {
    tag <- .first_argument_text(.code(.users_call()), "as.data.frame")
    if (.absent(tag) || .type(x) == "list" || .is_series(x)) .refuse("Use `data.frame()`.")
    if (is.null(x)) .refuse_task("it needs a column")
    .new_frame(setNames(list(x), tag), FALSE, stringsAsFactors)
  }
}

declare(data.matrix, `row.names<-`, row.names, effects = "none", classes = frames, dims = 2)
data.matrix <- function(frame) {
  if (!is.data.frame(frame)) {
    return(as.matrix(frame))
  }
  coded <- function(x) if (.type(x) == "character") factor(x) else x
  numbers <- function(x) if (.type(x) == "double") x else as.integer(coded(.vector_column(x)))
  as.matrix(.like_frame(lapply(frame, numbers), frame))
}

row.names <- function(x) rownames(x)

`row.names<-` <- function(x, value) {
  if (!is.data.frame(x)) {
    return(`rownames<-`(x, value))
  }
  if (!.absent(value)) {
    if (.size(value) != nrow(x)) stop("invalid 'row.names' length")
    if (anyDuplicated(value) > 0L) stop("duplicate 'row.names' are not allowed")
    if (anyNA(value)) stop("missing values in 'row.names' are not allowed")
  }
  named <- .known(value) && !is.null(value) && !is.integer(value)
  .set(x, row.names = c(NA, -nrow(x)), .rows = if (named) as.character(value))
}

# `f` of each column, as for round().
.on_columns <- function(x, f, ...) {
  numbers <- function(column) {
    if (is.factor(column) || is.character(column)) stop("non-numeric variable in data frame")
    f(column, ...)
  }
  .like_frame(lapply(x, numbers), x)
}

.row_positions <- function(x, i) {
  if (.type(i) != "character") {
    return(.subscript(i, .extent(.row_count(x))))
  }
  labels <- .needed_row_names(x)
  at <- if (.known(list(i, labels))) pmatch(i, labels, duplicates.ok = TRUE) else match(i, labels)
  if (anyNA(at)) .refuse_task("the data frame has no row of that name")
  at
}

.frame_subset <- function(x, i, j, drop) {
  if (!missing(j) && !.known(j) && .is_single(j) && .type(j) != "logical" && drop) {
    if (.type(j) == "character" || .holds(j >= 1L)) {
      return(if (missing(i)) x[[j]] else .rows_of(x[[j]], .row_positions(x, i)))
    }
  }
  columns <- if (missing(j)) x else x[j]
  if (!missing(i)) columns <- .frame_rows_at(columns, .row_positions(x, i))
  if (drop && .size(columns) == 1L) .field(columns, 1L) else columns
}

.frame_rows_at <- function(x, at) {
  labels <- .row_names(x)
  named <- !.absent(labels) && .known(labels) && .known(at)
  rows <- .frame(lapply(x, .rows_of, at), x)
  if (.size(x) == 0L) rows <- .set(rows, row.names = c(NA, -length(at)))
  .with_row_names(rows, if (named) .row_names_at(labels, at))
}

.rows_of <- function(column, at) {
  if (.is_matrix_column(column)) {
    column[at, , drop = FALSE]
  } else if (.known(column) && .known(at) || !.absent(names(column)) || .may_be_1d(column)) {
    column[at]
  } else {
    .like_part_of(.take(column, at), column)
  }
}

# x[mask] <- value, for a logical matrix.
.assign_masked_cells <- function(x, mask, value) {
  if (.type(mask) != "logical" || .type(value) == "list" || !.holds(.size(value) == 1L)) {
    .refuse("A matrix subscript of a data frame must be logical, and get one value.")
  }
  if (!identical(dim(mask), dim(x))) stop("unsupported matrix index in replacement")
  for (k in .unrolled(.size(x))) x <- .frame_assign(x, which(.col(mask, k)), k, value)
  x
}

.frame_assign <- function(x, i, j, value) {
  if (!missing(j) && !.known(j)) .refuse("The columns must be the same in every task.")
  columns <- if (missing(j)) seq_along(x) else if (is.character(j)) j else .subscript(j, .size(x))
  rows <- .extent(.row_count(x))
  if (!missing(i) && .type(i) == "logical" && .size(i) > rows) {
    .refuse_task("a logical subscript can't be longer than the data frame")
  }
  at <- if (missing(i)) .positions(rows) else .row_positions(x, i)
  if (anyNA(at)) stop("missing values are not allowed in subscripted assignments of data frames")
  if (!.holds(at < rows + 1L)) {
    rows <- .pmax(rows, .extent(max(at, 0L)))
    x <- .frame(lapply(x, .rows_of, .positions(rows)), x)
  }
  if (missing(i) && length(columns) == 1L && .type(value) != "list" && .is_matrix_column(value)) {
    if (.holds(.ncol(value) == 1L) && .holds(columns %in% c(names(x), seq_along(x)))) {
      return(.with_element(x, columns, value))
    }
    .refuse("Use `$<-` to make a matrix a column.")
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
    old <- .vector_column(x[[j]])
    new <- replace(.either(old, .cycle(NA, rows)), at, part)
    # Unlike a vector, a column keeps its type if nothing is replaced.
    widens <- !.absent(old) && .type(new) != .type(old)
    x <- .with_field(x, j, if (widens && !.holds(.size(at) > 0L) && .size(at) == 0L) old else new)
  }
  x
}
