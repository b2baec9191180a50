# sample(). The numbers that it takes from the stream depend only on the values of its arguments,
# never on what is known about them, or a replay would draw others.

.cumulative_weights <- function(prob, n) {
  if (.size(prob) != n) stop("incorrect number of probabilities")
  prob <- .real(prob)
  if (!all(is.finite(prob))) stop("NA in probability vector")
  if (any(prob < 0)) stop("negative probability")
  totals <- cumsum(prob)
  if (n == 0L || .item(totals, n) == 0) stop("no positive probabilities")
  totals
}

# Inversion: the first position whose cumulative weight reaches a uniform share of the total.
.weighted_positions <- function(totals, n, size) {
  targets <- .draw("unif", size) * .item(totals, n)
  if (!.known(n) || n > 8L) {
    found <- .each(targets, 0L, function(target) .as(.count_below(totals, target, FALSE) + 1L, "integer"))
    return(.between(found, 1L, n))
  }
  found <- .cycle(1L, size)
  for (k in as.list(seq_len(n - 1L))) found <- found + .is_true(targets > .item(totals, k))
  found
}

.weighted_without_replacement <- function(prob, n, size) {
  prob <- .real(prob)
  if (sum(prob > 0) < size) stop("too few positive probabilities")
  chosen <- .cycle(1L, size)
  for (k in .positions(size)) {
    found <- .weighted_positions(cumsum(prob), n, 1L)
    chosen <- .put(chosen, k, found)
    prob <- .put(prob, found, 0)
  }
  chosen
}

# Few out of many: draw again on a repeat.
.distinct_positions <- function(n, size) {
  chosen <- .cycle(1L, size)
  for (k in .positions(size)) {
    repeat {
      found <- .draw("index", 1L, n)
      if (is.na(.search(found, chosen, k - 1L))) break
    }
    chosen <- .put(chosen, k, found)
  }
  chosen
}

# The shuffle of Fisher and Yates, stopped after `size` steps.
.shuffled_positions <- function(n, size) {
  deck <- seq_len(n)
  for (k in .positions(size)) {
    other <- k - 1L + .draw("index", 1L, n - k + 1L)
    found <- .at(deck, other)
    deck <- .put(.put(deck, other, .at(deck, k)), k, found)
  }
  .at(deck, .positions(size))
}

sample.int <- function(n, size = n, replace = FALSE, prob = NULL) {
  size <- .size_argument(size, "size")
  n <- .size_argument(n, "n")
  if (n == 0L && size > 0L) stop("invalid first argument")
  if (n > 2147483647L) stop("a task can sample from at most 2^31 - 1 values")
  if (!replace && size > n) {
    stop("cannot take a sample larger than the population when 'replace = FALSE'")
  }
  independent <- replace || .known(size) && size == 1L
  if (!is.null(prob)) {
    totals <- .cumulative_weights(prob, n)
    if (independent) .weighted_positions(totals, n, size) else .weighted_without_replacement(prob, n, size)
  } else if (independent) {
    .draw("index", size, n)
  } else if (size <= 1L || .real(size) * size <= n) {
    .distinct_positions(n, size)
  } else {
    .shuffled_positions(n, size)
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

set.seed <- function(seed) {
  if (is.na(as.integer(seed))) stop("supplied seed is not a valid integer")
  .seed(seed)
}

# One call of a random function for a replay, with the state of the stream after it.
.replayed_draw <- function(f, args) list(do.call(f, args), .stream_state())
