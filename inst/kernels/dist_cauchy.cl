// The Cauchy distribution.

#ifndef CLMONTE_DIST_CAUCHY_CL
#define CLMONTE_DIST_CAUCHY_CL

#include <clmonte/special.cl>
#include <clmonte/tail.cl>

static real d_cauchy(real x, real location, real scale, int give_log) {
  if (isnan(x) || isnan(location) || isnan(scale)) return x + location + scale;
  if (scale <= 0) return NAN;
  const real z = (x - location) / scale, reciprocal = MATH_PI * scale * (1 + z * z);
  return give_log ? -log(reciprocal) : 1 / reciprocal;
}

static real p_cauchy(real q, real location, real scale, int lower_tail, int log_p) {
  if (isnan(q) || isnan(location) || isnan(scale)) return q + location + scale;
  if (scale <= 0) return NAN;
  const real z = (q - location) / scale, smaller = atan(1 / fabs(z)) / MATH_PI;
  return symmetric_probability(z, smaller, lower_tail, log_p);
}

static real q_cauchy(real p, real location, real scale, int lower_tail, int log_p) {
  if (isnan(p) || isnan(location) || isnan(scale)) return p + location + scale;
  if (scale < 0 || isinf(scale) || !is_probability(p, log_p)) return NAN;
  const real offset = offset_from_half(p, lower_tail, log_p);
  if (scale == 0 || offset == 0) return location;
  if (is_edge(p, log_p))
    return location + scale * edge_quantile(p, lower_tail, log_p, -INFINITY, INFINITY);
  const real smaller = log_p ? fmin(exp(p), -expm1(p)) : fmin(p, 1 - p);
  return location + scale * copysign(1 / math_tanpi(smaller), offset);
}

#endif
