// Conditions on a captured string, as in `if (method == "mean")`. R can decide them ahead, but each
// outcome would then need a kernel of its own. So where it costs little, the kernel gets both arms.
#pragma once

#include "compiler/part.h"

namespace clmonte::compiler {

struct Arms {
  std::vector<const Syntax*> code;  // of each way that the condition, or those after it, may go
  Thunk yes;
  Thunk no;
};

// Paths::branch() on the value `test` of any `if` or case of a `switch()`.
Ref branch_on_value(Evaluator& e, Ref test, const Arms& arms, Frame& frame, Site site);

}  // namespace clmonte::compiler
