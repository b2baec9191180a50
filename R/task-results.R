# From what the tasks wrote to the values that R would have given.
#
# A result has either a `constant` (in a list), or the `data` of all tasks end to end with their
# `lengths`, or `fields`. `tags` holds the types, `strings` is what the data numbers if it is text,
# and each of the `attributes` is a result too. `lengths` and `tags` have one element where all
# tasks agree.

tag_modes <- c("NULL", "logical", "integer", "double", "character", "list")

result_data <- function(result) {
  if (is.null(result$strings)) result$data else result$strings[result$data]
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
    values[chosen] <- if (tag == 0) list(NULL) else lapply(values[chosen], as.vector, tag_modes[tag + 1])
  }
  if (length(result$attributes) > 0) {
    attributes <- by_task(lapply(result$attributes, task_values, count), count)
    values[tags != 0] <- .mapply(`attributes<-`, list(values[tags != 0], attributes[tags != 0]), NULL)
  }
  values
}

# Turns a list of parts, each with a value for every task, inside out.
by_task <- function(parts, count) {
  if (length(parts) == 0) rep(list(list()), count) else .mapply(list, parts, NULL)
}

# If all tasks gave plain vectors of one type and shape, a list of their `data` end to end and one
# task's `length` and `attributes`. That spares making a value for each task. Otherwise NULL.
uniform_values <- function(result, count) {
  if (!is.null(result$constant)) {
    value <- result$constant[[1]]
    plain <- is.atomic(value) && !is.null(value) && !is.object(value)
    return(if (plain) {
      list(data = rep.int(as.vector(value), count), length = length(value), attributes = attributes(value))
    })
  }
  varies <- function(x) length(x) > 1 && any(x != x[1])
  constants <- lapply(result$attributes, `[[`, "constant")
  if (is.null(result$data) || varies(result$lengths) || any(result$tags == 0) ||
    any(lengths(constants) == 0) || inherits(constants$class[[1]], "character") && "factor" %in% constants$class[[1]]) {
    return(NULL)
  }
  mode <- tag_modes[max(result$tags) + 1]
  data <- result_data(result)
  if (is_garray(data)) {
    data <- if (length(result$tags) > 1 && mode != "double") g(data, mode) else data
  } else if (typeof(data) != mode) {
    data <- as.vector(data, mode)
  }
  list(data = data, length = result$lengths[1], attributes = lapply(constants, `[[`, 1))
}

# What sapply() returns, given the names of the tasks.
simplified_values <- function(result, count, labels, simplify) {
  uniform <- if (!isFALSE(simplify)) uniform_values(result, count)
  if (is.null(uniform) || uniform$length == 0 || length(uniform$attributes) > 0 && uniform$length == 1 && !is.null(labels)) {
    return(simplified_list(stats::setNames(task_values(result, count), labels), simplify))
  }
  # R decides the shape and the names, on the first task's and at most one more.
  model <- `attributes<-`(logical(uniform$length), uniform$attributes)
  shape <- simplified_list(list(model), simplify)
  if (is.null(dim(shape))) {
    return(labelled(uniform$data, NULL, if (is.null(names(shape))) labels else rep.int(names(shape), count)))
  }
  rank <- length(dim(shape))
  margins <- if (is.null(dimnames(shape))) vector("list", rank) else dimnames(shape)
  margins[rank] <- list(labels)
  labelled(uniform$data, c(dim(shape)[-rank], count), if (any(lengths(margins) > 0)) margins)
}

simplified_list <- function(values, simplify) {
  if (isFALSE(simplify) || length(values) == 0) values else simplify2array(values, higher = simplify == "array")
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
