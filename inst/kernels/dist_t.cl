// Student's t distribution. P(|T| > t) is the beta(df / 2, 1 / 2) lower tail at odds df / t^2.

#ifndef CLMONTE_DIST_T_CL
#define CLMONTE_DIST_T_CL

#include <clmonte/incomplete_beta.cl>
#include <clmonte/sample_gamma.cl>

// From here on the distribution is the normal one to rounding, wherever its tails do not underflow.
#define NORMAL_FROM_DF BY_PRECISION(1e24, 1e12f)

static Split t_split(real t, real df) {
  const real root_odds = sqrt(df) / fabs(t);
  return split_by_odds(root_odds * root_odds, 2 * quick_log(root_odds));
}

static real d_t(real x, real df, int give_log) {
  if (isnan(x) || isnan(df)) return x + df;
  if (df <= 0) return NAN;
  if (isinf(df)) return d_norm(x, 0, 1, give_log);
  const real log_peak = -REAL(0.5) * quick_log(df) - log_beta(REAL(0.5) * df, REAL(0.5));
  return density_from_log(log_peak + REAL(0.5) * (df + 1) * t_split(x, df).log_x, give_log);
}

static real p_t(real q, real df, int lower_tail, int log_p) {
  if (isnan(q) || isnan(df)) return q + df;
  if (df <= 0) return NAN;
  if (df > NORMAL_FROM_DF || isinf(q) || q == 0) return p_norm(q, 0, 1, lower_tail, log_p);
  const Tail outside = beta_tail(REAL(0.5) * df, REAL(0.5), t_split(q, df)).tail;
  if (log_p && (q > 0) == !lower_tail) return log_tail(outside, 1) - MATH_LOG_2;
  return symmetric_probability(q, REAL(0.5) * tail_probability(outside, 1, 0), lower_tail, log_p);
}

static real q_t(real p, real df, int lower_tail, int log_p) {
  if (isnan(p) || isnan(df)) return p + df;
  if (is_edge(p, log_p)) return edge_quantile(p, lower_tail, log_p, -INFINITY, INFINITY);
  if (df <= 0 || !is_probability(p, log_p)) return NAN;
  const real z = standard_normal_quantile(p, lower_tail, log_p);
  if (df > NORMAL_FROM_DF || z == 0) return z;
  const real inside = 2 * fabs(offset_from_half(p, lower_tail, log_p));
  const Tail target = inside < REAL(0.5)
                          ? make_tail(quick_log(inside), 0)
                          : make_tail(smaller_tail(p, lower_tail, log_p).log_p + MATH_LOG_2, 1);
  // The normalising transformation of Hill (1970), inverted to first order.
  const real a = df - REAL(0.5), w = z / (1 + (z * z + 3) / (48 * a * a));
  const real guess = df >= 1 && z * z < 8 * df ? -quick_log(expm1(w * w / a)) : NAN;
  return copysign(
      sqrt(df) * exp(-REAL(0.5) * refine_beta_logit(REAL(0.5) * df, REAL(0.5), target, guess)), z);
}

static real r_t(Stream* stream, real df) {
  if (!(df > 0)) return NAN;
  real z, spare;
  draw_norm_pair(stream, &z, &spare);
  if (isinf(df)) return z;
  const GammaParts parts = draw_gamma_parts(stream, REAL(0.5) * df, spare);
  const real t = z * sqrt(REAL(0.5) * df / parts.body);
  if (df >= 2) return t;
  const real log_factor = -REAL(0.5) * parts.log_factor, stretched = t * exp(log_factor);
  return isfinite(stretched) ? stretched : copysign(multiply_wide(fabs(t), log_factor), z);
}

#endif
