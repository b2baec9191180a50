# Checks the values of a call against a kernel's parameters, and brings them into the forms that
# src/glue/kernels/call.cpp takes.
#
# Each prepare_*() gives the parameter the layout that goes with the value. It returns a list of the
# `value` to pass and, optionally, a function `finish` that gives the argument after the launch.

# The scalar type of each type of device array.
array_scalars <- c(logical = "int", integer = "int", single = "float", double = "double")

# A parameter is an environment, where it keeps what has been found out about its type.
new_parameter <- function(name, type, kind) {
  type <- trimws(gsub("\\b(const|volatile|restrict|__global|__constant|__local)\\b|\\*", "", type))
  if (grepl("^(image\\w+|sampler)_t$", type)) {
    abort("unsupported", sprintf("can't pass `%s`, of type `%s`, from R.", name, type))
  }
  list2env(parent = emptyenv(), list(
    name = name, label = sprintf("`%s`", name), type = sub("^unsigned ", "u", type), kind = kind,
    takes_streams = type == "Stream" && !kind %in% c("value", "local"), struct_layouts = list()
  ))
}

# `earlier` holds the results for the arguments before this one.
prepare_argument <- function(x, parameter, build, earlier) {
  if (parameter$kind == "local") {
    prepare_local(x, parameter, build)
  } else if (parameter$kind == "value") {
    prepare_value(h(x), parameter, build)
  } else if (is_grecords(x)) {
    prepare_records(x, parameter, build, earlier)
  } else if (is.list(x)) {
    prepare_host_records(x, parameter, build)
  } else if (parameter$takes_streams) {
    check_streams(x, parameter$name)
    list(value = x)
  } else if (is_garray(x)) {
    prepare_array(x, parameter, build)
  } else {
    prepare_host_array(x, parameter, build)
  }
}

# The layout of the parameter's type as a whole.
whole_layout <- function(parameter, build) {
  if (is.null(parameter$whole)) parameter$whole <- value_layout(build, parameter$type)
  parameter$whole
}

use_number_layout <- function(x, parameter, build) {
  layout <- whole_layout(parameter, build)
  if (is.na(layout$type)) {
    expected <- if (parameter$kind == "value") "a named list" else "a data frame or records"
    abort_argument(parameter$name, sprintf("%s for `%s`", expected, parameter$type), x)
  }
  parameter$culprits <- parameter$label
  parameter$layout <- layout
}

# The layout of the parameter's struct, for records that have the layout `given`.
use_struct_layout <- function(given, parameter, build) {
  if (parameter$type %in% names(scalar_sizes)) {
    abort("argument", sprintf(
      "%s must hold `%s` values, not records.", parameter$label, parameter$type
    ))
  }
  fits <- function(layout) identical(layout[c("name", "width")], given[c("name", "width")])
  layout <- Find(fits, parameter$struct_layouts)
  if (is.null(layout)) {
    layout <- struct_layout(build, parameter$type, given, parameter$name)
    parameter$struct_layouts <- c(parameter$struct_layouts, list(layout))
  }
  parameter$culprits <- field_label(layout$name, parameter$name)
  parameter$layout <- layout
}

host_numbers <- function(x, parameter) {
  if (!is.atomic(x) || !(is.numeric(x) || is.logical(x))) {
    abort_argument(parameter$name, sprintf("numeric or logical for `%s`", parameter$type), x)
  }
  if (is.object(x)) as.double(x) else x
}

prepare_local <- function(x, parameter, build) {
  check_count(x, parameter$name, min = 1)
  parameter$layout <- whole_layout(parameter, build)
  list(value = as.double(x))
}

prepare_value <- function(x, parameter, build) {
  if (is.list(x)) {
    host <- split_records(if (is.data.frame(x)) x else list(x), parameter$name)
    if (host$frame$count != 1) abort_argument(parameter$name, "one record", x)
    use_struct_layout(host_layout(host$columns), parameter, build)
    return(list(value = lapply(host$columns, unclass)))
  }
  width <- use_number_layout(x, parameter, build)$width
  if (length(x) != width) {
    expected <- if (width == 1) "one value" else paste(width, "values")
    abort_argument(parameter$name, sprintf("%s for `%s`", expected, parameter$type), x)
  }
  list(value = host_numbers(x, parameter))
}

prepare_records <- function(x, parameter, build, earlier) {
  state <- records_state(x)
  layout <- use_struct_layout(state$layout, parameter, build)
  twin <- Find(function(prepared) identical(prepared$state, state), earlier)
  if (!is.null(twin)) {
    if (!identical(twin$value@state$layout, layout)) {
      abort("argument", sprintf("%s is passed twice, as different structs.", parameter$label))
    }
    return(twin)
  }
  if (identical(layout, state$layout)) {
    return(list(value = x, state = state))
  }
  # Conversion may round, so the records take the new layout only once the kernel has run.
  words <- words_in_layout(state, layout, parameter$name)
  list(value = new_records(words, layout, state$frame), state = state, finish = function() {
    list2env(list(words = words, layout = layout), state)
    x
  })
}

prepare_host_records <- function(x, parameter, build) {
  host <- split_records(x, parameter$name)
  layout <- use_struct_layout(host_layout(host$columns), parameter, build)
  bytes <- encode_columns(host$columns, layout, host$frame$count, parameter$name)
  records <- new_records(bytes_to_device(bytes, build$context), layout, host$frame)
  list(value = records, finish = if (parameter$kind == "writable") function() h(records))
}

# How many elements of the parameter's type the values of `x` make.
element_count <- function(x, parameter) {
  each <- parameter$layout$size / scalar_sizes[[parameter$layout$type]]
  if (length(x) %% each != 0) {
    abort("argument", sprintf(
      "%s has %s values, but each `%s` takes %d.",
      parameter$label, format_count(length(x)), parameter$type, each
    ))
  }
  length(x) / each
}

prepare_array <- function(x, parameter, build) {
  scalar <- use_number_layout(x, parameter, build)$type
  if (array_scalars[[garray_type(x)]] != scalar) {
    fitting <- c(int = "integer", float = "float", double = if (uses_double()) "double")[scalar]
    abort(
      "argument",
      sprintf(
        "%s holds %s values, but the kernel takes `%s`.", parameter$label, garray_type(x), scalar
      ),
      if (is.na(fitting)) {
        "No device array has that type here. Pass a host vector, which is converted and copied."
      } else {
        sprintf("Convert it with `g(x, type = \"%s\")`.", fitting)
      }
    )
  }
  element_count(x, parameter)
  list(value = x)
}

# Device arrays have few types, so host values travel as records of one field.
prepare_host_array <- function(x, parameter, build) {
  layout <- use_number_layout(x, parameter, build)
  scalar <- natural_layout("", layout$type, 1)
  bytes <- encode_records(list(host_numbers(x, parameter)), scalar, length(x), parameter$label)
  words <- bytes_to_device(bytes, build$context)
  fetch <- function() {
    values <- decode_values(bytes_to_host(words), scalar, 1, length(x), parameter$label)
    if (reads_as_logical(values, scalar$type, x)) values <- as.logical(values)
    attributes(values) <- attributes(x)[names(attributes(x)) %in% c("dim", "dimnames", "names")]
    values
  }
  list(
    value = new_records(words, layout, list(count = element_count(x, parameter))),
    finish = if (parameter$kind == "writable") fetch
  )
}
