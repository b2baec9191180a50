// Constants and small functions that the special functions and distributions share.

#ifndef CLMONTE_ELEMENTARY_CL
#define CLMONTE_ELEMENTARY_CL

#include <clmonte/variates.cl>

#if CLMONTE_FP64
#define BY_PRECISION(in_double, in_float) (in_double)
#else
#define BY_PRECISION(in_double, in_float) (in_float)
#endif

#define MATH_EPSILON BY_PRECISION(DBL_EPSILON, FLT_EPSILON)
#define MATH_SMALLEST BY_PRECISION(DBL_MIN, FLT_MIN)
#define MATH_PI REAL(3.141592653589793)
#define MATH_LOG_2 REAL(0.6931471805599453)
#define MATH_LOG_SQRT_2PI REAL(0.9189385332046728)
#define MATH_INV_SQRT_2PI REAL(0.3989422804014327)

// For long routines: GPU compilers otherwise copy them into every call, and take seconds over it.
#define OUT_OF_LINE __attribute__((noinline))

// Coefficients come highest power first.
#define POLYNOMIAL(coefficients, x) horner(coefficients, sizeof(coefficients) / sizeof(real), x)

static real horner(__constant real* coefficients, int count, real x) {
#pragma OPENCL FP_CONTRACT ON
  real sum = coefficients[0];
#pragma unroll
  for (int i = 1; i < count; ++i) sum = sum * x + coefficients[i];
  return sum;
}

// A CPU driver's scalar logarithms take four times as long as these, which err by about one more
// unit in the last place. A GPU's own are as quick.
#if CLMONTE_LANES > 1 && CLMONTE_FP64
INLINE real quick_log(real x) {
#pragma OPENCL FP_CONTRACT ON
  if (!(x >= DBL_MIN && x <= DBL_MAX)) return log(x);
  // x = m * 2^k, with m between sqrt(1/2) and sqrt(2)
  const long k = (as_long(x) - as_long(M_SQRT1_2)) >> (DBL_MANT_DIG - 1);
  const real m = as_real(as_ulong(x) - ((ulong)k << (DBL_MANT_DIG - 1)));
  const real s = (m - 1) / (m + 1), square = s * s;
  return k * MATH_LOG_2 + s * LOG_SERIES(square);
}

INLINE real quick_log1p(real x) {
  const real sum = 1 + x;
  return sum > 0 && sum <= DBL_MAX ? quick_log(sum) + (x - (sum - 1)) / sum : log(sum);
}
#else
#define quick_log log
#define quick_log1p log1p
#endif

// For x <= 0. expm1() is slow, and is needed only next to 0.
static real one_minus_exp(real x) { return x < REAL(-0.125) ? 1 - exp(x) : 0 - expm1(x); }

// log(1 - exp(x)) for x <= 0, by the split of Maechler (2012).
static real log_one_minus_exp(real x) {
  return x > -MATH_LOG_2 ? quick_log(one_minus_exp(x)) : quick_log1p(-exp(x));
}

// R takes a number this close to a whole one for a count.
static int is_fractional(real x) { return fabs(x - rint(x)) > REAL(1e-7) * fmax(fabs(x), (real)1); }

static int is_count(real x) { return x >= 0 && x < INFINITY && !is_fractional(x); }

// floor(), with R's allowance for a count that rounding has left just short.
static real count_below(real x) { return floor(x + REAL(1e-7)); }

#endif
