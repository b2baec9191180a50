# cut() and hist().
#
# A task can't make strings, but the label of an interval has few digits, so it is packed in
# one negative number, which stands where a string has its position. R/task-spelling.R unpacks it:
#   brackets * 2^48 + lower * 2^24 + upper, where the brackets 1 to 3 are "(]", "[)" and "[]"
#   an end is (2 * (exponent + 18) + has_exponent) * 2e5 + 1e5 + its five digits, with their sign
# A label that doesn't fit has no brackets. It can tell levels apart, but a task can't return it.

.may_be_interval <- function(x) .is_label(x) && !.known(x) && .bounds(x)[[1L]] < 0

.as_labels <- function(codes) .retag(.select(TRUE, -codes, .as(NA, "character")), 4L)

# Labels that tell the `values` apart, and nearly always from those of other values.
.unspelled <- function(values) {
  n <- .size(values)
  mark <- floor(abs(sin(sum(.select(is.finite(values), values, 0)))) * (8e6 / (n + 1L)))
  .real(.positions(n)) + mark * n
}

# The error of the rounded product of `a` and `b` (Dekker 1971, doi:10.1007/BF01397083).
.product_error <- function(a, b) {
  high <- function(x) 134217729 * x - (134217729 * x - x)
  low <- function(x) x - high(x)
  ((high(a) * high(b) - a * b) + high(a) * low(b) + low(a) * high(b)) + low(a) * low(b)
}

# The code of each break with that many digits, or NA. As in C, a tie is rounded to even only if the
# number is exactly half way.
.end_codes <- function(breaks, digits) {
  size <- abs(breaks)
  exponent <- .select(size == 0 | size == Inf, 0, floor(log10(size)))
  shift <- digits - 1L - exponent
  power <- .take(cumprod(c(1, rep(10, 22L))), abs(shift) + 1)
  scaled <- .select(shift >= 0, size * power, size / power)
  excess <- .select(shift >= 0, .product_error(size, power), size - scaled * power)
  whole <- round(scaled + .select(scaled - floor(scaled) == 0.5, sign(excess) / 4, 0))
  figures <- whole * .take(c(1e4, 1e3, 100, 10, 1), digits)
  exponent <- exponent + (figures == 1e5)
  figures <- .select(figures == 1e5, 1e4, figures)
  # R pads Inf if there is a -Inf too.
  figures <- .select(size == Inf, 1 + (breaks > 0 & .at(breaks, 1L) == -Inf), figures)
  form <- 2 * (exponent + 18) + (exponent >= digits)
  .select(abs(exponent) <= 18, form * 2e5 + 1e5 + sign(breaks) * figures, NA)
}

# The labels have the fewest digits, from `digits` on, that tell the breaks apart.
.interval_labels <- function(breaks, digits, closed, right) {
  k <- .positions(.size(breaks) - 1L)
  ends <- .cycle(NA_real_, .size(breaks))
  for (tried in .span(digits, 5L)) {
    codes <- .stored(.end_codes(breaks, tried))
    if (!any(.is_true(.at(codes, k) == .at(codes, k + 1L)))) {
      ends <- codes
      break
    }
  }
  brackets <- .select(closed & k == (if (right) 1L else .size(k)), 3, if (right) 1 else 2)
  codes <- brackets * 2^48 + .at(ends, k) * 2^24 + .at(ends, k + 1L)
  # Single precision has no room for them.
  fits <- !anyNA(ends) & (codes + 1) - codes == 1
  .as_labels(.select(fits, codes, .unspelled(.at(breaks, k + 1L))))
}

