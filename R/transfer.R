#' Move data to the device and back
#'
#' `g()` copies a vector or matrix to the current device, and `h()` copies it back. `NA`, names,
#' dimensions and dimnames make the trip; other attributes do not. A data frame or a list of records
#' becomes [records][grecords-class].
#'
#' @param x For `g()`, a numeric or logical vector or matrix, on the host or on a device. For the
#'   others, a device array; `h()` returns anything else as it is.
#' @param type `"double"`, `"single"` (or `"float"`), `"integer"` or `"logical"`, or a first letter.
#'   By default, the type of `x`. Doubles become singles where [deviceHasDouble()] is `FALSE`.
#' @param dup For an `x` that is already on a device: `FALSE` returns `x` itself where it has the
#'   right type, so that in-place functions change both.
#' @return `g()` returns a [gvector][garray-class] or [gmatrix][garray-class]. The others return
#'   ordinary R objects.
#' @examplesIf nrow(listContexts()) > 0
#' x <- g(c(a = 1.5, b = NA))
#' h(x)
#' as.matrix(g(diag(2), type = "integer"))
#' @export
g <- function(x, type = NULL, dup = TRUE) {
  check_flag(dup, "dup")
  if (is.list(x) || is_grecords(x)) {
    return(to_records(x, type, dup))
  }
  if (!is_garray(x)) {
    return(to_device(x, "x", type))
  }
  if (!is.null(type) && match_type(type) != garray_type(x)) {
    return(convertType(x, type))
  }
  if (dup) garray_reshaped(x, x@shape, x@labels) else x
}

#' @rdname g
#' @export
h <- function(x) {
  if (is_garray(x)) garray_to_host(x, TRUE) else if (is_grecords(x)) records_to_host(x) else x
}

is_host_data <- function(x) {
  is.atomic(x) && (is.numeric(x) || is.logical(x)) && length(dim(x)) <= 2
}

check_host_data <- function(x, name) {
  if (!is_host_data(x)) {
    abort_argument(name, "a numeric or logical vector or matrix", x)
  }
}

# `x` has `count` values, or one value that is repeated on the device.
to_device <- function(x, name, type = NULL, context = NULL,
                      shape = if (is.matrix(x)) unname(dim(x)),
                      labels = if (is.matrix(x)) dimnames(x) else names(x),
                      count = length(x)) {
  check_host_data(x, name)
  type <- if (is.null(type)) typeof(x) else match_type(type)
  mode <- if (type == "single") "double" else type
  # A class may store its numbers in a form of its own, so it does the conversion.
  values <- if (typeof(x) == mode && !is.object(x)) x else match.fun(paste0("as.", mode))(x)
  garray_from_host(values, count, type, shape, labels, context)
}

#' @rdname g
#' @param mode,... As in [as.vector()] and [as.matrix()].
#' @export
as.vector.garray <- function(x, mode = "any") {
  as.vector(garray_to_host(x, mode %in% c("list", "expression")), mode)
}

#' @rdname g
#' @export
as.matrix.garray <- function(x, ...) {
  as.matrix(h(x), ...)
}

#' @export
as.array.garray <- function(x, ...) {
  as.array(h(x), ...)
}

#' @export
as.list.garray <- function(x, ...) {
  as.list(h(x), ...)
}

#' @export
as.double.garray <- function(x, ...) {
  as.vector(x, "double")
}

#' @export
as.integer.garray <- function(x, ...) {
  as.vector(x, "integer")
}

#' @export
as.logical.garray <- function(x, ...) {
  as.vector(x, "logical")
}
