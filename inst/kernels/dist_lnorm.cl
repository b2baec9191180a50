// The log-normal distribution.

#ifndef CLMONTE_DIST_LNORM_CL
#define CLMONTE_DIST_LNORM_CL

#include <clmonte/dist_norm.cl>

static real d_lnorm(real x, real meanlog, real sdlog, int give_log) {
  if (isnan(x) || isnan(meanlog) || isnan(sdlog)) return x + meanlog + sdlog;
  const real log_x = quick_log(x);
  if (sdlog < 0 || (x == INFINITY && meanlog == INFINITY)) return NAN;
  if (sdlog == 0) return log_x == meanlog ? INFINITY : zero_density(give_log);
  if (x <= 0) return zero_density(give_log);
  const real z = (log_x - meanlog) / sdlog,
             exponent = -REAL(0.5) * z * z - log_x - MATH_LOG_SQRT_2PI;
  return give_log ? exponent - quick_log(sdlog) : exp(exponent) / sdlog;
}

static real p_lnorm(real q, real meanlog, real sdlog, int lower_tail, int log_p) {
  if (isnan(q) || isnan(meanlog) || isnan(sdlog)) return q + meanlog + sdlog;
  if (sdlog < 0) return NAN;
  if (q <= 0) return edge_probability(0, lower_tail, log_p);
  return p_norm(quick_log(q), meanlog, sdlog, lower_tail, log_p);
}

static real q_lnorm(real p, real meanlog, real sdlog, int lower_tail, int log_p) {
  return exp(q_norm(p, meanlog, sdlog, lower_tail, log_p));
}

#endif
