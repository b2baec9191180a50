# Draws of k from an urn with m white and n black balls, and Fisher's exact test.

.is_urn <- function(m, n, k) .is_true(is.finite(m + n) & m >= 0 & n >= 0 & k >= 0 & k <= m + n)

# A ratio of binomial probabilities, which keeps its digits where binomial coefficients would not.
.log_hyper <- function(x, m, n, k) {
  p <- .select(m + n == 0, 0, k / (m + n))
  dbinom(x, m, p, log = TRUE) + dbinom(k - x, n, p, log = TRUE) - dbinom(k, m + n, p, log = TRUE)
}

.is_near_whole <- function(x) abs(x - round(x)) <= 1e-7 * pmax(1, abs(x))

.urn_count <- function(operands) {
  .check_not_null(operands)
  .recycled_size(operands)
}

declare(dhyper, phyper, effects = "none", classes = numbers, dims = Inf)
dhyper <- function(x, m, n, k, log = FALSE) {
  operands <- list(x, m, n, k)
  count <- .urn_count(operands)
  x <- .parameter(x, count)
  m <- .parameter(m, count)
  n <- .parameter(n, count)
  k <- .parameter(k, count)
  point <- .select(.is_true(x >= 0 & .is_near_whole(x)), round(x), x)
  value <- .log_hyper(point, round(m), round(n), round(k))
  whole <- .is_true(.is_near_whole(m) & .is_near_whole(n) & .is_near_whole(k))
  density <- .nan_unless(whole & .is_urn(m, n, k), if (log) value else exp(value))
  # Of an infinite urn, only what is impossible or certain is known.
  settled <- k == 0 | x < 0 | point != trunc(point) | x > k | x > m | k - x > n
  sure <- .real(k == 0 & point == 0)
  is_count <- function(size) size == Inf | size >= 0 & .is_near_whole(size)
  endless <- m + n == Inf & is_count(m) & is_count(n) & is_count(k)
  density <- .select(.is_true(endless & settled), if (log) .log(sure) else sure, density)
  unknown <- is.na(x) | is.na(m) | is.na(n) | is.na(k)
  .like_first_as_long(.select(unknown, x + m + n + k, density), operands)
}

# The probabilities of the counts from `least` to `most`.
.hyper_between <- function(least, most, m, n, k) {
  exp(.log_hyper(.positions(max(most - least + 1, 0)) + (least - 1), m, n, k))
}

# The probabilities of all possible counts, from the least.
.hyper_weights <- function(m, n, k) {
  if (!.is_urn(m, n, k)) stop("all entries of 'x' must be nonnegative and finite")
  least <- max(0, k - n)
  list(least = least, p = .hyper_between(least, min(k, m), m, n, k))
}

# The count's range, mean and variance, and its third and fourth cumulants over that variance, as
# they are in the limit of a large urn. The count is distributed as a sum of independent trials, so
# by Bernstein's inequality less than 1e-19 of the mass is out of `reach` of the mean.
.urn_shape <- function(m, n, k) {
  balls <- max(m + n, 1)
  mixed <- (m / balls) * (n / balls)
  split <- (k / balls) * ((balls - k) / balls)
  variance <- mixed * split * balls * (balls / max(balls - 1, 1))
  list(
    least = max(0, k - n), most = min(k, m), mean = k * (m / balls), variance = variance,
    third = (n - m) / balls * ((balls - 2 * k) / balls),
    fourth = 1 - 6 * (mixed + split) + 30 * mixed * split,
    reach = 10 * sqrt(variance) + 30
  )
}

# `f(x, m, n, k)` for each of `count` urns, whose parameters are recycled and rounded. It is
# `invalid(x + m + n + k)` for parameters that describe no urn.
.for_each_urn <- function(count, x, m, n, k, invalid, f) {
  .each(.positions(count), 0, function(j) {
    own <- function(values) .at(.cycle(.real(.numeric(values)), count), j)
    point <- own(x)
    white <- round(own(m))
    black <- round(own(n))
    drawn <- round(own(k))
    if (!is.na(point) && .is_urn(white, black, drawn)) {
      f(point, white, black, drawn)
    } else {
      invalid(point + white + black + drawn)
    }
  })
}

