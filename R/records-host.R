# Between data frames or lists of records, and the bytes of an array of structs.
#
# A frame is what the bytes don't say: the `count` of records, whether they came as a list, their
# `labels`, and an empty copy of each column as its `template`.

# The frame and the columns of `x`.
split_records <- function(x, name) {
  is_list <- !is.data.frame(x)
  columns <- if (is_list) columns_of_list(x, name) else as.list(x)
  fields <- names(columns)
  if (length(columns) == 0 || anyDuplicated(fields) || any(fields %in% c("", NA))) {
    abort("argument", sprintf("`%s` must have one or more fields, with distinct names.", name))
  }
  count <- if (is_list) length(x) else nrow(x)
  columns <- Map(record_column, columns, field_label(fields, name), count)
  frame <- list(
    count = count, is_list = is_list, labels = if (is_list) names(x) else .row_names_info(x, 0L),
    template = lapply(columns, empty_copy)
  )
  list(frame = frame, columns = columns)
}

field_label <- function(field, name) {
  sprintf("field `%s` of `%s`", field, name)
}

is_field_data <- function(column) {
  is_number <- is.numeric(column) || is.logical(column) || is.factor(column)
  is.atomic(column) && is_number && length(dim(column)) <= 2 && NCOL(column) > 0
}

record_column <- function(column, label, count) {
  if (!is_field_data(column)) {
    abort(
      "argument",
      sprintf("%s must hold numbers, logicals or a factor, not %s.", label, describe(column)),
      "Turn strings into a factor, and put the values of an array field in a matrix column."
    )
  }
  if (NROW(column) != count) {
    abort("argument", sprintf("%s has %d rows for %d records.", label, NROW(column), count))
  }
  if (is.object(column) && is.double(column)) {
    # A class may store its numbers in a form of its own.
    column <- structure(as.double(column), dim = dim(column), dimnames = dimnames(column))
  }
  column
}

empty_copy <- function(column) {
  if (!is.factor(column)) column <- unclass(column)
  if (is.matrix(column)) column[0, , drop = FALSE] else unname(column[0])
}

columns_of_list <- function(x, name) {
  fields <- if (length(x) > 0 && is.list(x[[1]])) names(x[[1]])
  if (is.null(fields)) {
    abort_argument(
      name, "a data frame or a list of records", x,
      "A record is a named list. Turn a list of columns into a data frame."
    )
  }
  check_same_fields(x, fields, name)
  lapply(stats::setNames(nm = fields), function(field) {
    stack_values(lapply(x, .subset2, field), field_label(field, name))
  })
}

check_same_fields <- function(records, fields, name) {
  for (i in seq_along(records)) {
    own <- if (is.list(records[[i]])) names(records[[i]])
    if (length(own) != length(fields) || !all(fields %in% own)) {
      odd <- c(setdiff(fields, own), setdiff(own, fields), own[duplicated(own)])
      abort("argument", sprintf("records 1 and %d of `%s` differ in %s.", i, name, quoted(odd)))
    }
  }
}

# One field of every record, as a vector or as the rows of a matrix.
stack_values <- function(values, label) {
  first <- values[[1]]
  unlike <- lengths(values) != length(first) | vapply(values, is.factor, NA) != is.factor(first)
  if (any(unlike)) {
    abort("argument", sprintf(
      "%s differs in length or type between records 1 and %d.", label, which.max(unlike)
    ))
  }
  stacked <- unlist(values, recursive = FALSE, use.names = FALSE)
  if (length(first) == 1 || !is.atomic(first) || is.null(first)) {
    return(stacked)
  }
  matrix(stacked, length(values), byrow = TRUE, dimnames = list(NULL, names(first)))
}

# The layout that records have until they meet a kernel. It loses nothing.
host_layout <- function(columns) {
  natural_layout(
    names(columns), ifelse(vapply(columns, is.double, NA), "double", "int"),
    vapply(columns, NCOL, 1L)
  )
}

encode_columns <- function(columns, layout, count, name, background = NULL) {
  encode_records(columns, layout, count, field_label(layout$name, name), background)
}

decode_values <- function(bytes, layout, index, count, label) {
  type <- layout$type[index]
  values <- decode_field(bytes, layout, index, count, type %in% integer_scalars)
  if (type %in% c("long", "ulong") && any(abs(values) >= 2^53)) {
    warning(warningCondition(
      sprintf("%s reaches 2^53, beyond which R's numbers are rounded.", label),
      class = "clmonte_rounded"
    ))
  }
  values
}

# Whether the integers of a field, on the host or on a device, go back to R as logicals.
reads_as_logical <- function(values, type, template) {
  type == "bool" || (is.logical(template) && type %in% integer_scalars &&
    as.logical(all(values == 0L | values == 1L, na.rm = TRUE)))
}

decode_column <- function(bytes, layout, index, frame) {
  label <- sprintf("field `%s`", layout$name[index])
  values <- decode_values(bytes, layout, index, frame$count, label)
  template <- frame$template[[index]]
  if (reads_as_logical(values, layout$type[index], template)) {
    values <- as.logical(values)
  } else if (is.factor(template) && all(values %in% c(NA, seq_len(nlevels(template))))) {
    values <- structure(as.integer(values), levels = levels(template), class = class(template))
  }
  if (is.matrix(template)) {
    dim(values) <- c(frame$count, ncol(template))
    colnames(values) <- colnames(template)
  }
  values
}

decode_columns <- function(bytes, layout, frame) {
  columns <- lapply(seq_along(layout$name), function(i) decode_column(bytes, layout, i, frame))
  stats::setNames(columns, layout$name)
}

join_records <- function(columns, frame, as_list = frame$is_list) {
  if (as_list) {
    record <- function(i) lapply(columns, function(x) if (is.matrix(x)) x[i, ] else x[i])
    return(stats::setNames(lapply(seq_len(frame$count), record), frame$labels))
  }
  rows <- if (frame$is_list) .set_row_names(frame$count) else frame$labels
  structure(columns, row.names = rows, class = "data.frame")
}
