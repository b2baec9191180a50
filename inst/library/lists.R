# Lists and data frames. A list's fields are fixed when the task is compiled.

.known_positions <- function(x, i) {
  if (!.known(i)) .refuse("The fields of a list must be the same in every task.")
  unname(setNames(seq_len(.field_count(x)), names(x))[i])
}

# Unlike .size(), this is known even for a list that may be NULL.
.field_count <- function(x) .size(.set_field(x, 1L, NULL)) - (.known(.size(x)) && .size(x) == 0L)

.list_subset <- function(x, i) {
  at <- .known_positions(x, i)
  if (is.data.frame(x) && anyNA(at)) stop("undefined columns selected")
  result <- list()
  for (k in as.list(at)) result <- .append_field(result, if (!is.na(k)) .field(x, k))
  if (is.data.frame(x)) .frame(setNames(result, names(x)[at]), x) else .set(result, names = names(x)[at])
}

.append_field <- function(x, value) .set_field(x, .size(x) + 1L, value)

.list_element <- function(x, i) {
  if (.size(i) != 1L) stop("attempt to select other than one element")
  if (.known(i)) {
    at <- .known_positions(x, i)
    if (length(at) != 1L) stop("invalid subscript")
    if (is.na(at) && is.numeric(i)) stop("subscript out of bounds")
    return(if (is.na(at)) .no_field(x) else .field(x, at))
  }
  at <- .only_position(i, .size(x), names(x))
  if (is.na(at) || at >= .size(x) + 1L) stop("subscript out of bounds")
  at <- .as(at, "index")
  if (.known(x)) .stacked_element(.stack(x), at) else .choose_field(x, at, 1L)
}

# A fit or test has only the fields that are useful in a task.
.no_field <- function(x) if (!.absent(.attr(x, "partial"))) .refuse("That part is not supported.")

.choose_field <- function(x, at, k) {
  if (k == .size(x) || at == k) .field(x, k) else .choose_field(x, at, k + 1L)
}

# One element of a captured list, from the form that .stack() gives it.
.stacked_element <- function(stack, at) {
  if (stack$kind == "same") {
    return(stack$value)
  }
  if (stack$kind == "mixed") .refuse("The elements of the list are not all of one kind.")
  parts <- lapply(stack$parts, .stacked_element, at)
  value <- if (stack$kind == "list") {
    do.call(list, parts[seq_len(stack$fields)])
  } else {
    n <- if (length(stack$lengths) == 1L) stack$lengths else .extent(.at(stack$lengths, at))
    .retag(.at(stack$data, .as(.at(stack$starts, at), "index") + .positions(n)), .item(stack$tags, if (length(stack$tags) == 1L) 1L else at))
  }
  do.call(.set, c(list(value), parts[stack$fields + seq_len(length(parts) - stack$fields)]))
}

`$` <- function(x, name) {
  if (.type(x) != "list") {
    if (!is.null(x)) stop("$ operator is invalid for atomic vectors")
    return(NULL)
  }
  at <- match(name, names(x))
  if (is.na(at)) at <- pmatch(name, names(x))
  if (is.na(at)) .no_field(x) else .field(x, at)
}

.with_element <- function(x, i, value) {
  if (.type(x) == "other") .refuse("A task can't change an environment.")
  if (.absent(x)) x <- list()
  if (!.known(i)) .refuse("The fields of a list must be the same in every task.")
  n <- .field_count(x)
  at <- if (is.character(i)) match(i, names(x), n + 1L) else i
  if (.absent(value)) {
    return(x[-at])
  }
  if (!.assume(!is.null(value))) stop("a list would lose a field in some tasks only")
  if (is.data.frame(x)) value <- .column(value, .size(.field(x, 1L)))
  labels <- names(x)
  if (at > n && (is.character(i) || !is.null(labels))) {
    labels <- c(labels, rep("", at - 1L - length(labels)), if (is.character(i)) i else "")
  }
  for (k in as.list(seq_len(max(at - n - 1L, 0L)))) x <- .append_field(x, NULL)
  .set(.set_field(x, at, value), names = labels)
}

