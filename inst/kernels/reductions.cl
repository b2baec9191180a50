// The reductions of the table in src/ir/operations.cpp. Each has a state and four functions:
// <name>_start(), <name>_add(state, x), <name>_merge(state, state) and <name>_result(state).
#ifndef CLMONTE_REDUCTIONS_CL
#define CLMONTE_REDUCTIONS_CL

#include <clmonte/arithmetic.cl>

// R sums in extended precision. Carrying each addition's rounding error along (TwoSum; Ogita, Rump
// and Oishi 2005, doi:10.1137/030601818) gives the same double in nearly every case.
typedef Pair Sum;

static Sum sum_start(void) {
  const Sum zero = {0, 0};
  return zero;
}

static Sum sum_add(Sum sum, real x) {
  const real high = sum.high + x;
  const real taken = high - sum.high;
  Sum next = {high, sum.low + ((sum.high - (high - taken)) + (x - taken))};
#if !CLMONTE_FP64
  // Over millions of floats the errors' own sum would lose its digits, so it is folded back.
  const real folded = next.high + next.low;
  if (isfinite(folded)) {
    next.low -= folded - next.high;
    next.high = folded;
  }
#endif
  return next;
}

static Sum sum_merge(Sum a, Sum b) {
  a.low += b.low;
  return sum_add(a, b.high);
}

static real sum_result(Sum sum) { return isfinite(sum.high) ? sum.high + sum.low : sum.high; }

typedef struct {
  Sum sum;
  long count;
} Mean;

static Mean mean_start(void) {
  const Mean empty = {{0, 0}, 0};
  return empty;
}

static Mean mean_add(Mean mean, real x) {
  const Mean next = {sum_add(mean.sum, x), mean.count + 1};
  return next;
}

static Mean mean_merge(Mean a, Mean b) {
  const Mean both = {sum_merge(a.sum, b.sum), a.count + b.count};
  return both;
}

static real mean_result(Mean mean) {
  const real n = (real)mean.count;
  const real rough = real_divide(mean.sum.high, n);
  const real rest = fma(-rough, n, mean.sum.high) + mean.sum.low;
  return isfinite(rough) ? rough + real_divide(rest, n) : rough;
}

// Adds a subtotal of `count` elements that a loop has summed plainly.
static Sum sum_add_many(Sum sum, real subtotal, long count) { return sum_add(sum, subtotal); }

static Mean mean_add_many(Mean mean, real subtotal, long count) {
  const Mean next = {sum_add(mean.sum, subtotal), mean.count + count};
  return next;
}

typedef struct {
  long total;
  int missing;
} IntegerSum;

static IntegerSum integer_sum_start(void) {
  const IntegerSum zero = {0, 0};
  return zero;
}

static IntegerSum integer_sum_merge(IntegerSum a, IntegerSum b) {
  const IntegerSum both = {a.total + b.total, a.missing | b.missing};
  return both;
}

static IntegerSum integer_sum_add(IntegerSum sum, int x) {
  const IntegerSum one = {x, x == NA_INT};
  return integer_sum_merge(sum, one);
}

static real integer_sum_result(IntegerSum sum) { return sum.missing ? NA_REAL : (real)sum.total; }

// The same, with every digit even where `real` is float. NA is LONG_MIN.
#define exact_sum_start integer_sum_start
#define exact_sum_merge integer_sum_merge
#define exact_sum_add integer_sum_add
static long exact_sum_result(IntegerSum sum) { return sum.missing ? LONG_MIN : sum.total; }

static Sum prod_start(void) {
  const Sum one = {1, 0};
  return one;
}

static Sum prod_merge(Sum a, Sum b) { return pair_product(a, b); }

static Sum prod_add(Sum product, real x) {
  const Sum factor = {x, 0};
  return pair_product(product, factor);
}

static real prod_result(Sum product) { return sum_result(product); }

// The reductions whose state is their result, and is merged like one more element.
#define SIMPLE_REDUCTION(name, type, start, combined)           \
  static type name##_start(void) { return start; }              \
  static type name##_merge(type a, type b) { return combined; } \
  static type name##_add(type a, type b) { return combined; }   \
  static type name##_result(type a) { return a; }

// NA beats NaN, which beats any number.
static real first_missing(real a, real b) {
  return isnan(b) && !(isnan(a) && real_is_nan(b)) ? b : a;
}

SIMPLE_REDUCTION(min, real, INFINITY, b < a ? b : first_missing(a, b))
SIMPLE_REDUCTION(max, real, -INFINITY, b > a ? b : first_missing(a, b))
SIMPLE_REDUCTION(integer_min, int, INT_MAX, min(a, b))
SIMPLE_REDUCTION(integer_max, int, -INT_MAX, integer_result(a, b, max(a, b)))
SIMPLE_REDUCTION(index_min, long, 1L << 52, min(a, b))
SIMPLE_REDUCTION(count, long, 0, a + b)
SIMPLE_REDUCTION(any, int, 0, logical_or(a, b))
SIMPLE_REDUCTION(all, int, 1, logical_and(a, b))

// Merges the states of a work-group, whose size is a power of two, into shared[0].
#define MERGE_GROUP(name, state, shared)                                           \
  do {                                                                             \
    const uint me = get_local_id(0);                                               \
    (shared)[me] = (state);                                                        \
    for (uint gap = get_local_size(0) / 2; gap > 0; gap /= 2) {                    \
      barrier(CLK_LOCAL_MEM_FENCE);                                                \
      if (me < gap) (shared)[me] = name##_merge((shared)[me], (shared)[me + gap]); \
    }                                                                              \
  } while (0)

#endif
