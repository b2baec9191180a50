// R's arithmetic and logic, where they differ from C's.
#ifndef CLMONTE_ARITHMETIC_CL
#define CLMONTE_ARITHMETIC_CL

#include <clmonte/division.cl>

static int narrow_integer(long x) { return x > INT_MAX || x < -INT_MAX ? NA_INT : (int)x; }

// `result` of an operation on a and b: NA if either is, or on overflow.
static int integer_result(int a, int b, long result) {
  return a == NA_INT || b == NA_INT ? NA_INT : narrow_integer(result);
}

static int real_to_integer(real x) { return fabs(x) < 0x1p31f ? (int)x : NA_INT; }

// NaN becomes a position that no vector has.
static long real_to_index(real x) {
  return fabs(x) < 0x1p52f ? (long)x : x > 0 ? 1L << 52 : -(1L << 52);
}

static int logical_and(int a, int b) { return a == 0 || b == 0 ? 0 : min(a, b); }

static int logical_or(int a, int b) { return a == 1 || b == 1 ? 1 : a | b; }

// R's is.nan(): NA is the NaN whose low bits are NA_REAL's.
static int real_is_nan(real x) {
#if CLMONTE_FP64
  return isnan(x) && (uint)as_ulong(x) != (uint)as_ulong(NA_REAL);
#else
  return isnan(x) && (as_uint(x) << 10) != (as_uint(NA_REAL) << 10);
#endif
}

static int integer_quotient(int a, int b) {
  if (a == NA_INT || b == NA_INT || b == 0) return NA_INT;
  return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static int integer_modulo(int a, int b) {
  if (a == NA_INT || b == NA_INT || b == 0) return NA_INT;
  const int rest = a % b;
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

// Positions are not negative, and nearly always fit 32 bits, where division is far quicker.
static long index_quotient(long a, long b) {
  if (a < b || b <= 0) return 0;
  return (a >> 32) == 0 ? (long)((uint)a / (uint)b) : a / b;
}

static long index_modulo(long a, long b) { return a - index_quotient(a, b) * b; }

// The greatest whole number that does not exceed the exact a / b. Rounding can only have carried
// the ratio up to the next one, which then leaves a remainder of the sign opposite to b's.
static real real_quotient(real a, real b) {
  const real whole = floor(real_divide(a, b));
  const real rest = whole == 0 ? a : fma(-whole, b, a);
  const int overshoots = b < 0 ? rest > 0 : rest < 0;
  return whole + (overshoots && fabs(whole) <= 0x1p52f ? -1 : 0);
}

static real real_modulo(real a, real b) {
  if (isunordered(a, b)) return a + b;
  const real whole = trunc(real_divide(a, b));
  const real rest = fabs(whole) < 0x1p23f && isfinite(b) ? fma(-whole, b, a) : fmod(a, b);
  return rest == 0 ? 0 : (rest < 0) != (b < 0) ? rest + b : rest;
}

// A number as the unevaluated sum of two (Dekker 1971, doi:10.1007/BF01397083).
typedef struct {
  real high, low;
} Pair;

static Pair pair_product(Pair a, Pair b) {
  const real high = a.high * b.high;
  const Pair product = {high, fma(a.high, b.high, -high) + fma(a.high, b.low, a.low * b.high)};
  return product;
}

#endif
