// The beta distribution.

#ifndef CLMONTE_DIST_BETA_CL
#define CLMONTE_DIST_BETA_CL

#include <clmonte/incomplete_beta.cl>
#include <clmonte/sample_gamma.cl>

// A shape of 0 or infinity leaves point masses only.
static int is_beta_limit(real a, real b) { return a == 0 || b == 0 || isinf(a) || isinf(b); }

// Where the mass then lies. With both shapes 0 it is split between 0 and 1, and `side` picks one.
static real beta_atom(real a, real b, real side) {
  if (a == b) return a == 0 ? side : REAL(0.5);
  return a > b;
}

static real d_beta(real x, real a, real b, int give_log) {
  if (isnan(x) || isnan(a) || isnan(b)) return x + a + b;
  if (a < 0 || b < 0) return NAN;
  if (is_beta_limit(a, b)) return x == beta_atom(a, b, x > 0) ? INFINITY : zero_density(give_log);
  if (x < 0 || x > 1) return zero_density(give_log);
  if (x == 0 || x == 1) {
    const real near = x == 0 ? a : b, far = x == 0 ? b : a;
    return near < 1 ? INFINITY : near > 1 ? zero_density(give_log) : give_log ? log(far) : far;
  }
  return density_from_log(beta_log_term(a, b, split_at(x), 1), give_log);
}

static real p_beta(real q, real a, real b, int lower_tail, int log_p) {
  if (isnan(q) || isnan(a) || isnan(b)) return q + a + b;
  if (a < 0 || b < 0) return NAN;
  if (q <= 0 || q >= 1) return edge_probability(q > 0, lower_tail, log_p);
  if (a == 0 && b == 0) return log_p ? -MATH_LOG_2 : REAL(0.5);
  if (is_beta_limit(a, b)) return edge_probability(q >= beta_atom(a, b, 0), lower_tail, log_p);
  return tail_probability(beta_tail(a, b, split_at(q)).tail, lower_tail, log_p);
}

static real q_beta(real p, real a, real b, int lower_tail, int log_p) {
  if (isnan(p) || isnan(a) || isnan(b)) return p + a + b;
  if (a < 0 || b < 0 || !is_probability(p, log_p)) return NAN;
  if (is_edge(p, log_p)) return edge_quantile(p, lower_tail, log_p, 0, 1);
  if (is_beta_limit(a, b))
    return beta_atom(a, b, REAL(0.5) + REAL(0.5) * sign(offset_from_half(p, 1, log_p)));
  const real logit = beta_quantile_logit(a, b, smaller_tail(p, lower_tail, log_p));
  return split_by_odds(exp(logit), logit).x;
}

INLINE real r_beta(Stream* stream, real a, real b) {
  if (!(a >= 0 && b >= 0)) return NAN;
  if (is_beta_limit(a, b)) return beta_atom(a, b, draw_unif(stream) < REAL(0.5));
  const real lift = shape_lift(a, b);
  const GammaParts ratio = draw_gamma_ratio(stream, a * lift, b * lift);
  const real odds = a < 1 || b < 1 ? ratio.body * exp(ratio.log_factor) : ratio.body;
  const real share = 1 / (1 + odds);
  return odds < 1 ? odds * share : 1 - share;
}

#endif
