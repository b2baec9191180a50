#include "glue/tasks/lookup.h"

#include <cstring>

#include "compiler/host.h"
#include "glue/r_versions.h"

namespace clmonte {
namespace {

// Searches from `first` up to, but not including, `end`.
Binding find_between(SEXP first, SEXP end, SEXP symbol, bool function) {
  for (SEXP scope = first; scope != end && scope != R_EmptyEnv; scope = parent_environment(scope)) {
    if (R_existsVarInFrame(scope, symbol) == FALSE) continue;
    if (symbol == R_DotsSymbol) {
      const Rcpp::Shield<SEXP> all(Rf_lang2(Rf_findFun(Rf_install("list"), R_BaseEnv), symbol));
      return {Rcpp::Rcpp_fast_eval(all, scope)};
    }
    if (R_BindingIsActive(symbol, scope) != FALSE) return {nullptr, scope};
    SEXP value = Rcpp::Rcpp_fast_eval(symbol, scope);
    if (!function || Rf_isFunction(value) != FALSE) return {value};
  }
  return {};
}

SEXP find_within(SEXP scope, SEXP symbol, bool function) {
  return find_between(scope, parent_environment(scope), symbol, function).value;
}

bool ends_in_assumed_class(const char* name) {
  static const std::set<std::string> implicit = {"default", "numeric", "double",    "integer",
                                                 "logical", "matrix",  "character", "array"};
  for (const char* dot = std::strchr(name, '.'); dot != nullptr; dot = std::strchr(dot + 1, '.')) {
    if (implicit.count(dot + 1) != 0 || compiler::is_known_class(dot + 1)) return true;
  }
  return false;
}

}  // namespace

Binding find_variable(SEXP environment, SEXP symbol, bool function) {
  return find_between(environment, R_EmptyEnv, symbol, function);
}

SEXP method_table(SEXP generic) {
  SEXP home = TYPEOF(generic) == CLOSXP ? call_base("environment", generic) : generic;
  SEXP package = TYPEOF(home) == ENVSXP ? Rf_topenv(R_NilValue, home) : R_BaseEnv;
  SEXP table = find_within(package, Rf_install(".__S3MethodsTable__."), false);
  return table != nullptr && TYPEOF(table) == ENVSXP ? table : R_NilValue;
}

// See ?UseMethod: the caller's scopes up to its package or the workspace come first, then the
// registered methods, and then the rest.
SEXP find_method(SEXP symbol, SEXP environment, SEXP table) {
  SEXP rest = parent_environment(Rf_topenv(R_NilValue, environment));
  SEXP found = find_between(environment, rest, symbol, true).value;
  if (found == nullptr && table != R_NilValue) found = find_within(table, symbol, true);
  // Attached packages offer only the methods that they register.
  if (found == nullptr) found = find_within(R_GlobalEnv, symbol, true);
  return found != nullptr ? found : find_within(R_BaseEnv, symbol, true);
}

std::vector<std::string> find_workspace_methods() {
  const Rcpp::Shield<SEXP> names(R_lsInternal3(R_GlobalEnv, FALSE, FALSE));
  std::vector<std::string> found;
  for (R_xlen_t i = 0; i < XLENGTH(names); ++i) {
    const char* name = CHAR(STRING_ELT(names, i));
    if (ends_in_assumed_class(name)) found.emplace_back(name);
  }
  return found;
}

}  // namespace clmonte
