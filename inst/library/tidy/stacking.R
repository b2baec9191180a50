# Frames on top of each other, and side by side. The columns of a name must have a common type.

declare(
  `dplyr::bind_rows`, `dplyr::bind_cols`,
  package = "dplyr", effects = "none", classes = objects, dims = 2
)
`dplyr::bind_rows` <- function(..., .id = NULL) {
  parts <- list(...)
  if (length(parts) == 1L && .is_bare_list(.field(parts, 1L))) parts <- .field(parts, 1L)
  .bound_rows(parts, .id)
}

.is_bare_list <- function(x) .type(x) == "list" && .absent(oldClass(x))

# A frame, from what bind_rows() takes for one.
.as_rows <- function(part) {
  if (.absent(part) || is.data.frame(part)) {
    return(part)
  }
  if (!.absent(oldClass(part)) || .absent(names(part)) || !.absent(.attr(part, "dim"))) {
    .refuse("It needs data frames, or vectors or lists with names.")
  }
  .check_column_names(names(part))
  if (is.null(part)) .refuse_task("only a data frame can be NULL in some tasks")
  .list_tibble(as.list(part))
}

.bound_rows <- function(parts, id) {
  if (!.known(id) || !is.null(id) && !is.character(id)) .refuse("`.id` must be one fixed string.")
  if (.known(.size(parts)) && .size(parts) == 0L) {
    return(.as_tibble(list()))
  }
  if (!.is_open(parts) && !.absent(names(parts)) && .are_columns(parts)) {
    return(.list_tibble(parts))
  }
  stack <- if (.is_open(parts)) .open_rows(parts) else .fixed_rows(lapply(parts, .as_rows))
  columns <- stack$columns
  if (!is.null(id)) {
    .check_column_names(c(id, names(columns)))
    labels <- .either(names(parts), as.character(seq_along(parts)))
    if (anyNA(stack$sizes) || any(labels == "")) .refuse_task("`.id` needs a name for every frame")
    columns <- .with_all_named(.with_named(list(), id, rep(labels, stack$sizes)), columns)
  }
  if (.size(columns) == 0L) .as_tibble(columns) else .tidy_frame(columns, stack$model)
}

# Whether the fields of a list are vectors that are not rows.
.are_columns <- function(parts) {
  for (part in parts) {
    if (.type(part) %in% c("list", "NULL") || !.absent(names(part))) {
      return(FALSE)
    }
  }
  TRUE
}

# These two give the `columns`, the `sizes` of the frames, and a `model` for the result's class.
.fixed_rows <- function(frames) {
  frames <- unname(frames)
  labels <- model <- NULL
  for (frame in frames) {
    labels <- union(labels, .attr(frame, "names"))
    if (.absent(model)) model <- frame
  }
  sizes <- lapply(frames, function(frame) if (is.null(frame)) NA_integer_ else .row_count(frame))
  column <- function(label) {
    pieces <- lapply(frames, function(frame) {
      at <- match(label, .attr(frame, "names"))
      if (!is.na(at)) .field(frame, at) else if (!.absent(frame)) rep(NA, .row_count(frame))
    })
    .joined_column(pieces)
  }
  columns <- .set(lapply(as.list(labels), column), names = labels)
  list(columns = columns, sizes = unlist(sizes), model = .frame_kind(model))
}

# A frame without rows that has the class and the keys of `x`, even where that may be NULL.
.frame_kind <- function(x) {
  .set(list(), class = oldClass(x), .group_keys = .keys_of(x), names = .attr(x, "names"))
}

.joined_column <- function(pieces) {
  is_blank <- function(piece) .absent(piece) || .type(piece) == "logical" && .proven(is.na(piece))
  kinds <- model <- NULL
  for (piece in pieces) {
    if (is_blank(piece)) next
    if (.type(piece) == "list" || !.absent(.attr(piece, "dim"))) .tidy_column(piece)
    kind <- if (.type(piece) == "character") "string" else "number"
    kinds <- union(kinds, if (is.factor(piece)) oldClass(piece)[[1L]] else kind)
    if (is.factor(piece)) {
      if (is.ordered(piece) && !.absent(model) && !identical(levels(piece), levels(model))) {
        .refuse_task("ordered factors must have the same levels")
      }
      model <- piece
    }
  }
  if (length(kinds) > 1L && !setequal(kinds, c("factor", "string"))) {
    .refuse("The columns of one name must be all numbers, or all strings.")
  }
  alike <- list()
  for (piece in pieces) {
    if (.absent(piece)) next
    if (length(kinds) > 1L && is.factor(piece)) {
      piece <- .set(as.character(piece), names = names(piece))
    } else if (length(kinds) == 1L && !.absent(model) && is_blank(piece)) {
      piece <- .like_factor(as.integer(piece), model)
    }
    alike <- .append_field(alike, piece)
  }
  do.call(c, alike)
}

.open_rows <- function(parts) {
  frames <- if (is.data.frame(.any_element(parts))) {
    parts
  } else {
    .open_map(.size(parts), function(k) .as_rows(parts[[k]]))
  }
  model <- .any_element(frames)
  labels <- .attr(model, "fields")
  if (.absent(labels) || inherits(model, "grouped_df")) {
    .refuse("A long list must hold frames without groups, with the same columns.")
  }
  size <- function(k) {
    frame <- .open_element(frames, k)
    if (is.null(frame)) NA_integer_ else .row_count(frame)
  }
  sizes <- .concatenated(.size(frames), size)
  if (all(is.na(sizes))) .refuse_task("it needs a data frame")
  columns <- lapply(as.list(setNames(labels, labels)), function(label) {
    .concatenated(.size(frames), function(k) {
      piece <- .open_element(frames, k)[[label]]
      if (.type(piece) == "list" || !.absent(.attr(piece, "dim"))) .tidy_column(piece) else piece
    })
  })
  list(columns = columns, sizes = sizes, model = model)
}

`dplyr::bind_cols` <- function(...) {
  parts <- list(...)
  columns <- list()
  for (k in .unrolled(length(parts))) {
    part <- .field(parts, k)
    if (.absent(part)) next
    if (is.data.frame(part) == (.step_name(parts, k) != "") || inherits(part, "grouped_df")) {
      .refuse("It needs data frames without names or groups, or vectors with names.")
    }
    new <- if (is.data.frame(part)) .columns_of(part) else .fields_at(parts, k)
    .check_column_names(c(names(columns), names(new)))
    columns <- .with_all_named(columns, lapply(new, .tidy_column))
  }
  first <- .field(parts, 1L)
  if (.absent(first)) .refuse("Its first argument can't be NULL.")
  .tidy_frame(.recycled_columns(columns), if (is.data.frame(first)) first else .as_tibble(list()))
}
