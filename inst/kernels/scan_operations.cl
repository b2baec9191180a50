// What scan.cl can accumulate, chosen by a SCAN_* macro. Each operation has the types Element and
// State, an element NEUTRAL that changes no state, and these functions:
// state_start(), state_add(state, x), state_merge(earlier, later) and state_result(state, x).
#ifndef CLMONTE_SCAN_OPERATIONS_CL
#define CLMONTE_SCAN_OPERATIONS_CL

#include <clmonte/reductions.cl>

// In R the first NA or NaN fills the rest of the result. Hardware may not keep the two apart.
INLINE real unless_missing(real earlier, real later, real result) {
  return isnan(earlier) ? earlier : isnan(later) ? later : result;
}

#if defined(SCAN_REAL_SUM)

typedef real Element;
typedef Pair State;
#define NEUTRAL 0

INLINE State state_start(void) {
  const State zero = {0, 0};
  return zero;
}

INLINE State state_add(State sum, real x) {
  State next = pair_add(sum, x);
  if (isnan(next.high)) next.high = unless_missing(sum.high, x, next.high);
  return next;
}

INLINE State state_merge(State earlier, State later) {
  earlier.low += later.low;
  return state_add(earlier, later.high);
}

INLINE real state_result(State sum, real x) {
  return is_in_range(sum) ? sum.high + sum.low : sum.high;
}

#elif defined(SCAN_REAL_PRODUCT)

typedef real Element;
typedef Product State;
#define NEUTRAL 1

INLINE State state_start(void) { return prod_start(); }

INLINE State state_merge(State earlier, State later) {
  State both = prod_merge(earlier, later);
  both.fraction.high =
      unless_missing(earlier.fraction.high, later.fraction.high, both.fraction.high);
  return both;
}

INLINE State state_add(State product, real x) {
  const State factor = {{x, 0}, 0};
  return state_merge(product, prod_rescaled(factor));
}

INLINE real state_result(State product, real x) { return prod_result(product); }

#elif defined(SCAN_INTEGER_SUM)

// One overflow makes every later sum NA, so the state has the extremes of the sums so far. It
// stops at the first NA. IntegerTotal in src/ops/scan.cpp has the same layout.
typedef int Element;
typedef struct {
  long total, least, most, missing;
} State;
#define NEUTRAL 0

INLINE State state_start(void) {
  const State zero = {0, 0, 0, 0};
  return zero;
}

INLINE State state_merge(State earlier, State later) {
  const State both = {earlier.total + later.total, min(earlier.least, earlier.total + later.least),
                      max(earlier.most, earlier.total + later.most), later.missing};
  return earlier.missing ? earlier : both;
}

INLINE State state_add(State sum, int x) {
  const long value = x == NA_INT ? 0 : x;
  const State one = {value, value, value, x == NA_INT};
  return state_merge(sum, one);
}

INLINE int state_result(State sum, int x) {
  return sum.missing || sum.least < -INT_MAX || sum.most > INT_MAX ? NA_INT : (int)sum.total;
}

#else

// The operations whose state is one number.
#if defined(SCAN_REAL_MAX)
typedef real Element;
#define NEUTRAL (-INFINITY)
#define MERGED(a, b) unless_missing(a, b, a > b ? a : b)
#elif defined(SCAN_REAL_MIN)
typedef real Element;
#define NEUTRAL INFINITY
#define MERGED(a, b) unless_missing(a, b, a < b ? a : b)
#elif defined(SCAN_INTEGER_MAX)
typedef int Element;
#define NEUTRAL (-INT_MAX)
#define MERGED(a, b) integer_max_merge(a, b)
#elif defined(SCAN_INTEGER_MIN)
typedef int Element;
#define NEUTRAL INT_MAX
#define MERGED(a, b) integer_min_merge(a, b)
#else
typedef int Element;
#define NEUTRAL 0
#define MERGED(a, b) (a + b)
#endif

typedef Element State;

INLINE State state_start(void) { return NEUTRAL; }
INLINE State state_merge(State a, State b) { return MERGED(a, b); }

#if defined(SCAN_TRUE) || defined(SCAN_NOT_FALSE)

// These count the elements to keep, and write their positions instead of a result for each.
#define COMPACTS
#if defined(SCAN_TRUE)
INLINE bool is_kept(int x) { return x != 0 && x != NA_INT; }
#else
INLINE bool is_kept(int x) { return x != 0; }
#endif
INLINE State state_add(State count, int x) { return count + is_kept(x); }
INLINE int position(int x, ulong index) { return x == NA_INT ? NA_INT : (int)index + 1; }

#else

INLINE State state_add(State state, Element x) { return state_merge(state, x); }
#if defined(SCAN_OFFSETS)
INLINE int state_result(State total, int count) { return total - count; }
#else
INLINE Element state_result(State state, Element x) { return state; }
#endif

#endif
#endif

#endif
