// The geometric distribution.

#ifndef CLMONTE_DIST_GEOM_CL
#define CLMONTE_DIST_GEOM_CL

#include <clmonte/tail.cl>

static real d_geom(real x, real prob, int give_log) {
  if (isnan(x) || isnan(prob)) return x + prob;
  if (prob <= 0 || prob > 1) return NAN;
  if (!is_count(x)) return zero_density(give_log);
  const real log_failures = rint(x) == 0 ? 0 : rint(x) * quick_log1p(-prob);
  return give_log ? quick_log(prob) + log_failures : prob * exp(log_failures);
}

static real p_geom(real q, real prob, int lower_tail, int log_p) {
  if (isnan(q) || isnan(prob)) return q + prob;
  if (prob <= 0 || prob > 1) return NAN;
  if (q < 0) return edge_probability(0, lower_tail, log_p);
  return tail_probability(make_tail((count_below(q) + 1) * quick_log1p(-prob), 0), lower_tail,
                          log_p);
}

static real q_geom(real p, real prob, int lower_tail, int log_p) {
  if (isnan(p) || isnan(prob)) return p + prob;
  if (prob <= 0 || prob > 1 || !is_probability(p, log_p)) return NAN;
  if (prob == 1) return 0;
  // The allowance for rounding makes q(p(k)) equal k.
  const real trials = log_upper_tail(p, lower_tail, log_p) / quick_log1p(-prob);
  return fmax(ceil(trials * (1 - 4 * MATH_EPSILON) - 1 - BY_PRECISION(1e-12, 1e-5f)), (real)0);
}

static real r_geom(Stream* stream, real prob) {
  if (!(prob > 0 && prob <= 1)) return NAN;
  return floor(draw_exp(stream) / -quick_log1p(-prob));
}

#endif
