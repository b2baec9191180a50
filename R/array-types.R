#' The type of a device array's elements
#'
#' @param x A [gvector or gmatrix][garray-class].
#' @param to,value `"double"`, `"single"` (or `"float"`), `"integer"` or `"logical"`, or a first
#'   letter. Doubles become singles where [deviceHasDouble()] is `FALSE`.
#' @param dup Ignored: arrays are values, so none needs copying.
#' @return `type()` returns the full name of the type. The others return the converted array.
#' @examplesIf nrow(listContexts()) > 0
#' x <- g(c(1.5, NA))
#' type(x) <- "i"
#' type(x)
#' convertType(x, "logical")
#' @export
type <- function(x) {
  check_garray(x, "x")
  garray_type(x)
}

#' @rdname type
#' @export
`type<-` <- function(x, value) {
  convertType(x, match_type(value, name = "value"))
}

#' @rdname type
#' @export
convertType <- function(x, to, dup = TRUE) {
  check_garray(x, "x")
  lazy_convert(x, match_type(to, name = "to"), x@shape, x@labels)
}

check_garray <- function(x, name) {
  if (!is_garray(x)) {
    abort_argument(name, "a `gvector` or a `gmatrix`", x, "Use `g()` to move data to the device.")
  }
}

# `x` as a device array. Host data goes to the device of `beside`, and doesn't widen its singles.
as_garray <- function(x, name, beside = NULL) {
  if (is_garray(x)) {
    return(x)
  }
  if (!is_garray(beside)) {
    return(to_device(x, name))
  }
  single <- is.double(x) && garray_type(beside) == "single"
  to_device(x, name, if (single) "single", garray_context(beside))
}

# Without names or dimensions, and in `type` if that is given.
plain <- function(x, type = NULL) {
  lazy_convert(x, if (is.null(type)) garray_type(x) else match_type(type))
}

as_index <- function(x) {
  lazy_convert(x, "index")
}

# The elements of `x`, repeated or cut to `count`.
recycle <- function(x, count, shape = NULL, labels = NULL) {
  if (length(x) == count) {
    return(garray_reshaped(x, shape, labels))
  }
  lazy_gather(x, lazy_positions(count, x) %% length(x), shape, labels)
}
