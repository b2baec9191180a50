# Tests of counts and proportions.

# Pearson's statistic. Yates's correction moves each count half a unit towards what is expected.
.pearson <- function(observed, expected, corrected) {
  gaps <- abs(.bare(observed) - .bare(expected))
  sum((gaps - if (corrected) min(0.5, gaps) else 0)^2 / .bare(expected))
}

.warn_if_sparse <- function(expected) {
  if (.is_true(any(expected < 5))) warning("Chi-squared approximation may be incorrect")
}

.expected_if_independent <- function(x) outer(rowSums(x), colSums(x)) / sum(x)

.expected_shares <- function(p, n, rescale) {
  if (.size(p) != n) stop("'x' and 'p' must have the same number of elements")
  if (any(p < 0)) stop("probabilities must be non-negative.")
  if (!rescale && abs(sum(p) - 1) > sqrt(.Machine$double.eps)) stop("probabilities must sum to 1.")
  .cycle(if (rescale) p / sum(p) else p, n)
}

# The counts that chisq.test() is given, or those of two factors.
.contingency <- function(x, y) {
  if (is.data.frame(x)) x <- as.matrix(x)
  if (!is.matrix(x) && !is.null(y)) {
    if (.size(x) != .size(y)) stop("'x' and 'y' must have the same length")
    complete <- .complete_rows(list(x, y))
    x <- table(x = factor(x[complete]), y = factor(y[complete]))
    if (min(dim(x)) < 2L) stop("'x' and 'y' must have at least 2 levels")
  }
  if (anyNA(x) || any(x < 0L)) stop("all entries of 'x' must be nonnegative and finite")
  if (sum(x) == 0L) stop("at least one entry of 'x' must be positive")
  x
}

declare(chisq.test, effects = "calls", classes = c(vectors, frames), dims = 2)
chisq.test <- function(x, y = NULL, correct = TRUE, p = rep(1 / length(x), length(x)),
                       rescale.p = FALSE) {
  x <- .contingency(x, y)
  crossed <- is.matrix(x) && (.holds(min(dim(x)) > 1L) || min(dim(x)) > 1L)
  if (crossed) {
    if (.type(x) == "double" && sum(x) == Inf) .refuse_task("the counts must be finite")
    expected <- .set(.expected_if_independent(x), dimnames = dimnames(x))
    df <- (nrow(x) - 1L) * (ncol(x) - 1L)
  } else {
    if (.size(x) == 1L) stop("'x' must at least have 2 elements")
    expected <- .named(sum(x) * .expected_shares(p, .size(x), rescale.p), names(x))
    df <- length(x) - 1
  }
  .warn_if_sparse(.bare(expected))
  corrected <- crossed && correct && df == 1L
  statistic <- .pearson(x, expected, corrected)
  .test_result(
    .test_fields(),
    more = c("observed", "expected", "residuals", "stdres"),
    statistic = .named(statistic, "X-squared"),
    parameter = .named(df, "df"),
    p.value = pchisq(statistic, df, lower.tail = FALSE),
    method = c(
      "Chi-squared test for given probabilities", "Pearson's Chi-squared test",
      "Pearson's Chi-squared test with Yates' continuity correction"
    )[[1L + crossed + (corrected & all(.is_true(.bare(x) != .bare(expected))))]],
    expected = expected
  )
}

# The score limits of Wilson (1927), doi:10.1080/01621459.1927.10502953, for proportions that are
# first moved outwards by `shift`.
.wilson_limits <- function(share, n, shift, z) {
  moved <- share + c(-shift, shift)
  reach <- z * sqrt(moved * (1 - moved) / n + z^2 / (4 * n^2))
  limits <- (moved + z^2 / (2 * n) + c(-1, 1) * reach) / (1 + z^2 / n)
  .select(c(moved[[1L]] <= 0, moved[[2L]] >= 1), c(0, 1), limits)
}

.check_proportions <- function(x, n, p) {
  if (.size(x) != .size(n)) stop("'x' and 'n' must have the same length")
  if (.size(x) != 1L && (.size(x) != 2L || !is.null(p))) {
    .refuse_task("prop.test() takes one proportion, or compares two")
  }
  if (any(n <= 0L)) stop("elements of 'n' must be positive")
  if (any(x < 0L)) stop("elements of 'x' must be nonnegative")
  if (any(x > n)) stop("elements of 'x' must not be greater than those of 'n'")
  if (any(n == Inf)) .refuse_task("'n' must be finite")
  if (!is.null(p) && .size(p) != 1L) stop("'p' must have the same length as 'x' and 'n'")
  if (any(p <= 0 | p >= 1)) stop("elements of 'p' must be in (0,1)")
}

