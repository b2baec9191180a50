// The gamma distribution.

#ifndef CLMONTE_DIST_GAMMA_CL
#define CLMONTE_DIST_GAMMA_CL

#include <clmonte/incomplete_gamma.cl>
#include <clmonte/sample_gamma.cl>

static real d_gamma(real x, real shape, real scale, int give_log) {
  if (isnan(x) || isnan(shape) || isnan(scale)) return x + shape + scale;
  if (shape < 0 || scale <= 0) return NAN;
  if (x == 0 && shape < 1) return INFINITY;
  if (x == 0 && shape == 1) return give_log ? -quick_log(scale) : 1 / scale;
  const real z = x / scale;
  if (!(z > 0) || shape == 0 || isinf(z) || isinf(shape)) return zero_density(give_log);
  const real log_density = gamma_log_term(shape, z, quick_log(z), 1);
  return give_log ? log_density - quick_log(scale) : exp(log_density) / scale;
}

static real p_gamma(real q, real shape, real scale, int lower_tail, int log_p) {
  if (isnan(q) || isnan(shape) || isnan(scale)) return q + shape + scale;
  const real z = q / scale;
  if (shape < 0 || scale <= 0 || isnan(z)) return NAN;
  if (z <= 0 || isinf(z) || shape == 0) return edge_probability(z > 0, lower_tail, log_p);
  if (isinf(shape)) return edge_probability(0, lower_tail, log_p);
  return tail_probability(gamma_tail(shape, z, quick_log(z)).tail, lower_tail, log_p);
}

static real q_gamma(real p, real shape, real scale, int lower_tail, int log_p) {
  if (isnan(p) || isnan(shape) || isnan(scale)) return p + shape + scale;
  if (is_edge(p, log_p)) return edge_quantile(p, lower_tail, log_p, 0, INFINITY);
  if (shape < 0 || scale <= 0 || !is_probability(p, log_p)) return NAN;
  if (shape == 0) return 0;
  return scale * exp(log_gamma_quantile(shape, smaller_tail(p, lower_tail, log_p)));
}

INLINE real r_gamma(Stream* stream, real shape, real scale) {
  if (isnan(shape) || isnan(scale)) return NAN;
  if (shape == 0 || scale == 0) return 0;
  if (shape < 0 || scale < 0) return NAN;
  return isinf(shape) || isinf(scale) ? INFINITY : scale * draw_gamma(stream, shape);
}

#endif
