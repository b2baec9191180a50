#define CLMONTE_FP64 1
#define CLMONTE_PRECISION in_double
#include "host/samplers_body.h"
