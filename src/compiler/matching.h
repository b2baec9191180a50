// R's rules for matching a call's arguments to a function's formals.
#pragma once

#include "compiler/builder.h"

namespace clmonte::compiler {

// For each argument, the formal that it matches: by name, by a name's beginning, then by position.
// The rest get formals.size(). An ambiguous call fails, as in R.
std::vector<size_t> match_formals(Builder& b, const Named<const Syntax*>& formals,
                                  const Named<Ref>& args);

}  // namespace clmonte::compiler
