// A compiled task depends only on the variables that the compiler read. A Recording notes them, so
// that a repeated call can check them and skip compiling, which takes longer than a small job runs.
#pragma once

#include <tuple>

#include "glue/tasks/session.h"

namespace clmonte {

class Recording : public Session {
 public:
  Recording(Language& language, Context& context, bool uses_double, SEXP function);

  Object lookup(Object environment, const std::string& name, bool function) override;
  Object exported(const std::string& package, const std::string& name) override;

  // Ends the recording, and lets go of the user's environments. False if it can't be checked, since
  // a value was large or could change without being assigned.
  bool finish();
  // Whether compiling `function` now would read the same code and values.
  bool matches(SEXP function);

 private:
  // Environments are numbered in the order of their first appearance.
  struct Read {
    size_t environment;
    std::string name;
    bool function;
    Rcpp::RObject value = {};         // a copy of data, or a closure without its environment
    std::optional<size_t> home = {};  // that environment
  };

  void note(Read read, SEXP& value);
  bool is_users_closure(SEXP x);
  bool is_same(const Read& read, SEXP value, std::vector<SEXP>& environments);

  std::vector<SEXP> environments_;
  std::vector<Read> reads_;  // the first is the task's function
  std::map<std::tuple<Object, std::string, bool>, Object> answers_;
  bool checkable_ = true;
};

}  // namespace clmonte
