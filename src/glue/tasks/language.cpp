#include "glue/tasks/language.h"

#include "compiler/compile.h"
#include "exports_tasks.h"

namespace clmonte {

Language::Language(const Rcpp::List& table) : table_(table) {
  const Rcpp::CharacterVector names = table["name"];
  const Rcpp::List own = table["own"], masking = table["masking"], definition = table["definition"],
                   signature = table["signature"];
  const Rcpp::LogicalVector pure = table["pure"], labels = table["labels"], lazy = table["lazy"];
  for (R_xlen_t i = 0; i < names.size(); ++i) {
    const std::string name(names[i]);
    const compiler::Builtin builtin{to_object(own[i]), nullptr, pure[i] != 0, labels[i] != 0,
                                    lazy[i] != 0};
    entries_[name] = {builtin, definition[i], signature[i]};
    for (const Rcpp::List& functions : {own, masking, definition})
      names_.emplace(functions[i], name);
  }
}

const compiler::Definition& Language::in_library(SEXP closure) {
  compiler::Definition& definition = code_.definition(closure);
  definition.in_library = true;
  return definition;
}

const compiler::Builtin* Language::builtin(const std::string& name) {
  const auto found = entries_.find(name);
  if (found == entries_.end()) return nullptr;
  Entry& entry = found->second;
  if (entry.builtin.library == nullptr && entry.definition != R_NilValue) {
    entry.builtin.library = &in_library(entry.definition);
  }
  return &entry.builtin;
}

std::string Language::name_of(SEXP function) const {
  const auto found = names_.find(function);
  if (found != names_.end()) return found->second;
  // A package that makes an S4 generic of one of R's functions leaves it as it was for numbers.
  SEXP generic = Rf_isS4(function) ? Rf_getAttrib(function, Rf_install("generic")) : R_NilValue;
  if (TYPEOF(generic) != STRSXP) return "";
  const std::string name = CHAR(STRING_ELT(generic, 0));
  const bool users =
      Rcpp::as<std::string>(Rf_getAttrib(generic, Rf_install("package"))) == ".GlobalEnv";
  return entries_.count(name) != 0 && !users ? name : "";
}

const compiler::Definition& Language::signature(const std::string& name) {
  return in_library(entries_.at(name).signature);
}

}  // namespace clmonte

SEXP language_from_table(const Rcpp::List& table) {
  return Rcpp::XPtr<clmonte::Language>(new clmonte::Language(table));
}

std::vector<std::string> native_functions() { return clmonte::compiler::native_names(); }
