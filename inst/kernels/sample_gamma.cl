// Gamma variates, from which the beta, chi-squared, t, F and negative binomial ones are made.
// They are inlined so that the stream stays in registers and the set-up can leave a loop of draws.

#ifndef CLMONTE_SAMPLE_GAMMA_CL
#define CLMONTE_SAMPLE_GAMMA_CL

#include <clmonte/elementary.cl>

// Marsaglia and Tsang (2000), for shapes from 1 on. The logarithm of the acceptance probability is
// 3 d times what log(1 + t) leaves after its cubic. Bounding that remainder gives a squeeze that
// tightens as the shape grows, so that a GPU's lanes seldom wait for one that takes logarithms.
// The caller draws the first normal variate, z, because those are cheaper in pairs.
INLINE real draw_gamma_from_1(Stream* stream, real shape, real z) {
  const real d = shape - REAL(1.0) / 3, c = rsqrt(d) * (REAL(1.0) / 3);
  for (;; z = draw_norm(stream)) {
    const real t = c * z, u = draw_unif(stream), root = 1 + t;
    if (root <= 0) continue;
    if ((1 - u) * (t < 0 ? root : 1) > REAL(0.75) * (d * t * t) * (t * t) ||
        quick_log(u) < 3 * d * (quick_log1p(t) - t * (1 - t * (REAL(0.5) - t * (REAL(1.0) / 3))))) {
      return d * (root * root * root);
    }
  }
}

// A gamma variate of scale 1 is body * exp(log_factor). Small shapes need the second part, which
// underflows when it is multiplied out.
typedef struct {
  real body, log_factor;
} GammaParts;

INLINE GammaParts draw_gamma_parts(Stream* stream, real shape, real z) {
  GammaParts parts = {draw_gamma_from_1(stream, shape < 1 ? shape + 1 : shape, z), 0};
  if (shape < 1) parts.log_factor = -draw_exp(stream) / shape;
  return parts;
}

INLINE real draw_gamma(Stream* stream, real shape) {
  const GammaParts parts = draw_gamma_parts(stream, shape, draw_norm(stream));
  return shape < 1 ? parts.body * exp(parts.log_factor) : parts.body;
}

// Multiplies out the parts where the plain product fails: an exponential that overflows although
// the result does not, or 0 times infinity. Only shapes so small that log_factor outweighs any body
// can take the body out of range.
static real multiply_wide(real body, real log_factor) {
  const real root = exp(REAL(0.5) * log_factor);
  return clamp(body, MATH_SMALLEST, 1 / MATH_SMALLEST) * root * root;
}

// Two shapes next to the smallest number could both give an infinite log_factor, and the difference
// would be NaN. The ratio of their variates is 0 or infinite, with odds b : a, and that still holds
// after both are multiplied by this power of two.
INLINE real shape_lift(real a, real b) {
  return a + b < 128 * MATH_SMALLEST ? 256 / MATH_EPSILON : 1;
}

// A gamma variate of shape a over an independent one of shape b. Apply shape_lift() to both first.
INLINE GammaParts draw_gamma_ratio(Stream* stream, real a, real b) {
  real first, second;
  draw_norm_pair(stream, &first, &second);
  const GammaParts top = draw_gamma_parts(stream, a, first);
  const GammaParts bottom = draw_gamma_parts(stream, b, second);
  const GammaParts ratio = {top.body / bottom.body, top.log_factor - bottom.log_factor};
  return ratio;
}

#endif
