# Sorting and ranks.

# For a short vector: Shell's sort, with gaps that shrink by 5/11 (Gonnet and Baeza-Yates 1991).
.shell_sort <- function(x, before) {
  gap <- .as(.size(x), "index")
  while (gap > 1L) {
    gap <- .select(gap < 12L, 1L, (5L * gap - 1L) %/% 11L)
    x <- .insertion_pass(x, gap, before)
  }
  x
}

# Sorts the elements that are `gap` apart.
.insertion_pass <- function(x, gap, before) {
  for (start in .positions(.size(x) - gap) + gap) {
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
  x
}

.sorted_by <- function(x, before) {
  if (.is_wide(x)) .merge_sort(x, before) else .shell_sort(x, before)
}

# Whether `x` is sorted by codes, rather than by a function that compares.
.sorts_by_codes <- function(x) !.is_short(x) && !.is_wide(x)

# The `items`, or else the codes themselves, in the stable order of the codes. Each pass merges from
# one half of `work` to the other.
.merge_by_codes <- function(codes, items = NULL) {
  n <- .size(codes)
  has_items <- !.absent(items)
  half <- .as(n, "index") * (1L + has_items)
  work <- .put_run(.unfilled(codes, 2L * half), 1L, codes)
  if (has_items) work <- .put_run(work, n + 1L, .as(items, "index"))
  source <- .as(0L, "index")
  width <- .as(4L, "index")
  for (pass in .positions(ceiling(log2(max(.bounds(n)[[2L]], 16L) / 4L)))) {
    work <- .routine(
      "merge_runs", 60L * half, work, list(), source, half - source, n, has_items, width, pass == 1L
    )
    source <- half - source
    width <- 2L * width
    if (width >= n) break
  }
  .at(work, .positions(n) + (source + half - n))
}

.is_less <- function(a, b) .is_true(a < b)

# For numbers without NA.
.sorted <- function(x) {
  if (.known(x)) {
    return(sort(x))
  }
  if (!.sorts_by_codes(x)) {
    return(.sorted_by(x, .is_less))
  }
  codes <- .merge_by_codes(.sort_code(x))
  values <- if (.type(x) == "double") .sorted_real(codes) else .as(codes, .type(x))
  .retag(.between(values, x, x), .tag(x))
}

# Numbers that sort as `x` does.
.sort_key <- function(x) {
  if (.type(x) == "list") .refuse("Lists and data frames can't be sorted. Use their columns.")
  if (.is_numeral(x)) .refuse("Convert the names to numbers first, with `as.numeric()`.")
  if (.type(x) != "character") {
    return(.bare(x))
  }
  .looked_up(x, .string_ranks)
}

# The stable order by several keys, with NA last.
.order_by <- function(keys) {
  at <- seq_along(.field(keys, 1L))
  if (.sorts_by_codes(at)) {
    for (key in rev(keys)) {
      # Adding 0 makes the two zeros alike.
      codes <- .sort_code(.at(key, at) + 0L)
      at <- .between(.as(.merge_by_codes(codes, at), "integer"), 1L, .size(at))
    }
    return(at)
  }
  .sorted_by(at, function(a, b) {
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
  # Whether that is an error depends on the version of R.
  for (part in list(...)) if (is.null(part)) .refuse_task("NULL can't be ordered")
  .ordering(list(...), na.last, decreasing)
}

.ordering <- function(parts, na.last, decreasing) {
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
  if (!missing(method) && is.null(x)) .refuse_task("NULL can't be sorted by a `method`")
  plain <- .type(x) != "character" && .absent(names(x)) && !is.factor(x) && !.is_as_is(x)
  if (!plain || !is.na(na.last)) {
    return(x[.ordering(list(x), na.last, decreasing)])
  }
  values <- .bare(x)
  values <- .sorted(if (.holds(!is.na(values))) values else .without_na(values, TRUE))
  if (decreasing) rev(values) else values
}
sort.int <- sort

declare(sort.list, effects = "none", classes = vectors, dims = Inf, not_flags = "na.last")
sort.list <- function(x, na.last = TRUE, decreasing = FALSE) {
  order(x, na.last = na.last, decreasing = decreasing)
}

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

# The same for each of many items. A CPU takes each step for all of them, so that no search waits
# for its last load or mispredicts a branch.
.counts_below <- function(sorted, items, or_equal) {
  n <- .size(sorted)
  if (!.has_lanes() || .is_short(items) || .is_wide(items)) {
    return(.each(items, 0L, function(item) .as(.count_below(sorted, item, or_equal), "integer")))
  }
  low <- .as(.cycle(0L, .size(items)), "index")
  left <- .as(n, "index")
  while (left > 0L) {
    step <- (left + 1L) %/% 2L
    value <- .at(sorted, low + step)
    counts <- .is_true(if (or_equal) value <= items else value < items)
    low <- .select(counts, low + step, low)
    left <- left - step
  }
  .as(.between(low, 0L, n), "integer")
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
  for (k in .apart(.size(x))) {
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
