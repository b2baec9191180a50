// Uniform, exponential and normal variates, each from a fixed number of steps.
//
// The logarithm and the sine here are only for the arguments that a generator gives: with exact
// range reduction and no special cases, they are far shorter than the library's.
#ifndef CLMONTE_VARIATES_CL
#define CLMONTE_VARIATES_CL

#include <clmonte/generator.cl>

// Taylor series, economised with Chebyshev polynomials to the precision of `real`:
//   LOG_SERIES(s^2) = log((1 + s) / (1 - s)) / s, for |s| <= 3 - sqrt(8)
//   SINE_SERIES(x^2) = sin(x pi / 2) / x, for |x| <= 1
#if CLMONTE_FP64
#define LOG_SERIES(t)                                            \
  (2.0000000000000004 +                                          \
   t * (0.666666666665523 + t * (0.40000000061991625 +           \
                                 t * (0.28571415984302273 +      \
                                      t * (0.22223436995568302 + \
                                           t * (0.18121859410618768 + t * 0.1683852182458647))))))
#define SINE_SERIES(t)                               \
  (1.5707963267948963 +                              \
   t * (-0.6459640975062233 +                        \
        t * (0.07969262624568388 +                   \
             t * (-0.004681754131450115 +            \
                  t * (0.00016044116957182603 +      \
                       t * (-3.598810719100684e-06 + \
                            t * (5.688318993866178e-08 - t * 6.449497802111873e-10)))))))
#else
#define LOG_SERIES(t) (2.0f + t * (0.66666816f + t * (0.39974799f + t * 0.29925583f)))
#define SINE_SERIES(t) \
  (1.5707963f + t * (-0.64596376f + t * (0.079689923f + t * (-0.0046741507f + t * 0.00015167512f))))
#endif

#define LOW_21_BITS 0x1FFFFFU

#define V(name) name
#include <clmonte/variates_body.cl>
#undef V
#define V(name) v##name
#include <clmonte/variates_body.cl>
#undef V

#endif
