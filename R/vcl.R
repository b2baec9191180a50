#' Make device arrays as gpuR does
#'
#' These give the same objects as [g()], for scripts that were written for gpuR or clrng. As in
#' gpuR, `x[]` and `x[, ]` copy the whole of `x` to the host.
#'
#' @param data A numeric or logical vector or matrix. One value fills the array on the device.
#'   Others are recycled, by column.
#' @param nrow,ncol,length The size. By default, that of `data`.
#' @inheritParams g
#' @param ctx_id The context, as in [setContext()]. By default, the current one.
#' @return A [gmatrix][garray-class] or a [gvector][garray-class].
#' @examplesIf nrow(listContexts()) > 0
#' vclMatrix(0, 2, 3, type = "float")
#' vclVector(1:5)[]
#' @export
vclMatrix <- function(data = 0, nrow = NULL, ncol = NULL, type = NULL, ctx_id = NULL) {
  if (is_garray(data) && is.null(type)) {
    type <- garray_type(data)
  }
  data <- h(data)
  check_host_data(data, "data")
  if (is.null(nrow) && is.null(ncol)) {
    return(to_device(as.matrix(data), "data", type, optional_context(ctx_id)))
  }
  if (!is.null(nrow)) check_count(nrow, "nrow")
  if (!is.null(ncol)) check_count(ncol, "ncol")
  other_side <- ceiling(length(data) / max(1, nrow, ncol))
  shape <- c(if (is.null(nrow)) other_side else nrow, if (is.null(ncol)) other_side else ncol)
  recycle_to_device(data, prod(shape), type, ctx_id, as.integer(shape))
}

#' @rdname vclMatrix
#' @export
vclVector <- function(data = 0, length = NULL, type = NULL, ctx_id = NULL) {
  if (is_garray(data) && is.null(type)) {
    type <- garray_type(data)
  }
  data <- h(data)
  check_host_data(data, "data")
  if (is.null(length)) {
    return(to_device(data, "data", type, optional_context(ctx_id), NULL, names(data)))
  }
  check_count(length, "length", max = max_length)
  recycle_to_device(data, length, type, ctx_id, NULL)
}

optional_context <- function(ctx_id) {
  if (!is.null(ctx_id)) match_context(ctx_id, "`ctx_id`")
}

recycle_to_device <- function(data, count, type, ctx_id, shape) {
  if (!length(data) %in% c(1, count)) {
    if (length(data) == 0 || count %% length(data) != 0) {
      abort("argument", sprintf(
        "`data` has %s values, which can't be recycled to %s.",
        format_count(length(data)), format_count(count)
      ))
    }
    data <- rep_len(data, count)
  }
  to_device(data, "data", type, optional_context(ctx_id), shape, NULL, count)
}
