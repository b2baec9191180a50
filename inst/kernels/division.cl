// Division and square roots that are correctly rounded, as R's are: real_divide(), real_sqrt() and
// their lane forms.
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
#define vreal_divide real_divide
#define real_sqrt sqrt
#define vreal_sqrt sqrt

#else

// The device's own operations. Tests put worse ones in their place.
#ifndef ROUGH_DIVIDE
#define ROUGH_DIVIDE(a, b) ((a) / (b))
#define ROUGH_SQRT sqrt
#endif

#define V(name) name
#include <clmonte/division_body.cl>
#undef V
#define V(name) v##name
#include <clmonte/division_body.cl>
#undef V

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

#if CLMONTE_LANES == 1
#define vreal_divide real_divide
#else
INLINE vfloat vreal_divide(vfloat a, vfloat b) {
  const vfloat guess = ROUGH_DIVIDE(a, b);
  if (all(vis_moderate(a) & vis_moderate(b) & vis_moderate(guess))) {
    return vnearest_quotient(a, b, guess);
  }
  float tops[CLMONTE_LANES], bottoms[CLMONTE_LANES];
  store_lanes(a, tops);
  store_lanes(b, bottoms);
  for (int lane = 0; lane < CLMONTE_LANES; ++lane) {
    tops[lane] = real_divide(tops[lane], bottoms[lane]);
  }
  return load_lanes(tops);
}
#endif

#endif

#endif
