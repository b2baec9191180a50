#' Reshape, label and join device arrays
#'
#' These work on a [gvector or gmatrix][garray-class] as they do in R, and all but the joins are
#' fused into whatever uses their result.
#'
#' @section Methods:
#' * Attributes: `dim<-` (`NULL` or two extents), `names<-` (vectors only), `dimnames<-`, and
#'   through that [rownames()] and [colnames()]; `length<-`, [drop()].
#' * Rearranging: [t()], [aperm()], [rev()], [rep()], [head()], [tail()], [diff()], [diag()],
#'   `diag<-`.
#' * Joining: [cbind()], [rbind()], and [c()] if its first argument is on the device.
#'
#' @param x A device array.
#' @param dup Ignored: arrays are values, so none needs copying.
#' @return A device array. `gnamestrip()` returns `x` without names or dimnames.
#' @examplesIf nrow(listContexts()) > 0
#' x <- g(1:6)
#' dim(x) <- 2:3
#' colnames(x) <- c("a", "b", "c")
#' rbind(t(x), last = 0L)
#' gnamestrip(x)
#' @name garray-shape
NULL

#' @rdname garray-shape
#' @export
gnamestrip <- function(x, dup = TRUE) {
  check_garray(x, "x")
  garray_reshaped(x, x@shape, NULL)
}

#' @export
`dim<-.garray` <- function(x, value) {
  value <- h(value)
  if (is.null(value)) {
    return(garray_reshaped(x, NULL, names(x)))
  }
  if (length(value) != 2 || !is_whole(value) || prod(value) != length(x)) {
    abort("shape", sprintf(
      "the dimensions must be two whole numbers whose product is the length, %s, not %s.",
      format_count(length(x)), describe(value)
    ))
  }
  garray_reshaped(x, as.integer(value), NULL)
}

#' @export
`names<-.garray` <- function(x, value) {
  if (is.null(value)) {
    return(garray_reshaped(x, x@shape, dimnames(x)))
  }
  if (!is.null(x@shape) || length(value) > length(x)) {
    abort("shape", "only a `gvector` has names, and at most one for each element.")
  }
  garray_reshaped(x, NULL, as.character(h(value))[seq_len(length(x))])
}

#' @export
`dimnames<-.garray` <- function(x, value) {
  if (is.null(value)) {
    return(garray_reshaped(x, x@shape, names(x)))
  }
  check_matrix(x, "x")
  garray_reshaped(x, x@shape, valid_dimnames(value, x@shape))
}

# `labels` as R would keep them on a matrix.
valid_dimnames <- function(labels, shape) {
  if (length(labels) == 0) {
    return(NULL)
  }
  sizes <- lengths(labels[1:2])
  if (!is.list(labels) || length(labels) > 2 || any(sizes != 0 & sizes != shape)) {
    abort("shape", sprintf(
      "dimnames must be a list of %d row and %d column names.", shape[1], shape[2]
    ))
  }
  lapply(labels[1:2], function(side) if (length(side) > 0) as.character(h(side)))
}

dimnames_if_any <- function(rows, columns) {
  labels <- list(rows, columns)
  if (any(lengths(labels) > 0)) valid_dimnames(labels, lengths(labels))
}

#' @export
`length<-.garray` <- function(x, value) {
  check_count(value, "value", max = max_length)
  labels <- if (!is.null(names(x))) pad_names(names(x), max(value, length(x)))[seq_len(value)]
  lazy_gather(x, lazy_positions(value, x), NULL, labels)
}

#' @rdname garray-shape
#' @usage NULL
#' @export
setMethod("drop", "garray", function(x) {
  if (any(x@shape == 1)) garray_reshaped(x, NULL, dropped_names(x@labels, x@shape)) else g(x)
})

# A vector as a matrix of one column.
as_column <- function(x) {
  if (!is.null(x@shape)) {
    return(x)
  }
  check_count(length(x), "length(x)")
  garray_reshaped(x, c(length(x), 1L), if (!is.null(x@labels)) list(x@labels, NULL))
}

#' @export
t.garray <- function(x) {
  x <- as_column(x)
  shape <- rev(x@shape)
  if (any(shape == 1)) {
    return(garray_reshaped(x, shape, rev(x@labels)))
  }
  cell <- cells(shape, x)
  lazy_gather(x, cell$column + cell$row * nrow(x), shape, rev(x@labels))
}

#' @export
rev.garray <- function(x) {
  lazy_gather(x, length(x) - 1 - lazy_positions(length(x), x), NULL, rev(names(x)))
}

# head() and the tail() of a vector need only `[`.
#' @importFrom utils tail
#' @export
tail.gmatrix <- function(x, ...) {
  utils::tail.matrix(x, ...)
}

#' @export
diff.garray <- function(x, lag = 1L, differences = 1L, ...) {
  check_count(lag, "lag", 1)
  check_count(differences, "differences", 1)
  if (lag * differences >= NROW(x)) {
    return(x[0])
  }
  rows <- function(i) if (is.null(x@shape)) x[i] else x[i, , drop = FALSE]
  for (round in seq_len(differences)) {
    x <- rows(-seq_len(lag)) - rows(seq_len(NROW(x) - lag))
  }
  x
}

#' @export
rep.garray <- function(x, times = 1, length.out = NA, each = 1, ...) {
  times <- h(times)
  check_count(each, "each", max = max_length)
  if (is.na(length.out) && length(times) != 1) {
    return(x[rep(seq_len(length(x)), times, each = each)])
  }
  if (is.na(length.out)) {
    check_count(times, "times", max = max_length)
    length.out <- prod(length(x), each, times)
  }
  check_count(length.out, "length.out", max = max_length)
  labels <- if (!is.null(names(x))) rep(names(x), length.out = length.out, each = each)
  lazy_gather(x, lazy_positions(length.out, x) %/% each %% length(x), NULL, labels)
}

#' @export
aperm.garray <- function(a, perm = NULL, ...) {
  check_matrix(a, "a")
  if (is.character(perm)) perm <- match(perm, names(dimnames(a)))
  if (...length() > 0) {
    return(by_copy("aperm", a, perm, ...))
  }
  if (!is.null(perm) && !(length(perm) == 2 && setequal(perm, 1:2))) {
    abort_argument("perm", "`1:2` or `2:1`", perm)
  }
  if (is.null(perm) || perm[1] == 2) t(a) else g(a)
}
