#' @rdname garray-shape
#' @usage NULL
#' @export
setMethod("diag", "garray", function(x = 1, nrow, ncol, names = TRUE) {
  if (!is.null(x@shape)) {
    if (!missing(nrow) || !missing(ncol)) {
      abort("argument", "`nrow` and `ncol` can't be given when `x` is a matrix.")
    }
    return(diagonal_of(x, names))
  }
  if (missing(nrow) && missing(ncol) && length(x) == 1) {
    return(gident(h(x)))
  }
  if (missing(nrow)) nrow <- length(x)
  if (missing(ncol)) ncol <- nrow
  check_count(nrow, "nrow")
  check_count(ncol, "ncol")
  cell <- cells(c(nrow, ncol), x)
  values <- ifelse(cell$row == cell$column, lazy_gather(x, cell$row %% length(x)), FALSE)
  garray_reshaped(values, as.integer(c(nrow, ncol)), NULL)
})

diagonal_of <- function(x, with_names) {
  count <- min(x@shape)
  labels <- lapply(x@labels, `[`, seq_len(count))
  is_labelled <- with_names && any(lengths(labels) > 0) && identical(labels[[1]], labels[[2]])
  lazy_gather(x, lazy_positions(count, x) * (nrow(x) + 1), NULL, if (is_labelled) labels[[1]])
}

#' @rdname garray-shape
#' @usage NULL
#' @export
setMethod("diag<-", "garray", function(x, value) {
  check_matrix(x, "x")
  if (!length(value) %in% c(1, min(x@shape))) {
    abort("shape", sprintf(
      "the diagonal needs 1 or %d values, not %s.", min(x@shape), format_count(length(value))
    ))
  }
  cell <- cells(x@shape, x)
  replace_where(x, cell$row == cell$column, value, cell$row)
})
