// Random numbers for users' own kernels. ?kernelGpu describes them.
//
// Every function takes a pointer to a Stream in global or in private memory, and advances it.
#ifndef CLMONTE_RANDOM_CL
#define CLMONTE_RANDOM_CL

#include <clmonte/dist_beta.cl>
#include <clmonte/dist_binom.cl>
#include <clmonte/dist_cauchy.cl>
#include <clmonte/dist_chisq.cl>
#include <clmonte/dist_f.cl>
#include <clmonte/dist_gamma.cl>
#include <clmonte/dist_geom.cl>
#include <clmonte/dist_logis.cl>
#include <clmonte/dist_nbinom.cl>
#include <clmonte/dist_pois.cl>
#include <clmonte/dist_t.cl>
#include <clmonte/variates.cl>

// Uniform on 0..n - 1. The last, incomplete run of n values is rejected.
static int draw_below(Stream* s, int n) {
  if (n < 1) return NA_INT;
  for (;;) {
    const uint z = stream_next(s) - 1;
    if (z < MRG_M1 - MRG_M1 % n) return z % n;
  }
}

// Defines `name` for both kinds of memory. `draw` is an expression in the private stream `s`.
#define CLMONTE_SAMPLER(type, name, draw, private_parameters, global_parameters)     \
  INLINE __attribute__((overloadable)) type name private_parameters { return draw; } \
  INLINE __attribute__((overloadable)) type name global_parameters {                 \
    Stream copy = *at, *s = &copy;                                                   \
    const type value = draw;                                                         \
    *at = copy;                                                                      \
    return value;                                                                    \
  }

// OpenCL C 1.2 has no variadic macros, so there is one for each number of parameters.
#define CLMONTE_SAMPLER_0(type, name, draw) \
  CLMONTE_SAMPLER(type, name, draw, (__private Stream * s), (__global Stream * at))
#define CLMONTE_SAMPLER_1(type, name, draw, a) \
  CLMONTE_SAMPLER(type, name, draw, (__private Stream * s, a), (__global Stream * at, a))
#define CLMONTE_SAMPLER_2(type, name, draw, a, b) \
  CLMONTE_SAMPLER(type, name, draw, (__private Stream * s, a, b), (__global Stream * at, a, b))

CLMONTE_SAMPLER_0(real, random_unif, draw_unif(s))
CLMONTE_SAMPLER_0(real, random_norm, draw_norm(s))
CLMONTE_SAMPLER_0(real, random_exp, draw_exp(s))
CLMONTE_SAMPLER_1(int, random_index, draw_below(s, n), int n)
CLMONTE_SAMPLER_2(real, random_beta, r_beta(s, shape1, shape2), real shape1, real shape2)
CLMONTE_SAMPLER_2(real, random_binom, r_binom(s, size, prob), real size, real prob)
CLMONTE_SAMPLER_2(real, random_cauchy, q_cauchy(draw_unif(s), location, scale, 1, 0), real location,
                  real scale)
CLMONTE_SAMPLER_1(real, random_chisq, r_chisq(s, df), real df)
CLMONTE_SAMPLER_2(real, random_f, r_f(s, df1, df2), real df1, real df2)
CLMONTE_SAMPLER_2(real, random_gamma, r_gamma(s, shape, scale), real shape, real scale)
CLMONTE_SAMPLER_1(real, random_geom, r_geom(s, prob), real prob)
CLMONTE_SAMPLER_2(real, random_lnorm, sdlog >= 0 ? exp(meanlog + sdlog * draw_norm(s)) : NAN,
                  real meanlog, real sdlog)
CLMONTE_SAMPLER_2(real, random_logis, q_logis(draw_unif(s), location, scale, 1, 0), real location,
                  real scale)
CLMONTE_SAMPLER_2(real, random_nbinom, r_nbinom(s, size, prob), real size, real prob)
CLMONTE_SAMPLER_1(real, random_pois, r_pois(s, lambda), real lambda)
CLMONTE_SAMPLER_1(real, random_t, r_t(s, df), real df)
CLMONTE_SAMPLER_2(real, random_weibull,
                  shape > 0 && scale >= 0 ? scale * pow(draw_exp(s), 1 / shape) : NAN, real shape,
                  real scale)

#endif
