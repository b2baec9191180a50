#' Sort and order on the device
#'
#' These give what [base::sort()] and [base::order()] give, as a `gvector`. The sort is a stable
#' radix sort of up to 2,147,483,647 elements: ties, among them `NA` and `NaN`, keep their order.
#' `order()` is `base::order()` unless one of its keys is on a device.
#'
#' @param x A `gvector` or `gmatrix`. `gorder()` also takes host data.
#' @param ... For `order()`, keys of one length, on the host or on one device; later keys break
#'   ties. Unused by `sort()`.
#' @param decreasing Whether the largest comes first. `order()` takes one value, or one per key.
#' @param na.last Whether missing values go last (`TRUE`), go first (`FALSE`) or are dropped (`NA`).
#' @param partial If not `NULL`, names are dropped as in R. The result is fully sorted.
#' @param index.return Whether to return a list of the sorted values `x` and their order `ix`.
#' @param method,stable Have no effect on the device, where every sort is stable.
#' @param sortx Whether to also sort the values of `x` in place. Its names stay where they are.
#' @return A `gvector` of the sorted values, or of their positions in the input.
#' @examplesIf nrow(listContexts()) > 0
#' x <- g(c(a = 3, b = NA, c = 1, d = 3))
#' sort(x)
#' order(x, decreasing = TRUE)
#' y <- g(c(2, 3, 1))
#' gorder(y, sortx = TRUE)
#' y
#' @name garray-sort
#' @export
sort.garray <- function(x, decreasing = FALSE, na.last = NA, partial = NULL, index.return = FALSE,
                        ...) {
  check_flag(index.return, "index.return")
  named <- !is.null(names(x)) && is.null(partial)
  sorted <- sort_on_device(x, decreasing, na.last, named || index.return)
  values <- if (named) named_from(sorted$values, x, sorted$positions) else sorted$values
  if (!index.return) {
    return(values)
  }
  # R counts these positions after it has dropped the missing values.
  kept <- if (length(values) < length(x)) x[!is.na(x)]
  list(x = values, ix = if (is.null(kept)) sorted$positions else gorder(kept, decreasing))
}

sort_on_device <- function(x, decreasing = FALSE, na.last = NA, with_positions = FALSE) {
  check_flag(decreasing, "decreasing")
  if (!identical(typeof(na.last), "logical") || length(na.last) != 1) {
    abort_argument("na.last", "`TRUE`, `FALSE` or `NA`", na.last)
  }
  garray_sort(x, decreasing, na.last, with_positions)
}

#' @rdname garray-sort
#' @export
order <- function(..., na.last = TRUE, decreasing = FALSE, method = c("auto", "shell", "radix")) {
  for (key in list(...)) {
    if (isS4(key) && is_garray(key)) {
      return(order_on_device(list(...), garray_context(key), na.last, decreasing))
    }
  }
  base::order(..., na.last = na.last, decreasing = decreasing, method = method)
}

# Sorts by the last key first. Each sort is stable, so it keeps the order that the others gave.
order_on_device <- function(keys, context, na.last, decreasing) {
  if (length(unique(lapply(keys, length))) > 1) {
    abort("argument", "argument lengths differ")
  }
  if (!length(decreasing) %in% c(1, length(keys))) {
    abort_argument("decreasing", "one `TRUE` or `FALSE`, or one for each key", decreasing)
  }
  decreasing <- rep_len(decreasing, length(keys))
  positions <- NULL
  for (i in rev(seq_along(keys))) {
    key <- as_sort_key(keys[[i]], context)
    if (!is.null(positions)) {
      key <- key[positions]
    }
    moves <- sort_on_device(key, decreasing[i], na.last, TRUE)$positions
    positions <- if (is.null(positions)) moves else positions[moves]
  }
  positions
}

# Ranks stand in for a host key, which may be text, or doubles that the device would round.
as_sort_key <- function(key, context) {
  if (is_garray(key)) {
    return(garray_reshaped(key, NULL, NULL))
  }
  ranks <- rank(xtfrm(key), na.last = "keep", ties.method = "min")
  to_device(as.vector(ranks), "...", "integer", context)
}

# Lets base::order() and its callers in other packages work, on the host.
#' @export
xtfrm.garray <- function(x) {
  xtfrm(h(x))
}

#' @rdname garray-sort
#' @export
gorder <- function(x, decreasing = FALSE, stable = TRUE, sortx = FALSE) {
  check_flag(stable, "stable")
  check_flag(sortx, "sortx")
  if (sortx && !is_garray(x)) {
    abort_argument("x", "a device array when `sortx = TRUE`", x)
  }
  sorted <- sort_on_device(g(x, dup = FALSE), decreasing, TRUE, TRUE)
  if (sortx) {
    overwrite(x, sorted$values)
  }
  sorted$positions
}
