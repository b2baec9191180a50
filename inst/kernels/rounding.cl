// R's round() and signif(). Both count how many steps of 10^-places make up x, and turn a whole
// count back into a number. They differ in how they settle a count that is close to a half.

#ifndef CLMONTE_ROUNDING_CL
#define CLMONTE_ROUNDING_CL

#include <clmonte/arithmetic.cl>
#include <clmonte/elementary.cl>

#define LOG10_OF_2 REAL(0.3010299956639812)
#define LARGEST_DECADE BY_PRECISION(DBL_MAX_10_EXP, FLT_MAX_10_EXP)

// Asked for more significant digits than these, round() and signif() leave x as it is.
#define ROUND_DIGITS BY_PRECISION(15, 7)
#define SIGNIF_DIGITS BY_PRECISION(22, 8)

// 10^places is `twos` times `fives`, or over `fives` if `divides`. The power of two scales exactly,
// and keeping it apart lets the places of subnormal numbers be reached without overflow.
typedef struct {
  real twos, fives;
  int divides;
} DecimalScale;

// By repeated squaring. Beyond 5^22 that rounds, and in the same way as R's results do.
static DecimalScale decimal_scale(int places) {
  DecimalScale scale = {1, 1, places < 0};
  real two = places < 0 ? REAL(0.5) : 2, five = 5;
  for (uint bits = abs(places); bits != 0; bits >>= 1, two *= two, five *= five) {
    scale.twos *= bits & 1 ? two : 1;
    scale.fives *= bits & 1 ? five : 1;
  }
  return scale;
}

static real to_steps(real x, DecimalScale scale) {
  x *= scale.twos;
  return scale.divides ? real_divide(x, scale.fives) : x * scale.fives;
}

static real from_steps(real steps, DecimalScale scale) {
  return real_divide(scale.divides ? steps * scale.fives : real_divide(steps, scale.fives),
                     scale.twos);
}

// The nearer of the two decimals around x, as they are represented, and the even one in a tie.
static real math_round(real x, real digits) {
  if (isunordered(x, digits)) return x + digits;
  const real places = floor(digits + REAL(0.5));
  if (digits == 0 || x == 0 || isinf(x)) return rint(x);
  if (places < -LARGEST_DECADE) return 0;
  // All numbers between two powers of two count as having the same digits before the point.
  if (places + (ilogb(x) + REAL(0.5)) * LOG10_OF_2 > ROUND_DIGITS) return x;
  DecimalScale scale = decimal_scale((int)places);
  // R's results for negative places are those of a reciprocal rounded to a double.
  if (CLMONTE_FP64 && scale.divides) {
    scale.fives = 1 / scale.fives;
    scale.divides = 0;
  }
  const real steps = to_steps(x, scale), count = rint(steps);
  const real first = from_steps(count, scale);
  const real second = from_steps(count + sign(steps - count), scale);
  const real lead = fabs(second - x) - fabs(first - x);
  return copysign(lead > 0 || (lead == 0 && !((long)count & 1)) ? first : second, x);
}

// The count of steps is itself rounded to the nearest whole number, and to the even one in a tie.
static real math_signif(real x, real digits) {
  if (isunordered(x, digits)) return x + digits;
  const real kept = fmax(floor(digits + REAL(0.5)), (real)1);
  if (kept > SIGNIF_DIGITS || x == 0 || isinf(x)) return x;
  const DecimalScale scale = decimal_scale((int)(kept - 1 - floor(log10(fabs(x)))));
  const real steps = to_steps(x, scale), nearest = from_steps(rint(steps), scale);
  return isinf(nearest) ? from_steps(trunc(steps), scale) : nearest;
}

#endif
