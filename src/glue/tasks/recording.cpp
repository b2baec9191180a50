#include "glue/tasks/recording.h"

#include <algorithm>

namespace clmonte {

using compiler::Object;

namespace {

// With more data than this, compiling is a small part of a call.
constexpr double kMostElements = 1e5;

// Bit for bit, and closures without their environments.
bool identical_bits(SEXP a, SEXP b) { return R_compute_identical(a, b, 1 + 2 + 32) != FALSE; }

// Data whose meaning no method or reference can change, within a budget of elements.
bool is_plain(SEXP x, double& budget) {
  if (x == R_NilValue) return true;
  if (Rf_isVector(x) == FALSE || Rf_isObject(x) != FALSE || TYPEOF(x) == EXPRSXP) return false;
  budget -= static_cast<double>(XLENGTH(x)) + 100;
  for (R_xlen_t i = 0; budget > 0 && TYPEOF(x) == VECSXP && i < XLENGTH(x); ++i) {
    if (!is_plain(VECTOR_ELT(x, i), budget)) return false;
  }
  return budget > 0;
}

size_t number_of(std::vector<SEXP>& environments, SEXP environment) {
  const auto found = std::find(environments.begin(), environments.end(), environment);
  const auto number = static_cast<size_t>(found - environments.begin());
  if (found == environments.end()) environments.push_back(environment);
  return number;
}

}  // namespace

Recording::Recording(Language& language, Context& context, bool uses_double, SEXP function)
    : Session(language, context, uses_double), environments_{R_BaseEnv} {
  note({0, "", true}, function);
}

bool Recording::is_users_closure(SEXP x) {
  return TYPEOF(x) == CLOSXP && builtin_name(to_object(x)).empty();
}

// The compiler gets the copy, which nothing else can reach.
void Recording::note(Read read, SEXP& value) {
  double budget = kMostElements;
  if (is_users_closure(value)) {
    read.home = number_of(environments_, call_base("environment", value));
    read.value = call_base("environment<-", value, R_EmptyEnv);
  } else if (Rf_isFunction(value) != FALSE) {
    read.value = value;
  } else if (is_plain(value, budget)) {
    value = read.value = Rf_duplicate(value);
  } else {
    checkable_ = false;
  }
  reads_.push_back(std::move(read));
}

Object Recording::lookup(Object environment, const std::string& name, bool function) {
  const auto [answer, added] = answers_.emplace(std::tuple{environment, name, function}, nullptr);
  if (!added) return answer->second;
  SEXP value = to_sexp(Session::lookup(environment, name, function));
  const size_t known = environments_.size();
  const size_t number = number_of(environments_, to_sexp(environment));
  checkable_ = checkable_ && value != nullptr && number < known;
  if (checkable_) note({number, name, function}, value);
  return answer->second = to_object(value);
}

Object Recording::exported(const std::string& package, const std::string& name) {
  Object value = Session::exported(package, name);
  checkable_ = checkable_ && !builtin_name(value).empty();
  return value;
}

bool Recording::finish() { return release_closures() < 10 * kMostElements && checkable_; }

bool Recording::is_same(const Read& read, SEXP value, std::vector<SEXP>& environments) {
  if (!read.home) {
    return Rf_isFunction(read.value) != FALSE ? value == read.value
                                              : identical_bits(value, read.value);
  }
  return is_users_closure(value) && identical_bits(value, read.value) &&
         number_of(environments, call_base("environment", value)) == *read.home;
}

bool Recording::matches(SEXP function) {
  std::vector<SEXP> environments = {R_BaseEnv};
  bool same = is_same(reads_.front(), function, environments);
  for (auto read = reads_.begin() + 1; same && read != reads_.end(); ++read) {
    SEXP value = find(environments[read->environment], read->name, read->function);
    const Rcpp::Shield<SEXP> safe(value == nullptr ? R_NilValue : value);
    same = value != nullptr && is_same(*read, value, environments);
  }
  return same;
}

}  // namespace clmonte
