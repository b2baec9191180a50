// R's special functions. Formula numbers refer to Abramowitz and Stegun (1964).

#ifndef CLMONTE_SPECIAL_CL
#define CLMONTE_SPECIAL_CL

#include <clmonte/log_gamma.cl>

// gamma() overflows beyond this.
#define GAMMA_LIMIT BY_PRECISION(171.62, 35.04f)

// R multiplies binomial coefficients out below this k, and takes logarithms from there on.
#define CHOOSE_BY_PRODUCT 30

static __constant real TRIGAMMA_SERIES[] = {7.0 / 6,  -691.0 / 2730, 5.0 / 66, -1.0 / 30,
                                            1.0 / 42, -1.0 / 30,     1.0 / 6};

static real math_cospi(real x) { return isnan(x) ? x : cospi(x); }

static real math_sinpi(real x) { return isnan(x) ? x : sinpi(x); }

static real math_tanpi(real x) {
  if (isnan(x)) return x;
  const real reduced = x - rint(x);
  if (fabs(reduced) == REAL(0.5)) return NAN;
  return fabs(reduced) == REAL(0.25) ? 4 * reduced : sinpi(reduced) / cospi(reduced);
}

static int is_gamma_pole(real x) { return x <= 0 && x == floor(x); }

// Negative arguments go through the reflection formula 6.1.17, here and below.
static real math_gamma(real x) {
  if (isnan(x)) return x;
  if (is_gamma_pole(x)) return NAN;
  const real of_size = fabs(x) > GAMMA_LIMIT ? INFINITY : gamma_by_recurrence(fabs(x));
  return x > 0 ? of_size : -MATH_PI / sinpi(x) / (x * of_size);
}

static real math_lgamma(real x) {
  if (isnan(x)) return x;
  if (is_gamma_pole(x)) return INFINITY;
  const real of_size = log_gamma(fabs(x));
  return x > 0 ? of_size : log(MATH_PI / fabs(sinpi(x))) - log(-x) - of_size;
}

static real math_digamma(real x) {
  if (isnan(x)) return x;
  if (is_gamma_pole(x)) return NAN;
  const real of_positive = digamma(x > 0 ? x : 1 - x);
  return x > 0 ? of_positive : of_positive - MATH_PI * cospi(x) / sinpi(x);
}

// Recurrence 6.4.6, then the series 6.4.12.
static real math_trigamma(real x) {
  if (isnan(x)) return x;
  if (is_gamma_pole(x)) return INFINITY;
  real y = x > 0 ? x : 1 - x, steps = 0;
  for (; y < STIRLING_FROM; y += 1) steps += 1 / (y * y);
  const real r = 1 / y;
  const real of_positive =
      steps + r * (1 + r * (REAL(0.5) + r * POLYNOMIAL(TRIGAMMA_SERIES, r * r)));
  if (x > 0) return of_positive;
  const real cosecant = MATH_PI / sinpi(x);
  return cosecant * cosecant - of_positive;
}

static real math_lbeta(real a, real b) {
  if (isnan(a) || isnan(b)) return a + b;
  if (a < 0 || b < 0) return NAN;
  if (a == 0 || b == 0) return INFINITY;
  return isinf(a + b) ? -INFINITY : log_beta(a, b);
}

static real math_beta(real a, real b) {
  if (a > 0 && b > 0 && a + b < GAMMA_LIMIT) {
    return gamma_by_recurrence(a) / gamma_by_recurrence(a + b) * gamma_by_recurrence(b);
  }
  return exp(math_lbeta(a, b));
}

static OUT_OF_LINE real math_lchoose(real n, real k) {
  if (isnan(n) || isnan(k)) return n + k;
  k = rint(k);
  if (k < 2) return k < 0 ? -INFINITY : k == 0 ? 0 : log(fabs(n));
  if (n < 0) n = k - 1 - n;
  if (!is_fractional(n)) {
    n = rint(n);
    if (n - k < 2) return n < k ? -INFINITY : n == k ? 0 : log(n);
  }
  if (n >= k - 1) return -log1p(n) - math_lbeta(n - k + 1, k + 1);
  return math_lbeta(n + 1, k - n) + log(fabs(sinpi(n)) / MATH_PI);
}

static real math_choose(real n, real k) {
  if (isnan(n) || isnan(k)) return n + k;
  k = rint(k);
  const int whole = !is_fractional(n);
  real unit = 1;
  if (k >= CHOOSE_BY_PRODUCT) {
    const real negative_factors = clamp(k - 1 - floor(n), (real)0, k);
    if (fmod(negative_factors, (real)2) == 1) unit = -1;
    if (n < 0) n = k - 1 - n;
  }
  if (whole && n >= 0 && n - k < k) k = rint(n) - k;
  if (k <= 0) return k == 0 ? unit : 0;
  real value = unit * n;
  if (k < CHOOSE_BY_PRODUCT) {
    for (int j = 2; j <= k; ++j) value *= (n - j + 1) / j;
  } else {
    value = unit * exp(math_lchoose(n, k));
  }
  return whole ? rint(value) : value;
}

#endif