# The range in n equal parts, a little wider so that it holds both ends.
.equal_breaks <- function(x, n) {
  if (is.na(n) || n < 2L) stop("invalid number of intervals")
  low <- .real(min(x, na.rm = TRUE))
  high <- .real(max(x, na.rm = TRUE))
  if (!is.finite(low)) stop("'from' must be a finite number")
  if (!is.finite(high)) stop("'to' must be a finite number")
  margin <- .select(high > low, high - low, .select(low == 0, 1, abs(low))) / 1000
  from <- .select(high > low, low, low - margin)
  to <- .select(high > low, high, high + margin)
  count <- .extent(n)
  k <- .positions(count + 1L) - 1L
  inner <- from + k * ((to - from) / count)
  .select(k == 0L, low - margin, .select(k == count, high + margin, inner))
}

declare(cut, effects = "none", classes = numbers, dims = Inf, options = "OutDec")
cut <- function(x, breaks, labels = NULL, include.lowest = FALSE, right = TRUE, dig.lab = 3L,
                ordered_result = FALSE) {
  if (!is.numeric(x)) stop("'x' must be numeric")
  breaks <- if (.is_one(.size(breaks))) {
    .equal_breaks(.bare(x), .item(.numeric(breaks), 1L))
  } else {
    sort(.real(.numeric(breaks)))
  }
  if (.size(breaks) < 2L) .refuse_task("cut() needs two or more break points")
  if (is.unsorted(breaks, strictly = TRUE)) stop("'breaks' are not unique")
  bins <- findInterval(x, breaks, rightmost.closed = include.lowest, left.open = right)
  codes <- .select(bins >= 1L & bins < length(breaks), bins, NA_integer_)
  if (isFALSE(labels)) {
    return(codes)
  }
  if (!is.null(labels)) {
    if (.size(labels) != .size(breaks) - 1L) stop(.cut_labels_message())
    return(factor(codes, seq_len(length(breaks) - 1L), labels, ordered = ordered_result))
  }
  if (!.known(dig.lab) || !isTRUE(dig.lab >= 1L)) .refuse("`dig.lab` must be fixed, and positive.")
  labels <- if (.known(breaks) && .known(include.lowest) && .known(right)) {
    levels(cut(numeric(), breaks, NULL, include.lowest, right, dig.lab))
  } else {
    .interval_labels(breaks, as.integer(dig.lab), include.lowest, right)
  }
  .factor_of(codes, labels, ordered_result)
}

add_classes(records = "histogram")

declare(hist, package = "graphics", effects = "calls", classes = numbers, dims = Inf)
hist <- function(x, breaks, include.lowest = TRUE, right = TRUE, plot = TRUE) {
  if (plot || missing(breaks) || .type(breaks) == "closure" || .is_single(breaks)) {
    .refuse("Give the break points themselves, and `plot = FALSE`.")
  }
  if (!is.numeric(x)) stop("'x' must be numeric")
  x <- .keep(.bare(x), is.finite(.bare(x)))
  breaks <- sort(.numeric(breaks))
  widths <- .real(diff(breaks))
  if (.size(breaks) < 2L || .size(x) == 0L || !isTRUE(all(widths > 0 & widths < Inf))) {
    .refuse_task("hist() needs a value, and distinct finite breaks")
  }
  # The breaks give a little, so that rounding doesn't decide where a value on one belongs.
  n <- length(breaks)
  give <- 1e-7 * (if (n > 5L) median(widths) else if (n <= 3L) diff(range(x)) else min(widths))
  outer <- seq_len(n) == (if (right) 1L else n) & include.lowest
  limits <- breaks + .select(outer == right, -give, give)
  bins <- findInterval(x, limits, include.lowest, left.open = right)
  counts <- tabulate(bins, n - 1L)
  if (sum(counts) < .size(x)) {
    stop("some 'x' not counted; maybe 'breaks' do not span range of 'x'")
  }
  fields <- .record(
    c("breaks", "counts", "density", "mids", "xname", "equidist"),
    breaks = breaks, counts = counts, density = counts / (length(x) * widths),
    mids = 0.5 * (breaks[-1L] + breaks[-n])
  )
  .set(fields, class = "histogram")
}
