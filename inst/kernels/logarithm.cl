// log() and log1p() for generated code. A CPU driver's take several times as long as these, which
// have no branch and err by less than 0.7 units in the last place.
#ifndef CLMONTE_LOGARITHM_CL
#define CLMONTE_LOGARITHM_CL

#include <clmonte/base.cl>

#if CLMONTE_LANES > 1 && CLMONTE_FP64

#define V(name) name
#include <clmonte/logarithm_body.cl>
#undef V
#define V(name) v##name
#include <clmonte/logarithm_body.cl>
#undef V

#else

#define real_log(x) NATIVE(log, x)
#define real_log1p(x) NATIVE(log1p, x)
#define vreal_log log
#define vreal_log1p log1p

#endif

#endif
