# sample(). The numbers that it takes from the stream depend only on the values of its arguments,
# never on what is known about them, or a replay would draw others.

.cumulative_weights <- function(prob, n) {
  if (.size(prob) != n) stop("incorrect number of probabilities")
  prob <- .real(.numeric(prob))
  finite <- all(is.finite(prob))
  negative <- any(prob < 0)
  if (!finite) stop("NA in probability vector")
  if (negative) stop("negative probability")
  totals <- cumsum(prob)
  if (n == 0L || .item(totals, n) == 0) stop("no positive probabilities")
  totals
}

# Inversion: the first position whose cumulative weight reaches a uniform share of the total.
.weighted_positions <- function(totals, n, size) {
  targets <- .draw("unif", size) * .item(totals, n)
  if (!.known(n) || n > 8L) {
    return(.between(.counts_below(totals, targets, FALSE) + 1L, 1L, n))
  }
  found <- .cycle(1L, size)
  for (k in .unrolled(n - 1L)) found <- found + .is_true(targets > .item(totals, k))
  found
}

.weighted_without_replacement <- function(prob, n, size) {
  prob <- .real(.numeric(prob))
  if (sum(prob > 0) < size) stop("too few positive probabilities")
  chosen <- .cycle(1L, size)
  for (k in .positions(size)) {
    found <- .weighted_positions(cumsum(prob), n, 1L)
    chosen <- .put(chosen, k, found)
    prob <- .put(prob, found, 0)
  }
  chosen
}

# The shuffle of Fisher and Yates swaps card k with this one, and is stopped after `size` steps.
.other_card <- function(n, k) .as(k - 1L + .draw("index", 1L, n - k + 1L), "integer")

.shuffled_positions <- function(n, size) {
  deck <- seq_len(n)
  for (k in .positions(size)) {
    other <- .other_card(n, k)
    found <- .at(deck, other)
    deck <- .put(.put(deck, other, .at(deck, k)), k, found)
  }
  .at(deck, .positions(size))
}

# The same for a few cards, without the deck: each is followed back through the earlier swaps.
.traced_positions <- function(n, size) {
  chosen <- others <- .cycle(1L, size)
  for (k in .positions(size)) {
    found <- .other_card(n, k)
    others <- .put(others, k, found)
    for (back in .positions(k - 1L)) {
      found <- .select(found == .at(others, k - back), .as(k - back, "integer"), found)
    }
    chosen <- .put(chosen, k, found)
  }
  chosen
}

# The same for any number of cards: see task_shuffle.cl.
.dealt_positions <- function(n, size) {
  steps <- .as(size, "index")
  work <- .cycle(0L, 3L * steps)
  work <- .routine("link_swaps", 60L * steps, .as(work, "index"), list(), .stream(size), n, size)
  work <- .routine("deal_cards", 20L * steps, work, list(), n, size)
  .as(.at(work, .positions(size)), "integer")
}

.uniform_positions <- function(n, size, independent) {
  if (independent) {
    return(.draw("index", size, n))
  }
  found <- if (!.proven(size <= 32L)) {
    .dealt_positions(n, size)
  } else if (size > 1L && 8 * size > n) {
    .shuffled_positions(n, size)
  } else {
    .traced_positions(n, size)
  }
  .between(found, 1L, n)
}

declare(
  sample.int, sample, rmultinom, set.seed,
  effects = "draws", classes = c(vectors, frames), dims = Inf
)
sample.int <- function(n, size = n, replace = FALSE, prob = NULL) {
  size <- .size_argument(size, "size")
  n <- .size_argument(n, "n")
  if (n == 0L && size > 0L) stop("invalid first argument")
  if (n > 2147483647L) .refuse_task("a task can sample from at most 2^31 - 1 values")
  if (!replace && size > n) {
    stop("cannot take a sample larger than the population when 'replace = FALSE'")
  }
  independent <- replace || .known(size) && size == 1L
  if (is.null(prob)) {
    return(.uniform_positions(n, size, independent))
  }
  totals <- .cumulative_weights(prob, n)
  if (independent) {
    .weighted_positions(totals, n, size)
  } else {
    .weighted_without_replacement(prob, n, size)
  }
}

sample <- function(x, size, replace = FALSE, prob = NULL) {
  if (is.numeric(x) && .is_one(.size(x)) && is.finite(.item(x, 1L)) && .item(x, 1L) >= 1L) {
    n <- .item(.bare(x), 1L)
    return(sample.int(n, if (missing(size)) n else size, replace, prob))
  }
  n <- .size(x)
  x[.between(sample.int(n, if (missing(size)) n else size, replace, prob), 1L, n)]
}

# Each count is binomial, given those before it.
rmultinom <- function(n, size, prob) {
  n <- .size_argument(n, "n")
  size <- .size_argument(size, "size")
  if (size > 2147483647L) stop("invalid 'size' argument")
  kinds <- .size(prob)
  .cumulative_weights(prob, kinds)
  weights <- .real(.numeric(prob))
  remaining <- rev(cumsum(rev(weights)))
  shares <- .select(weights == 0, 0, weights / remaining)
  counts <- .cycle(0L, .product(kinds, n))
  for (column in .positions(n)) {
    left <- .as(size, "integer")
    for (k in .positions(kinds)) {
      count <- if (k == kinds) left else .as(rbinom(1L, left, .at(shares, k)), "integer")
      counts <- .put(counts, (column - 1L) * kinds + k, count)
      left <- left - count
    }
  }
  .matrix(.between(counts, 0L, size), kinds, n, names(prob))
}

set.seed <- function(seed) {
  if (is.na(as.integer(seed))) stop("supplied seed is not a valid integer")
  .seed(seed)
}
