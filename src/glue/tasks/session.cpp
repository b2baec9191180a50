#include "glue/tasks/session.h"

#include "glue/r_versions.h"

namespace clmonte {

using compiler::Object;

Session::Session(Language& language, Context& context, bool uses_double)
    : language_(language),
      context_(context),
      uses_double_(uses_double),
      kept_(Rf_cons(R_NilValue, R_NilValue)) {}

Object Session::keep(SEXP x) {
  const Rcpp::Shield<SEXP> safe(x);
  SETCDR(kept_, Rf_cons(x, CDR(kept_)));
  return to_object(x);
}

double Session::release_closures() {
  double elements = 0;
  for (SEXP cell = kept_; cell != R_NilValue; cell = CDR(cell)) {
    if (TYPEOF(CAR(cell)) == CLOSXP) SETCAR(cell, R_NilValue);
    if (Rf_isVector(CAR(cell)) != FALSE) elements += static_cast<double>(XLENGTH(CAR(cell)));
  }
  return elements;
}

Object Session::lookup(Object environment, const std::string& name, bool function) {
  SEXP value = find(to_sexp(environment), name, function);
  return value == nullptr ? nullptr : keep(value);
}

SEXP Session::find(SEXP environment, const std::string& name, bool function) {
  SEXP symbol = Rf_install(name.c_str());
  for (SEXP scope = environment; scope != R_EmptyEnv; scope = parent_environment(scope)) {
    if (R_existsVarInFrame(scope, symbol) == FALSE) continue;
    if (symbol == R_DotsSymbol) {
      const Rcpp::Shield<SEXP> all(Rf_lang2(Rf_findFun(Rf_install("list"), R_BaseEnv), symbol));
      return Rcpp::Rcpp_fast_eval(all, scope);
    }
    SEXP value = Rcpp::Rcpp_fast_eval(symbol, scope);
    if (!function || Rf_isFunction(value) != FALSE) return value;
  }
  return nullptr;
}

const compiler::Definition* Session::definition(Object function) {
  if (TYPEOF(to_sexp(function)) != CLOSXP) return nullptr;
  const compiler::Definition& found = code_.definition(to_sexp(function));
  SEXP home = to_sexp(found.environment);
  const bool in_package = R_IsNamespaceEnv(home) != FALSE;
  return in_package && Rcpp::as<bool>(package_function("is_part_of_r")(home)) ? nullptr : &found;
}

Object Session::exported(const std::string& package, const std::string& name) {
  return keep(Rcpp::Function("getExportedValue", R_BaseEnv)(package, name));
}

std::string Session::deparse(Object expression) {
  const Rcpp::List wrapped = Rcpp::List::create(to_sexp(expression));
  return Rcpp::as<std::string>(package_function("quote_code")(wrapped));
}

Object Session::call(Object function, const compiler::Named<Object>& args, std::string& error) {
  Object& result = results_[{function, args}];
  if (result != nullptr) return result;
  const Rcpp::Shield<SEXP> code(Rf_lcons(to_sexp(function), R_NilValue));
  SEXP last = code;
  for (const auto& [name, object] : args) {
    SEXP value = object == nullptr ? R_MissingArg : to_sexp(object);
    const bool is_code = object != nullptr && (TYPEOF(value) == SYMSXP || TYPEOF(value) == LANGSXP);
    if (is_code) value = to_sexp(keep(Rf_lang2(Rf_install("quote"), value)));
    last = SETCDR(last, Rf_cons(value, R_NilValue));
    if (!name.empty()) SET_TAG(last, Rf_install(name.c_str()));
  }
  // Catching a condition costs ten times as much as most of these calls, so only a failure does it.
  int failed = 0;
  SEXP value = R_tryEvalSilent(code, R_GlobalEnv, &failed);
  if (failed == 0) return result = keep(value);
  error = Rcpp::as<std::string>(package_function("failure_of")(Rcpp::List::create(SEXP(code))));
  return nullptr;
}

}  // namespace clmonte
