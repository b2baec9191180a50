# Sorting and running totals for a vector that the whole device can share: see .is_wide(). They do
# far more work than the usual methods, but all of it in independent rounds.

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
    merged <- .unfilled(x, .size(x))
    .for_blocks(.size(x), 8L, function(block, positions) {
      for (k in positions) merged <<- .put(merged, .merged_place(x, k, width, before), .at(x, k))
    })
    x <- merged
    width <- 2L * width
  }
  x
}

# How a running reduction goes: its first state, its `step(state, item)`, and two `items(state)`
# that take the first state to that one. `state$value` is the result so far.
.running_rule <- function(x, name) {
  if (name == "sum") {
    items <- function(s) c(s$high, .select(is.finite(s$high), s$low, 0))
    return(list(start = list(value = 0, high = 0, low = 0), step = .add_exactly, items = items))
  }
  adds <- name == "index_sum"
  pick <- if (adds) `+` else if (name %in% c("min", "integer_min")) .pmin else .pmax
  start <- if (adds) .as(0L, "index") else .take(x, 1L)
  list(
    start = list(value = start), step = function(s, item) list(value = pick(s$value, item)),
    items = function(s) .join(s$value, start)
  )
}

# As pair_add() in reductions.cl.
.add_exactly <- function(s, item) {
  high <- s$high + item
  taken <- high - s$high
  low <- s$low + ((s$high - (high - taken)) + (item - taken))
  list(value = .select(is.finite(high), high + low, high), high = high, low = low)
}

# As .running(). Each block is first summed up as two items, and then run from the items that sum up
# all before it.
.running_in_blocks <- function(x, name) {
  x <- .stored(.bare(x))
  rule <- .running_rule(x, name)
  start <- rule$start
  step <- rule$step
  items <- rule$items
  size <- 128L
  summaries <- .unfilled(items(start), 2L * .divide_up(.size(x), size))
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
  result <- .unfilled(start$value, .size(x))
  .for_blocks(.size(x), size, function(block, positions) {
    state <- after(start, block)
    for (k in positions) {
      state <- step(state, .at(x, k))
      result <<- .put(result, k, state$value)
    }
  })
  result
}
