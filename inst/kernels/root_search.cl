// Inverts the distribution functions that have no closed inverse. Each search is a step function
// that the caller loops over, so that the costly distribution function has one call site.

#ifndef CLMONTE_ROOT_SEARCH_CL
#define CLMONTE_ROOT_SEARCH_CL

#include <clmonte/incomplete.cl>

// Halley's method triples the digits, so after a step this small nothing is left to gain.
#define LAST_STEP BY_PRECISION(1e-5, 5e-3f)

// Enough to halve or double across the whole range of a double. Two or three are usual.
#define MAX_SEARCH_STEPS 2200

// The state of a search for a continuous quantile z, which lies between two bounds.
typedef struct {
  real z, low, high;
} Root;

// A guess of NaN starts from the lower bound.
static Root start_root(real guess, real low, real high) {
  const Root root = {fmin(fmax(guess, low), high), low, high};
  return root;
}

// Moves toward the target, given the tail at root->z and the derivative of the log density there,
// and says whether it has arrived. The log tails are concave in z, so Newton's method converges
// from anywhere; Halley's correction is applied where it is small.
static int refine_root(Root* root, SlopedTail at, real density_slope, Tail target) {
  const real log_p = log_tail(at.tail, target.lower), miss = target.log_p - log_p;
  real slope = at.tail.lower == target.lower ? at.slope : at.slope * exp(at.tail.log_p - log_p);
  if (!target.lower) slope = -slope;
  real move = miss / slope;
  const real correction = REAL(0.5) * move * (density_slope - slope);
  if (fabs(correction) < REAL(0.5)) move /= 1 + correction;
  const real from = root->z;
  *root = start_root(from + move, root->low, root->high);
  if (fabs(move) < LAST_STEP && fabs(miss) < LAST_STEP) return 1;
  return fabs(root->z - from) <= 4 * MATH_EPSILON * fmax(fabs(from), (real)1);
}

// The state of a search for the least count whose lower tail reaches the target. The answer lies in
// (short_of, enough], and `k` is the count to try next.
typedef struct {
  Tail target;
  real k, short_of, enough, stride;
  int done;
} CountSearch;

// Starts from the Cornish-Fisher approximation. `skew` is the third cumulant over the second.
static CountSearch start_count_search(real p, int lower_tail, int log_p, real mean, real sd,
                                      real skew, real largest) {
  const real z = standard_normal_quantile(p, lower_tail, log_p);
  const real guess = rint(mean + sd * z + skew * (z * z - 1) / 6);
  // As in R, a probability that rounding has pushed just past a step still belongs to that step.
  const real eased = p * (1 + (lower_tail ? -8 : 8) * MATH_EPSILON);
  if (!log_p && eased < 1 - 24 * MATH_EPSILON * !lower_tail) p = eased;
  const real k = fmin(fmax(guess, (real)0), largest - 1);
  const CountSearch search = {smaller_tail(p, lower_tail, log_p),    k, -1, largest,
                              fmax(ceil(k * MATH_EPSILON), (real)1), 0};
  return search;
}

// Takes the tail at search->k. It strides away from the guess, twice as far each time, until it can
// bisect. When it is done, search->enough is the answer.
static void refine_count(CountSearch* search, SlopedTail at) {
  const Tail target = search->target;
  // Allows for the rounding error of the tail, here or in R, so that q(p(k)) is k.
  const real slack =
      MATH_EPSILON * BY_PRECISION(256 * (1 - target.log_p) + 8 * at.slope, 4 * (1 - target.log_p));
  const real miss = target.log_p - log_tail(at.tail, target.lower);
  const int reached = (target.lower ? miss : -miss) <= slack;
  if (reached) {
    search->enough = search->k;
  } else {
    search->short_of = search->k;
  }
  const real middle = floor(REAL(0.5) * search->short_of + REAL(0.5) * search->enough);
  search->k =
      reached ? fmax(search->k - search->stride, middle) : fmin(search->k + search->stride, middle);
  search->stride *= 2;
  search->done = !(search->short_of < search->k && search->k < search->enough);
}

#endif
