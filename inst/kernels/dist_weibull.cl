// The Weibull distribution.

#ifndef CLMONTE_DIST_WEIBULL_CL
#define CLMONTE_DIST_WEIBULL_CL

#include <clmonte/tail.cl>

static real d_weibull(real x, real shape, real scale, int give_log) {
  if (isnan(x) || isnan(shape) || isnan(scale)) return x + shape + scale;
  if (shape <= 0 || scale <= 0) return NAN;
  if (x < 0 || isinf(x)) return zero_density(give_log);
  const real z = x / scale, power = pow(z, shape - 1), hazard = shape * power / scale;
  if (x == 0 && shape < 1) return INFINITY;
  return give_log ? log(hazard) - power * z : hazard * exp(-power * z);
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
