#' Matrix products on the device
#'
#' `%*%`, `crossprod()` and `tcrossprod()` work as in R when either operand is on a device. `gmm()`
#' is the same product, stored in a matrix that exists.
#'
#' The result is single if a device operand is single and none is double, and double otherwise.
#' A missing value gives `NA` or `NaN`, as the device has it.
#'
#' Linear algebra needs the package to be built with CLBlast. The first large product builds its
#' kernels, which takes seconds unless the driver has them in its cache. A matrix in a large product
#' has at most 2,147,483,647 elements.
#'
#' @param x,y,A,B Vectors or matrices, on the host or on one device.
#' @param ... Unused.
#' @param C A single or double `gmatrix` with the shape of the product. It is changed in place.
#' @param trA,trB Whether to multiply with the transpose of `A`, and of `B`.
#' @param accum Whether to add the product to `C`, instead of replacing it.
#' @return A `gmatrix`. `gmm()` returns `C` invisibly.
#' @examplesIf nrow(listContexts()) > 0 && deviceHasLinearAlgebra()
#' a <- g(matrix(1:6, 3))
#' a %*% c(1, 2)
#' total <- crossprod(a)
#' gmm(a, a, total, trA = TRUE, accum = TRUE)
#' total
#' @name garray-product
NULL

#' Whether linear algebra is available on devices
#'
#' @return `TRUE` if the package was built with CLBlast, which [matrix products][garray-product],
#'   [solving][garray-solve] and [decompositions][gqr-class] need.
#' @examples
#' deviceHasLinearAlgebra()
#' @export
deviceHasLinearAlgebra <- function() {
  has_clblast()
}

# The named arguments, of which at least one is on a device, all on that device in one real type.
real_operands <- function(...) {
  operands <- list(...)
  contexts <- types <- NULL
  for (x in operands) {
    if (is_garray(x)) {
      contexts <- c(contexts, garray_context(x))
      types <- c(types, garray_type(x))
    }
  }
  if (any(contexts != contexts[1])) {
    abort(
      "device", sprintf("the operands are on different devices: contexts %s.", toString(contexts)),
      "Move one with `gdup(x, dev)`."
    )
  }
  type <- if (any(types == "single") && !any(types == "double")) "single" else "double"
  for (name in names(operands)) {
    x <- operands[[name]]
    if (!is_garray(x)) {
      operands[[name]] <- to_device(x, name, type, contexts[1])
    } else if (any(types != type)) {
      operands[[name]] <- lazy_convert(x, type, x@shape, x@labels)
    }
  }
  operands
}

# R keeps no dimnames that are all NULL.
as_dimnames <- function(labels) {
  if (any(lengths(labels) > 0)) labels
}

# One side of the dimnames of `x`, as a list that keeps the side's own name.
side_labels <- function(x, side) {
  if (is.null(dimnames(x))) list(NULL) else dimnames(x)[side]
}

# The shapes in which `x` and `y` are multiplied. R makes a vector a row or a column, as fits.
product_shapes <- function(x, y, x_turned, y_turned) {
  left <- if (x_turned) rev(dim(x)) else dim(x)
  right <- if (y_turned) rev(dim(y)) else dim(y)
  if (is.null(left)) {
    is_row <- if (is.null(right)) !y_turned else x_turned || length(x) == right[1]
    left <- if (is_row) c(1, length(x)) else c(length(x), 1)
  }
  if (is.null(right)) {
    is_column <- if (y_turned) !is.null(dim(x)) && left[1] == 1 else length(y) == left[2]
    right <- if (is_column) c(length(y), 1) else c(1, length(y))
  }
  if (left[2] != right[1]) {
    abort("shape", do.call(sprintf, c(
      "non-conformable arguments: %s x %s times %s x %s.", as.list(format_count(c(left, right)))
    )))
  }
  check_count(max(left[1], right[2]), "the longer side of the product")
  c(left, right[2])
}

multiply <- function(x, y, x_turned = FALSE, y_turned = FALSE) {
  operands <- real_operands(x = x, y = y)
  x <- operands$x
  y <- operands$y
  shape <- product_shapes(x, y, x_turned, y_turned)
  labels <- as_dimnames(c(side_labels(x, 1 + x_turned), side_labels(y, 2 - y_turned)))
  linalg_product(x, y, shape, x_turned, y_turned, labels)
}

# Sets one method for a device array as either of the first two arguments, or as both.
set_mixed_method <- function(generic, method, where = topenv()) {
  for (signature in list(c("garray", "ANY"), c("ANY", "garray"), c("garray", "garray"))) {
    setMethod(generic, signature, method, where)
  }
}

#' @name garray-product
#' @aliases %*%,garray,ANY-method %*%,ANY,garray-method %*%,garray,garray-method
#'   crossprod crossprod,garray,ANY-method crossprod,ANY,garray-method
#'   crossprod,garray,garray-method tcrossprod tcrossprod,garray,ANY-method
#'   tcrossprod,ANY,garray-method tcrossprod,garray,garray-method
#' @usage
#' \S4method{\%*\%}{garray,ANY}(x, y)
#' \S4method{crossprod}{garray,ANY}(x, y = NULL, ...)
#' \S4method{tcrossprod}{garray,ANY}(x, y = NULL, ...)
#' @exportMethod "%*%" crossprod tcrossprod
NULL

set_mixed_method("%*%", function(x, y) multiply(x, y))

set_mixed_method("crossprod", function(x, y = NULL, ...) {
  multiply(x, if (is.null(y)) x else y, x_turned = TRUE)
})

set_mixed_method("tcrossprod", function(x, y = NULL, ...) {
  multiply(x, if (is.null(y)) x else y, y_turned = TRUE)
})

#' @rdname garray-product
#' @export
gmm <- function(A, B, C, trA = FALSE, trB = FALSE, accum = FALSE) {
  check_flag(trA, "trA")
  check_flag(trB, "trB")
  check_flag(accum, "accum")
  if (!is_garray(C) || is.null(dim(C)) || !garray_type(C) %in% c("single", "double")) {
    abort_argument("C", "a single or double `gmatrix`", C)
  }
  operands <- real_operands(A = A, B = B, C = C)
  result <- multiply(operands$A, operands$B, trA, trB)
  if (any(dim(result) != dim(C))) {
    abort("shape", sprintf(
      "`C` is %d x %d, but the product is %d x %d.", nrow(C), ncol(C), nrow(result), ncol(result)
    ))
  }
  overwrite(C, convertType(if (accum) C + result else result, garray_type(C)))
  invisible(C)
}
