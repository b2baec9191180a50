// The negative binomial distribution, by `prob` or by its mean `mu`. P(X <= k) is the
// beta(size, k + 1) lower tail at prob. An infinite size with a finite mean is the Poisson.

#ifndef CLMONTE_DIST_NBINOM_CL
#define CLMONTE_DIST_NBINOM_CL

#include <clmonte/dist_pois.cl>
#include <clmonte/incomplete_beta.cl>
#include <clmonte/sample_gamma.cl>

static Split split_by_mean(real size, real mu) {
  return split_by_odds(size / mu, quick_log(size / mu));
}

static real nbinom_density(real x, real size, Split prob, int give_log) {
  if (!is_count(x)) return zero_density(give_log);
  const real k = rint(x);
  if (size == 0 || prob.y == 0) return k == 0 ? !give_log : zero_density(give_log);
  if (isinf(size) || prob.x == 0) return zero_density(give_log);
  return density_from_log(
      k == 0 ? size * prob.log_x : beta_log_term(size, k, prob, 0) - quick_log(k), give_log);
}

static real nbinom_probability(real q, real size, Split prob, int lower_tail, int log_p) {
  if (q < 0 || isinf(q) || size == 0 || prob.y == 0)
    return edge_probability(q >= 0, lower_tail, log_p);
  return tail_probability(beta_tail(size, count_below(q) + 1, prob).tail, lower_tail, log_p);
}

static OUT_OF_LINE real nbinom_quantile(real p, real size, Split prob, int lower_tail, int log_p) {
  if (size == 0 || prob.y == 0) return 0;
  if (!is_probability(p, log_p)) return NAN;
  if (is_edge(p, log_p)) return edge_quantile(p, lower_tail, log_p, 0, INFINITY);
  if (isinf(size) || prob.x == 0) return NAN;
  const real mean = size * prob.y / prob.x;
  CountSearch search = start_count_search(p, lower_tail, log_p, mean, sqrt(mean / prob.x),
                                          (1 + prob.y) / prob.x, INFINITY);
  while (!search.done) refine_count(&search, beta_tail(size, search.k + 1, prob));
  return search.enough;
}

static real d_nbinom(real x, real size, real prob, int give_log) {
  if (isnan(x) || isnan(size) || isnan(prob)) return x + size + prob;
  if (size < 0 || prob <= 0 || prob > 1) return NAN;
  return nbinom_density(x, size, split_at(prob), give_log);
}

static real d_nbinom_mu(real x, real size, real mu, int give_log) {
  if (isnan(x) || isnan(size) || isnan(mu)) return x + size + mu;
  if (size < 0 || mu < 0) return NAN;
  if (isinf(size)) return d_pois(x, mu, give_log);
  return nbinom_density(x, size, split_by_mean(size, mu), give_log);
}

static real p_nbinom(real q, real size, real prob, int lower_tail, int log_p) {
  if (isnan(q) || isnan(size) || isnan(prob)) return q + size + prob;
  if (size < 0 || isinf(size) || prob <= 0 || prob > 1) return NAN;
  return nbinom_probability(q, size, split_at(prob), lower_tail, log_p);
}

static real p_nbinom_mu(real q, real size, real mu, int lower_tail, int log_p) {
  if (isnan(q) || isnan(size) || isnan(mu)) return q + size + mu;
  if (size < 0 || mu < 0 || isinf(mu)) return NAN;
  if (isinf(size)) return p_pois(q, mu, lower_tail, log_p);
  return nbinom_probability(q, size, split_by_mean(size, mu), lower_tail, log_p);
}

static real q_nbinom(real p, real size, real prob, int lower_tail, int log_p) {
  if (isnan(p) || isnan(size) || isnan(prob)) return p + size + prob;
  if (size < 0 || !is_probability(prob, 0) || (prob == 0 && size > 0)) return NAN;
  return nbinom_quantile(p, size, split_at(prob), lower_tail, log_p);
}

static real q_nbinom_mu(real p, real size, real mu, int lower_tail, int log_p) {
  if (isnan(p) || isnan(size) || isnan(mu)) return p + size + mu;
  if (size == INFINITY) return q_pois(p, mu, lower_tail, log_p);
  if (size == 0 || mu == 0) return 0;
  if (size < 0 || mu < 0) return NAN;
  return nbinom_quantile(p, size, split_by_mean(size, mu), lower_tail, log_p);
}

// A Poisson variate whose mean is a gamma variate.
static real r_nbinom_mu(Stream* stream, real size, real mu) {
  if (!(size > 0 && mu >= 0)) return NAN;
  return r_pois(stream, isinf(size) ? mu : draw_gamma(stream, size) / size * mu);
}

static real r_nbinom(Stream* stream, real size, real prob) {
  if (!(size > 0 && prob > 0 && prob <= 1)) return NAN;
  real mean = prob == 1 ? 0 : size * ((1 - prob) / prob);
  if (!isinf(size)) {
    const real variate = draw_gamma(stream, size);
    // Where the overall mean overflows, a small variate can still give a finite one.
    mean = isinf(mean) ? variate * (1 - prob) / prob : variate / size * mean;
  }
  return r_pois(stream, mean);
}

#endif
