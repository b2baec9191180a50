# What a device array says about itself.

is_garray <- function(x) {
  isS4(x) && inherits(x, "garray")
}

#' @rdname garray-class
#' @export
setMethod("length", "garray", function(x) {
  count <- garray_length(x)
  if (count <= .Machine$integer.max) as.integer(count) else count
})

#' @rdname garray-class
#' @export
setMethod("dim", "garray", function(x) x@shape)

#' @rdname garray-class
#' @export
setMethod("names", "garray", function(x) if (is.null(x@shape)) x@labels)

#' @rdname garray-class
#' @export
setMethod("dimnames", "garray", function(x) if (!is.null(x@shape)) x@labels)

#' @rdname garray-class
#' @export
setMethod("show", "garray", function(object) print(object))

#' @rdname garray-class
#' @param ... Passed on to [print()] for the values shown. Only those are fetched.
#' @export
print.garray <- function(x, ...) {
  cat(headline(x), "\n", sep = "")
  shown <- corner(x)
  print(shown, ...)
  if (length(shown) < length(x)) {
    cat("... and", format_count(length(x) - length(shown)), "more values\n")
  }
  invisible(x)
}

headline <- function(x) {
  size <- if (is.null(dim(x))) length(x) else dim(x)
  sprintf(
    "<%s: %s %s on context %d>", class(x),
    paste(format_count(size), collapse = " x "), garray_type(x), garray_context(x)
  )
}

# The first few values, or rows and columns, as a host object.
corner <- function(x, most_values = 100, most_shape = c(10, 12)) {
  if (is.null(dim(x))) {
    count <- min(length(x), most_values)
    return(stats::setNames(garray_runs(x, 0, count), names(x)[seq_len(count)]))
  }
  shape <- pmin(dim(x), most_shape)
  values <- garray_runs(x, (seq_len(shape[2]) - 1) * nrow(x), shape[1])
  array(values, shape, if (!is.null(dimnames(x))) Map(utils::head, dimnames(x), shape))
}

#' @export
is.numeric.garray <- function(x) garray_type(x) != "logical"

#' @export
is.matrix.garray <- function(x) !is.null(x@shape)

#' @export
is.array.garray <- is.matrix.garray
