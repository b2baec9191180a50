#' Regular sequences on the device
#'
#' `gseq()` is [seq()] and `from %to% to` is `from:to`. The values take no memory until they have to
#' be stored.
#'
#' @param from,to,by,length.out,along.with As in [seq()].
#' @inheritParams g
#' @return A [gvector][garray-class].
#' @examplesIf nrow(listContexts()) > 0
#' gseq(0, 1, by = 0.25)
#' sum(1 %to% 1e6)
#' @export
gseq <- function(from = 1, to = 1, by = NULL, length.out = NULL, along.with = NULL, type = NULL) {
  if (!is.null(along.with)) {
    length.out <- length(along.with)
  }
  given <- list(from = if (!missing(from)) from, to = if (!missing(to)) to, by = by)
  given <- Filter(Negate(is.null), c(given, list(length.out = length.out)))
  if (identical(names(given), "from")) {
    given <- if (length(from) == 1) list(to = from) else list(length.out = length(from))
  }
  given <- Map(check_number, given, names(given))
  sequence <- if (is.null(given$length.out)) {
    sequence_between(c(given$from, 1L)[1], c(given$to, 1L)[1], given$by)
  } else {
    sequence_of_length(given$from, given$to, given$by, ceiling(given$length.out))
  }
  plain(sequence, type)
}

#' @rdname gseq
#' @export
`%to%` <- function(from, to) {
  gseq(from, to)
}

check_number <- function(x, name) {
  x <- h(x)
  if (!is.numeric(x) || length(x) != 1 || !is.finite(x)) {
    abort_argument(name, "one finite number", x)
  }
  as.vector(x)
}

fits_integer <- function(x) {
  is_whole(x, -.Machine$integer.max)
}

progression <- function(from, by, count, as_integer) {
  check_count(count, "length.out", max = max_length)
  step <- lazy_positions(count)
  if (as_integer && fits_integer(c(from, by, from + as.double(by) * max(count - 1, 0)))) {
    return(lazy_convert(from + step * by, "integer"))
  }
  from + lazy_convert(step, "double") * by
}

sequence_between <- function(from, to, by) {
  span <- as.double(to) - from
  if (is.null(by)) {
    # `:` allows for rounding as if in single precision.
    return(progression(from, if (span < 0) -1 else 1, floor(abs(span) + 1 + 2^-23), TRUE))
  }
  steps <- if (span == 0) 0 else span / by
  if (!is.finite(steps) || steps < 0) {
    abort_argument("by", "a step that leads from `from` to `to`", by)
  }
  sequence <- progression(from, by, floor(steps + 1e-10) + 1, is.integer(from) && is.integer(by))
  if (!is_real_array(sequence)) sequence else if (by > 0) pmin(sequence, to) else pmax(sequence, to)
}

sequence_of_length <- function(from, to, by, count) {
  if (is.null(from) || is.null(to)) {
    as_integer <- is.integer(c(from, to, by, 1L))
    by <- c(by, 1)[1]
    if (is.null(to)) {
      return(progression(c(from, 1)[1], by, count, as_integer))
    }
    return(rev(progression(to, -by, count, as_integer)))
  }
  if (!is.null(by)) {
    abort("argument", "give at most three of `from`, `to`, `by` and `length.out`.")
  }
  by <- (as.double(to) - from) / max(count - 1, 1)
  sequence <- progression(from, by, count, FALSE)
  # The last value is `to` exactly.
  if (count < 2) sequence else ifelse(lazy_positions(count) == count - 1, to, sequence)
}
