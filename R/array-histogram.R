#' Histogram of a device array
#'
#' Counts on the device, and draws as [hist()] does. The rules `"Scott"` and `"FD"`, and a function
#' given as `breaks`, are applied to a host copy.
#'
#' @param x A [gvector or gmatrix][garray-class].
#' @param breaks,freq,probability,include.lowest,right,fuzz,plot As in [hist()].
#' @param ... Passed on to [plot.histogram()].
#' @return An object of class `histogram`, invisibly if it is drawn.
#' @examplesIf nrow(listContexts()) > 0
#' hist(grnorm(1e5), breaks = 50)
#' @importFrom graphics hist
#' @export
hist.garray <- function(x, breaks = "Sturges", freq = NULL, probability = !freq,
                        include.lowest = TRUE, right = TRUE, fuzz = 1e-7, plot = TRUE, ...) {
  name <- deparse1(substitute(x))
  count <- sum(is.finite(x))
  if (count == 0) {
    abort_argument("x", "an array with a finite value", x)
  }
  limits <- range(x, finite = TRUE)
  is_chosen <- !is.numeric(h(breaks)) || length(breaks) == 1
  breaks <- histogram_breaks(x, h(breaks), count, limits)
  widths <- diff(as.double(breaks))
  # A value that is on a break but for rounding counts as on it.
  typical <- if (length(widths) > 4) stats::median(widths) else min(widths[widths > 0])
  if (length(widths) <= 2) {
    typical <- diff(limits)
  }
  counts <- bin_counts(x, breaks, fuzz * typical, right, include.lowest || is_chosen)
  if (sum(counts) < count) {
    abort("argument", "some 'x' not counted; maybe 'breaks' do not span range of 'x'.")
  }
  histogram <- structure(class = "histogram", list(
    breaks = breaks, counts = if (fits_integer(counts)) as.integer(counts) else counts,
    density = counts / (count * widths), mids = (breaks[-1] + breaks[-length(breaks)]) / 2,
    xname = name, equidist = diff(range(widths)) < 1e-7 * diff(range(breaks))
  ))
  if (!plot) {
    return(histogram)
  }
  if (is.null(freq)) {
    freq <- if (missing(probability)) histogram$equidist else !probability
  }
  graphics::plot(histogram, freq = freq, ...)
  invisible(histogram)
}

histogram_breaks <- function(x, breaks, count, limits) {
  if (is.character(breaks)) {
    breaks <- switch(match.arg(tolower(breaks), c("sturges", "scott", "fd", "freedman-diaconis")),
      sturges = ceiling(log2(count) + 1),
      scott = grDevices::nclass.scott,
      grDevices::nclass.FD
    )
  }
  if (is.function(breaks)) {
    breaks <- breaks(h(x[is.finite(x)]))
  }
  if (!is.numeric(breaks) || anyNA(breaks) || !(length(breaks) > 1 || isTRUE(breaks >= 1))) {
    abort_argument("breaks", "a rule, a number of cells, or their limits", breaks)
  }
  if (length(breaks) == 1) pretty(limits, min(breaks, 1e6), min.n = 1) else sort(breaks)
}

bin_counts <- function(x, breaks, tolerance, right, include_end) {
  if (!right) {
    return(rev(bin_counts(-x, -rev(breaks), tolerance, TRUE, include_end)))
  }
  edges <- breaks + tolerance
  if (include_end) {
    # Far enough below to differ even in single precision, if that is all there is.
    rounding <- abs(breaks[1]) * if (uses_double()) 2^-52 else 2^-23
    edges[1] <- breaks[1] - max(tolerance, rounding, 1e-37)
  }
  garray_bin_counts(ifelse(is.finite(x), x, NA), as.double(edges))
}
