# Takes the results of tasks apart without making a value for each task.

# Where each task gave a list of `count` fields, a result for each of those. It is in the form of
# R/task-results.R, or has a list of `values`.
field_results <- function(result, count) {
  if (!is.null(result[["values"]])) {
    lapply(seq_len(count), function(k) list(values = lapply(result$values, `[[`, k)))
  } else if (!is.null(result$constant)) {
    lapply(result$constant[[1]], function(value) list(constant = list(value)))
  } else {
    result$fields
  }
}

# The values of a slot, in a vector or list to which `[[` gives each.
slot_column <- function(result, count) {
  same <- if (length(result$tags) < 2) same_shape(result, count)
  if (isTRUE(same$length == 1) && length(same$attributes) == 0) {
    same$data
  } else {
    values_of(result, count)
  }
}

# The result of some of the `count` tasks.
result_rows <- function(result, count, rows) {
  if (length(rows) == count || !is.null(result$constant)) {
    return(result)
  }
  if (!is.null(result[["values"]])) {
    return(list(values = result$values[rows]))
  }
  if (!is.null(result$data)) result$data <- result$data[data_places(result$lengths, rows)]
  for (field in c("lengths", "tags")[lengths(result[c("lengths", "tags")]) > 1]) {
    kept <- result[[field]][rows]
    result[[field]] <- if (all(kept == kept[1])) kept[1] else kept
  }
  for (field in intersect(c("fields", "attributes"), names(result))) {
    result[field] <- list(lapply(result[[field]], result_rows, count, rows))
  }
  result
}

# Where the elements of these tasks lie, if all tasks have these `sizes`, or that one size.
data_places <- function(sizes, rows) {
  is_same <- length(sizes) == 1
  starts <- if (is_same) (rows - 1) * sizes else (cumsum(as.double(sizes)) - sizes)[rows]
  sizes <- if (is_same) rep(sizes, length(rows)) else sizes[rows]
  if (all(sizes == 1)) starts + 1 else rep(starts, sizes) + sequence(sizes)
}

# As uniform_values(), but only for vectors without a class. The result may be a plain `column`.
same_shape <- function(result, count) {
  same <- if (!is.null(result[["column"]])) {
    list(data = result$column, length = 1)
  } else if (!is.null(result[["values"]])) {
    uniform_list(result$values)
  } else if (is.null(result$attributes$.complex)) {
    uniform_values(result, count)
  }
  if (isTRUE(same$length > 0) && is.null(same$attributes$class)) same
}

uniform_list <- function(values) {
  agree <- function(property) length(unique(lapply(values, property))) == 1
  first <- values[[1]]
  if (is.atomic(first) && agree(length) && agree(attributes) && agree(typeof)) {
    data <- unlist(values, use.names = FALSE)
    list(data = data, length = length(first), attributes = attributes(first))
  }
}

is_number <- function(x) is.numeric(x) || is.logical(x)

# For each element of a vector or of a list, its values in all rounds end to end.
columns_of <- function(result, count) {
  same <- if (length(result$tags) < 2) same_shape(result, count)
  if (!is.null(same)) {
    cells <- matrix(same$data, same$length)
    return(lapply(seq_len(same$length), function(k) cells[k, ]))
  }
  stopifnot(length(result$fields) > 0, length(result$tags) == 1)
  lapply(result$fields, function(field) {
    attributes <- lapply(field$attributes, function(attribute) shared_value(attribute, count))
    stopifnot(
      lengths(attributes) == 1, names(attributes) %in% c("levels", "class"),
      !is.list(field$constant[[1]])
    )
    if (!is.null(field$constant)) {
      return(rep(unname(field$constant[[1]]), count))
    }
    stopifnot(!is.null(field$data), length(field$tags) == 1, field$tags != 0)
    `attributes<-`(widest_data(field), lapply(attributes, `[[`, 1))
  })
}
