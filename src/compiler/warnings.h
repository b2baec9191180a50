// The warnings that R's elementwise functions give. inst/library/warnings.R has the tests.
#pragma once

#include "compiler/part.h"

namespace clmonte::compiler {

// After the user's call of the function `name`, which gave `value`.
void warn_as_r_does(Evaluator& e, const std::string& name, const Named<Ref>& args, Ref value,
                    Site site);

}  // namespace clmonte::compiler
