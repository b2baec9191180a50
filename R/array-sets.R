#' Distinct values, groups and missing values of device arrays
#'
#' These work on a [gvector or gmatrix][garray-class] as they do in R.
#'
#' @section Methods:
#' * [unique()], [duplicated()] and [anyDuplicated()] sort a vector on the device, as
#'   [match()][garray-masks] does. The rows of a matrix are compared on a copy.
#' * [rowsum()] adds on the device, and finds the groups on the host.
#' * [na.omit()] and [na.exclude()] drop elements or rows. Their result has no `na.action`.
#' * [na.fail()].
#'
#' @return A device array, or a host value from `anyDuplicated()`.
#' @examplesIf nrow(listContexts()) > 0
#' x <- g(c(3, NA, 1, 3))
#' na.omit(x)
#' \donttest{
#' unique(x)
#' rowsum(x, c("a", "b", "b", "a"), na.rm = TRUE)
#' }
#' @importFrom stats na.exclude na.fail na.omit
#' @name garray-sets
NULL

# For each element of `x`, the position of the first that equals it. NA and NaN differ.
first_equal <- function(x) {
  x <- plain(x)
  count <- length(x)
  if (count < 2) {
    return(task_numbers(count, x))
  }
  has_nan <- is_real_array(x) && any(is.nan(x))
  sorting <- if (has_nan) order(x, is.nan(x)) else order(x)
  place <- lazy_positions(count, x)
  sorted <- garray_store(lazy_gather(x, as_index(sorting) - 1))
  starts_run <- place == 0 | !is_same_value(sorted, lazy_gather(sorted, pmax(place - 1, 0)))
  # The sort is stable, so the first of a run is also the first in `x`.
  run_start <- cummax(lazy_convert(where_true(starts_run, place, 0), "integer"))
  rank <- garray_last_mentions(as_index(sorting) - 1, count)
  lazy_gather(sorting, as_index(lazy_gather(run_start, as_index(rank))))
}

is_same_value <- function(x, y) {
  both_missing <- is.na(x) & is.na(y)
  if (is_real_array(x)) both_missing <- both_missing & is.nan(x) == is.nan(y)
  where_true(x == y, TRUE, both_missing)
}

# What a method of R's generic `name` gives on a copy of `x`, back on its device.
by_copy <- function(name, x, ...) {
  as_garray(own_function(name)(h(x), ...), "x", x)
}

#' @export
duplicated.garray <- function(x, incomparables = FALSE, fromLast = FALSE, ...) {
  check_flag(fromLast, "fromLast")
  if (!is.null(x@shape) || !isFALSE(incomparables)) {
    return(by_copy("duplicated", x, h(incomparables), fromLast = fromLast, ...))
  }
  if (fromLast) rev(duplicated(rev(x))) else first_equal(x) != task_numbers(length(x), x)
}

#' @export
unique.garray <- function(x, incomparables = FALSE, fromLast = FALSE, ...) {
  if (!is.null(x@shape)) {
    return(by_copy("unique", x, h(incomparables), fromLast = fromLast, ...))
  }
  plain(x)[!duplicated(x, incomparables, fromLast)]
}

#' @export
anyDuplicated.garray <- function(x, incomparables = FALSE, fromLast = FALSE, ...) {
  repeats <- which(plain(duplicated(x, incomparables, fromLast = fromLast, ...)))
  if (length(repeats) == 0) 0L else repeats[[if (fromLast) length(repeats) else 1]]
}

# A table of up to this many host values is searched in one pass, with no sort.
most_compared_values <- 8

# match() and `%in%`, for call_masked().
match_arrays <- function(name, given) {
  x <- given$x
  table <- given$table
  has_numbers <- is_garray(table) || is_host_data(table) && !is.object(table)
  if (!is_garray(x) || !has_numbers || !is.null(given$incomparables)) {
    found <- on_copies(name, given)
    return(if (is_garray(x)) as_garray(found, "x", x) else found)
  }
  if (name == "%in%") {
    return(matching_positions(plain(x), table, 0L) > 0L)
  }
  matching_positions(plain(x), table, as.integer(c(h(given$nomatch), NA)[1]))
}

matching_positions <- function(x, table, nomatch) {
  count <- length(table)
  if (!is_garray(table) && count %in% seq_len(most_compared_values) && !anyNA(table)) {
    return(Reduce(function(k, later) where_true(x == table[[k]], k, later), 1:count, nomatch, TRUE))
  }
  firsts <- first_equal(garray_concatenate(list(table, x)))
  found <- lazy_gather(firsts, lazy_positions(length(x), x) + count)
  where_true(found <= count, found, nomatch)
}

#' @export
rowsum.garray <- function(x, group, reorder = TRUE, na.rm = FALSE, ...) {
  check_flag(reorder, "reorder")
  check_flag(na.rm, "na.rm")
  if (!is.numeric(x)) abort("argument", "'x' must be numeric")
  group <- h(group)
  if (length(group) != NROW(x)) abort("shape", "incorrect length for 'group'")
  if (anyNA(group)) warning("missing values for 'group'", call. = FALSE)
  groups <- unique(c(group))
  if (reorder) groups <- sort(groups, na.last = TRUE)
  codes <- match(c(group), groups)
  terms <- as_column(if (na.rm) ifelse(is.na(x), 0L, x) else x)[order(codes), , drop = FALSE]
  sizes <- tabulate(codes, length(groups))
  stops <- c(outer(cumsum(sizes), (seq_len(NCOL(x)) - 1) * NROW(x), "+"))
  labels <- list(if (length(groups) > 0) as.character(groups), colnames(x))
  garray_reshaped(gsumby(terms, stops - sizes + 1, stops), c(length(groups), NCOL(x)), labels)
}

#' @export
na.omit.garray <- function(object, ...) {
  if (!anyNA(object)) {
    g(object)
  } else if (is.null(object@shape)) {
    object[!is.na(object)]
  } else {
    object[rowSums(is.na(object)) == 0, , drop = FALSE]
  }
}

#' @export
na.exclude.garray <- na.omit.garray

#' @export
na.fail.garray <- function(object, ...) {
  if (anyNA(object)) abort("argument", "missing values in object") else object
}
