// The gamma function and its relatives for positive, finite arguments, without checks.
// Formula numbers refer to Abramowitz and Stegun (1964).

#ifndef CLMONTE_LOG_GAMMA_CL
#define CLMONTE_LOG_GAMMA_CL

#include <clmonte/elementary.cl>

// The asymptotic series here reach full precision from this argument on.
#define STIRLING_FROM 10

// Fitted by tools/fit-coefficients.py.
static __constant real RECIPROCAL_GAMMA_TOP[] = {
    0.00013131783166390283, -0.0013144873795346626, 2.0900607479639857e-05, 0.020088785068262945,
    -0.08808025698871572,   -0.41349041023711824,   -0.09457151363777941,   0.5772156649015329};
static __constant real RECIPROCAL_GAMMA_BOTTOM[] = {
    7.251323356847031e-05, 0.0007876546011442371, 0.006539600866825921, 0.0357839582173814,
    0.15389760609972147,   0.46137540504556,      0.9724381925397464,   1.0};

static __constant real STIRLING_SERIES[] = {1.0 / 156,  -691.0 / 360360, 1.0 / 1188, -1.0 / 1680,
                                            1.0 / 1260, -1.0 / 360,      1.0 / 12};
static __constant real DIGAMMA_SERIES[] = {1.0 / 12,  -691.0 / 32760, 1.0 / 132, -1.0 / 240,
                                           1.0 / 252, -1.0 / 120,     1.0 / 12};

// 1 / gamma(1 + z) - 1 for |z| <= 1/2.
static real reciprocal_gamma_excess(real z) {
  return z * POLYNOMIAL(RECIPROCAL_GAMMA_TOP, z) / POLYNOMIAL(RECIPROCAL_GAMMA_BOTTOM, z);
}

// gamma(x) / gamma(1 + z) where z = x - rint(x). Rising order keeps factorials exact.
static real gamma_recurrence(real x) {
  const real z = x - rint(x);
  const int factors = (int)rint(x);
  real product = 1;
  for (int i = 1; i < factors; ++i) product *= z + i;
  return factors == 0 ? 1 / x : product;
}

// Takes x steps, so x must be modest.
static real gamma_by_recurrence(real x) {
  return gamma_recurrence(x) / (1 + reciprocal_gamma_excess(x - rint(x)));
}

// What Stirling's formula leaves out of log(gamma(x)), for x >= STIRLING_FROM (6.1.40).
static real stirling_error(real x) {
  const real r = 1 / x;
  return r * POLYNOMIAL(STIRLING_SERIES, r * r);
}

static real log_gamma(real x) {
  if (x >= STIRLING_FROM)
    return (x - REAL(0.5)) * (quick_log(x) - 1) + (MATH_LOG_SQRT_2PI - REAL(0.5)) +
           stirling_error(x);
  // Two logarithms keep the relative precision around the zeros at 1 and 2.
  const real recurrence = x < REAL(0.5) ? -quick_log(x) : quick_log(gamma_recurrence(x));
  return recurrence - quick_log1p(reciprocal_gamma_excess(x - rint(x)));
}

// log(gamma(1 + x)), precise for tiny x too.
static real log_gamma_1p(real x) {
  return x < REAL(0.5) ? -quick_log1p(reciprocal_gamma_excess(x)) : log_gamma(1 + x);
}

// Stirling's formula is cancelled by hand for large arguments, where the three terms dwarf the sum.
static real log_beta(real a, real b) {
  const real low = fmin(a, b), high = fmax(a, b), sum = a + b;
  if (high < STIRLING_FROM) {
    return quick_log(gamma_by_recurrence(low) / gamma_by_recurrence(sum) *
                     gamma_by_recurrence(high));
  }
  const real from_high =
      (high - REAL(0.5)) * quick_log1p(-low / sum) + (stirling_error(high) - stirling_error(sum));
  if (low < STIRLING_FROM)
    return from_high + quick_log(gamma_by_recurrence(low)) + low * (1 - quick_log(sum));
  return from_high + low * quick_log(low / sum) - REAL(0.5) * quick_log(low) + MATH_LOG_SQRT_2PI +
         stirling_error(low);
}

// Recurrence 6.3.5, then the series 6.3.18.
static real digamma(real x) {
  real steps = 0;
  for (; x < STIRLING_FROM; x += 1) steps += 1 / x;
  const real r = 1 / x;
  return quick_log(x) - r * (REAL(0.5) + r * POLYNOMIAL(DIGAMMA_SERIES, r * r)) - steps;
}

#endif