`$<-` <- function(x, name, value) {
  if (.type(x) != "list" && !.absent(x)) .refuse("`$<-` needs a list.")
  .with_element(x, name, value)
}

.list_assign <- function(x, i, value) {
  if (!.known(i)) .refuse("The fields of a list must be the same in every task.")
  x <- as.list(x)
  value <- as.list(value)
  at <- if (is.character(i) || (is.numeric(i) && all(i > 0L))) i else .known_positions(x, i)
  for (k in as.list(seq_along(at))) x[[at[[k]]]] <- value[[(k - 1L) %% length(value) + 1L]]
  x
}

as.list <- function(x) {
  if (.type(x) == "list") {
    return(if (is.data.frame(x)) .set(x, class = NULL, row.names = NULL) else x)
  }
  if (!.known(.size(x)) || .size(x) > 100L || !.known(names(x))) {
    .refuse("A list has at most 100 fields, the same in every task. Use `sapply()`.")
  }
  items <- list()
  for (k in as.list(seq_len(.size(x)))) items <- .append_field(items, x[[k]])
  .set(items, names = names(x))
}

lengths <- function(x) sapply(x, length)

unlist <- function(x, recursive = TRUE, use.names = TRUE) {
  if (.type(x) != "list") {
    return(x)
  }
  parts <- if (recursive) lapply(x, unlist) else as.list(x)
  do.call(c, c(parts, list(use.names = use.names)))
}

.column <- function(value, rows) {
  if (!.absent(.attr(value, "dim"))) .refuse("The columns of a data frame must be vectors.")
  if (.size(value) != rows && (.size(value) == 0L || rows %% .size(value) != 0L)) {
    stop("arguments imply differing number of rows")
  }
  .like_factor(.cycle(value, rows), value)
}

.frame <- function(columns, model = NULL) {
  rows <- length(.field(columns, 1L))
  .set(columns, class = .either(.attr(model, "class"), "data.frame"), row.names = c(NA, -rows))
}

data.frame <- function(..., stringsAsFactors = FALSE) {
  columns <- list(...)
  if (is.null(names(columns)) || any(names(columns) == "")) .refuse("Name every column.")
  if (stringsAsFactors) .refuse("Use `factor()` on the columns.")
  rows <- 0L
  for (column in columns) rows <- if (.known(rows) && .known(.size(column))) max(rows, .size(column)) else .pmax(rows, .size(column))
  .frame(lapply(columns, .column, rows))
}

.frame_subset <- function(x, i, j, drop) {
  if (!missing(j) && !.known(j) && .is_single(j) && drop) {
    return(x[[j]][i])
  }
  columns <- if (missing(j)) x else x[j]
  if (!missing(i)) {
    if (.type(i) == "character") .refuse("Data frames have no row names in a task.")
    at <- .subscript(i, .size(.field(x, 1L)))
    columns <- .frame(lapply(columns, function(column) .like_factor(.take(column, at), column)), x)
  }
  if (drop && .size(columns) == 1L) .field(columns, 1L) else columns
}

.frame_assign <- function(x, i, j, value) {
  if (missing(j)) j <- seq_along(x)
  if (!.known(j)) .refuse("The columns must be the same in every task.")
  rows <- .size(.field(x, 1L))
  at <- if (missing(i)) .positions(rows) else .subscript(i, rows)
  if (any(at > rows, na.rm = TRUE)) stop("a data frame can't grow in a task")
  for (k in as.list(seq_along(j))) {
    part <- if (.type(value) == "list") {
      value[[k]]
    } else {
      .at(.cycle(value, .size(at) * length(j)), .positions(.size(at)) + (k - 1L) * .size(at))
    }
    x[[j[[k]]]] <- replace(.either(x[[j[[k]]]], .cycle(NA, rows)), at, part)
  }
  x
}

with <- function(data, expr) {
  code <- .thunk(expr)
  .evaluate(.code(code), data, code)
}

local <- function(expr) .thunk(expr)()