# A tail is summed from its own side, so that a small one keeps its digits.
phyper <- function(q, m, n, k, lower.tail = TRUE) {
  invalid <- function(total) .select(is.na(total), total, NaN)
  operands <- list(q, m, n, k)
  tails <- .for_each_urn(.urn_count(operands), q, m, n, k, invalid, function(q, m, n, k) {
    urn <- .urn_shape(m, n, k)
    last <- min(max(floor(q + 1e-7), urn$least - 1), urn$most)
    least <- if (lower.tail) urn$least else last + 1
    most <- if (lower.tail) last else urn$most
    peak <- min(max(urn$mean, least), most)
    least <- max(least, floor(peak - urn$reach))
    min(sum(.hyper_between(least, min(most, ceiling(peak + urn$reach)), m, n, k)), 1)
  })
  .like_first_as_long(tails, operands)
}

# The quantile, from a sum over the counts that matter.
.summed_hyper_quantile <- function(u, urn, m, n, k) {
  least <- max(urn$least, floor(urn$mean - urn$reach))
  totals <- cumsum(.hyper_between(least, min(urn$most, ceiling(urn$mean + urn$reach)), m, n, k))
  least + sum(totals < u * .at(totals, .size(totals)))
}

# The same in constant time, or NA where only the sum can tell. The expansion of Cornish and Fisher
# places the quantile on a continuous scale, and the count is the nearest whole number. That is in
# doubt only if the place is about half way between two.
.expanded_hyper_quantile <- function(u, urn) {
  z <- qnorm(u)
  square <- z * z
  sd <- sqrt(max(urn$variance, 1) - 1 / 12)
  bend <- z * (urn$fourth * (square - 3) / 24 - urn$third * urn$third * (2 * square - 5) / 36)
  place <- urn$mean + (sd * z + urn$third * (square - 1) / 6 + bend / sd)
  count <- floor(place + 0.5)
  # Four times the largest error of the expansion in thousands of urns, and then the rounding of
  # either method, in the precision that the task has.
  epsilon <- .select((1 + u) + 1e-10 == 1 + u, 2^-23, 2^-52)
  doubt <- 0.1 * (1 + square * square) / urn$variance +
    8 * epsilon * (urn$mean + 4 * sd * exp(square / 2))
  # In the largest urns the sum knows no better.
  sure <- abs(place - count) + doubt < 0.5 | urn$variance > 1e8 | epsilon * urn$mean > 0.25
  .select(urn$variance >= 1 & sure, min(max(count, urn$least), urn$most), NA_real_)
}

declare(rhyper, effects = "draws", classes = numbers, dims = 2)
# By inversion of one uniform.
rhyper <- function(nn, m, n, k) {
  count <- .draw_count(nn)
  u <- .draw("unif", count)
  for (x in list(m, n, k)) if (is.null(x)) stop("invalid arguments")
  counts <- .for_each_urn(count, u, m, n, k, function(total) NA_real_, function(u, m, n, k) {
    urn <- .urn_shape(m, n, k)
    found <- .expanded_hyper_quantile(u, urn)
    if (is.na(found)) .summed_hyper_quantile(u, urn, m, n, k) else found
  })
  .as_counts(counts, .parameter(k, count))
}

declare(fisher.test, effects = "none", classes = c(vectors, frames), dims = 2)
fisher.test <- function(x, y = NULL, alternative = "two.sided") {
  counts <- if (is.null(y)) as.matrix(x) else table(x, y)
  if (is.matrix(counts) && (.nrow(counts) < 2L || .ncol(counts) < 2L)) {
    if (is.null(y)) stop("'x' must have at least 2 rows and columns")
    stop("'x' and 'y' must have at least 2 levels")
  }
  if (!is.matrix(counts) || .nrow(counts) != 2L || .ncol(counts) != 2L) {
    .refuse_task("the table must be 2 x 2")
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
  .test_result(
    c("p.value", "conf.int", "estimate", "null.value", "alternative"),
    p.value = min(sum(weights$p * extreme) / sum(weights$p), 1), alternative = side
  )
}
