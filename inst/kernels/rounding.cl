// round() and signif() with the results of R 4.0.0 and later. The rule is the one in ?round: of the
// two neighbouring candidates take the nearer as a double, and the even one in a tie.

#ifndef CLMONTE_ROUNDING_CL
#define CLMONTE_ROUNDING_CL

#include <clmonte/elementary.cl>

#define LARGEST_POWER_OF_10 BY_PRECISION(308, 38)
#define RELIABLE_DIGITS BY_PRECISION(15, 7)

// By squaring, because pow() may be inexact even where the power is representable.
static real power_of_10(int exponent) {
  real power = 1, square = 10;
  for (int bits = abs(exponent); bits != 0; bits >>= 1, square *= square) {
    if (bits & 1) power *= square;
  }
  return exponent < 0 ? 1 / power : power;
}

static real math_round(real x, real digits) {
  if (isnan(x) || isnan(digits)) return x + digits;
  digits = floor(digits + REAL(0.5));
  if (digits == 0 || x == 0 || isinf(x)) return rint(x);
  if (digits < -LARGEST_POWER_OF_10) return 0;
  const real size = fabs(x);
  if (digits + (ilogb(size) + REAL(0.5)) * REAL(0.3010299956639812) > RELIABLE_DIGITS) return x;
  // The scale has two factors so that it can pass the largest power of ten.
  const int first = min((int)digits, LARGEST_POWER_OF_10);
  const real scale = power_of_10(first), rest = power_of_10((int)digits - first);
  const real scaled = size * scale * rest, units = floor(scaled);
  const real down = units / scale / rest, up = ceil(scaled) / scale / rest;
  const real to_down = size - down, to_up = up - size;
  const int even = units == 2 * floor(units / 2);
  return copysign(to_down < to_up || (to_down == to_up && even) ? down : up, x);
}

static real math_signif(real x, real digits) {
  if (isnan(x) || isnan(digits)) return x + digits;
  digits = fmax(round(digits), (real)1);
  if (x == 0 || isinf(x) || digits > 22) return x;
  const int places = (int)(digits - 1 - floor(log10(fabs(x))));
  const int first = min((int)abs(places), LARGEST_POWER_OF_10);
  const real scale = power_of_10(first), rest = power_of_10((int)abs(places) - first);
  if (places > 0) return rint(x * scale * rest) / scale / rest;
  const real rounded = rint(x / scale) * scale;
  return isinf(rounded) ? trunc(x / scale) * scale : rounded;
}

#endif
