#' Many dot products at once
#'
#' One dot product for each row or each column: `rowSums(a * b)` or `colSums(a * b)`, in one pass
#' and with no temporary. They may be of any length, and billions in number.
#'
#' @section When the copy costs more than it gains:
#' Host matrices go to the device in pieces, so they may be larger than its memory. But each value
#' is used only once, so the time is that of the copy. That beats R, which first makes `a * b`, for
#' large matrices and a card on a fast bus. Below about 100,000 values, or on a CPU device, it gains
#' little or loses. The large gain comes when the data is on the device already, or is made there.
#'
#' @param a A numeric matrix, on the host or on a device. Two vectors give one dot product.
#' @param b A matrix of the same shape, or one vector for all rows or columns.
#' @param margin 1 for a product with each row, 2 for one with each column.
#' @param type `"double"` or `"single"`: the precision in which host data is sent and multiplied.
#'   By default double, unless the other operand is a device array of singles.
#' @return A [gvector][garray-class] if `a` and a matrix `b` are on the device, and otherwise a host
#'   vector.
#' @examplesIf nrow(listContexts()) > 0
#' points <- matrix(runif(30), ncol = 3)
#' dotGpu(points, c(0, 0, 1))
#' dotGpu(g(points), g(points))
#' @export
dotGpu <- function(a, b, margin = 1, type = NULL) {
  if (length(dim(a)) < 2) {
    return(dot_with_vector(a, b, margin, type))
  }
  check_dot_operands(a, b, margin)
  is_shared <- length(dim(b)) != 2
  beside <- Find(is_garray, list(a, b))
  if (is.null(type)) {
    type <- if (!is.null(beside) && garray_type(beside) == "single") "single" else "double"
  }
  type <- match_real_type(type)
  context <- if (is.null(beside)) currentContext() else garray_context(beside)
  if (is_shared && !is_garray(b)) {
    b <- to_device(b, "b", type, context)
  }
  labels <- c(dimnames(a)[margin], dimnames(b)[margin][!is_shared], list(NULL))[[1]]
  if (is_garray(a) && is_garray(b)) {
    return(garray_reshaped(dot_products(a, b, margin), NULL, labels))
  }
  stats::setNames(streamed_dot_products(a, b, margin, type, context), labels)
}

dot_with_vector <- function(a, b, margin, type) {
  if (!is_garray(a)) check_host_data(a, "a")
  if (length(dim(b)) == 2) {
    return(dotGpu(b, a, margin, type))
  }
  if (length(b) != length(a)) {
    abort("shape", sprintf("`b` must have %s values, as `a` has.", format_count(length(a))))
  }
  dotGpu(if (is_garray(a)) as_column(plain(a)) else matrix(a), b, 2, type)
}

check_dot_operands <- function(a, b, margin) {
  check_matrix(a, "a")
  check_count(margin, "margin", 1, 2)
  if (!is_garray(a)) check_host_data(a, "a")
  if (!is_garray(b)) check_host_data(b, "b")
  fits <- if (length(dim(b)) == 2) all(dim(a) == dim(b)) else length(b) == dim(a)[3 - margin]
  if (!fits) {
    abort("shape", sprintf(
      "`b` must be a %d x %d matrix like `a`, or a vector of %d values.",
      nrow(a), ncol(a), dim(a)[3 - margin]
    ))
  }
}

dot_products <- function(a, b, margin) {
  if (!is_real_array(a) && !is_real_array(b)) {
    a <- convertType(a, "double")
  }
  if (is.null(b@shape) && margin == 1) {
    b <- spread_over_columns(b, a@shape)
  }
  garray_reduce_margin(lazy_call("*", list(a, b), a@shape), "sum", margin, FALSE)
}

# The most values of one host matrix that are on the device at a time.
block_capacity <- function(context) {
  min(device_table()$memory[context] / 128, 2^26)
}

streamed_dot_products <- function(a, b, margin, type, context, capacity = block_capacity(context)) {
  # A block that doesn't span all rows takes one copy for each column, so it has few of them.
  height <- min(nrow(a), max(1, capacity %/% min(ncol(a), 64)))
  width <- min(ncol(a), max(1, capacity %/% height))
  ranges <- list(cut_range(nrow(a), height), cut_range(ncol(a), width))
  pieces <- lapply(ranges[[margin]], function(kept) {
    Reduce(`+`, lapply(ranges[[3 - margin]], function(added) {
      block <- if (margin == 1) list(kept, added) else list(added, kept)
      b <- if (length(dim(b)) == 2) dot_block(b, block, type, context) else b[added]
      h(dot_products(dot_block(a, block, type, context), b, margin))
    }))
  })
  if (length(pieces) == 1) pieces[[1]] else unlist(pieces)
}

# 1:count in ranges of at most `size`; one empty range if there is nothing to cut.
cut_range <- function(count, size) {
  if (count == 0) {
    return(list(integer()))
  }
  lapply(seq(1, count, by = size), function(first) first:min(first + size - 1, count))
}

dot_block <- function(x, block, type, context) {
  if (is_garray(x)) {
    return(x[block[[1]], block[[2]], drop = FALSE])
  }
  garray_from_block(x, c(block[[1]][1], block[[2]][1]), lengths(block), type, context)
}
