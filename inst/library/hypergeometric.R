# Draws of k from an urn with m white and n black balls, and Fisher's exact test.

.is_urn <- function(m, n, k) .is_true(is.finite(m + n) & m >= 0 & n >= 0 & k >= 0 & k <= m + n)

# A ratio of binomial probabilities, which keeps its digits where binomial coefficients would not.
.log_hyper <- function(x, m, n, k) {
  p <- .select(m + n == 0, 0, k / (m + n))
  dbinom(x, m, p, log = TRUE) + dbinom(k - x, n, p, log = TRUE) - dbinom(k, m + n, p, log = TRUE)
}

dhyper <- function(x, m, n, k, log = FALSE) {
  if (!isTRUE(all(m == round(m) & n == round(n) & k == round(k)))) .stop_for_urn()
  value <- .log_hyper(x, m, n, k)
  .copy_attributes(.nan_unless(.is_urn(m, n, k), if (log) value else exp(value)), value)
}

.stop_for_urn <- function() stop("in a task, 'm', 'n' and 'k' must be whole, and fit the urn")

# The probabilities of all possible counts, from the least.
.hyper_weights <- function(m, n, k) {
  if (!.is_urn(m, n, k)) .stop_for_urn()
  least <- max(0, k - n)
  list(least = least, p = dhyper(.positions(min(k, m) - least + 1) + (least - 1), m, n, k))
}

# `f(j, weights)` for the j-th of `count` urns, whose parameters are recycled.
.for_each_urn <- function(count, m, n, k, f) {
  .each(.positions(count), 0, function(j) {
    own <- function(x) .at(.cycle(.real(.numeric(x)), count), j)
    f(j, .hyper_weights(own(m), own(n), own(k)))
  })
}

phyper <- function(q, m, n, k, lower.tail = TRUE) {
  count <- .size(q + m + n + k)
  tails <- .for_each_urn(count, m, n, k, function(j, weights) {
    below <- .positions(.size(weights$p)) + (weights$least - 1) <= .at(.cycle(q, count), j) + 1e-7
    min(sum(weights$p * (below == lower.tail)), 1)
  })
  .copy_attributes(tails, q + m + n + k)
}

# By inversion, which takes time in proportion to the number of possible counts.
rhyper <- function(nn, m, n, k) {
  count <- .draw_count(nn)
  u <- .draw("unif", count)
  .as(.for_each_urn(count, m, n, k, function(j, weights) {
    totals <- cumsum(weights$p)
    weights$least + sum(totals < .at(u, j) * .at(totals, .size(totals)))
  }), "integer")
}

fisher.test <- function(x, y = NULL, alternative = "two.sided") {
  counts <- if (is.null(y)) as.matrix(x) else table(x, y)
  if (!is.matrix(counts) || .nrow(counts) != 2L || .ncol(counts) != 2L) {
    stop("in a task, the table must be 2 x 2")
  }
  cells <- round(.real(.numeric(counts)))
  if (!isTRUE(all(cells >= 0))) stop("all entries of 'x' must be nonnegative and finite")
  weights <- .hyper_weights(sum(cells[1:2]), sum(cells[3:4]), sum(cells[c(1L, 3L)]))
  rank <- .positions(.size(weights$p)) - (cells[[1L]] - weights$least + 1)
  side <- .side(alternative)
  extreme <- switch(side,
    # Tables that are as likely as this one must not be lost to rounding.
    two.sided = weights$p <= sum(weights$p * (rank == 0)) * (1 + 1e-7),
    less = rank <= 0,
    greater = rank >= 0
  )
  .test_result(p.value = min(sum(weights$p * extreme) / sum(weights$p), 1), alternative = side)
}