declare(prop.test, binom.test, effects = "none", classes = numbers, dims = 2)
prop.test <- function(x, n, p = NULL, alternative = "two.sided", conf.level = 0.95,
                      correct = TRUE) {
  if (is.matrix(x)) {
    if (ncol(x) != 2L) stop("'x' must have 2 columns")
    n <- rowSums(x)
    x <- x[, 1L]
  } else if (.is_1d(x) && inherits(x, "table")) {
    if (.size(x) != 2L) stop("table 'x' should have 2 entries")
    n <- sum(x)
    x <- x[[1L]]
  }
  x <- .numeric(x)
  n <- .numeric(n)
  .check_proportions(x, n, p)
  single <- .is_one(.size(x))
  shares <- x / n
  null <- if (single) .either(.bare(p), 0.5) else sum(x) / sum(n)
  .warn_if_sparse(n * min(null, 1 - null))
  effect <- shares[[1L]] - if (single) null else shares[[2L]]
  shift <- if (correct) min(sum(0.5 / n), abs(effect)) else 0
  z <- sign(effect) * (abs(effect) - shift) / sqrt(null * (1 - null) * sum(1 / n))
  side <- .side(alternative)
  .test_result(
    .test_fields("estimate", "null.value", "conf.int", "alternative"),
    statistic = .named(z^2, "X-squared"),
    parameter = c(df = if (single) 1L else 1),
    p.value = .symmetric_p_value(side, z, pnorm),
    estimate = .named(shares, if (single) "p" else c("prop 1", "prop 2")),
    conf.int = .interval(side, conf.level, c(if (single) 0 else -1, 1), function(tail) {
      if (single) {
        return(.wilson_limits(shares[[1L]], n[[1L]], shift, -qnorm(tail)))
      }
      reach <- shift - qnorm(tail) * sqrt(sum(shares * (1 - shares) / n))
      c(max(effect - reach, -1), min(effect + reach, 1))
    }),
    alternative = side,
    method = paste(
      rep(c("1-sample proportions test", "2-sample test for equality of proportions"), each = 2L),
      c("without", "with"), "continuity correction"
    )[[3L - 2L * single + .is_true(shift > 0)]]
  )
}

binom.test <- function(x, n, p = 0.5, alternative = "two.sided", conf.level = 0.95) {
  if (.size(x) != 1L && .size(x) != 2L) stop("incorrect length of 'x'")
  if (any(is.na(x) | x < 0L | abs(x - round(x)) > 1e-7)) stop("'x' must be nonnegative and integer")
  if (.size(x) == 1L && (.size(n) > 1L || any(is.na(n), x > n, n < 1L, abs(n - round(n)) > 1e-7))) {
    stop("'n' must be a positive integer >= 'x'")
  }
  n <- if (.size(x) == 2L) sum(x) else n[[1L]]
  x <- x[[1L]]
  x <- round(x)
  n <- round(n)
  if (.size(p) != 1L || p < 0 || p > 1) stop("'p' must be a single number between 0 and 1")
  side <- .side(alternative)
  .test_result(
    .test_fields("conf.int", "estimate", "null.value", "alternative"),
    statistic = .named(x, "number of successes"),
    parameter = .named(n, "number of trials"),
    p.value = switch(side,
      less = pbinom(x, n, p),
      greater = pbinom(x - 1, n, p, lower.tail = FALSE),
      two.sided = {
        # All outcomes that are no likelier than this one, where rounding must not break a tie.
        chances <- dbinom(0L:n, n, p)
        min(1, sum(chances[chances <= dbinom(x, n, p) * (1 + 1e-7)]))
      }
    ),
    # Clopper and Pearson (1934), doi:10.1093/biomet/26.4.404.
    conf.int = .interval(side, conf.level, c(0, 1), function(tail) {
      qbeta(c(tail, 1 - tail), x + 0:1, n - x + 1:0)
    }),
    estimate = .named(x / n, "probability of success"),
    alternative = side, method = "Exact binomial test"
  )
}

