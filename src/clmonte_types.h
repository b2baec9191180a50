// Rcpp includes this file, by its name, at the top of RcppExports.cpp. It sends the body of every
// export through guarded(), so that none has to translate errors itself.
#pragma once

#include "glue/glue.h"

#undef BEGIN_RCPP
#undef END_RCPP
// clang-format off
#define BEGIN_RCPP return clmonte::guarded([&]() -> SEXP {
#define END_RCPP });
// clang-format on
