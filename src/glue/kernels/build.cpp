// Builds users' kernels, and tells R about them.
#include <array>

#include "exports_kernels.h"
#include "glue/arrays/garray.h"
#include "ops/user_kernel.h"

using namespace clmonte;

namespace {

using Kind = Parameter::Kind;

// Null for a kernel that was read back from a file.
const UserKernel* kernel_at(SEXP pointer) {
  return static_cast<const UserKernel*>(R_ExternalPtrAddr(pointer));
}

const char* kind_name(Kind kind) {
  static constexpr std::array<const char*, 4> kNames{"value", "local", "read-only", "writable"};
  return kNames.at(static_cast<size_t>(kind));
}

}  // namespace

std::string program_kernels(const std::string& source, const std::string& options, SEXP context) {
  return kernel_names(context_of(context), source, options);
}

SEXP kernel_build(const std::string& source, const std::string& options, const std::string& name,
                  const std::vector<std::string>& files, SEXP context) {
  return Rcpp::XPtr<UserKernel>(new UserKernel(context_of(context), source, options, name, files));
}

Rcpp::List kernel_parameters(SEXP kernel) {
  std::vector<std::string> names, types, kinds;
  for (const Parameter& parameter : kernel_at(kernel)->parameters()) {
    names.push_back(parameter.name);
    types.push_back(parameter.type);
    kinds.emplace_back(kind_name(parameter.kind));
  }
  return Rcpp::List::create(Rcpp::Named("name") = names, Rcpp::Named("type") = types,
                            Rcpp::Named("kind") = kinds);
}

bool kernel_is_current(SEXP kernel, SEXP context) {
  return kernel_at(kernel) != nullptr && &kernel_at(kernel)->context() == &context_of(context) &&
         kernel_at(kernel)->is_current();
}

int kernel_context(SEXP kernel) {
  return static_cast<int>(kernel_at(kernel)->context().index()) + 1;
}
