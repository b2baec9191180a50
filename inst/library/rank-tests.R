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

wilcox.test <- function(x, y = NULL, alternative = "two.sided", mu = 0, paired = FALSE,
                        exact = NULL, correct = TRUE, data = NULL) {
  samples <- .samples(x, y, data)
  finite <- function(values) .keep(.numeric(values), is.finite(values))
  signed <- paired || is.null(samples$y)
  x <- finite(if (paired) .differences(samples$x, samples$y) else samples$x) - mu
  y <- if (!signed) finite(samples$y)
  if (.size(x) == 0L || !signed && .size(y) == 0L) stop("not enough finite observations")
  has_zeros <- signed && any(x == 0)
  if (signed) x <- .keep(x, x != 0)
  m <- .real(length(x))
  n <- if (!signed) .real(length(y))
  ranks <- rank(if (signed) abs(x) else c(x, y))
  total <- m + length(y)
  w <- if (signed) sum(ranks[x > 0]) else sum(ranks[seq_len(m)]) - m * (m + 1) / 2
  centre <- if (signed) m * (m + 1) / 4 else m * n / 2
  side <- .side(alternative)
  has_ties <- sum(ranks^2) != total * (total + 1) * (2 * total + 1) / 6
  p_value <- if (.either(exact, max(m, n) < 50) && !has_ties && !has_zeros) {
    # Only the nearer tail is counted, where subtracting loses no digits.
    reach <- if (side == "two.sided") -abs(w - centre) else (w - centre) * (2 * (side == "less") - 1)
    tail <- .exact_rank_tail(centre - abs(reach) - (reach > 0), m, n)
    if (side == "two.sided") min(1, 2 * tail) else if (reach > 0) 1 - tail else tail
  } else {
    variance <- if (signed) sum(ranks^2) / 4 else m * n * .squares(ranks) / (total * (total - 1))
    towards <- switch(side,
      two.sided = sign(w - centre),
      less = -1,
      greater = 1
    )
    .symmetric_p_value(side, (w - centre - correct * towards / 2) / sqrt(variance), pnorm)
  }
  .test_result(
    statistic = .named(w, if (signed) "V" else "W"), p.value = p_value, alternative = side
  )
}
