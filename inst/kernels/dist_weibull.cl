// The Weibull distribution.

#ifndef CLMONTE_DIST_WEIBULL_CL
#define CLMONTE_DIST_WEIBULL_CL

#include <clmonte/tail.cl>

static real d_weibull(real x, real shape, real scale, int give_log) {
  if (isnan(x) || isnan(shape) || isnan(scale)) return x + shape + scale;
  if (shape <= 0 || scale <= 0) return NAN;
  // The hazard, shape z^(shape - 1) / scale, times the chance of surviving, exp(-z^shape). As
  // logarithms, neither overflows where the other vanishes.
  if (x < 0) return zero_density(give_log);
  const real z = x / scale, log_z = quick_log(z), exponent = shape * log_z;
  // pow() is far slower, and more exact only where the exponent is large.
  const real log_survival = fabs(exponent) < 8 ? -exp(exponent) : -pow(z, shape);
  if (isinf(log_survival)) return zero_density(give_log);
  const real log_power = shape == 1 ? 0 : (shape - 1) * log_z;
  return density_from_log(quick_log(shape / scale) + log_power + log_survival, give_log);
}

static real p_weibull(real q, real shape, real scale, int lower_tail, int log_p) {
  if (isnan(q) || isnan(shape) || isnan(scale)) return q + shape + scale;
  if (shape <= 0 || scale <= 0) return NAN;
  if (q <= 0) return edge_probability(0, lower_tail, log_p);
  return tail_probability(make_tail(-pow(q / scale, shape), 0), lower_tail, log_p);
}

static real q_weibull(real p, real shape, real scale, int lower_tail, int log_p) {
  if (isnan(p) || isnan(shape) || isnan(scale)) return p + shape + scale;
  if (shape <= 0 || scale <= 0 || !is_probability(p, log_p)) return NAN;
  if (is_edge(p, log_p)) return edge_quantile(p, lower_tail, log_p, 0, INFINITY);
  return scale * pow(-log_upper_tail(p, lower_tail, log_p), 1 / shape);
}

#endif
