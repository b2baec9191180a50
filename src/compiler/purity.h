// Judges a function by its code alone, without compiling it.
#pragma once

#include "compiler/host.h"

namespace clmonte::compiler {

// Whether all that `function` can call, through other helpers too, is declared to have no effect,
// and none of it can loop for ever.
bool calls_only_pure_functions(Host& host, Object function);

}  // namespace clmonte::compiler
