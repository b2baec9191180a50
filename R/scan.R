#' Cumulative functions of device arrays
#'
#' `cumsum()`, `cumprod()`, `cummax()` and `cummin()` give what they give for host vectors, as a
#' `gvector`. Sums and products carry their rounding errors along, so each element is about as
#' accurate as its type allows, however long the vector.
#'
#' A running product is not limited in range until it is stored. So it comes back from `Inf` or 0
#' when later factors bring it back, where R's does so only within the range of a long double.
#'
#' @param x A `gvector` or `gmatrix`.
#' @return A `gvector` as long as `x`.
#' @examplesIf nrow(listContexts()) > 0
#' cumsum(g(c(a = 1.5, b = 2, c = NA, d = 4)))
#' @name garray-cumulative
NULL

accumulate <- function(x, operation) {
  garray_accumulate(x, match(operation, c("sum", "product", "max", "min")) - 1L, names(x))
}

# Called from src/glue/arrays/scans.cpp.
warn_cumsum_overflow <- function() {
  warning("integer overflow in 'cumsum'; use 'cumsum(as.numeric(.))'", call. = FALSE)
}

#' @rdname garray-cumulative
#' @export
setMethod("cumsum", "garray", function(x) accumulate(x, "sum"))

#' @rdname garray-cumulative
#' @export
setMethod("cumprod", "garray", function(x) {
  accumulate(if (garray_type(x) == "single") x else g(x, "double", dup = FALSE), "product")
})

#' @rdname garray-cumulative
#' @export
setMethod("cummax", "garray", function(x) accumulate(x, "max"))

#' @rdname garray-cumulative
#' @export
setMethod("cummin", "garray", function(x) accumulate(x, "min"))

#' Positions of the true elements of a device array
#'
#' As [base::which()], with the result on the device.
#'
#' @param x A logical `gvector` or `gmatrix`.
#' @param arr.ind,useNames As in [base::which()].
#' @return An integer `gvector`, or with `arr.ind = TRUE` a `gmatrix` of rows and columns.
#' @examplesIf nrow(listContexts()) > 0
#' which(g(c(a = TRUE, b = NA, c = FALSE, d = TRUE)))
#' @export
setMethod("which", "garray", function(x, arr.ind = FALSE, useNames = TRUE) {
  if (garray_type(x) != "logical") {
    abort("argument", "argument to 'which' is not logical")
  }
  positions <- garray_which(x, FALSE)
  if (arr.ind && !is.null(dim(x))) {
    cells <- arrayInd(h(positions), dim(x), dimnames(x), useNames = useNames)
    return(to_device(cells, "x", context = garray_context(x)))
  }
  if (useNames) named_from(positions, x, positions) else positions
})

# `values` with the names that `x` has at the device's `positions`.
named_from <- function(values, x, positions) {
  if (is.null(names(x))) values else garray_reshaped(values, NULL, names(x)[h(positions)])
}
