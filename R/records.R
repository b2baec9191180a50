#' Records on a device
#'
#' [g()] turns a data frame, or a list of named lists with the same fields, into `grecords`: an
#' array of structs for a function made by [kernelGpu()]. [h()] gives back the same kind of object.
#'
#' Columns hold numbers, logicals or factors, and a matrix column stands for an array field. Nothing
#' is rounded until the records first meet a kernel. They then take the layout of its struct, and
#' stay on the device for every kernel with that layout. A change of layout passes through the host,
#' and so does `$<-`.
#'
#' After that a column has its field's type: logical for `bool`, integer for the integer types up to
#' `int`, and double for the others. Logical columns and factors come back as such if their values
#' still allow it. A `long` or `ulong` from 2^53 on is rounded with a warning when it is fetched.
#'
#' Records are saved with their data by [saveRDS()] and [save()]. A kernel updates them in place, so
#' every name for the same object sees the change; `g(x)` makes an independent copy.
#'
#' @param x,object Records on a device.
#' @param name,i The name of a field. `i` may also be its number.
#' @param value One value, or a column of values, that fit the field's present type.
#' @param ... Not used.
#' @return `x$name` and `x[[i]]` return a copy of the field as a `gvector`, or as a `gmatrix` for an
#'   array field; a factor gives its codes. `length()` is the number of records.
#' @examplesIf nrow(listContexts()) > 0
#' cells <- g(data.frame(id = 1:3, mass = c(0.5, 1, 2)))
#' cells$mass <- 3
#' cells$mass
#' h(cells)
#' @name grecords-class
#' @exportClass grecords
NULL

# Saved objects hold `state`: its `version`, the bytes as the integer gvector `words`, their
# `layout` (R/layout.R) and their `frame` (R/records-host.R). It is an environment so that a kernel
# can change the layout in place.
setClass("grecords", representation(state = "environment"))

records_version <- 1L

is_grecords <- function(x) {
  isS4(x) && inherits(x, "grecords")
}

new_records <- function(words, layout, frame) {
  state <- list(version = records_version, words = words, layout = layout, frame = frame)
  methods::new("grecords", state = list2env(state, parent = emptyenv()))
}

records_state <- function(x) {
  state <- x@state
  if (state$version > records_version) {
    abort(
      "format", sprintf("these records were saved in format %d.", state$version),
      "Update clmonte to read them."
    )
  }
  state
}

# What g() does with a data frame, a list or records.
to_records <- function(x, type, dup) {
  if (!is.null(type)) {
    abort_argument("type", "`NULL` for records, whose types the kernel decides", type)
  }
  if (is_grecords(x)) {
    state <- records_state(x)
    return(if (dup) new_records(g(state$words), state$layout, state$frame) else x)
  }
  host <- split_records(x, "x")
  layout <- host_layout(host$columns)
  bytes <- encode_columns(host$columns, layout, host$frame$count, "x")
  new_records(bytes_to_device(bytes, NULL), layout, host$frame)
}

fetch_columns <- function(state) {
  decode_columns(bytes_to_host(state$words), state$layout, state$frame)
}

records_to_host <- function(x, ...) {
  state <- records_state(x)
  join_records(fetch_columns(state), state$frame, ...)
}

# The records' bytes under another layout of the same fields. `state` stays as it is.
words_in_layout <- function(state, layout, name) {
  bytes <- encode_columns(fetch_columns(state), layout, state$frame$count, name)
  bytes_to_device(bytes, garray_context(state$words))
}

field_index <- function(state, field) {
  fields <- state$layout$name
  index <- match(field, if (is.character(field)) fields else seq_along(fields))
  if (length(index) != 1 || is.na(index)) {
    abort(
      "argument", sprintf("the records have no field %s.", quoted(field)),
      sprintf("Their fields are %s.", quoted(fields))
    )
  }
  index
}

device_field <- function(x, field) {
  state <- records_state(x)
  index <- field_index(state, field)
  field <- select_fields(state$layout, index)
  template <- state$frame$template[[index]]
  size <- c(state$frame$count, field$width)
  type <- if (field$type %in% integer_scalars) "integer" else "double"
  values <- to_device(
    0, "x", if (field$type %in% c("half", "float")) "single" else type, garray_context(state$words),
    shape = if (is.matrix(template)) as.integer(size),
    labels = if (!is.null(colnames(template))) list(NULL, colnames(template)), count = prod(size)
  )
  result <- array_scalars[[garray_type(values)]]
  if (field$type == "half" || (field$type == "double" && result != "double")) {
    # The device can't compute with the field's type.
    host <- decode_field(bytes_to_host(state$words), field, 1, size[1], FALSE)
    return(to_device(host, "x", "single", garray_context(values), values@shape, values@labels))
  }
  run_own_kernel(
    "record_field.cl", c(FIELD = field$type, RESULT = result), size,
    values, state$words, size[1], field$size, as_garray(field_places(field)[[1]], "x", values)
  )
  if (reads_as_logical(values, field$type, template)) g(values, "logical") else values
}

replace_field <- function(x, field, value) {
  state <- records_state(x)
  field <- select_fields(state$layout, field_index(state, field))
  count <- state$frame$count
  value <- h(value)
  if (is.factor(value) || is.character(value)) {
    value <- factor_codes(value, state$frame$template[[field$name]], field$name)
  }
  if (length(value) == 1 && is.atomic(value)) value <- matrix(value, count, field$width)
  value <- record_column(value, "`value`", count)
  if (NCOL(value) != field$width) {
    abort("argument", sprintf("`value` must have %d column(s), not %d.", field$width, NCOL(value)))
  }
  bytes <- encode_records(list(value), field, count, "`value`", bytes_to_host(state$words))
  new_records(bytes_to_device(bytes, garray_context(state$words)), state$layout, state$frame)
}

factor_codes <- function(value, template, name) {
  codes <- match(value, levels(template))
  unknown <- unique(value[is.na(codes) & !is.na(value)])
  if (length(unknown) > 0) {
    abort("argument", sprintf("field `%s` has no level %s.", name, quoted(unknown[1])))
  }
  codes
}

#' @rdname grecords-class
#' @export
setMethod("$", "grecords", function(x, name) device_field(x, name))

#' @rdname grecords-class
#' @export
setMethod("[[", "grecords", function(x, i) device_field(x, i))

#' @rdname grecords-class
#' @export
setMethod("$<-", "grecords", function(x, name, value) replace_field(x, name, value))

#' @rdname grecords-class
#' @export
setMethod("length", "grecords", function(x) records_state(x)$frame$count)

#' @rdname grecords-class
#' @export
setMethod("names", "grecords", function(x) records_state(x)$layout$name)

#' @rdname grecords-class
#' @export
setMethod("dim", "grecords", function(x) c(length(x), length(names(x))))

#' @rdname grecords-class
#' @export
setMethod("show", "grecords", function(object) {
  state <- records_state(object)
  layout <- state$layout
  cat(sprintf(
    "<grecords: %s of %d bytes on context %d>\n",
    format_count(state$frame$count), layout$size, garray_context(state$words)
  ))
  widths <- ifelse(layout$width > 1, sprintf("[%d]", layout$width), "")
  cat(paste0("  ", format(layout$type), " ", layout$name, widths, "\n"), sep = "")
})

#' @rdname grecords-class
#' @export
as.data.frame.grecords <- function(x, ...) {
  records_to_host(x, as_list = FALSE)
}
