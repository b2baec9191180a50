# The r functions, and the d, p and q functions that are more than a row of the operation table.

.draw_count <- function(n) {
  if (!.known(.size(n)) && !.assume(.size(n) == 1L) || .known(.size(n)) && .size(n) != 1L) {
    if (.size(n) == 1L) .size_argument(n, "n") else .size(n)
  } else {
    .size_argument(.item(.bare(n), 1L), "n")
  }
}

# A parameter for n draws: one value, or n.
.parameter <- function(x, n) {
  if (is.null(x)) stop("invalid arguments")
  x <- .real(.numeric(x))
  if (.is_single(x)) x else .cycle(x, n)
}

.nan_unless <- function(valid, value) .select(valid, value, NaN)

declare(
  runif, rnorm, rlnorm, rexp, rweibull, rcauchy, rlogis, rgamma, rbeta, rchisq, rt, rf, rbinom,
  rpois, rgeom, rnbinom,
  effects = "draws", classes = numbers, dims = Inf
)
runif <- function(n, min = 0, max = 1) {
  n <- .draw_count(n)
  u <- .draw("unif", n)
  if (missing(min) && missing(max)) {
    return(u)
  }
  min <- .parameter(min, n)
  max <- .parameter(max, n)
  .nan_unless(is.finite(min) & is.finite(max) & max >= min, min + (max - min) * u)
}

.shift_and_scale <- function(z, location, scale, n) {
  location <- .parameter(location, n)
  scale <- .parameter(scale, n)
  .nan_unless(!is.na(location) & is.finite(scale) & scale >= 0, location + scale * z)
}

rnorm <- function(n, mean = 0, sd = 1) {
  n <- .draw_count(n)
  z <- .draw("norm", n)
  if (missing(mean) && missing(sd)) z else .shift_and_scale(z, mean, sd, n)
}

rlnorm <- function(n, meanlog = 0, sdlog = 1) .driver_exp(rnorm(n, meanlog, sdlog))

rexp <- function(n, rate = 1) {
  n <- .draw_count(n)
  e <- .draw("exp", n)
  if (missing(rate)) {
    return(e)
  }
  scale <- 1 / .parameter(rate, n)
  .nan_unless(is.finite(scale) & scale >= 0, scale * e)
}

rweibull <- function(n, shape, scale = 1) {
  n <- .draw_count(n)
  shape <- .parameter(shape, n)
  scale <- .parameter(scale, n)
  valid <- is.finite(shape) & is.finite(scale) & shape > 0 & scale > 0
  value <- scale * .driver_exp(.driver_log(.draw("exp", n)) / shape)
  .select(valid, value, .nan_unless(scale == 0, 0))
}

rcauchy <- function(n, location = 0, scale = 1) {
  n <- .draw_count(n)
  .shift_and_scale(tan(pi * .draw("unif", n)), location, scale, n)
}

rlogis <- function(n, location = 0, scale = 1) {
  n <- .draw_count(n)
  u <- .draw("unif", n)
  location <- .parameter(location, n)
  scale <- .parameter(scale, n)
  .nan_unless(!is.na(location) & is.finite(scale), location + scale * .driver_log(u / (1 - u)))
}

.rejection_draw <- function(name, n, a, b) {
  n <- .draw_count(n)
  .draw(name, n, .parameter(a, n), .parameter(b, n))
}

# R gives counts as integers if they all fit. `bound` is a size that they won't exceed.
.as_counts <- function(counts, bound) {
  if (.holds(is.na(bound) | bound <= 2147483647)) {
    .as(counts, "integer")
  } else {
    .retag(counts, 2L + any(counts > 2147483647, na.rm = TRUE))
  }
}

rgamma <- function(n, shape, rate = 1, scale = 1 / rate) {
  if (!missing(rate) && !missing(scale)) .refuse_task("specify 'rate' or 'scale' but not both")
  .rejection_draw("gamma", n, shape, scale)
}

.check_central <- function(central) if (!central) .refuse("Its argument `ncp` is not supported.")

rbeta <- function(n, shape1, shape2, ncp = 0) {
  .check_central(missing(ncp))
  .rejection_draw("beta", n, shape1, shape2)
}

rchisq <- function(n, df, ncp = 0) {
  .check_central(missing(ncp))
  .rejection_draw("chisq", n, df, 0)
}

rt <- function(n, df, ncp) {
  .check_central(missing(ncp))
  .rejection_draw("t", n, df, 0)
}

rf <- function(n, df1, df2, ncp) {
  .check_central(missing(ncp))
  .rejection_draw("f", n, df1, df2)
}

rbinom <- function(n, size, prob) .as_counts(.rejection_draw("binom", n, size, prob), size)
rpois <- function(n, lambda) .as_counts(.rejection_draw("pois", n, lambda, 0), 1.01 * lambda)
rgeom <- function(n, prob) .as_counts(.rejection_draw("geom", n, prob, 0), 100 / prob)

# Whether the negative binomial is given by `prob` and not by `mu`.
.is_by_prob <- function(no_prob, no_mu) {
  if (!no_prob && !no_mu) stop("'prob' and 'mu' both specified")
  if (no_prob && no_mu) stop("argument \"prob\" is missing, with no default")
  no_mu
}

rnbinom <- function(n, size, prob, mu) {
  if (.is_by_prob(missing(prob), missing(mu))) {
    .as_counts(.rejection_draw("nbinom", n, size, prob), (2 * size + 200) / prob)
  } else {
    .rejection_draw("nbinom_mu", n, size, mu) # R leaves these counts as doubles
  }
}

.check_not_null <- function(operands) {
  for (x in operands) if (is.null(x)) stop("non-numeric argument to mathematical function")
}

declare(dnbinom, pnbinom, qnbinom, effects = "none", classes = numbers, dims = Inf)
dnbinom <- function(x, size, prob, mu, log = FALSE) {
  .check_not_null(list(x, size, if (missing(mu)) prob else mu))
  if (.is_by_prob(missing(prob), missing(mu))) {
    .dnbinom(x, size, prob, log)
  } else {
    .dnbinom_mu(x, size, mu, log)
  }
}

pnbinom <- function(q, size, prob, mu, lower.tail = TRUE, log.p = FALSE) {
  .check_not_null(list(q, size, if (missing(mu)) prob else mu))
  if (.is_by_prob(missing(prob), missing(mu))) {
    .pnbinom(q, size, prob, lower.tail, log.p)
  } else {
    .pnbinom_mu(q, size, mu, lower.tail, log.p)
  }
}

qnbinom <- function(p, size, prob, mu, lower.tail = TRUE, log.p = FALSE) {
  .check_not_null(list(p, size, if (missing(mu)) prob else mu))
  if (.is_by_prob(missing(prob), missing(mu))) {
    .qnbinom(p, size, prob, lower.tail, log.p)
  } else {
    .qnbinom_mu(p, size, mu, lower.tail, log.p)
  }
}
