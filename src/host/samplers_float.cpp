#define CLMONTE_FP64 0
#define CLMONTE_PRECISION in_float
#include "host/samplers_body.h"
