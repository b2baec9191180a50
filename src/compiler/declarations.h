// Holds a user's call to what the function's declaration says that its definition handles. Whatever
// the definition would ignore is refused.
#pragma once

#include "compiler/part.h"

namespace clmonte::compiler {

// Whether no method of a class has a bearing on the call.
using IsPlain = std::function<bool(const std::string& name)>;

// The arguments, under the names that R would match them to. They must have been computed, except
// for the lazy ones.
Named<Ref> declared_arguments(Builder& b, const Builtin& function, const Named<Ref>& args,
                              const IsPlain& is_plain);

// For each argument, whether the definition decides when to compute it.
std::vector<bool> lazy_arguments(Builder& b, const Builtin& function, const Named<Ref>& args);

}  // namespace clmonte::compiler
