// What all glue between R and the core shares.
#pragma once

#include <Rcpp/Lightest>

#include "base/error.h"

namespace clmonte {

// An R function of this package, exported or not.
Rcpp::Function package_function(const char* name);

// Calls a function of base R on one or two values that evaluate to themselves.
SEXP call_base(const char* name, SEXP x, SEXP y = nullptr);

// Signals `error` through R's abort(). R's jump comes back as an exception that unwinds C++.
void signal_in_r(const Error& error);

// Runs `body` for a caller in R: whatever it throws becomes an R condition.
template <typename Body>
SEXP guarded(Body body) {
  BEGIN_RCPP
  try {
    return body();
  } catch (const Error& error) {
    signal_in_r(error);
  } catch (const std::bad_alloc&) {
    signal_in_r(Error("memory", "the host is out of memory."));
  }
  END_RCPP
}

}  // namespace clmonte
