// Probabilities in the forms that `lower.tail` and `log.p` ask for.

#ifndef CLMONTE_TAIL_CL
#define CLMONTE_TAIL_CL

#include <clmonte/elementary.cl>

// One tail of a distribution. As a logarithm it stays precise next to both 0 and 1.
typedef struct {
  real log_p;
  int lower;
} Tail;

static Tail make_tail(real log_p, int lower) {
  const Tail tail = {log_p, lower};
  return tail;
}

static real log_tail(Tail tail, int lower) {
  return !tail.lower == !lower ? tail.log_p : log_one_minus_exp(tail.log_p);
}

// The result of a p function.
static real tail_probability(Tail tail, int lower_tail, int log_p) {
  if (log_p) return log_tail(tail, lower_tail);
  return !tail.lower == !lower_tail ? exp(tail.log_p) : one_minus_exp(tail.log_p);
}

// The result of a d function.
static real density_from_log(real log_density, int give_log) {
  return give_log ? log_density : exp(log_density);
}

static real zero_density(int give_log) { return give_log ? -INFINITY : 0; }

// The result of a p function whose argument has all of the mass at or below it, or none.
static real edge_probability(int all_below, int lower_tail, int log_p) {
  return !all_below == !lower_tail ? !log_p : zero_density(log_p);
}

// The result of a p function of a distribution symmetric about 0, given the mass beyond z.
static real symmetric_probability(real z, real beyond, int lower_tail, int log_p) {
  if ((z > 0) == !lower_tail) return log_p ? quick_log(beyond) : beyond;
  return log_p ? quick_log1p(-beyond) : 1 - beyond;
}

static int is_probability(real p, int log_p) { return log_p ? p <= 0 : p >= 0 && p <= 1; }

// Whether the argument of a q function asks for an end of the support.
static int is_edge(real p, int log_p) { return p == 0 || p == (log_p ? -INFINITY : 1); }

// That end.
static real edge_quantile(real p, int lower_tail, int log_p, real bottom, real top) {
  return (p == zero_density(log_p)) == !lower_tail ? top : bottom;
}

// The smaller of the two tails that the argument of a q function describes.
static Tail smaller_tail(real p, int lower_tail, int log_p) {
  const int as_given = p <= (log_p ? -MATH_LOG_2 : REAL(0.5));
  const real log_smaller = log_p && as_given ? p
                                             : quick_log(as_given ? p
                                                         : log_p  ? -expm1(p)
                                                                  : 1 - p);
  return make_tail(log_smaller, as_given ? !!lower_tail : !lower_tail);
}

// The logarithm of the upper tail that the argument of a q function describes.
static real log_upper_tail(real p, int lower_tail, int log_p) {
  if (log_p) return lower_tail ? log_one_minus_exp(p) : p;
  return lower_tail ? quick_log1p(-p) : quick_log(p);
}

// The lower tail less 1/2, which a symmetric distribution needs precisely near its centre.
static real offset_from_half(real p, int lower_tail, int log_p) {
  const real offset = (log_p ? exp(p) : p) - REAL(0.5);
  return lower_tail ? offset : -offset;
}

#endif
