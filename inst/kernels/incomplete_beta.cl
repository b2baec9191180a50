// The beta distribution with positive, finite shapes a and b, without checks.

#ifndef CLMONTE_INCOMPLETE_BETA_CL
#define CLMONTE_INCOMPLETE_BETA_CL

#include <clmonte/incomplete_gamma.cl>

// A point x inside (0, 1) and y = 1 - x. Each keeps its own precision, and the logarithms go on
// where x or y underflows.
typedef struct {
  real x, y, log_x, log_y;
} Split;

static Split split_at(real x) {
  const Split split = {x, 1 - x, quick_log(x), quick_log1p(-x)};
  return split;
}

static Split mirror(Split split) {
  const Split mirrored = {split.y, split.x, split.log_y, split.log_x};
  return mirrored;
}

// The point with x / y = odds.
static Split split_by_odds(real odds, real log_odds) {
  const real ratio = odds > 1 ? 1 / odds : odds, larger = 1 / (1 + ratio),
             log_larger = -quick_log1p(ratio);
  const Split split = {ratio * larger, larger, log_larger - fabs(log_odds), log_larger};
  return odds > 1 ? mirror(split) : split;
}

// a - (a + b) x, from the more precise of x and y.
static real beta_lambda(real a, real b, Split at) {
  return at.x < at.y ? fma(-(a + b), at.x, a) : fma(a + b, at.y, -b);
}

static real beta_deviance(real a, real b, Split at) {
  const real lambda = beta_lambda(a, b, at);
  return deviance(a, (a + b) * at.x, -lambda) + deviance(b, (a + b) * at.y, lambda);
}

// log(x^(a - drop) y^(b - drop) / B(a, b)): the density for drop = 1, the kernel for drop = 0.
static OUT_OF_LINE real beta_log_term(real a, real b, Split at, int drop) {
  if (fmin(a, b) < STIRLING_FROM || fmin(at.x, at.y) < MATH_SMALLEST) {
    return (a - drop) * at.log_x + (b - drop) * at.log_y - log_beta(a, b);
  }
  const real stirling = stirling_error(a + b) - stirling_error(a) - stirling_error(b);
  return REAL(0.5) * quick_log(a / (a + b) * b) - MATH_LOG_SQRT_2PI + stirling -
         beta_deviance(a, b, at) - drop * (at.log_x + at.log_y);
}

// log(a B(a, b)), precise for tiny a too: log(gamma(1 + b + a) / gamma(1 + b)) is then an integral
// of digamma, short enough for two Gauss points.
static OUT_OF_LINE real log_scaled_beta(real a, real b) {
  if (a >= TINY_SHAPE) return quick_log(a) + log_beta(a, b);
  const real node = REAL(0.21132486540518713);
  const real rise = REAL(0.5) * a * (digamma(1 + b + a * node) + digamma(1 + b + a * (1 - node)));
  return log_gamma_1p(a) + quick_log1p(a / b) - rise;
}

static OUT_OF_LINE SlopedTail beta_tail(real a, real b, Split at) {
  const real log_kernel = beta_log_term(a, b, at, 0), lambda = beta_lambda(a, b, at);
  const real variance = a / (a + b) * b;
  if (fmin(a, b) >= LARGE_SHAPE && lambda * lambda < CENTRAL_WIDTH * CENTRAL_WIDTH * variance) {
    const real w = copysign(sqrt(2 * beta_deviance(a, b, at)), -lambda), e = 1 / (a + b);
    return tail_with_kernel(central_tail(w, (b - a) * e / sqrt(variance), e), log_kernel);
  }
  // The expansions converge quickly for x < (a + 1) / (a + b + 2). The rest is mirrored.
  const int lower = lambda + (at.y - at.x) > 0 ? !is_just_past_mean(b, a * at.y, at.y)
                                               : is_just_past_mean(a, b * at.x, at.x);
  const real near = lower ? a : b, far = lower ? b : a;
  if (!lower) at = mirror(at);
  if (near < TINY_SHAPE) {
    const real log_p =
        near * at.log_x - log_scaled_beta(near, far) + log_power_series(near, far * at.x, at.x);
    return tail_with_kernel(make_tail(log_p, lower), log_kernel);
  }
  const real fraction = lower_fraction(near, far * at.x, at.x, at.y, lower ? lambda : -lambda);
  return tail_from_fraction(log_kernel, fraction, lower);
}

// The logit of the quantile, refined from a guess, which may be NaN.
static OUT_OF_LINE real refine_beta_logit(real a, real b, Tail target, real guess) {
  // The first term of the power series bounds each tail, and is all there is to it far out.
  const real low = (log_tail(target, 1) + log_scaled_beta(a, b)) / a;
  const real high = -(log_tail(target, 0) + log_scaled_beta(b, a)) / b;
  if (isinf(low)) return low;
  if (isinf(high) && !target.lower) return high;
  Root root = start_root(isnan(guess) && low > 0 ? high : guess, low, high);
  for (int i = 0; i < MAX_SEARCH_STEPS; ++i) {
    const Split at = split_by_odds(exp(root.z), root.z);
    if (refine_root(&root, beta_tail(a, b, at), beta_lambda(a, b, at), target)) break;
  }
  return root.z;
}

static OUT_OF_LINE real beta_quantile_logit(real a, real b, Tail target) {
  const real w = standard_normal_quantile(target.log_p, target.lower, 1);
  const real low = fmin(a, b), high = fmax(a, b);
  real guess = NAN;
  if (low > 1) {
    // Abramowitz and Stegun (1964), 26.5.22.
    const real r = 1 / (2 * a - 1), s = 1 / (2 * b - 1), h = 2 / (r + s), bend = (w * w - 3) / 6;
    guess = quick_log(a / b) +
            2 * (w * sqrt(h + bend) / h + (s - r) * (bend + REAL(5.0) / 6 - 2 / (3 * h)));
    if (is_nearly_normal(low, w)) return guess;
  } else if (high > 1) {
    // Minus the logarithm of the larger of x and y is close to a gamma variable.
    const real side = a < b ? 1 : -1;
    guess = side *
            quick_log(expm1(exp(rough_log_gamma_quantile(low, side * w)) / (high + (low - 1) / 2)));
    if (isnan(guess)) guess = -side * INFINITY;
  }
  return refine_beta_logit(a, b, target, guess);
}

#endif
