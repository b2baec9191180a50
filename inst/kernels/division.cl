// Division and square roots that are correctly rounded, as R's are: real_divide() and real_sqrt().
//
// OpenCL promises that for doubles, but lets a float quotient be off by 2.5 units in the last place
// and a root by 3. A float program that includes this file is therefore built with the driver's
// option for correct rounding. Where the driver has none, the host defines CLMONTE_ROUGH_DIVISION,
// and the device's results are corrected here.
#ifndef CLMONTE_DIVISION_CL
#define CLMONTE_DIVISION_CL

#include <clmonte/base.cl>

#if CLMONTE_FP64 || !defined(CLMONTE_ROUGH_DIVISION)

#define real_divide(a, b) ((a) / (b))
#define real_sqrt sqrt

#else

// The device's own operations. Tests put worse ones in their place.
#ifndef ROUGH_DIVIDE
#define ROUGH_DIVIDE(a, b) ((a) / (b))
#define ROUGH_SQRT sqrt
#endif

// Both corrections start with a step of Newton's method, which leaves one of the two floats around
// the true result. fma() then gives remainders without rounding, and those tell which is nearer.

// Far enough from the ends of the range that no remainder underflows and no neighbour overflows.
INLINE int is_moderate(float x) { return (fabs(x) > 0x1p-70f) & (fabs(x) < 0x1p100f); }

// The float nearest to a / b, from a guess that is off by a few units. All three are moderate.
INLINE float nearest_quotient(float a, float b, float guess) {
  const float quotient = guess + ROUGH_DIVIDE(fma(-guess, b, a), b);
  const float rest = fma(-quotient, b, a);
  // A remainder with the sign of `a` means that the true quotient is further from 0.
  const int step = ((as_int(rest) ^ as_int(a)) >> 31) | 1;
  const float neighbour = as_float(as_int(quotient) + step);
  return fabs(fma(-neighbour, b, a)) < fabs(rest) ? neighbour : quotient;
}

INLINE float real_sqrt(float x) {
  // Small numbers are scaled up, so that no remainder underflows.
  const float scaled = x < 0x1p-60f ? x * 0x1p96f : x;
  const float guess = ROUGH_SQRT(scaled);
  const float root = guess + ROUGH_DIVIDE(fma(-guess, guess, scaled), guess + guess);
  // Tuckerman's test: the root is the nearest if root * below < x <= root * above.
  const float below = as_float(as_int(root) - 1), above = as_float(as_int(root) + 1);
  const float nearest = fma(-root, below, scaled) <= 0  ? below
                        : fma(-root, above, scaled) > 0 ? above
                                                        : root;
  const float result = x < 0x1p-60f ? nearest * 0x1p-48f : nearest;
  return x > 0 && x < INFINITY ? result : guess;
}

// For operands or results that are not moderate. The significands are divided, and scaled back.
static __attribute__((noinline)) float divide_extremes(float a, float b) {
  if (a == 0 || b == 0 || !isfinite(a) || !isfinite(b)) return a / b;
  int a_exponent, b_exponent;
  const float top = frexp(fabs(a), &a_exponent), bottom = frexp(fabs(b), &b_exponent);
  const int exponent = a_exponent - b_exponent;
  const float quotient = nearest_quotient(top, bottom, ROUGH_DIVIDE(top, bottom));
  float size = ldexp(quotient, exponent);
  // A subnormal result has now been rounded twice. That is wrong only if the first rounding landed
  // half way between two subnormals, and the second went on in the same direction.
  const float dropped = quotient - ldexp(size, -exponent);
  const int was_tie = fabs(dropped) == ldexp(1.0f, -150 - exponent);
  if (was_tie && dropped * fma(-quotient, bottom, top) > 0) size += copysign(0x1p-149f, dropped);
  return (a < 0) != (b < 0) ? -size : size;
}

INLINE float real_divide(float a, float b) {
  const float guess = ROUGH_DIVIDE(a, b);
  if (is_moderate(a) & is_moderate(b) & is_moderate(guess)) return nearest_quotient(a, b, guess);
  return a == 0 ? guess : divide_extremes(a, b);
}

#endif

#endif
