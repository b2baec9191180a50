#' Outer and Kronecker products on the device
#'
#' [outer()], `%o%`, [kronecker()] and `%x%` work as in R if either operand is on the device, except
#' that `outer()` takes only vectors. `FUN` is any function that works on device vectors. The result
#' is fused into whatever uses it, so `sum(outer(x, y, "-")^2)` stores no matrix.
#'
#' `gouter()` and `gkroneckerProd()` do the same for operands that may both be on the host.
#' `gmatTimesDiagVec(A, v)` is `A %*% diag(v)`, without the product.
#'
#' @param x,y,v Vectors, on the host or on a device.
#' @param FUN A function of two device vectors, or its name.
#' @param normalOrder If `FALSE`, `FUN` gets the element of `y` first.
#' @param A,B Matrices, on the host or on a device.
#' @return A [gmatrix][garray-class]. The Kronecker product of two vectors is a `gvector`.
#' @examplesIf nrow(listContexts()) > 0
#' gouter(1:3, 1:4, "-")
#' g(diag(2)) %x% matrix(1:4, 2)
#' gmatTimesDiagVec(matrix(1, 2, 3), 1:3)
#' @export
gouter <- function(x, y, FUN = "*", normalOrder = TRUE) {
  check_flag(normalOrder, "normalOrder")
  FUN <- pairing(FUN)
  outer_product(x, y, if (normalOrder) FUN else function(x, y) FUN(y, x))
}

#' @rdname gouter
#' @export
gkroneckerProd <- function(A, B) {
  A <- as_garray(A, "A", B)
  kronecker_product(as_column(A), B)
}

#' @rdname gouter
#' @export
gmatTimesDiagVec <- function(A, v) {
  check_matrix(A, "A")
  if (length(v) != ncol(A)) {
    abort("shape", sprintf("`A` has %d columns, but `v` has %.0f values.", ncol(A), length(v)))
  }
  A <- as_garray(A, "A", v)
  A * spread_over_columns(as_garray(v, "v", A), A@shape)
}

# R takes "*" as a matrix product, which is never integer. `env` is where a name is looked up.
pairing <- function(FUN, env = parent.frame(2)) {
  if (identical(FUN, "*")) {
    function(x, y) (if (is_real_array(x) || is_real_array(y)) x else x * 1) * y
  } else if (is.character(FUN)) {
    get(FUN, env, mode = "function")
  } else {
    FUN
  }
}

paired <- function(FUN, x, y, shape, labels, ...) {
  result <- as_garray(FUN(x, y, ...), "FUN()", x)
  if (length(result) != length(x)) {
    abort("shape", "`FUN` must return one value for each pair.")
  }
  garray_reshaped(result, shape, if (is.null(shape)) labels[[1]] else labels)
}

outer_product <- function(X, Y, FUN = "*", ...) {
  if (!is.null(dim(X)) || !is.null(dim(Y))) {
    abort("shape", "a device array can't have more than two dimensions.", "Use `c()` on matrices.")
  }
  X <- as_garray(X, "X", Y)
  Y <- as_garray(Y, "Y", X)
  shape <- c(length(X), length(Y))
  check_count(max(shape), "length(X) and length(Y)")
  cell <- cells(shape, X)
  labels <- dimnames_if_any(names(X), names(Y))
  FUN <- pairing(FUN)
  paired(FUN, lazy_gather(X, cell$row), lazy_gather(Y, cell$column), shape, labels, ...)
}

kronecker_product <- function(X, Y, FUN = "*", make.dimnames = FALSE, ...) {
  is_vector <- is.null(dim(X)) && is.null(dim(Y))
  X <- as_column(as_garray(X, "X", Y))
  Y <- as_column(as_garray(Y, "Y", X))
  shape <- as.double(X@shape) * Y@shape
  check_count(max(shape), "the size of the product")
  labels <- if (make.dimnames && !(is.null(X@labels) && is.null(Y@labels))) {
    lapply(1:2, function(margin) {
      side <- function(x) pad_names(x@labels[[margin]], x@shape[margin])
      paste(rep(side(X), each = Y@shape[margin]), side(Y), sep = ":")
    })
  }
  cell <- cells(shape, X)
  x <- lazy_gather(X, cell$row %/% nrow(Y) + cell$column %/% ncol(Y) * nrow(X))
  y <- lazy_gather(Y, cell$row %% nrow(Y) + cell$column %% ncol(Y) * nrow(Y))
  FUN <- pairing(FUN)
  paired(FUN, x, y, if (!is_vector) as.integer(shape), labels, ...)
}

#' @rdname gouter
#' @usage NULL
#' @export
setMethod("outer", c("garray", "ANY"), outer_product)

#' @rdname gouter
#' @usage NULL
#' @export
setMethod("outer", c("host_data", "garray"), outer_product)

#' @rdname gouter
#' @usage NULL
#' @export
setMethod("%o%", c("garray", "ANY"), function(X, Y) outer_product(X, Y))

#' @rdname gouter
#' @usage NULL
#' @export
setMethod("%o%", c("host_data", "garray"), function(X, Y) outer_product(X, Y))

#' @rdname gouter
#' @usage NULL
#' @export
setMethod("kronecker", c("garray", "ANY"), kronecker_product)

#' @rdname gouter
#' @usage NULL
#' @export
setMethod("kronecker", c("host_data", "garray"), kronecker_product)
