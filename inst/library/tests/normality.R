# The test of Shapiro and Wilk, by the approximations of Royston (1992), "Approximating the
# Shapiro-Wilk W-test for non-normality", with the constants of Royston (1995), "Remark AS R94".

.polynomial <- function(coefficients, x) {
  total <- 0
  for (k in rev(.unrolled(length(coefficients)))) total <- total * x + coefficients[[k]]
  total
}

# The weights of the sorted sample: normal scores, but for the outer one or two on each side.
.shapiro_weights <- function(n) {
  k <- seq_len(n)
  depth <- pmin(k, n + 1L - k)
  scores <- -qnorm((depth - 0.375) / (n + 0.25))
  total <- sum(scores^2)
  u <- 1 / sqrt(n)
  outer <- scores[1:2] / sqrt(total) + c(
    .polynomial(c(0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056), u),
    .polynomial(c(0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633), u)
  )
  fitted <- c(1, n > 5L)
  share <- sqrt((1 - 2 * sum(fitted * outer^2)) / (total - 2 * sum(fitted * scores[1:2]^2)))
  special <- depth <= sum(fitted)
  inner <- scores * .select(n > 3L, share, 0)
  sign(2L * k - n - 1L) * (special * outer[pmin(depth, 2L)] + (!special) * inner)
}

# `shortfall` is 1 - W.
.shapiro_p_value <- function(shortfall, n) {
  y <- log(shortfall)
  small <- n <= 11L
  limit <- -2.273 + 0.459 * n
  centre <- .select(
    small, .polynomial(c(0.544, -0.39978, 0.025054, -6.714e-4), n),
    .polynomial(c(-1.5861, -0.31082, -0.083751, 0.0038915), log(n))
  )
  spread <- .select(
    small, .polynomial(c(1.3822, -0.77857, 0.062767, -0.0020322), n),
    .polynomial(c(-0.4803, -0.082676, 0.0030302), log(n))
  )
  p <- pnorm(.select(small, -log(abs(limit - y)), y), centre, exp(spread), lower.tail = FALSE)
  exact <- .pmax(6 / pi * (asin(sqrt(1 - shortfall)) - pi / 3), 0)
  .select(n == 3L, exact, .select(.is_true(small & y >= limit), 1e-99, p))
}

declare(shapiro.test, effects = "none", classes = numbers, dims = 2)
shapiro.test <- function(x) {
  if (!is.numeric(x)) stop("is.numeric(x) is not TRUE")
  x <- .sorted(.observed(x))
  n <- length(x)
  if (n < 3L || n > 5000L) stop("sample size must be between 3 and 5000")
  range <- .at(x, n) - .at(x, 1L)
  if (range == 0) stop("all 'x' values are identical")
  weights <- .cycle(.shapiro_weights(n), .size(x))
  gaps <- .centred(x / range)
  r <- sum(weights * gaps) / sqrt(sum(weights^2) * sum(gaps^2))
  shortfall <- .pmax((1 - r) * (1 + r), 0)
  .test_result(
    c("statistic", "p.value"),
    statistic = .named(1 - shortfall, "W"), p.value = .shapiro_p_value(shortfall, n),
    method = "Shapiro-Wilk normality test"
  )
}
