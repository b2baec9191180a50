# Sorting and selection, in place and without recursion.

# Shell's sort, with gaps that shrink by 5/11 (Gonnet and Baeza-Yates 1991).
.shell_sort <- function(x, before) {
  n <- .size(x)
  gap <- .as(n, "index")
  while (gap > 1L) {
    gap <- .select(gap < 12L, 1L, (5L * gap - 1L) %/% 11L)
    for (start in .positions(n - gap) + gap) {
      item <- .at(x, start)
      k <- start
      while (k > gap) {
        other <- .at(x, k - gap)
        if (!before(item, other)) break
        x <- .put(x, k, other)
        k <- k - gap
      }
      x <- .put(x, k, item)
    }
  }
  x
}

.sorted_by <- function(x, before) {
  if (.is_wide(x)) .merge_sort(x, before) else .shell_sort(x, before)
}

.is_less <- function(a, b) .is_true(a < b)

# For numbers without NA.
.sorted <- function(x) if (.known(x)) sort(x) else .sorted_by(x, .is_less)

# Moves the k-th smallest to position k, with nothing larger before it (Hoare 1961, Algorithm 65).
.partition <- function(x, k) {
  left <- 1L
  right <- .size(x)
  while (left < right) {
    pivot <- .at(x, k)
    i <- .as(left, "index")
    j <- .as(right, "index")
    while (i <= j) {
      while (.is_less(.at(x, i), pivot)) i <- i + 1L
      while (.is_less(pivot, .at(x, j))) j <- j - 1L
      if (i <= j) {
        low <- .at(x, j)
        high <- .at(x, i)
        x <- .put(.put(x, i, low), j, high)
        i <- i + 1L
        j <- j - 1L
      }
    }
    if (j < k) left <- i
    if (k < i) right <- j
  }
  x
}

# The k-th smallest of `x` and the one after it, for each k.
.order_statistics <- function(x, k) {
  n <- .size(x)
  k <- .as(k, "index")
  if (!.known(x) && .is_wide(x) && .proven(.size(k) <= 16L)) {
    found <- .counted_statistics(x, .join(k, .pmin(k + 1L, n)))
    first <- .positions(.size(k))
    return(list(low = .at(found, first), high = .at(found, first + .size(k))))
  }
  if (!.proven(.size(k) <= 3L)) {
    x <- .sorted(x)
    return(list(low = .at(x, k), high = .at(x, .pmin(k + 1L, n))))
  }
  low <- high <- .cycle(.at(x, 1L), .size(k))
  for (which in .positions(.size(k))) {
    at <- .at(k, which)
    x <- .partition(x, at)
    following <- .at(x, .pmin(at + 1L, n))
    for (later in .positions(n - at) + at) following <- .pmin(following, .at(x, later))
    low <- .put(low, which, .at(x, at))
    high <- .put(high, which, following)
  }
  list(low = low, high = high)
}

# Numbers that sort as `x` does.
.sort_key <- function(x) {
  if (.type(x) == "list") .refuse("Lists and data frames can't be sorted. Use their columns.")
  if (.is_numeral(x)) .refuse("Convert the names to numbers first, with `as.numeric()`.")
  if (.type(x) != "character") {
    return(.bare(x))
  }
  codes <- .codes(x)
  .take(.string_ranks(.strings()), codes)
}

# The stable order by several keys, with NA last.
.order_by <- function(keys) {
  .sorted_by(seq_along(.field(keys, 1L)), function(a, b) {
    earlier <- .is_true(a < b)
    for (key in rev(keys)) {
      x <- .at(key, a)
      y <- .at(key, b)
      earlier <- .is_less(x, y) | (is.na(y) & !is.na(x)) |
        (earlier & !.is_less(y, x) & is.na(x) == is.na(y))
    }
    earlier
  })
}

declare(
  order, sort, sort.int, is.unsorted,
  effects = "none", classes = vectors, dims = Inf, not_flags = c("na.last", "decreasing")
)
order <- function(..., na.last = TRUE, decreasing = FALSE, method = "auto") {
  parts <- list(...)
  keys <- list()
  incomplete <- FALSE
  for (k in .unrolled(length(parts))) {
    key <- .sort_key(.field(parts, k))
    if (.size(key) != .size(.field(parts, 1L))) stop("argument lengths differ")
    incomplete <- incomplete | is.na(key)
    if (isFALSE(na.last)) keys <- .append_field(keys, !is.na(key))
    downwards <- rep_len(decreasing, length(parts))[k]
    keys <- .append_field(keys, .select(downwards, -key, key))
  }
  at <- .order_by(keys)
  if (is.na(na.last)) .keep(at, !.at(incomplete, at)) else at
}

sort <- function(x, decreasing = FALSE, na.last = NA, method = "auto") {
  plain <- .type(x) != "character" && .absent(names(x)) && !is.factor(x) && !.is_as_is(x)
  if (!plain || !is.na(na.last)) {
    return(x[order(x, na.last = na.last, decreasing = decreasing)])
  }
  values <- .bare(x)
  values <- .sorted(if (.holds(!is.na(values))) values else .without_na(values, TRUE))
  if (decreasing) rev(values) else values
}
sort.int <- sort

is.unsorted <- function(x, na.rm = FALSE, strictly = FALSE) {
  key <- .without_na(.sort_key(x), na.rm)
  k <- .positions(.size(key) - 1L)
  this <- .at(key, k)
  following <- .at(key, k + 1L)
  unsorted <- any(following < this | (strictly & following == this))
  .select(anyNA(key) & .size(key) > 1L, NA, unsorted)
}

# How many of the sorted values are below `item`, or also equal to it.
.count_below <- function(sorted, item, or_equal) {
  low <- 0L
  high <- .size(sorted)
  while (low < high) {
    middle <- (.as(low, "index") + high + 1L) %/% 2L
    value <- .at(sorted, middle)
    counts <- .is_true(if (or_equal) value <= item else value < item)
    if (counts) low <- middle else high <- middle - 1L
  }
  low
}

declare(rank, effects = "calls", classes = vectors, dims = Inf, not_flags = "na.last")
rank <- function(x, na.last = TRUE, ties.method = "average") {
  if (!isTRUE(na.last) && !identical(na.last, "keep")) {
    .refuse("`na.last` must be TRUE or \"keep\".")
  }
  ties.method <- .choice(ties.method, c("average", "first", "last", "random", "max", "min"))
  if (ties.method == "random") .refuse("Ties can't be broken at random. Add `runif()` noise.")
  if (.known(x) && .known(ties.method)) {
    return(.in_r_rank(x, na.last, ties.method))
  }
  key <- .sort_key(x)
  at <- .order_by(list(key))
  sorted <- .at(key, at)
  ranks <- .cycle(if (ties.method == "average") 0 else 0L, .size(x))
  for (k in .rounds(.size(x))) {
    item <- .at(sorted, k)
    first <- function() .as(.count_below(sorted, item, FALSE) + 1L, "integer")
    last <- function() .as(.count_below(sorted, item, TRUE), "integer")
    place <- switch(ties.method,
      average = (first() + 0 + last()) / 2,
      first = .as(k, "integer"),
      last = first() + (last() - .as(k, "integer")),
      min = first(),
      max = last()
    )
    unranked <- if (isTRUE(na.last)) .as(k, "integer") else NA
    ranks <- .put(ranks, .at(at, k), .select(is.na(item), unranked, place))
  }
  .set(ranks, names = names(x))
}
