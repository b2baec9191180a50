// The chi-squared distribution, a gamma of scale 2.

#ifndef CLMONTE_DIST_CHISQ_CL
#define CLMONTE_DIST_CHISQ_CL

#include <clmonte/dist_gamma.cl>

static real d_chisq(real x, real df, int give_log) {
  return d_gamma(x, REAL(0.5) * df, 2, give_log);
}

static real p_chisq(real q, real df, int lower_tail, int log_p) {
  return p_gamma(q, REAL(0.5) * df, 2, lower_tail, log_p);
}

static real q_chisq(real p, real df, int lower_tail, int log_p) {
  return q_gamma(p, REAL(0.5) * df, 2, lower_tail, log_p);
}

static real r_chisq(Stream* stream, real df) {
  return isinf(df) ? NAN : r_gamma(stream, REAL(0.5) * df, 2);
}

#endif
