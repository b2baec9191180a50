// Gives the runtime, which knows nothing of R, what it needs from R.
#include "runtime/hooks.h"
#include "exports_devices.h"
#include "glue/glue.h"
#include "runtime/known_answers.h"

void install_hooks(DllInfo* /*dll*/) {
  using clmonte::package_function;
  clmonte::Hooks& hooks = clmonte::hooks();
  hooks.check_interrupt = Rcpp::checkUserInterrupt;
  hooks.collect = [](bool full) { package_function("collect_garbage")(full); };
  hooks.allows_double = [] { return Rf_asLogical(Rf_GetOption1(Rf_install("clmonte.fp64"))) != 0; };
  hooks.announce_float = [](const std::string& name) { package_function("announce_float")(name); };
  hooks.default_device = [] { return Rcpp::as<size_t>(package_function("default_context")()) - 1; };
  hooks.kernel_folder = [] { return Rcpp::as<std::string>(package_function("kernel_folder")()); };
  clmonte::notes_folder = [] { return Rcpp::as<std::string>(package_function("notes_folder")()); };
}
