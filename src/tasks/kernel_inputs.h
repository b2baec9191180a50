// The arguments that generated kernels take for their parameters and inputs.
#pragma once

#include <vector>

#include "codegen/bindings.h"
#include "runtime/context.h"

namespace clmonte::tasks {

struct KernelInputs {
  Buffer table;                // see Bindings::prologue()
  std::vector<Arg> arguments;  // see Bindings::signature()
};

KernelInputs upload_inputs(Context& context, const codegen::Bindings& bindings, bool uses_double);

// The value in a cell, with NA as NaN.
double read_cell(int64_t cell, ir::Type type, bool uses_double);

}  // namespace clmonte::tasks
