// Finds variables and S3 methods by R's rules. The caller protects what these return.
#pragma once

#include "glue/glue.h"

namespace clmonte {

struct Binding {
  SEXP value = nullptr;  // null if there is none, or if it is active
  // The environment of an active binding. Reading one runs code, so that is left to the caller.
  SEXP active_in = nullptr;
};

// With `function`, other values are skipped. The symbol `...` gives a list.
Binding find_variable(SEXP environment, SEXP symbol, bool function);

// The table in which packages register the methods of a generic, or R_NilValue. `generic` is the
// function itself, or an environment within its package.
SEXP method_table(SEXP generic);

// The method that UseMethod() would find from `environment`, or null.
SEXP find_method(SEXP symbol, SEXP environment, SEXP table);

// The names in the global environment that end in a class which the library takes for granted.
std::vector<std::string> find_workspace_methods();

}  // namespace clmonte
