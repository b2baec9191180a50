// R's special functions. Formula numbers refer to Abramowitz and Stegun (1964).

#ifndef CLMONTE_SPECIAL_CL
#define CLMONTE_SPECIAL_CL

#include <clmonte/arithmetic.cl>
#include <clmonte/log_gamma.cl>

// gamma() overflows beyond this.
#define GAMMA_LIMIT BY_PRECISION(171.62, 35.04f)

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
  return a > 0 && b > 0 && a + b < GAMMA_LIMIT ? beta_by_recurrence(a, b) : exp(math_lbeta(a, b));
}

// choose(n, k) is n (n - 1) ... (n - k + 1) / k!. If those k factors have the same sign, this is
// the size of the one nearest to 0. If they reach or cross 0, it is not positive.
static real least_factor(real n, real k) { return n < 0 ? -n : n - k + 1; }

// log(|choose(n, k)|) for a whole k >= 1. Factors of one sign multiply to a ratio of two gamma
// functions. Those on both sides of 0 do so by the reflection formula, whose sine is 0 for whole n.
static real log_choose(real n, real k) {
  if (!is_fractional(n)) n = rint(n);
  if (isinf(n) || (isinf(k) && n < 0)) return NAN;
  if (isinf(k)) return -INFINITY;
  const real least = least_factor(n, k);
  if (least == 1) return 0;
  const int one_sign = least > 0;
  const real beta = log_beta(one_sign ? k : n + 1, one_sign ? least : k - n);
  const real rest = quick_log(one_sign ? k : fabs(sinpi(n)) / MATH_PI);
  return one_sign ? -(beta + rest) : beta + rest;
}

static real math_lchoose(real n, real k) {
  if (isunordered(n, k)) return n + k;
  k = rint(k);
  return k > 1 ? log_choose(n, k) : quick_log(k == 1 ? fabs(n) : k == 0);
}

static int is_odd(real whole) { return REAL(0.5) * whole != floor(REAL(0.5) * whole); }

// Fewer factors than this are multiplied out, which covers every whole result below 2^53.
#define MANY_FACTORS 30

static real math_choose(real n, real k) {
  if (isunordered(n, k)) return n + k;
  k = rint(k);
  if (k < 1) return k == 0;
  const int whole = !is_fractional(n);
  const real least = least_factor(rint(n), k);
  if (whole && least <= 0) return 0;
  // For whole n, cancelling against k! leaves least - 1 factors. A negative n keeps its own while
  // they are few, since R's last digits are those of that product.
  const int cancels = whole && least <= k && (n > 0 || k >= MANY_FACTORS);
  const real count = cancels ? least - 1 : k, top = cancels ? k + count : n;
  real size = 1;
  if (count < MANY_FACTORS && isfinite(k)) {
    // One ratio at a time, from the top: in this order the rounding errors are the same as R's.
    for (int i = 0; i < count; ++i) size *= real_divide(fabs(top - i), (real)(i + 1));
  } else {
    size = exp(log_choose(n, k));
  }
  if (whole) size = rint(size);
  // All but the first `positives` factors are negative. Their number may be too large to be exact.
  const real positives = n < 0 ? 0 : floor(n) + 1;
  return k > positives && is_odd(k) != is_odd(positives) ? -size : size;
}

#endif
