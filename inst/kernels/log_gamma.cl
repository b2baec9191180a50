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

// Formula 6.2.2, for modest arguments too.
static real beta_by_recurrence(real a, real b) {
  return gamma_by_recurrence(a) / gamma_by_recurrence(a + b) * gamma_by_recurrence(b);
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

// With gamma(x) = (x / e)^x g(x), formula 6.2.2 becomes
//   B(a, b) = p^a q^b g(a) g(b) / g(a + b),  where p = a / (a + b) and q = 1 - p.
// The huge factors have cancelled, and g varies only as 1 / sqrt(x). This is log(g(x) sqrt(x)).
static real log_gamma_residue(real x) {
  if (x >= STIRLING_FROM) return MATH_LOG_SQRT_2PI + stirling_error(x);
  return quick_log(gamma_by_recurrence(1 + x)) + x - (x + REAL(0.5)) * quick_log(x);
}

static real log_beta(real a, real b) {
  const real least = fmin(a, b), most = fmax(a, b), sum = a + b, p = least / sum;
  // Small whole arguments give exact factorials, so that log(B(1, 1)) is 0.
  if (most < STIRLING_FROM) return quick_log(beta_by_recurrence(least, most));
  const real log_least = quick_log(least);
  const real log_p = p < MATH_SMALLEST ? log_least - quick_log(sum) : quick_log(p);
  const real residues = log_gamma_residue(least) + (stirling_error(most) - stirling_error(sum));
  return least * log_p + (most - REAL(0.5)) * quick_log1p(-p) - REAL(0.5) * log_least + residues;
}

// Recurrence 6.3.5, then the series 6.3.18.
static real digamma(real x) {
  real steps = 0;
  for (; x < STIRLING_FROM; x += 1) steps += 1 / x;
  const real r = 1 / x;
  return quick_log(x) - r * (REAL(0.5) + r * POLYNOMIAL(DIGAMMA_SERIES, r * r)) - steps;
}

#endif
