# From what the tasks wrote to the values that R would have given.
#
# A result has either a `constant` (in a list), or the `data` of all tasks end to end with their
# `lengths`, or `fields`. `tags` holds the types, `strings` is what the data numbers if it is text,
# and each of the `attributes` is a result too. `lengths` and `tags` have one element where all
# tasks agree.

tag_modes <- c("NULL", "logical", "integer", "double", "character", "list")

result_data <- function(result) {
  if (is.null(result$strings)) result$data else spelled_strings(result$data, result$strings)
}

# A list with the value of each of the `count` tasks.
task_values <- function(result, count) {
  if (!is.null(result$constant)) {
    return(rep(result$constant, count))
  }
  values <- if (is.null(result$data)) {
    by_task(lapply(result$fields, task_values, count), count)
  } else {
    owner <- rep.int(seq_len(count), rep_len(result$lengths, count))
    groups <- structure(owner, levels = as.character(seq_len(count)), class = "factor")
    unname(split.default(result_data(result), groups))
  }
  tags <- rep_len(result$tags, count)
  for (tag in setdiff(unique(result$tags), match(typeof(values[[1]]), tag_modes) - 1L)) {
    chosen <- tags == tag
    convert <- if (tag == 0) function(x) NULL else function(x) as.vector(x, tag_modes[tag + 1])
    values[chosen] <- lapply(values[chosen], convert)
  }
  if (!is.null(result$attributes$.complex)) {
    return(lapply(values, complex_value))
  }
  if (length(result$attributes) > 0) {
    attributes <- by_task(lapply(result$attributes, task_values, count), count)
    present <- tags != 0
    values[present] <- .mapply(`attributes<-`, list(values[present], attributes[present]), NULL)
  }
  if (is.null(result$attributes$.group_keys)) values else grouped_tibbles(values)
}

# Turns a list of parts, each with a value for every task, inside out.
by_task <- function(parts, count) {
  if (length(parts) == 0) rep(list(list()), count) else .mapply(list, parts, NULL)
}

# The value that every task gave, in a list, or NULL if they differ.
shared_value <- function(result, count) {
  if (!is.null(result$constant)) {
    return(result$constant)
  }
  if (any(lengths(result[c("lengths", "tags")]) > 1, length(result$attributes) > 0)) {
    return(NULL)
  }
  if (is.null(result$data)) {
    fields <- lapply(result$fields, shared_value, count)
    return(if (all(lengths(fields) == 1)) list(if (result$tags[1] != 0) lapply(fields, `[[`, 1)))
  }
  first <- result$data[seq_len(result$lengths[1])]
  if (identical(result$data, rep.int(first, count))) {
    result[c("data", "lengths", "tags")] <- list(first, length(first), result$tags[1])
    task_values(result, 1)
  }
}

# If all tasks gave plain vectors of one shape, a list of their `data` end to end, and one task's
# `length` and `attributes`. That spares making a value for each task. Otherwise NULL.
uniform_values <- function(result, count) {
  if (!is.null(result$constant)) {
    return(repeated_values(result$constant[[1]], count))
  }
  if (is.null(result$data) || length(result$lengths) > 1 || any(result$tags == 0)) {
    return(NULL)
  }
  attributes <- lapply(result$attributes, shared_value, count)
  if (all(lengths(attributes) == 1) && is.null(attributes$levels)) {
    attributes <- lapply(attributes, `[[`, 1)
    list(data = widest_data(result), length = result$lengths[1], attributes = attributes)
  }
}

# The data in the widest of the types that the tasks gave.
widest_data <- function(result) {
  mode <- tag_modes[max(result$tags) + 1]
  data <- result_data(result)
  if (isS4(data)) {
    if (mode == "double") data else g(data, mode, dup = FALSE)
  } else {
    if (typeof(data) == mode) data else as.vector(data, mode)
  }
}

repeated_values <- function(value, count) {
  if (is.atomic(value) && !is.null(value) && !is.object(value)) {
    data <- rep.int(as.vector(value), count)
    list(data = data, length = length(value), attributes = attributes(value))
  }
}

# What sapply() returns, given the names of the tasks.
simplified_values <- function(result, count, labels, simplify) {
  uniform <- if (!isFALSE(simplify)) uniform_values(result, count)
  single <- !is.null(uniform) && uniform$length == 1
  if (single && length(uniform$attributes) == 0) {
    labelled(uniform$data, NULL, labels)
  } else if (is.null(uniform) || uniform$length == 0 || single && !is.null(labels)) {
    simplified_list(stats::setNames(task_values(result, count), labels), simplify)
  } else {
    stacked_values(uniform, count, labels, simplify)
  }
}

# R decides the shape and the names, from a stand-in for one task's value.
stacked_values <- function(uniform, count, labels, simplify) {
  value <- `attributes<-`(logical(uniform$length), uniform$attributes)
  model <- simplified_list(list(value), simplify)
  if (is.null(dim(model))) {
    if (!is.null(names(model))) labels <- rep.int(names(model), count)
    return(labelled(uniform$data, NULL, labels))
  }
  rank <- length(dim(model))
  margins <- if (is.null(dimnames(model))) vector("list", rank) else dimnames(model)
  margins[rank] <- list(labels)
  labelled(uniform$data, c(dim(model)[-rank], count), if (any(lengths(margins) > 0)) margins)
}

simplified_list <- function(values, simplify) {
  if (isFALSE(simplify) || length(values) == 0) {
    return(values)
  }
  simplify2array(values, higher = simplify == "array")
}

labelled <- function(data, shape, labels) {
  if (is_garray(data)) {
    if (length(shape) > 2) {
      abort("argument", "`.output = \"device\"` can't hold an array of more than two dimensions.")
    }
    garray_reshaped(data, if (!is.null(shape)) as.integer(shape), labels)
  } else if (is.null(shape)) {
    if (is.null(labels)) data else `names<-`(data, labels)
  } else {
    `attributes<-`(data, list(dim = shape, dimnames = labels))
  }
}
