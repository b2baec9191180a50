#pragma once

#include "runtime/context.h"

namespace clmonte {

// The `jumps` argument of stream_skip() and stream_advance() in kernels/generator.cl.
const Buffer& jump_table(Context& context);

}  // namespace clmonte
