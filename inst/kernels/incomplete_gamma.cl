// The gamma distribution of scale 1 and a positive, finite shape a, without checks. Functions take
// log(x) beside x because small shapes put much of their mass where x underflows.

#ifndef CLMONTE_INCOMPLETE_GAMMA_CL
#define CLMONTE_INCOMPLETE_GAMMA_CL

#include <clmonte/root_search.cl>

// log(x^(a - drop) exp(-x) / gamma(a)): the density for drop = 1, the kernel for drop = 0.
static real gamma_log_term(real a, real x, real log_x, int drop) {
  if (a < STIRLING_FROM) return (a - drop) * log_x - x - quick_log(gamma_by_recurrence(a));
  const real log_a = quick_log(a);
  const real spread = x > a * MATH_SMALLEST ? deviance(a, x, x - a) : a * (log_a - log_x - 1);
  return REAL(0.5) * log_a - MATH_LOG_SQRT_2PI - stirling_error(a) - spread - drop * log_x;
}

// The kernel over the upper tail, by Legendre's continued fraction.
static real upper_gamma_fraction(real a, real x) {
  const real excess = x - a;
  Fraction fraction = start_fraction(excess + 1, a - 1, excess + 3);
  for (int n = 2; n < MAX_TERMS && !has_converged(fraction); ++n) {
    extend_fraction(&fraction, n * (a - n), excess + (2 * n + 1));
  }
  return fraction.value;
}

static OUT_OF_LINE SlopedTail gamma_tail(real a, real x, real log_x) {
  const real log_kernel = gamma_log_term(a, x, log_x, 0), lambda = a - x;
  if (a >= LARGE_SHAPE && fabs(lambda) < CENTRAL_WIDTH * sqrt(a)) {
    const real w = copysign(sqrt(2 * deviance(a, x, -lambda)), -lambda);
    return tail_with_kernel(central_tail(w, 1 / sqrt(a), 0), log_kernel);
  }
  const int lower = lambda > -1 || is_just_past_mean(a, x, 0);
  if (lower && a < TINY_SHAPE) {
    const real log_p = a * log_x - log_gamma_1p(a) + log_power_series(a, x, 0);
    return tail_with_kernel(make_tail(log_p, 1), log_kernel);
  }
  const real fraction = lower ? lower_fraction(a, x, 0, 1, lambda) : upper_gamma_fraction(a, x);
  return tail_from_fraction(log_kernel, fraction, lower);
}

// The logarithm of the quantile at normal deviate w, by Wilson and Hilferty (1931). NaN where their
// cube is negative.
static real rough_log_gamma_quantile(real a, real w) {
  return quick_log(a) + 3 * quick_log1p(w / (3 * sqrt(a)) - 1 / (9 * a));
}

// Whether a shape is so large that an approximation from the normal deviate w needs no refining.
static int is_nearly_normal(real shape, real w) {
  return shape * LAST_STEP * LAST_STEP > 1 + w * w;
}

static OUT_OF_LINE real log_gamma_quantile(real a, Tail target) {
  const real w = standard_normal_quantile(target.log_p, target.lower, 1);
  const real guess = rough_log_gamma_quantile(a, w);
  if (is_nearly_normal(a, w)) return guess;
  // The bounds are the first term of the power series, and Bernstein's inequality.
  const real low = (log_tail(target, 1) + log_gamma_1p(a)) / a, depth = -log_tail(target, 0);
  if (low < -40) return low;
  Root root = start_root(guess, low, quick_log(a + sqrt(2 * a) * sqrt(depth) + depth));
  for (int i = 0; i < MAX_SEARCH_STEPS; ++i) {
    const real x = exp(root.z);
    if (refine_root(&root, gamma_tail(a, x, root.z), a - x, target)) break;
  }
  return root.z;
}

#endif
