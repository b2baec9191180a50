#' Summaries of a device array
#'
#' These reduce a [gvector or gmatrix][garray-class] on the device, in the same pass that computes
#' its elements, and return ordinary R values. Sums carry their rounding errors along, so a sum of
#' a billion singles is still right to single precision.
#'
#' @section Methods:
#' [sum()], [prod()], [min()], [max()], [range()], [any()], [all()], [mean()], [anyNA()],
#' [which.min()], [which.max()] and [summary()], with R's arguments. R looks for a method only in
#' the first argument, so write `max(x, 0)` and not `max(0, x)`. As in gmatrix, `retgpu = TRUE`
#' makes the first eight return a `gvector`. An unknown option, such as `narm = TRUE`, is an error,
#' where R would take it as data.
#'
#' @return As in base R.
#' @examplesIf nrow(listContexts()) > 0
#' x <- g(c(2, NA, 7, 1))
#' sum(x^2, na.rm = TRUE)
#' which.max(x)
#' @name garray-summaries
NULL

#' @export
Summary.garray <- function(..., na.rm = FALSE, finite = FALSE, retgpu = FALSE) {
  check_flag(na.rm, "na.rm")
  # R's own function gets no `na.rm`: a NaN that the device made, as from Inf - Inf, must stay.
  parts <- NULL
  if (!is.null(...names())) check_no_options(list(...))
  for (x in list(...)) {
    if (finite && .Generic == "range") {
      x <- ifelse(is.finite(x), x, NA)
    }
    parts <- c(parts, condense(x, .Generic, na.rm || finite))
  }
  result <- baseenv()[[.Generic]](parts)
  if (retgpu) g(result) else result
}

# A few host values with the same summary as `x`.
condense <- function(x, name, na.rm) {
  if (!is_garray(x)) {
    return(if (na.rm) x[!is.na(x)] else x)
  }
  switch(name,
    sum = total(x, na.rm),
    prod = garray_reduce(x, "prod", na.rm),
    any = ,
    all = garray_reduce(lazy_convert(x, "logical"), name, na.rm),
    range = c(extreme(x, "min", na.rm), extreme(x, "max", na.rm)),
    extreme(x, name, na.rm)
  )
}

total <- function(x, na.rm) {
  if (is_real_array(x)) {
    return(garray_reduce(x, "sum", na.rm))
  }
  as_count(garray_reduce(x, "exact_sum", na.rm))
}

# An integer if it fits.
as_count <- function(x) {
  if (isTRUE(abs(x) > .Machine$integer.max)) x else as.integer(x)
}

# The "min" or "max", or a vector of no values if `x` has none.
extreme <- function(x, name, na.rm) {
  is_real <- is_real_array(x)
  value <- garray_reduce(x, if (is_real) name else paste0("integer_", name), na.rm)
  may_be_start <- isTRUE(abs(value) == if (is_real) Inf else .Machine$integer.max)
  if (may_be_start && all(is.na(x))) value[0] else value
}

#' @export
anyNA.garray <- function(x, recursive = FALSE) {
  garray_reduce(is.na(x), "any")
}

#' @export
mean.garray <- function(x, trim = 0, na.rm = FALSE, ..., retgpu = FALSE) {
  check_flag(na.rm, "na.rm")
  if (!is_one_number(trim) || is.na(trim)) {
    abort_argument("trim", "one number", trim)
  }
  result <- if (trim > 0 && length(x) > 0) {
    trimmed_mean(x, trim, na.rm)
  } else if (is_real_array(x)) {
    garray_reduce(x, "mean", na.rm)
  } else {
    garray_reduce(x, "exact_sum", na.rm) / count_values(x, na.rm)
  }
  if (retgpu) g(result) else result
}

count_values <- function(x, na.rm) {
  if (na.rm) sum(!is.na(x)) else length(x)
}

trimmed_mean <- function(x, trim, na.rm) {
  if (!na.rm && anyNA(x)) {
    return(NA_real_)
  }
  sorted <- sort(plain(x))
  count <- length(sorted)
  cut <- max(0, min(floor(count * trim), (count - 1) %/% 2))
  mean(lazy_gather(sorted, lazy_positions(count - 2 * cut, x) + cut))
}

#' @rdname garray-summaries
#' @usage NULL
#' @export
setMethod("which.min", "garray", function(x) position_of(x, extreme(x, "min", TRUE)))

#' @rdname garray-summaries
#' @usage NULL
#' @export
setMethod("which.max", "garray", function(x) position_of(x, extreme(x, "max", TRUE)))

position_of <- function(x, value) {
  if (length(value) == 0) {
    return(integer())
  }
  candidates <- where_true(x == value, lazy_positions(length(x), x), length(x))
  position <- as_count(garray_reduce(candidates, "index_min") + 1)
  stats::setNames(position, names(x)[position])
}

# As ifelse(), but NA counts as FALSE.
where_true <- function(test, yes, no) {
  lazy_select(list(lazy_call(".is_true", list(test)), yes, no))
}

#' @export
summary.gvector <- function(object, ..., digits, quantile.type = 7) {
  missing_count <- sum(is.na(object))
  if (garray_type(object) == "logical") {
    true_count <- sum(object, na.rm = TRUE)
    counts <- c(length(object) - missing_count - true_count, true_count, missing_count)
    counts <- stats::setNames(as.character(counts), c("FALSE", "TRUE", "NA's"))[counts > 0]
    return(structure(c(Mode = "logical", counts), class = c("summaryDefault", "table")))
  }
  quartiles <- h(stats::quantile(object, na.rm = TRUE, names = FALSE, type = quantile.type))
  figures <- append(quartiles, mean(object, na.rm = TRUE), 3)
  names(figures) <- c("Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.")
  if (!missing(digits)) {
    figures <- signif(figures, digits)
  }
  figures <- c(figures, if (missing_count > 0) c(`NA's` = missing_count))
  structure(figures, class = c("summaryDefault", "table"))
}

# R summarises a matrix as a data frame, which calls summary() on each column.
#' @export
summary.gmatrix <- function(object, ...) {
  no_rows <- matrix(0, 0, ncol(object), dimnames = list(NULL, colnames(object)))
  columns <- lapply(seq_len(ncol(object)), function(column) object[, column])
  summary.data.frame(stats::setNames(columns, names(as.data.frame(no_rows))), ...)
}
