// The exponential distribution.

#ifndef CLMONTE_DIST_EXP_CL
#define CLMONTE_DIST_EXP_CL

#include <clmonte/tail.cl>

static real d_exp(real x, real rate, int give_log) {
  if (isnan(x) || isnan(rate)) return x + rate;
  if (1 / rate <= 0) return NAN;
  if (x < 0) return zero_density(give_log);
  return give_log ? log(rate) - x * rate : rate * exp(-x * rate);
}

static real p_exp(real q, real rate, int lower_tail, int log_p) {
  if (isnan(q) || isnan(rate)) return q + rate;
  if (1 / rate < 0) return NAN;
  if (q <= 0) return edge_probability(0, lower_tail, log_p);
  return tail_probability(make_tail(-q * rate, 0), lower_tail, log_p);
}

static real q_exp(real p, real rate, int lower_tail, int log_p) {
  if (isnan(p) || isnan(rate)) return p + rate;
  if (1 / rate < 0 || !is_probability(p, log_p)) return NAN;
  const real depth = -log_upper_tail(p, lower_tail, log_p);
  return depth == 0 ? 0 : depth / rate;
}

#endif
