// The uniform distribution.

#ifndef CLMONTE_DIST_UNIF_CL
#define CLMONTE_DIST_UNIF_CL

#include <clmonte/tail.cl>

static real d_unif(real x, real low, real high, int give_log) {
  if (isnan(x) || isnan(low) || isnan(high)) return x + low + high;
  if (high <= low) return NAN;
  if (x < low || x > high) return zero_density(give_log);
  return give_log ? -log(high - low) : 1 / (high - low);
}

static real p_unif(real q, real low, real high, int lower_tail, int log_p) {
  if (isnan(q) || isnan(low) || isnan(high)) return q + low + high;
  if (high < low || isinf(low) || isinf(high)) return NAN;
  if (q >= high || q <= low) return edge_probability(q >= high, lower_tail, log_p);
  const real p = (lower_tail ? q - low : high - q) / (high - low);
  return log_p ? log(p) : p;
}

static real q_unif(real p, real low, real high, int lower_tail, int log_p) {
  if (isnan(p) || isnan(low) || isnan(high)) return p + low + high;
  if (!is_probability(p, log_p) || high < low || isinf(low) || isinf(high)) return NAN;
  const real lower = log_p ? (lower_tail ? exp(p) : -expm1(p)) : (lower_tail ? p : 1 - p);
  return low + lower * (high - low);
}

#endif
