#' Make device vectors and matrices
#'
#' These are the counterparts of [matrix()], [vector()], [as.matrix()], [as.vector()], [rep()] and
#' [diag()], with the arguments that the gmatrix package gives them. Repeated values are made on the
#' device, and not copied there.
#'
#' @param data,x A numeric or logical vector or matrix, on the host or on a device.
#' @param nrow,ncol,byrow,dimnames As in [matrix()]. Without them `as.gmatrix()` keeps the shape of
#'   a matrix. It also takes the name of a type in place of `nrow`.
#' @inheritParams g
#' @param dup Ignored: arrays are values, so none needs copying.
#' @param length,n The number of elements, or of rows and columns.
#' @param times,each As in [rep()].
#' @param val The value on the diagonal.
#' @return A [gmatrix or gvector][garray-class]. `gvector()` holds zeros.
#' @examplesIf nrow(listContexts()) > 0
#' gmatrix(1:6, 2, byrow = TRUE)
#' g.rep(1:2, times = 2, each = 3)
#' gident(3, type = "integer")
#' @export
gmatrix <- function(data = NA, nrow = 1L, ncol = 1L, byrow = FALSE, dimnames = NULL, type = NULL,
                    dup = TRUE) {
  check_flag(byrow, "byrow")
  check_count(nrow, "nrow")
  check_count(ncol, "ncol")
  data <- as.gvector(data, type)
  count <- length(data)
  if (missing(nrow)) {
    nrow <- ceiling(count / max(ncol, 1))
  } else if (missing(ncol)) {
    ncol <- ceiling(count / max(nrow, 1))
  }
  check_count(max(nrow, ncol), "length(data)")
  shape <- as.integer(c(nrow, ncol))
  if (count > 1 && (prod(shape) %% count != 0 || prod(shape) < count)) {
    warning(sprintf("data length [%.0f] doesn't fit a %d x %d matrix", count, shape[1], shape[2]))
  }
  if (byrow) {
    data <- t(recycle(data, prod(shape), rev(shape)))
  }
  recycle(data, prod(shape), shape, valid_dimnames(dimnames, shape))
}

#' @rdname gmatrix
#' @export
gvector <- function(length, type = "d") {
  check_count(length, "length", max = max_length)
  to_device(0, "x", type, count = length)
}

#' @rdname gmatrix
#' @export
as.gmatrix <- function(x = data, nrow, ncol, byrow = FALSE, dimnames = NULL, type = NULL,
                       dup = TRUE, data) {
  # The type and `dup` may come in place of the extents.
  if (!missing(nrow) && !is.numeric(nrow)) {
    return(as_column(g(x, if (is.logical(nrow)) type else nrow)))
  }
  extents <- c(if (!missing(nrow)) list(nrow = nrow), if (!missing(ncol)) list(ncol = ncol))
  if (all(length(extents) == 0, missing(byrow), missing(dimnames))) {
    return(as_column(g(x, type)))
  }
  if (length(extents) == 0) extents <- list(ncol = NCOL(x))
  do.call("gmatrix", c(list(x, byrow = byrow, dimnames = dimnames, type = type), extents))
}

#' @rdname gmatrix
#' @export
as.gvector <- function(x, type = NULL, dup = TRUE) {
  x <- g(x, type)
  garray_reshaped(x, NULL, names(x))
}

#' @rdname gmatrix
#' @export
g.rep <- function(x, times = 1L, each = 1L, type = NULL) {
  rep(g(x, type), times, each = each)
}

#' @rdname gmatrix
#' @export
gident <- function(n, val = 1, type = "d") {
  check_count(n, "n")
  check_host_data(h(val), "val")
  val <- as.gvector(val, type)
  diag(val, n, n)
}
