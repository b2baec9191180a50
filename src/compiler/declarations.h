// Holds a user's call to what the function's declaration says that its definition handles. Whatever
// the definition would ignore is refused.
#pragma once

#include "compiler/builder.h"

namespace clmonte::compiler {

// The arguments, under the names that R would match them to. They must have been computed, except
// for the lazy ones.
Named<Ref> declared_arguments(Builder& b, const Builtin& function, const Named<Ref>& args);

// For each argument, whether the definition decides when to compute it.
std::vector<bool> lazy_arguments(Builder& b, const Builtin& function, const Named<Ref>& args);

}  // namespace clmonte::compiler
