// Floats hold whole numbers only up to 2^24. In single precision, a task is refused where it relies
// on every digit of a larger one that may have been rounded. In double precision these do nothing.
#pragma once

#include "compiler/builder.h"

namespace clmonte::compiler {

// For a seed, size, position or integer that is made of `x`, and for an `x` that is kept. Returns
// it.
Ref require_exact(Builder& b, Ref x);

// The same for the single numbers in a variable, any of which may be a counter that has stopped.
void require_exact_counters(Builder& b, Ref x);

// For the user's call of the function `name`, if its result can turn on the operands' last digits.
void require_exact_operands(Builder& b, const std::string& name, const Named<Ref>& args);

}  // namespace clmonte::compiler
