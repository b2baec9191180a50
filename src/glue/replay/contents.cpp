// Looks through code and data for R/replay-reach.R, which may have a whole package to go through.
#include <Rversion.h>

#include <unordered_set>
#include <vector>

#include "exports_replay.h"

namespace {

// Different strings that could be names, in the order in which they were met.
class Words {
 public:
  void add(SEXP string) {
    const bool could_be_name = string != NA_STRING && LENGTH(string) > 0 && LENGTH(string) <= 256 &&
                               Rf_getCharCE(string) != CE_BYTES;
    if (could_be_name && seen_.insert(string).second) in_order_.push_back(string);
  }

  void add_all(SEXP strings) {
    constexpr size_t kMost = 5000;
    for (R_xlen_t i = 0; i < Rf_xlength(strings) && seen_.size() < kMost; ++i) {
      add(STRING_ELT(strings, i));
    }
  }

  Rcpp::CharacterVector to_r() const { return {in_order_.begin(), in_order_.end()}; }

 private:
  std::unordered_set<SEXP> seen_;
  std::vector<SEXP> in_order_;
};

Rcpp::List to_list(const std::vector<SEXP>& values) { return {values.begin(), values.end()}; }

}  // namespace

Rcpp::List parts_of_code(SEXP code) {
  Words words;
  std::vector<SEXP> calls, pending{code};
  while (!pending.empty()) {
    SEXP part = pending.back();
    pending.pop_back();
    if (TYPEOF(part) == SYMSXP) words.add(PRINTNAME(part));
    if (TYPEOF(part) == STRSXP) words.add_all(part);
    if (TYPEOF(part) == LANGSXP) calls.push_back(part);
    if (TYPEOF(part) != LANGSXP && TYPEOF(part) != LISTSXP) continue;
    for (SEXP cell = part; cell != R_NilValue; cell = CDR(cell)) pending.push_back(CAR(cell));
  }
  return Rcpp::List::create(Rcpp::Named("words") = words.to_r(),
                            Rcpp::Named("calls") = to_list(calls));
}

Rcpp::List contents_of(SEXP value, bool strings) {
  Words words;
  std::vector<SEXP> code, pending{value};
  while (!pending.empty()) {
    SEXP part = pending.back();
    pending.pop_back();
    if (TYPEOF(part) == CLOSXP || TYPEOF(part) == ENVSXP) code.push_back(part);
    if (TYPEOF(part) == STRSXP && strings) words.add_all(part);
    if (TYPEOF(part) != VECSXP) continue;
    for (R_xlen_t i = 0; i < Rf_xlength(part); ++i) pending.push_back(VECTOR_ELT(part, i));
  }
  return Rcpp::List::create(Rcpp::Named("code") = to_list(code),
                            Rcpp::Named("strings") = words.to_r());
}

SEXP enclosed_in(SEXP closure, SEXP environment) {
#if R_VERSION >= R_Version(4, 5, 0)
  const Rcpp::Shield<SEXP> copy(
      R_mkClosure(R_ClosureFormals(closure), R_ClosureBody(closure), environment));
  SHALLOW_DUPLICATE_ATTRIB(copy, closure);
#else
  const Rcpp::Shield<SEXP> copy(Rf_shallow_duplicate(closure));
  SET_CLOENV(copy, environment);
#endif
  return copy;
}
