// The binomial distribution. P(X <= k) is the beta(k + 1, size - k) upper tail at prob.

#ifndef CLMONTE_DIST_BINOM_CL
#define CLMONTE_DIST_BINOM_CL

#include <clmonte/incomplete_beta.cl>
#include <clmonte/sample_count.cl>

static SlopedTail binomial_tail(real k, real size, real prob) {
  return other_side(beta_tail(k + 1, size - k, split_at(prob)));
}

static real d_binom(real x, real size, real prob, int give_log) {
  if (isnan(x) || isnan(size) || isnan(prob)) return x + size + prob;
  if (size < 0 || is_fractional(size) || !is_probability(prob, 0)) return NAN;
  const real k = rint(x), n = rint(size);
  if (!is_count(x) || k > n) return zero_density(give_log);
  if (n == 0 || prob == 0 || prob == 1)
    return k == (prob == 0 ? 0 : n) ? !give_log : zero_density(give_log);
  if (isinf(n)) return zero_density(give_log);
  const Split at = split_at(prob);
  if (k == 0 || k == n) return density_from_log(n * (k == 0 ? at.log_y : at.log_x), give_log);
  const real log_scaled = beta_log_term(k + 1, n - k + 1, at, 1);
  return give_log ? log_scaled - quick_log1p(n) : exp(log_scaled) / (n + 1);
}

static real p_binom(real q, real size, real prob, int lower_tail, int log_p) {
  if (isnan(q) || isnan(size) || isnan(prob)) return q + size + prob;
  if (!is_count(size) || !is_probability(prob, 0)) return NAN;
  const real k = count_below(q), n = rint(size);
  if (q < 0 || k >= n || prob == 0) return edge_probability(q >= 0, lower_tail, log_p);
  if (prob == 1) return edge_probability(0, lower_tail, log_p);
  return tail_probability(binomial_tail(k, n, prob).tail, lower_tail, log_p);
}

static OUT_OF_LINE real q_binom(real p, real size, real prob, int lower_tail, int log_p) {
  if (isnan(p) || isnan(size) || isnan(prob)) return p + size + prob;
  size = rint(size);
  if (!is_count(size) || !is_probability(prob, 0) || !is_probability(p, log_p)) return NAN;
  if (is_edge(p, log_p)) return edge_quantile(p, lower_tail, log_p, 0, size);
  const real mean = size * prob;
  if (mean == 0 || prob == 1) return mean;
  CountSearch search =
      start_count_search(p, lower_tail, log_p, mean, sqrt(mean * (1 - prob)), 1 - 2 * prob, size);
  while (!search.done) refine_count(&search, binomial_tail(search.k, size, prob));
  return search.enough;
}

// log(gamma(x) / gamma(y)) - (x - y) log(y) for y >= STIRLING_FROM, without cancellation.
static real log_gamma_bend(real x, real y) {
  if (x < STIRLING_FROM)
    return quick_log(gamma_by_recurrence(x)) - (x - REAL(0.5)) * quick_log(y) + y -
           MATH_LOG_SQRT_2PI - stirling_error(y);
  return (x - REAL(0.5)) * quick_log1p((x - y) / y) - (x - y) +
         (stirling_error(x) - stirling_error(y));
}

// Whether log_height <= log(P(k) / P(mode)). The bounds around the normal curve, which settle most
// cases, are those of Kachitvichyanukul and Schmeiser (1988).
static OUT_OF_LINE int is_under_binomial(real log_height, real k, real n, real p) {
  const real mode = floor((n + 1) * p), gap = fabs(k - mode), precision = 1 / (n * p * (1 - p));
  const real above_normal = log_height + REAL(0.5) * gap * gap * precision;
  const real cubic = (gap * (gap * (REAL(1.0) / 3) + REAL(0.625)) + REAL(1.0) / 6) * precision;
  if (fabs(above_normal) > gap * precision * (cubic + REAL(0.5)) &&
      (gap + 1) * precision < REAL(0.5)) {
    return above_normal < 0;
  }
  const real tilt = quick_log(p * (n - mode + 1) / ((1 - p) * (mode + 1)));
  return log_height <= (k - mode) * tilt - log_gamma_bend(k + 1, mode + 1) -
                           log_gamma_bend(n - k + 1, n - mode + 1);
}

// Algorithm BTRS, for p <= 1/2.
static real reject_binomial(Stream* stream, real n, real p) {
  const real sd = sqrt(n * p * (1 - p)), b = REAL(1.15) + REAL(2.53) * sd, r = 1 / b;
  const Hat hat = {-REAL(0.0873) + REAL(0.0248) * b + REAL(0.01) * p, b, n * p + REAL(0.5),
                   REAL(0.92) - REAL(4.2) * r};
  while (true) {
    const Proposal at = propose_count(stream, hat);
    if (at.sure) return at.k;
    const real height = at.height * (REAL(2.83) + REAL(5.1) * r) * sd / at.steepness;
    if (at.k >= 0 && at.k <= n && is_under_binomial(quick_log(height), at.k, n, p)) return at.k;
  }
}

// (1 - p)^n by squaring, which multiplies the rounding error by n. It has no branch, so that a
// compiler can move it out of a loop of draws.
#define SQUARINGS BY_PRECISION(8, 4)

static real chance_of_none(int n, real p) {
  real power = 1, square = 1 - p;
#pragma unroll
  for (int bit = 0; bit < SQUARINGS; ++bit, square *= square) power *= n >> bit & 1 ? square : 1;
  return power;
}

INLINE real r_binom(Stream* stream, real size, real prob) {
  const real p = prob > REAL(0.5) ? 1 - prob : prob, odds = p / (1 - p);
  const int is_few = fabs(size) < 1 << SQUARINGS;
  real none = chance_of_none((int)(is_few ? size : 0), p), rarer;
  if (!(size >= 0) || isinf(size) || size != rint(size) || !is_probability(prob, 0)) return NAN;
#if CLMONTE_LANES > 1
  // What invert_count() comes to for one trial, without the branch that a CPU would mispredict.
  if (size == 1) {
    const real total = none + none * odds;
    real u = draw_fine_unif(stream);
    while (u > total) u = draw_fine_unif(stream);
    return (u > none) != (prob > REAL(0.5));
  }
#endif
  // The first test implies the second. It lets a compiler that knows the size drop the rejection.
  if (size < 2 * INVERSION_BELOW_MEAN || size * p < INVERSION_BELOW_MEAN) {
    if (!is_few) none = exp(size * quick_log1p(-p));
    rarer = invert_count(stream, none, size * odds, odds, size);
  } else {
    rarer = reject_binomial(stream, size, p);
  }
  return prob > REAL(0.5) ? size - rarer : rarer;
}

#endif
