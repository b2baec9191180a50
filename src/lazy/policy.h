// Decides where fusion stops and an array is stored.
#pragma once

#include "lazy/formula.h"

namespace clmonte::lazy {

// The array that `formula` defines. Stores those of its operands that can't or shouldn't be fused
// into it, and the result itself if waiting would tie up too much memory.
Array defer(Formula formula, Context& context, ElementType type, size_t length);

// Stores `x` if kernels keep computing it. For whatever is about to use `x` once more.
void store_if_reused(const Array& x);

void require_same_device(const Context& context, const Array& x);

}  // namespace clmonte::lazy
