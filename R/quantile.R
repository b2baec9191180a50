#' Median and quantiles of a device array
#'
#' The array is sorted on the device, and only the values that are needed are fetched. The results
#' are those of [stats::median()] and [stats::quantile()].
#'
#' @param x A `gvector` or `gmatrix`.
#' @param probs,na.rm,names,type,digits As in [stats::quantile()].
#' @param ... Unused.
#' @return A host vector.
#' @references Hyndman and Fan (1996), Sample quantiles in statistical packages,
#'   \doi{10.1080/00031305.1996.10473566}.
#' @examplesIf nrow(listContexts()) > 0
#' x <- g(rnorm(1e4))
#' median(x)
#' quantile(x, c(0.025, 0.975))
#' @name garray-quantile
#' @importFrom stats median quantile
#' @export
median.garray <- function(x, na.rm = FALSE, ...) {
  check_flag(na.rm, "na.rm")
  sorted <- sort_on_device(x)$values
  n <- length(sorted)
  if (n == 0 || (n < length(x) && !na.rm)) {
    return(order_statistics(sorted, NA))
  }
  median(order_statistics(sorted, unique(c(floor((n + 1) / 2), ceiling((n + 1) / 2)))))
}

#' @rdname garray-quantile
#' @export
quantile.garray <- function(x, probs = seq(0, 1, 0.25), na.rm = FALSE, names = TRUE, type = 7,
                            digits = 7, ...) {
  check_flag(na.rm, "na.rm")
  check_count(type, "type", 1, 9)
  probs <- h(probs)
  # R's own method checks `probs` and words the names.
  labels <- names(quantile(numeric(), probs, names = names, digits = digits))
  sorted <- sort_on_device(x)$values
  if (length(sorted) < length(x) && !na.rm) {
    abort("argument", "missing values and NaN's not allowed if 'na.rm' is FALSE")
  }
  at <- library_rule(".quantile_position")(pmax(0, pmin(1, probs)), length(sorted), type)
  found <- library_rule(".quantile_between")(
    order_statistics(sorted, at$j), order_statistics(sorted, at$j + 1), at$g
  )
  # The other types keep that of `x` where they blend nothing.
  blended <- type == 7 || anyNA(probs) || any(found$blends, na.rm = TRUE)
  mode <- if (blended) "double" else typeof(order_statistics(sorted, NA))
  stats::setNames(as.vector(found$values, mode), labels)
}

# The elements of `sorted` at `ranks`, on the host. Ranks beyond either end give that end.
order_statistics <- function(sorted, ranks) {
  known <- !is.na(ranks) & length(sorted) > 0
  values <- garray_runs(sorted, pmin(pmax(ranks[known], 1), length(sorted)) - 1, 1)
  values[match(seq_along(ranks), which(known))]
}
