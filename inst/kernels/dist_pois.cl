// The Poisson distribution. P(X <= k) is the gamma(k + 1) upper tail at lambda.

#ifndef CLMONTE_DIST_POIS_CL
#define CLMONTE_DIST_POIS_CL

#include <clmonte/incomplete_gamma.cl>
#include <clmonte/sample_count.cl>

static OUT_OF_LINE real poisson_log_mass(real k, real lambda) {
  return gamma_log_term(k + 1, lambda, quick_log(lambda), 1);
}

static SlopedTail poisson_tail(real k, real lambda) {
  return other_side(gamma_tail(k + 1, lambda, quick_log(lambda)));
}

static real d_pois(real x, real lambda, int give_log) {
  if (isnan(x) || isnan(lambda)) return x + lambda;
  if (lambda < 0) return NAN;
  if (!is_count(x) || isinf(lambda)) return zero_density(give_log);
  if (lambda == 0) return rint(x) == 0 ? !give_log : zero_density(give_log);
  return density_from_log(poisson_log_mass(rint(x), lambda), give_log);
}

static real p_pois(real q, real lambda, int lower_tail, int log_p) {
  if (isnan(q) || isnan(lambda)) return q + lambda;
  if (lambda < 0) return NAN;
  if (q < 0 || isinf(q) || lambda == 0) return edge_probability(q >= 0, lower_tail, log_p);
  if (isinf(lambda)) return edge_probability(0, lower_tail, log_p);
  return tail_probability(poisson_tail(count_below(q), lambda).tail, lower_tail, log_p);
}

static OUT_OF_LINE real q_pois(real p, real lambda, int lower_tail, int log_p) {
  if (isnan(p) || isnan(lambda)) return p + lambda;
  if (lambda < 0 || isinf(lambda) || !is_probability(p, log_p)) return NAN;
  if (lambda == 0) return 0;
  if (is_edge(p, log_p)) return edge_quantile(p, lower_tail, log_p, 0, INFINITY);
  CountSearch search = start_count_search(p, lower_tail, log_p, lambda, sqrt(lambda), 1, INFINITY);
  while (!search.done) refine_count(&search, poisson_tail(search.k, lambda));
  return search.enough;
}

// Algorithm PTRS. With its usual centre, lambda + 0.43, the hat dips up to 0.5% under the mass.
// This centre cures that, and the hat and the box have a further margin of safety.
static real reject_poisson(Stream* stream, real lambda) {
  const real b = REAL(0.931) + REAL(2.53) * sqrt(lambda);
  const Hat hat = {-REAL(0.059) + REAL(0.02483) * b, b, lambda + REAL(0.445),
                   REAL(0.922) - REAL(3.6224) / (b - 2)};
  while (true) {
    const Proposal at = propose_count(stream, hat);
    if (at.sure) return at.k;
    const real height = at.height * (REAL(1.126) + REAL(1.1328) / (b - REAL(3.4))) / at.steepness;
    if (at.k >= 0 && quick_log(height) <= poisson_log_mass(at.k, lambda)) return at.k;
  }
}

INLINE real r_pois(Stream* stream, real lambda) {
  if (!(lambda >= 0) || isinf(lambda)) return NAN;
  if (lambda < INVERSION_BELOW_MEAN) return invert_count(stream, exp(-lambda), lambda, 0, INFINITY);
  return reject_poisson(stream, lambda);
}

#endif
