// The F distribution: df1 F / df2 is the odds of a beta(df1 / 2, df2 / 2) variable. With one df
// infinite, F or 1 / F is a gamma variable of mean 1.

#ifndef CLMONTE_DIST_F_CL
#define CLMONTE_DIST_F_CL

#include <clmonte/dist_gamma.cl>
#include <clmonte/incomplete_beta.cl>

// R's qf() takes the larger df for infinite beyond this, and results here follow R's.
#define QF_LIMIT_FROM_DF REAL(4e5)

static Split f_split(real x, real df1, real df2) {
  return split_by_odds(x * (df1 / df2), quick_log(x) + quick_log(df1 / df2));
}

static real d_f(real x, real df1, real df2, int give_log) {
  if (isnan(x) || isnan(df1) || isnan(df2)) return x + df1 + df2;
  if (df1 <= 0 || df2 <= 0) return NAN;
  if (x == 0 && df1 <= 2) return df1 < 2 ? INFINITY : !give_log;
  if (x <= 0 || isinf(x)) return zero_density(give_log);
  if (isinf(df1) && isinf(df2)) return x == 1 ? INFINITY : zero_density(give_log);
  const real shape = REAL(0.5) * fmin(df1, df2), z = isinf(df2) ? shape * x : shape / x;
  const real log_kernel =
      isinf(df1 + df2) ? gamma_log_term(shape, z, quick_log(z), 0)
                       : beta_log_term(REAL(0.5) * df1, REAL(0.5) * df2, f_split(x, df1, df2), 0);
  return density_from_log(log_kernel - quick_log(x), give_log);
}

static real p_f(real q, real df1, real df2, int lower_tail, int log_p) {
  if (isnan(q) || isnan(df1) || isnan(df2)) return q + df1 + df2;
  if (df1 <= 0 || df2 <= 0) return NAN;
  if (q <= 0 || isinf(q)) return edge_probability(q > 0, lower_tail, log_p);
  if (isinf(df1) && isinf(df2)) {
    return q != 1 ? edge_probability(q > 1, lower_tail, log_p) : log_p ? -MATH_LOG_2 : REAL(0.5);
  }
  if (isinf(df1 + df2)) {
    const real shape = REAL(0.5) * fmin(df1, df2);
    return p_gamma(df1 < df2 ? shape * q : shape / q, shape, 1, (df1 > df2) == !lower_tail, log_p);
  }
  return tail_probability(beta_tail(REAL(0.5) * df1, REAL(0.5) * df2, f_split(q, df1, df2)).tail,
                          lower_tail, log_p);
}

static real q_f(real p, real df1, real df2, int lower_tail, int log_p) {
  if (isnan(p) || isnan(df1) || isnan(df2)) return p + df1 + df2;
  if (df1 <= 0 || df2 <= 0 || !is_probability(p, log_p)) return NAN;
  if (is_edge(p, log_p)) return edge_quantile(p, lower_tail, log_p, 0, INFINITY);
  if (isinf(df1) && isinf(df2)) return 1;
  if (fmax(df1, df2) > QF_LIMIT_FROM_DF) {
    const real shape = REAL(0.5) * fmin(df1, df2);
    const real z = q_gamma(p, shape, 1, (df1 > df2) == !lower_tail, log_p);
    return df1 > df2 ? shape / z : z / shape;
  }
  return df2 / df1 *
         exp(beta_quantile_logit(REAL(0.5) * df1, REAL(0.5) * df2,
                                 smaller_tail(p, lower_tail, log_p)));
}

static real r_f(Stream* stream, real df1, real df2) {
  if (!(df1 > 0 && df2 > 0)) return NAN;
  // A gamma variate of this shape is its mean to rounding.
  const real huge = 1 / (MATH_EPSILON * MATH_EPSILON) * 1024;
  const real to_shape = REAL(0.5) * shape_lift(REAL(0.5) * df1, REAL(0.5) * df2);
  const real a = fmin(to_shape * df1, huge), b = fmin(to_shape * df2, huge);
  const GammaParts ratio = draw_gamma_ratio(stream, a, b);
  if (a >= 1 && b >= 1) return ratio.body * (b / a);
  const real f = ratio.body * exp(ratio.log_factor) * (b / a);
  return isfinite(f) ? f : multiply_wide(ratio.body * (b / a), ratio.log_factor);
}

#endif
