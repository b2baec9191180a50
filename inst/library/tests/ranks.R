# Wilcoxon's tests.

# Multiplies the polynomial with these coefficients by 1 + sign q^step, or with sign 0 divides it by
# 1 - q^step. Its degree stays as it is.
.polynomial_step <- function(counts, step, sign) {
  n <- .size(counts)
  for (k in .positions(n - step)) {
    at <- if (sign == 0L) step + k else n + 1L - k
    earlier <- .at(counts, at - step)
    counts <- .put(counts, at, .at(counts, at) + if (sign < 0L) -earlier else earlier)
  }
  counts
}

# The probability that a rank sum is at most `w`. The counts of its values are the coefficients of
# the Gaussian binomial coefficient, or with `n` NULL (signed ranks) of (1 + q) ... (1 + q^m).
.exact_rank_tail <- function(w, m, n) {
  counts <- .put(.cycle(0, w + 2), 1L, 1)
  for (i in .positions(m)) {
    counts <- if (is.null(n)) {
      .polynomial_step(counts, i, 1L)
    } else {
      .polynomial_step(.polynomial_step(counts, n + i, -1L), i, 0L)
    }
  }
  sum(.at(counts, .positions(w + 1))) / if (is.null(n)) 2^m else choose(m + n, m)
}

# The statistic `w`, with its `centre` and `variance` under the null hypothesis given the ties.
.signed_ranks <- function(x) {
  nonzero <- .keep(x, x != 0)
  ranks <- rank(abs(nonzero))
  m <- .real(length(nonzero))
  list(
    w = c(V = sum(ranks[nonzero > 0])), centre = m * (m + 1) / 4, variance = sum(ranks^2) / 4,
    m = m, n = NULL, ties = !.has_no_ties(ranks), zeroes = .size(nonzero) != .size(x)
  )
}

.rank_sum <- function(x, y) {
  ranks <- rank(c(x, y))
  m <- .real(length(x))
  n <- .real(length(y))
  list(
    w = c(W = sum(ranks[seq_along(x)]) - m * (m + 1) / 2), centre = m * n / 2,
    variance = m * n * var(ranks) / (m + n), m = m, n = n,
    ties = !.has_no_ties(ranks), zeroes = FALSE
  )
}

# Giving tied values their mean rank lowers the sum of squares.
.has_no_ties <- function(ranks) sum(ranks^2) == sum(seq_along(ranks)^2)

# Only the nearer tail is counted, where subtracting loses no digits.
.exact_rank_p_value <- function(side, test) {
  excess <- .bare(test$w) - test$centre
  reach <- switch(side,
    two.sided = -abs(excess),
    less = excess,
    greater = -excess
  )
  tail <- .exact_rank_tail(test$centre - abs(reach) - (reach > 0), test$m, test$n)
  if (side == "two.sided") min(1, 2 * tail) else if (reach > 0) 1 - tail else tail
}

.normal_rank_p_value <- function(side, test, correct) {
  excess <- .bare(test$w) - test$centre
  towards <- switch(side,
    two.sided = sign(excess),
    less = -1,
    greater = 1
  )
  .symmetric_p_value(side, (excess - correct * towards / 2) / sqrt(test$variance), pnorm)
}

# An infinite value has a rank like any other.
.ranked_sample <- function(x, name) {
  x <- .observed(x)
  if (.size(x) == 0L) stop("not enough ", name, " observations")
  x
}

declare(
  wilcox.test,
  effects = "none", classes = c(vectors, frames, "formula"), dims = 2, options = "na.action"
)
wilcox.test <- function(x, y = NULL, alternative = "two.sided", mu = 0, paired = FALSE,
                        exact = NULL, correct = TRUE, data = NULL) {
  if (.size(mu) != 1L || !is.finite(mu)) stop("'mu' must be a single number")
  if (anyNA(exact)) .refuse_task("`exact` can't be NA")
  samples <- .samples(x, y, data)
  if (is.logical(samples$x)) stop("'x' must be numeric")
  if (is.logical(samples$y)) stop("'y' must be numeric")
  x <- samples$x
  if (paired) x <- .differences(x, samples$y, "'x' and 'y' must have the same length")
  x <- .ranked_sample(x, "(non-missing) 'x'") - mu
  signed <- paired || is.null(samples$y)
  test <- if (signed) .signed_ranks(x) else .rank_sum(x, .ranked_sample(samples$y, "'y'"))
  side <- .side(alternative)
  exact <- .either(exact, max(test$m, test$n) < 50)
  if (exact && test$ties) warning("cannot compute exact p-value with ties")
  if (exact && test$zeroes) warning("cannot compute exact p-value with zeroes")
  exact <- exact && !test$ties && !test$zeroes
  p_value <- if (exact) {
    .exact_rank_p_value(side, test)
  } else {
    .normal_rank_p_value(side, test, correct)
  }
  .test_result(
    .test_fields("null.value", "alternative"),
    statistic = test$w, parameter = NULL, p.value = p_value, alternative = side,
    method = paste(
      rep(c("Wilcoxon rank sum", "Wilcoxon signed rank"), each = 3L),
      c("test", "test with continuity correction", "exact test")
    )[[1L + 3L * signed + .select(exact, 2L, correct)]]
  )
}
