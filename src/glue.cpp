#include "glue.h"

namespace clmonte {

Rcpp::Function package_function(const char* name) {
  return Rcpp::Environment::namespace_env("clmonte")[name];
}

void signal_in_r(const Error& error) {
  package_function("abort_from_core")(error.kind(), std::string(error.what()), error.hints());
}

}  // namespace clmonte
