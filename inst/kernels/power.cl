// R's `^` and log10().
#ifndef CLMONTE_POWER_CL
#define CLMONTE_POWER_CL

#include <clmonte/arithmetic.cl>
#include <clmonte/elementary.cl>

// A CPU driver's pow() takes four times as long as R's. This errs by about |y| units in the last
// place, so it leaves large y, and results that may be whole numbers, to the driver.
static real general_power(real x, real y) {
#if CLMONTE_LANES > 1 && CLMONTE_FP64
  const real logarithm = quick_log(x), back = exp(logarithm), exponent = y * logarithm;
  const real rough = exp(exponent);
  const real result = fma(rough, fma(y, logarithm, -exponent) + y * (x - back) / back, rough);
  const int is_safe = fabs(y) <= 16 && fabs(logarithm) < 700 && fabs(exponent) < 700;
  if (is_safe && fabs(result - rint(result)) > 1e-13 * result) return result;
#endif
  return pow(x, y);
}

// OpenCL allows pow() an error of 16 units, but users count on 10^3 being 1000.
static real real_power(real x, real y) {
  if (x == 1 || y == 0) return 1;
  if (isunordered(x, y)) return x + y;
  // Exact roots first, so that 81^0.25 is 3.
  while (y != rint(y) && 16 * y == rint(16 * y)) {
    const real root = real_sqrt(x);
    if (fma(root, root, -x) != 0) break;
    x = root;
    y *= 2;
  }
  if (y == rint(y) && fabs(y) <= 1024) {
    Pair power = {1, 0}, base = {x, 0};
    for (int n = (int)fabs(y); n != 0; n >>= 1) {
      if (n & 1) power = pair_product(power, base);
      base = pair_product(base, base);
    }
    const real inverse = real_divide((real)1, power.high);
    const real residual = fma(-inverse, power.high, 1) - inverse * power.low;
    const real result = y > 0 ? power.high + power.low : fma(inverse, residual, inverse);
    if (isnormal(result) && isnormal(power.high * 0x1p-60f)) return result;
  }
  if (x < 0 && (y != rint(y) || isinf(y))) return NAN;
  if (x == 0) return y > 0 ? 0 : INFINITY;
  return y == 0.5f ? real_sqrt(x) : general_power(x, y);
}

// Exact at powers of ten, so that floor(log10(x)) counts digits.
static real real_log10(real x) {
  if (isnan(x)) return x;
  const real result = log10(x);
  const real whole = rint(result);
  return fabs(result - whole) < 1e-5f && real_power(10, whole) == x ? whole : result;
}

#endif
