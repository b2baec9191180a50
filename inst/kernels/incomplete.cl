// What the incomplete gamma and beta functions share. The gamma is the limit of the beta as b grows
// with b x fixed, so the expansions take that product, `bx`, and serve the gamma with x = 0.

#ifndef CLMONTE_INCOMPLETE_CL
#define CLMONTE_INCOMPLETE_CL

#include <clmonte/dist_norm.cl>
#include <clmonte/log_gamma.cl>

// Below this shape one tail is so close to 1 that only the power series can give the other.
#define TINY_SHAPE BY_PRECISION(0.004, 0.1f)

// From this shape on, and within this many standard deviations of the mean, the continued fractions
// are slow and central_tail() takes over.
#define LARGE_SHAPE 300
#define CENTRAL_WIDTH 3

// No series or continued fraction needs half as many in the region where it is used.
#define MAX_TERMS 300

// A tail, and the size of the derivative of its logarithm by log(x) for the gamma, or by logit(x)
// for the beta.
typedef struct {
  Tail tail;
  real slope;
} SlopedTail;

// The same probability as a tail of a variable that runs the other way.
static SlopedTail other_side(SlopedTail at) {
  at.tail.lower = !at.tail.lower;
  return at;
}

// The kernel is the density on the scale of that derivative.
static SlopedTail tail_with_kernel(Tail tail, real log_kernel) {
  const SlopedTail result = {tail, exp(log_kernel - tail.log_p)};
  return result;
}

static SlopedTail tail_from_fraction(real log_kernel, real fraction, int lower) {
  const SlopedTail result = {make_tail(log_kernel - quick_log(fraction), lower), fraction};
  return result;
}

// a log(a / m) + m - a, given also excess = m - a, without cancellation (Loader 2000).
static real deviance(real a, real m, real excess) {
  const real v = REAL(0.5) * excess / (REAL(0.5) * a + REAL(0.5) * m), v2 = v * v;
  if (fabs(v) > REAL(0.1)) return excess - a * quick_log(m / a);
  real series = 0;
#pragma unroll
  for (int odd = 15; odd >= 3; odd -= 2) series = (series + (real)2 / odd) * v2;
  return v * (excess - a * series);
}

// The smaller tail at signed root deviance w, by the uniform expansion of Temme (1979, 1982). In w
// the density is the normal one times a power series, which is integrated term by term. For the
// beta g = (b - a) / sqrt(a b (a + b)) and e = 1 / (a + b). tools/fit-coefficients.py derives the
// series.
static Tail central_tail(real w, real g, real e) {
  const int lower = w < 0;
  if (lower) g = -g;
  w = fabs(w);
  const real h = g * g, e2 = e * e;
  const real c[] = {
      -g * (REAL(1.0) / 3),
      e * REAL(0.25) + h * (REAL(1.0) / 12),
      -g * (e * (REAL(1.0) / 15) + h * (REAL(2.0) / 135)),
      e2 * (REAL(1.0) / 96) + h * (e * (REAL(1.0) / 144) + h * (REAL(1.0) / 864)),
      g * (e2 * (REAL(1.0) / 210) + h * (e * (REAL(1.0) / 378) + h * (REAL(1.0) / 2835))),
      -e2 * e * (REAL(1.0) / 384) -
          h * (e2 * (REAL(41.0) / 9600) +
               h * (e * (REAL(139.0) / 86400) + h * (REAL(139.0) / 777600))),
      g * (e2 * e * (REAL(1.0) / 630) +
           h * (e2 * (REAL(4.0) / 2835) + h * (e * (REAL(1.0) / 2430) + h * (REAL(1.0) / 25515)))),
      -e2 * e2 * (REAL(1.0) / 10240) -
          h * (e2 * e * (REAL(17.0) / 89600) +
               h * (e2 * (REAL(77.0) / 691200) +
                    h * (e * (REAL(571.0) / 21772800) + h * (REAL(571.0) / 261273600))))};
  // The normal's moments beyond w, times exp(w^2 / 2), follow a two-term recurrence.
  real even = scaled_normal_tail(w), odd = 0, power = MATH_INV_SQRT_2PI, sum = even;
#pragma unroll
  for (int k = 0; k < 8; k += 2) {
    odd = power + k * odd;
    even = power * w + (k + 1) * even;
    power *= w * w;
    sum += c[k] * odd + c[k + 1] * even;
  }
  const real total = 1 + c[1] + 3 * c[3] + 15 * c[5] + 105 * c[7];
  return make_tail(quick_log(sum / total) - REAL(0.5) * w * w, lower);
}

// The logarithm of I_x(a, b) a B(a, b) / x^a by its power series, precise however small a is.
static real log_power_series(real a, real bx, real x) {
  real term = 1, sum = 0;
  for (int n = 1; n < MAX_TERMS && fabs(term) > MATH_EPSILON; ++n) {
    term *= x - bx / n;
    sum += term / (a + n);
  }
  return quick_log1p(a * sum);
}

// A continued fraction, summed as a series by Steed's method.
typedef struct {
  real value, change, ratio;
} Fraction;

// Starts whole + top / (bottom + ...).
static Fraction start_fraction(real whole, real top, real bottom) {
  const real ratio = 1 / bottom;
  const Fraction fraction = {whole + top * ratio, top * ratio, ratio};
  return fraction;
}

static void extend_fraction(Fraction* fraction, real top, real bottom) {
  const real carried = top * fraction->ratio;
  fraction->ratio = 1 / (bottom + carried);
  fraction->change *= -carried * fraction->ratio;
  fraction->value += fraction->change;
}

static int has_converged(Fraction fraction) {
  return fabs(fraction.change) <= BY_PRECISION(16, 1) * MATH_EPSILON * fraction.value;
}

// Whether to take the lower tail although x is past the mean: the other fraction is slow there, and
// the upper tail is still large enough to be had by subtraction.
static int is_just_past_mean(real a, real bx, real x) {
  return a >= REAL(0.5) && x < REAL(0.25) && bx < BY_PRECISION(4, 2);
}

// x^a y^b / (B(a, b) I_x(a, b)) by the continued fraction of DiDonato and Morris (1992), for x
// below about the mean. It is written in lambda = a - (a + b) x so that large shapes do not cancel.
static real lower_fraction(real a, real bx, real x, real y, real lambda) {
  real next = 1 / (a + 1);
  Fraction fraction = {a * next * (lambda + 1), 0, 0};
  for (int n = 1; n < MAX_TERMS; ++n) {
    const real r = next, rising = a + (n - 1), falling = n * r * (bx - n * x);
    next = 1 / (a + (2 * n + 1));
    const real top = rising * r * (rising * x + bx) * falling;
    const real bottom = n + falling + (a + n) * next * (lambda + 1 + n * (1 + y));
    if (n == 1) {
      fraction = start_fraction(fraction.value, top, bottom);
    } else {
      extend_fraction(&fraction, top, bottom);
    }
    if (has_converged(fraction)) break;
  }
  return fraction.value;
}

#endif
