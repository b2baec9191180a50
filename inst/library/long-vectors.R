# Selection, sorting and running totals for a vector that many work items can share: see .is_wide().
# They do far more work than the usual methods, but all of it in reductions and independent rounds.

.stored <- function(x) .grow(x, .size(x))

# A number from `low` up to, but not including, `high`.
.halfway <- function(low, high) {
  if (.type(low) != "double") {
    return(low %/% 2L + high %/% 2L)
  }
  middle <- .select(high == Inf & low > -Inf, .pmax(2 * low, 1e30), low / 2 + high / 2)
  .select(.is_true(middle >= low & middle < high), middle, low)
}

# The k-th smallest of numbers without NA. Each round halves a range of values by counting those in
# its lower half, and moves the new end in to the nearest of them.
.counted_statistic <- function(x, k) {
  is_double <- .type(x) == "double"
  lowest <- if (is_double) -Inf else -2147483647L
  low <- lowest
  high <- -lowest
  while (low < high) {
    middle <- .halfway(low, high)
    count <- .reduce(.is_true(x <= middle), "count")
    side <- .select(count >= k, 1L, -1L)
    candidates <- .select(.is_true(x <= middle) == (count >= k), side * x, lowest)
    nearest <- side * .reduce(candidates, if (is_double) "max" else "integer_max")
    low <- .select(count <= k, nearest, low)
    high <- .select(count >= k, nearest, high)
  }
  high
}

.counted_statistics <- function(x, ranks) {
  values <- .stored(if (.type(x) == "logical") .as(x, "integer") else x)
  found <- .each(ranks, .at(values, 1L), function(k) .counted_statistic(values, k))
  .retag(.as(found, .type(x)), .tag(x))
}

# Calls f(block, positions) for each block of `size` among n positions, in any order.
.for_blocks <- function(n, size, f) {
  for (block in .rounds(.divide_up(n, size))) {
    done <- (block - 1L) * size
    f(block, .positions(.pmin(n - done, size)) + done)
  }
}

# Where element k goes when sorted runs of `width` are merged in pairs. Of equal elements, those of
# the first run go first.
.merged_place <- function(x, k, width, before) {
  run <- (k - 1L) %/% width
  is_first <- run %% 2L == 0L
  other <- .select(is_first, run + 1L, run - 1L) * width
  item <- .at(x, k)
  ahead <- .as(0L, "index")
  most <- .pmin(.size(x) - other, width)
  while (ahead < most) {
    middle <- (ahead + most + 1L) %/% 2L
    rival <- .at(x, other + middle)
    leads <- if (is_first) before(rival, item) else !before(item, rival)
    if (leads) ahead <- middle else most <- middle - 1L
  }
  k - (run %% 2L) * width + ahead
}

.merge_sort <- function(x, before) {
  width <- .as(1L, "index")
  while (width < .size(x)) {
    merged <- .grow(.cycle(x, 0L), .size(x))
    .for_blocks(.size(x), 8L, function(block, positions) {
      for (k in positions) merged <<- .put(merged, .merged_place(x, k, width, before), .at(x, k))
    })
    x <- merged
    width <- 2L * width
  }
  x
}

# As .accumulate(). `items(state)` gives two items that take the start to that state, so each block
# is first summed up as two items, and then run from the items that sum up all before it.
.accumulate_in_blocks <- function(x, start, step, items) {
  x <- .stored(.bare(x))
  size <- 128L
  summaries <- .grow(.cycle(items(start), 0L), 2L * .divide_up(.size(x), size))
  keep <- function(block, state) {
    pair <- items(state)
    summaries <<- .put(.put(summaries, 2L * block - 1L, pair[[1L]]), 2L * block, pair[[2L]])
  }
  after <- function(state, block) {
    step(step(state, .at(summaries, 2L * block - 1L)), .at(summaries, 2L * block))
  }
  .for_blocks(.size(x), size, function(block, positions) {
    state <- start
    for (k in positions) state <- step(state, .at(x, k))
    keep(block, state)
  })
  so_far <- start
  for (block in .positions(.size(summaries) %/% 2L)) {
    earlier <- so_far
    so_far <- after(so_far, block)
    keep(block, earlier)
  }
  result <- .grow(.cycle(start$value, 0L), .size(x))
  .for_blocks(.size(x), size, function(block, positions) {
    state <- after(start, block)
    for (k in positions) {
      state <- step(state, .at(x, k))
      result <<- .put(result, k, state$value)
    }
  })
  result
}
