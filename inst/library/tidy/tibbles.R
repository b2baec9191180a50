# Tibbles. Unlike a data frame's, their columns keep the names of their elements, and only a single
# value is recycled. Where a package would raise its own kind of error, the task is refused, and so
# gets that error in R.

.as_tibble <- function(columns) {
  labels <- .either(names(columns), character())
  rows <- if (.size(columns) > 0L) length(.field(columns, 1L)) else 0L
  .set(columns, names = labels, class = c("tbl_df", "tbl", "data.frame"), row.names = c(NA, -rows))
}

# The columns of a frame, in a plain list.
.columns_of <- function(x) do.call(list, x)

# `fields` with one of them replaced, added, or removed by NULL.
.with_named <- function(fields, name, value) {
  labels <- names(fields)
  if (.absent(value)) {
    return(.fields_at(fields, which(labels != name)))
  }
  at <- match(name, labels, length(labels) + 1L)
  .set(.set_field(fields, at, value), names = replace(labels, at, name))
}

.with_all_named <- function(fields, more) {
  for (k in .unrolled(length(more))) {
    fields <- .with_named(fields, names(more)[[k]], .field(more, k))
  }
  fields
}

.tidy_column <- function(value) {
  others <- setdiff(names(.other_attributes(value)), if (is.factor(value)) c("class", "levels"))
  is_vector <- .type(value) %in% c("logical", "integer", "double", "character")
  if (!is_vector || !.absent(.attr(value, "dim")) || length(others) > 0L) {
    .refuse("Here a column must be a plain vector or a factor.")
  }
  if (is.null(value)) .refuse_task("a column can't be NULL in only some tasks")
  value
}

# The elements at positions that are all within the column.
.column_at <- function(column, at) {
  if (.known(column) && .known(at)) {
    return(column[at])
  }
  labels <- names(.tidy_column(column))
  part <- .like_factor(.at(.bare(column), at), column)
  .set(part, names = if (!is.null(labels)) .at(labels, at))
}

.recycled_column <- function(value, rows) {
  if (.is_single(value)) {
    return(if (.known(rows) && rows == 1L) value else .column_at(value, rep(1L, rows)))
  }
  if (.holds(.size(value) == rows)) {
    return(value)
  }
  if (.size(value) != rows && .size(value) != 1L) {
    .refuse_task("a column has ", length(value), " values, where it needs 1 or ", rows)
  }
  .column_at(value, .pmin(seq_len(rows), length(value)))
}

# The length to which those of `m` and `n` are recycled.
.common_size <- function(m, n) {
  if (.known(n) && n == 1L) m else if (.is_one(m)) n else m
}

.recycled_columns <- function(columns) {
  rows <- 1L
  for (column in columns) rows <- .common_size(rows, length(column))
  lapply(columns, .recycled_column, rows)
}

.check_column_names <- function(labels) {
  if (!.known(labels) || anyNA(labels) || "" %in% labels || anyDuplicated(labels) > 0L) {
    .refuse("Each column needs a name of its own, the same in every task.")
  }
}

declare(`tibble::tibble`, package = "tibble", effects = "calls", classes = "any", lazy = "...")
`tibble::tibble` <- function(...) {
  steps <- .thunks(...)
  columns <- list()
  for (k in .unrolled(length(steps))) {
    made <- .step_columns(steps, k, NULL, function(code, step) .in_mask(code, step, columns))
    for (j in .unrolled(length(made))) {
      if (.absent(.field(made, j))) next
      .check_column_names(c(names(columns), names(made)[[j]]))
      columns <- .with_named(columns, names(made)[[j]], .tidy_column(.field(made, j)))
    }
    columns <- .recycled_columns(columns)
  }
  .as_tibble(columns)
}

declare(
  `tibble::as_tibble`,
  package = "tibble", effects = "none", classes = c(frames, "grouped_df"), dims = 2
)
`tibble::as_tibble` <- function(x) {
  if (.type(x) != "list") {
    if (!.is_matrix_column(x) || .absent(colnames(x))) .refuse("It needs named columns.")
    .check_column_names(colnames(x))
    x <- as.data.frame(.set(x, dimnames = list(NULL, colnames(x))))
  }
  .list_tibble(x)
}

.list_tibble <- function(x) {
  columns <- .columns_of(.fixed(x))
  .check_column_names(.either(names(columns), character(length(columns))))
  .as_tibble(.recycled_columns(lapply(columns, .tidy_column)))
}

# A tibble's `$` takes no abbreviation.
declare(`$.tbl_df`, effects = "none", classes = c(frames, "grouped_df"))
`$.tbl_df` <- function(x, name) {
  at <- match(name, .attr(x, "names"))
  if (!is.na(at)) {
    return(.field(x, at))
  }
  warning("Unknown or uninitialised column: `", name, "`.")
  NULL
}

declare(
  `$<-.tbl_df`, `[[<-.tbl_df`, `[<-.tbl_df`,
  effects = "none", classes = c("any", "tbl_df"), dims = Inf
)
`$<-.tbl_df` <- function(x, name, value) {
  if (.absent(value) || .type(value) == "list" || !.absent(.attr(value, "dim"))) {
    return(.with_element(x, name, value))
  }
  .with_field(x, name, .recycled_column(value, nrow(x)))
}

`[[<-.tbl_df` <- function(x, i, j, value) {
  if (!.given(value) || .given(j) && .size(value) != 1L) .refuse_task("it needs one `value`")
  if (.given(j)) `[<-.tbl_df`(x, i, j, value) else `$<-.tbl_df`(x, i, value)
}

# A tibble recycles only single values, and its columns keep their types where cells are replaced.
`[<-.tbl_df` <- function(x, i, j, value) {
  if (!.given(value)) .refuse("Name the argument `value`.")
  plain <- .set(x, class = "data.frame")
  if (.type(value) != "list" && .absent(.attr(value, "dim")) && !.is_single(value)) {
    rows <- if (.given(j) && !missing(i)) .size(.row_positions(x, i)) else nrow(x)
    if (.size(value) != 1L && .size(value) != rows) .refuse_task("the values don't fit the rows")
  }
  if (.given(j)) plain[i, j] <- value else plain[i] <- value
  for (k in .unrolled(if (.given(j) && !missing(i)) length(x) else 0L)) {
    old <- .field(x, k)
    if (.tag(.field(plain, k)) != .tag(old) && !(is.logical(old) && all(is.na(old)))) {
      .refuse_task("a column of a tibble must keep its type")
    }
  }
  .set(plain, class = oldClass(x))
}
