# The k-th smallest of many numbers, found by counting. That only reads them, in reductions, so it
# suits any layout.

# A number from `low` up to, but not including, `high`.
.halfway <- function(low, high) {
  if (.type(low) != "double") {
    return(low %/% 2L + high %/% 2L)
  }
  middle <- .select(high == Inf & low > -Inf, .pmax(2 * low, 1e30), low / 2 + high / 2)
  .select(.is_true(middle >= low & middle < high), middle, low)
}

# The same, dividing the way from one to the other in the ratio of `before` to `after`.
.pivot <- function(low, high, before, after) {
  unit <- 1 / (before + after)
  pivot <- low * (after * unit) + high * (before * unit)
  if (.type(low) != "double") pivot <- .as(floor(pivot), "integer")
  .between(.select(.is_true(pivot >= low & pivot < high), pivot, .halfway(low, high)), low, high)
}

# The k-th smallest of stored numbers without NA, and the one after it. Each round guesses where in
# the range from `low` to `high` it lies, counts the numbers up to there, and moves one end in to
# the nearest of them. Guesses that keep falling short reach ever further, as in the Illinois method
# (Dowell and Jarratt 1971, doi:10.1007/BF01934364).
.counted_pair <- function(x, k) {
  kind <- if (.type(x) == "double") "" else "integer_"
  least <- function(values) .reduce(values, paste0(kind, "min"))
  most <- function(values) .reduce(values, paste0(kind, "max"))
  low <- least(x)
  high <- following <- most(x)
  below <- .as(0L, "index")
  through <- .as(.size(x), "index")
  reach <- 1
  while (low < high) {
    pivot <- .pivot(low, high, reach * (.as(k - below, "double") - 0.5), through - k + 0.5)
    within <- x <= pivot
    count <- .reduce(within, "count")
    under <- most(.select(within, x, low))
    over <- least(.select(within, high, x))
    short <- count < k
    reach <- .select(short, .pmax(2 * reach, 1.1), .pmin(reach / 2, 0.9))
    low <- .select(short, over, .select(count == k, under, low))
    high <- .select(short, high, under)
    following <- .select(short, following, over)
    below <- .select(short, count, below)
    through <- .select(short, through, count)
  }
  list(low = high, high = .select(through > k, high, following))
}

# The k-th smallest of `x`, which has no NA, and the one after it, for each k.
.order_statistics <- function(x, k) {
  n <- .size(x)
  k <- .as(k, "index")
  if (.known(x) || !.proven(.size(k) <= if (.is_wide(x)) 16L else 3L)) {
    x <- .sorted(x)
    return(list(low = .at(x, k), high = .at(x, .pmin(k + 1L, n))))
  }
  values <- .stored(if (.type(x) == "logical") .as(x, "integer") else x)
  values <- .between(values, values, values)
  low <- high <- .cycle(.at(values, 1L), .size(k))
  for (which in .positions(.size(k))) {
    pair <- .counted_pair(values, .at(k, which))
    low <- .put(low, which, pair$low)
    high <- .put(high, which, pair$high)
  }
  like_x <- function(found) .retag(.as(found, .type(x)), .tag(x))
  list(low = like_x(low), high = like_x(high))
}
