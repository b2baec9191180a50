#' Sums over the rows, the columns or parts of a device array
#'
#' [rowSums()], [colSums()], [rowMeans()] and [colMeans()] work on a `gmatrix` with R's arguments.
#' They compute their operand as they go, so `rowSums(a * b)` stores no product.
#'
#' `gRowLogSums()` is `log(rowSums(exp(x)))`, without overflow. `gsumby()` gives the sum of
#' `v[startPos[i]:stopPos[i]]` for each `i`.
#'
#' @param x A matrix, on the host or on a device.
#' @param startCol,endCol The first and the last column to add.
#' @param v A vector, on the host or on a device.
#' @param startPos,stopPos The first and the last position of each range. Ranges may overlap. One
#'   that stops just before its start is empty.
#' @return A [gvector][garray-class].
#' @examplesIf nrow(listContexts()) > 0
#' x <- g(matrix(1:6, 2))
#' rowMeans(x)
#' gRowLogSums(x * 1000)
#' \donttest{
#' gsumby(1:10, c(1, 4), c(3, 10))
#' }
#' @export
gRowLogSums <- function(x, startCol = 1, endCol = ncol(x)) {
  check_matrix(x, "x")
  x <- as_garray(x, "x")
  if (!missing(startCol) || !missing(endCol)) {
    check_count(startCol, "startCol", 1, ncol(x))
    check_count(endCol, "endCol", startCol, ncol(x))
    x <- x[, startCol:endCol, drop = FALSE]
  }
  largest <- garray_reduce_margin(x, "max", 1, FALSE)
  shift <- garray_store(ifelse(is.finite(largest), largest, 0))
  log(rowSums(exp(x - shift))) + shift
}

#' @rdname gRowLogSums
#' @export
gsumby <- function(v, startPos, stopPos) {
  v <- as_garray(v, "v")
  starts <- h(startPos)
  stops <- h(stopPos)
  if (!is_whole(starts, 1, length(v) + 1)) {
    abort_argument("startPos", "positions in `v`", starts)
  }
  if (length(stops) != length(starts) || !is_whole(stops, starts - 1, length(v))) {
    abort_argument("stopPos", "a position in `v` at or after each of `startPos`", stops)
  }
  is_real <- is_real_array(v)
  sums <- garray_reduce_ranges(
    v, if (is_real) "sum" else "exact_sum", as.vector(rbind(starts - 1, stops)),
    max(0, stops - starts + 1)
  )
  lazy_convert(sums, if (is_real) garray_type(v) else "integer", NULL, names(starts))
}

check_matrix <- function(x, name) {
  if (length(dim(x)) != 2) {
    abort_argument(name, "a matrix", x)
  }
}

reduce_margin <- function(x, reduction, margin, na.rm, dims) {
  check_matrix(x, "x")
  check_flag(na.rm, "na.rm")
  check_count(dims, "dims", 1, 1)
  result <- garray_reduce_margin(x, reduction, margin, na.rm)
  garray_reshaped(result, NULL, x@labels[[margin]])
}

#' @rdname gRowLogSums
#' @usage NULL
#' @export
setMethod("rowSums", "garray", function(x, na.rm = FALSE, dims = 1, ...) {
  reduce_margin(x, "sum", 1, na.rm, dims)
})

#' @rdname gRowLogSums
#' @usage NULL
#' @export
setMethod("colSums", "garray", function(x, na.rm = FALSE, dims = 1, ...) {
  reduce_margin(x, "sum", 2, na.rm, dims)
})

#' @rdname gRowLogSums
#' @usage NULL
#' @export
setMethod("rowMeans", "garray", function(x, na.rm = FALSE, dims = 1, ...) {
  reduce_margin(x, "mean", 1, na.rm, dims)
})

#' @rdname gRowLogSums
#' @usage NULL
#' @export
setMethod("colMeans", "garray", function(x, na.rm = FALSE, dims = 1, ...) {
  reduce_margin(x, "mean", 2, na.rm, dims)
})