declare(mcnemar.test, effects = "none", classes = vectors, dims = 2)
mcnemar.test <- function(x, y = NULL, correct = TRUE) {
  if (is.matrix(x)) {
    if (nrow(x) < 2L || nrow(x) != ncol(x)) {
      stop("'x' must be square with at least two rows and columns")
    }
    if (anyNA(x) || any(x < 0L)) stop("all entries of 'x' must be nonnegative and finite")
  } else {
    if (is.null(y)) stop("if 'x' is not a matrix, 'y' must be given")
    if (.size(x) != .size(y)) stop("'x' and 'y' must have the same length")
    complete <- .complete_rows(list(x, y))
    x <- table(x = as.factor(x[complete]), y = as.factor(y[complete]))
    if (nrow(x) < 2L || nrow(x) != ncol(x)) {
      stop("'x' and 'y' must have the same number of levels (minimum 2)")
    }
  }
  k <- .nrow(x)
  grid <- .grid(k, k)
  counts <- .real(.entry(x, grid$row, grid$column))
  mirrored <- .real(.entry(x, grid$column, grid$row))
  shift <- correct && k == 2L && any(counts != mirrored)
  terms <- (abs(counts - mirrored) - shift)^2 / (counts + mirrored)
  statistic <- sum(.select(grid$row < grid$column, terms, 0))
  method <- paste0("McNemar's Chi-squared test", c("", " with continuity correction"))[[1L + shift]]
  .chi_squared_result(statistic, "McNemar's chi-squared", nrow(x) * (nrow(x) - 1) / 2, method)
}

# The chance of all counts that are no likelier than x. Those on the other side of the mean are
# found by bisection, since the chances only fall there.
.poisson_two_sided <- function(x, mean) {
  most <- dpois(x, mean) * (1 + 1e-7)
  upwards <- x < mean
  likelier <- .select(upwards, ceiling(mean) - 1, floor(mean) + 1)
  rarer <- .select(upwards, ceiling(8 * mean) + 2000, -1)
  while (abs(rarer - likelier) > 1) {
    middle <- floor((rarer + likelier) / 2)
    if (.is_true(dpois(middle, mean) > most)) likelier <- middle else rarer <- middle
  }
  tails <- ppois(min(x, rarer), mean) + ppois(max(x, rarer) - 1, mean, lower.tail = FALSE)
  .select(x == mean, 1, tails)
}

.rate_ratio_test <- function(x, times, r, side, level) {
  share <- r * times[[1L]] / (r * times[[1L]] + times[[2L]])
  test <- binom.test(x, p = share, alternative = side, conf.level = level)
  odds <- test$conf.int / (1 - test$conf.int)
  .test_result(
    .test_fields("conf.int", "estimate", "null.value", "alternative"),
    statistic = c(count1 = x[[1L]]), parameter = c(`expected count1` = sum(x) * share),
    p.value = test$p.value, conf.int = odds * times[[2L]] / times[[1L]],
    estimate = c(`rate ratio` = (x[[1L]] / times[[1L]]) / (x[[2L]] / times[[2L]])),
    null.value = c(`rate ratio` = r), alternative = side, method = "Comparison of Poisson rates"
  )
}

declare(poisson.test, effects = "none", classes = numbers, dims = 1)
# nolint start: T_and_F_symbol_linter. R's argument is called T.
poisson.test <- function(x, T = 1, r = 1, alternative = "two.sided", conf.level = 0.95) {
  times <- .numeric(T)
  # nolint end
  if (.size(times) != 1L && .size(times) != .size(x)) stop("'x' and 'T' have incompatible length")
  if (any(!is.finite(x) | x < 0L | abs(x - round(x)) > 1e-7)) {
    stop("'x' must be finite, nonnegative, and integer")
  }
  if (any(is.na(times) | times < 0)) stop("'T' must be nonnegative")
  if (.size(x) == 0L) stop("not enough data")
  if (.size(x) > 2L) stop("the case k > 2 is unimplemented")
  if (.size(r) != 1L || is.na(r) || r < 0) stop("'r' must be a single positive number")
  if (!is.null(names(x))) .refuse("Use `unname()` on the counts.")
  x <- round(.numeric(x))
  side <- .side(alternative)
  if (!.is_one(.size(x))) {
    return(.rate_ratio_test(x, .cycle(times, 2L), .bare(r), side, conf.level))
  }
  x <- x[[1L]]
  mean <- r * times[[1L]]
  if (mean == 0 || mean == Inf) .refuse_task("the expected count must be positive and finite")
  .test_result(
    .test_fields("conf.int", "estimate", "null.value", "alternative"),
    statistic = c(`number of events` = x), parameter = c(`time base` = times[[1L]]),
    p.value = switch(side,
      less = ppois(x, mean),
      greater = ppois(x - 1, mean, lower.tail = FALSE),
      two.sided = .poisson_two_sided(x, .bare(mean))
    ),
    conf.int = .interval(side, conf.level, c(0, Inf), function(tail) {
      qgamma(c(tail, 1 - tail), x + 0:1) / times[[1L]]
    }),
    estimate = c(`event rate` = x / times[[1L]]), null.value = .named(r, "event rate"),
    alternative = side, method = "Exact Poisson test"
  )
}
