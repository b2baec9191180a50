// real_exp(), real_log() and real_log1p(), and their lane forms. A CPU's have no branch, are
// quicker than its driver's, and differ less often from R's in the last digit.
#ifndef CLMONTE_EXP_LOG_CL
#define CLMONTE_EXP_LOG_CL

#include <clmonte/base.cl>

#if CLMONTE_LANES > 1 && CLMONTE_FP64

// log(2) in two parts. An exponent times the first is exact.
#define LOG_2_HIGH 0x1.62e42fefap-1
#define LOG_2_LOW 0x1.cf79abc9e3b3ap-40

#define V(name) name
#include <clmonte/exp_log_body.cl>
#undef V
#define V(name) v##name
#include <clmonte/exp_log_body.cl>
#undef V

#else

#define real_exp(x) NATIVE(exp, x)
#define real_log(x) NATIVE(log, x)
#define real_log1p(x) NATIVE(log1p, x)
#define vreal_exp exp
#define vreal_log log
#define vreal_log1p log1p

#endif

#endif
