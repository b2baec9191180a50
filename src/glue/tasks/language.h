// The functions that tasks may call, as R's load_language() lists them.
#pragma once

#include "glue/tasks/syntax.h"

namespace clmonte {

class Language {
 public:
  explicit Language(const Rcpp::List& table);

  const compiler::Builtin* builtin(const std::string& name);
  std::string name_of(SEXP function) const;
  // The formals of R's own function.
  const compiler::Definition& signature(const std::string& name);

 private:
  struct Entry {
    compiler::Builtin builtin;
    SEXP definition;
    SEXP signature;
  };

  const compiler::Definition& in_library(SEXP closure);

  Rcpp::List table_;  // keeps all the functions alive
  SyntaxCache code_;
  std::unordered_map<std::string, Entry> entries_;
  std::unordered_map<SEXP, std::string> names_;
};

}  // namespace clmonte
