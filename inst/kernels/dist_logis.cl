// The logistic distribution.

#ifndef CLMONTE_DIST_LOGIS_CL
#define CLMONTE_DIST_LOGIS_CL

#include <clmonte/exp_log.cl>
#include <clmonte/tail.cl>

static real d_logis(real x, real location, real scale, int give_log) {
  if (isnan(x) || isnan(location) || isnan(scale)) return x + location + scale;
  if (scale <= 0) return NAN;
  // The density is the product of the two tails, over the scale.
  const real log_odds = -fabs(x - location) / scale, odds = exp(log_odds), larger = 1 / (1 + odds);
  const real rest = larger * larger / scale;
  return give_log ? log_odds + quick_log(rest) : odds * rest;
}

static real p_logis(real q, real location, real scale, int lower_tail, int log_p) {
  if (isnan(q) || isnan(location) || isnan(scale)) return q + location + scale;
  if (scale <= 0) return NAN;
  const real z = (lower_tail ? q - location : location - q) / scale;
  return log_p ? fmin(z, (real)0) - log1p(exp(-fabs(z))) : 1 / (1 + real_exp(-z));
}

static real q_logis(real p, real location, real scale, int lower_tail, int log_p) {
  if (isnan(p) || isnan(location) || isnan(scale)) return p + location + scale;
  if (is_edge(p, log_p)) return edge_quantile(p, lower_tail, log_p, -INFINITY, INFINITY);
  if (scale < 0 || !is_probability(p, log_p)) return NAN;
  const real logit = log_p ? p - log_one_minus_exp(p) : log(p / (1 - p));
  return location + scale * (lower_tail ? logit : -logit);
}

#endif
