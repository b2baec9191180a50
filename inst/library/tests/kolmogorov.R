# The tests of Kolmogorov and Smirnov.

# The chance that the two-sided statistic of n points is below d: an entry of the nth power of
# Durbin's matrix (Marsaglia, Tsang and Wang 2003, "Evaluating Kolmogorov's distribution"). The
# matrix is applied to a vector, and its entries are reciprocal factorials, so a band is enough.
.kolmogorov_exact <- function(d, n) {
  k <- floor(n * d) + 1
  h <- k - n * d
  m <- .extent(2 * k - 1)
  band <- .pmin(m, 24L)
  weights <- .stored(1 / gamma(.positions(band + 1L)))
  edges <- .stored(weights * (1 - h^(.positions(band + 1L) - 1L)))
  corner <- (1 - 2 * h^m + .pmax(2 * h - 1, 0)^m) / gamma(m + 1)
  old <- .stored(.real(.positions(m) == k))
  new <- .zeros(m)
  for (step in .positions(n)) {
    for (i in .apart(m)) {
      total <- .select(i == m, corner, .select(i <= band, .at(edges, .pmin(i, band) + 1L), 0))
      total <- total * .at(old, 1L)
      for (j in .span(.pmax(i + 1L - band, 2L), .pmin(i + 1L, m))) {
        lag <- i + 2L - j
        total <- total + .select(i == m, .at(edges, lag), .at(weights, lag)) * .at(old, j)
      }
      new <- .put(new, i, total * (step / n))
    }
    old <- .put_run(old, 1L, new)
  }
  .at(old, .as(k, "index"))
}

# The one-sided tail of Birnbaum and Tingey (1951), "One-sided confidence contours for probability
# distribution functions".
.kolmogorov_one_sided <- function(d, n) {
  j <- .positions(floor(n * (1 - d)) + 1) - 1L
  terms <- exp(lchoose(n, j) + (n - j) * log(.pmax(1 - d - j / n, 0)) + (j - 1) * log(d + j / n))
  .select(d <= 0, 1, .select(d >= 1, 0, d * sum(terms)))
}

# The limiting tail, with as many terms of each series as R takes.
.kolmogorov_limit <- function(x, two_sided) {
  k <- seq_len(4L)
  needed <- k == 1L | 2 * exp(-2 * (k - 1)^2 * x^2) > 1e-6
  below <- .select(
    x < 1, sqrt(2 * pi) / x * exp(-pi^2 / (8 * x^2)),
    1 - 2 * sum(needed * c(1, -1, 1, -1) * exp(-2 * k^2 * x^2))
  )
  .select(two_sided, .select(x > 0, 1 - below, 1), exp(-2 * x^2))
}

# The share of the paths through the m by n lattice that reach the distance d, where that is looked
# at only at the `ends` of runs of ties (Schroeer and Trenkler 1995, "Exact and randomization
# distributions of Kolmogorov-Smirnov tests two or three samples"). It goes by antidiagonals, whose
# cells are independent. `direction` is 1 or -1 for one side, and 0 for both.
.smirnov_exact <- function(d, m, n, ends, direction) {
  bar <- floor(d * m * n + 0.5) - 0.5
  old <- .zeros(m + 2L)
  new <- .zeros(m + 2L)
  for (k in .positions(m + n)) {
    i <- .span(.pmax(k - n, 0L), .pmin(k, m))
    gap <- .real(i * n - (k - i) * m)
    reached <- .at(ends, k) & .select(direction == 0L, abs(gap), direction * gap) >= bar
    share <- (i * .at(old, i + 1L) + (k - i) * .at(old, i + 2L)) / k
    new <- .put_run(new, .pmax(k - n, 0L) + 2L, .select(reached, 1, share))
    old <- .put_run(old, 1L, new)
  }
  .at(old, m + 2L)
}

.largest_gap <- function(above, below, side) {
  .select(side == "greater", above, .select(side == "less", below, .pmax(above, below)))
}

.one_sample_ks <- function(x, cdf, side, exact) {
  n <- .size(x)
  x <- .sorted(x)
  tied <- any(.at(x, .positions(n - 1L)) == .at(x, .positions(n - 1L) + 1L))
  if (tied) warning(.ks_tie_warnings()[[1L]])
  chances <- .real(.numeric(cdf(x)))
  if (.size(chances) != n) {
    .refuse_task("the distribution function must give a value for each point")
  }
  gaps <- .stored(.cycle(chances, n) - (.positions(n) - 1L) / n)
  d <- .largest_gap(1 / n - min(gaps), max(gaps), side)
  exact <- .either(exact, n < 100L && !tied)
  if (!is.finite(d)) .refuse_task("the distribution function must give numbers")
  p <- if (!exact) {
    .kolmogorov_limit(sqrt(n) * d, side == "two.sided")
  } else if (side == "two.sided") {
    if (n > 500L) .refuse_task("the exact two-sided test takes at most 500 points")
    1 - .kolmogorov_exact(.between(d, 0, 1), n)
  } else {
    .kolmogorov_one_sided(d, n)
  }
  list(d = d, p = p, exact = exact)
}

.two_sample_ks <- function(x, y, side, exact) {
  m <- .size(x)
  n <- .size(y)
  if (n == 0L) stop("not enough 'y' data")
  pooled <- .stored(.join(x, y))
  sorting <- .order_by(list(pooled))
  sorted <- .at(pooled, sorting)
  ends <- .stored(!.is_true(sorted == .take(sorted, .positions(m + n) + 1L)))
  gaps <- cumsum(.select(sorting <= m, .real(n), -.real(m))) * ends / (.real(m) * n)
  d <- .largest_gap(max(gaps), -min(gaps), side)
  exact <- .either(exact, .real(m) * n < 10000)
  p <- if (exact) {
    .smirnov_exact(d, m, n, ends, (side == "greater") - (side == "less"))
  } else {
    if (!all(ends)) warning(.ks_tie_warnings()[[2L]])
    .kolmogorov_limit(sqrt(.real(m) * n / (m + n)) * d, side == "two.sided")
  }
  list(d = d, p = p, exact = exact)
}

add_classes(records = "ks.test")
declare(
  ks.test,
  effects = "calls", classes = c(numbers, frames, "formula"), dims = 2, options = "na.action"
)
ks.test <- function(x, y = NULL, ..., alternative = "two.sided", exact = NULL) {
  if (!.has_current_ks_test()) .refuse("It needs R 4.2 or later.")
  side <- .side(alternative)
  samples <- .samples(x, y, list(...)$data)
  x <- .observed(samples$x)
  if (.size(x) == 0L) stop("not enough 'x' data")
  found <- if (.type(samples$y) %in% c("integer", "double")) {
    if (!all(names(list(...)) == "data")) .refuse("It has an argument that is not supported.")
    .two_sample_ks(x, .observed(samples$y), side, exact)
  } else {
    .one_sample_ks(x, function(q) match.fun(y)(q, ...), side, exact)
  }
  result <- .record(
    .ks_fields(),
    statistic = .named(found$d, switch(side,
      two.sided = "D",
      less = "D^-",
      greater = "D^+"
    )),
    p.value = .pmin(.pmax(found$p, 0), 1), exact = found$exact
  )
  .set(result, class = c("ks.test", "htest"))
}
