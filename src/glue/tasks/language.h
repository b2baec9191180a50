// The functions that tasks may call, as R's language_table() lists them.
#pragma once

#include "glue/tasks/syntax.h"

namespace clmonte {

class Language {
 public:
  explicit Language(const Rcpp::List& table);

  const compiler::Builtin* builtin(const std::string& name);
  std::string name_of(SEXP function) const;

 private:
  // A function is described at its first use, since a task needs few of them.
  struct Entry {
    R_xlen_t row;
    std::optional<compiler::Builtin> builtin = {};
    Rcpp::RObject description = {};  // keeps the signature alive
  };

  void describe(Entry& entry);
  const compiler::Definition* in_library(SEXP closure);

  Rcpp::List table_;  // keeps all the functions alive
  SyntaxCache code_;
  std::unordered_map<std::string, Entry> entries_;
  std::unordered_map<SEXP, std::string> names_;
};

}  // namespace clmonte
