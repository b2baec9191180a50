// The bytes that stand for an array in a file. Every release must read every earlier version.
//
// Version 1: the version and the ElementType as 32-bit integers, then the elements as they lie on
// the device. All are little-endian.
#pragma once

#include "ops/array.h"

namespace clmonte {

size_t stored_size(const Array& array);

// Writes `count` bytes of the stored form, starting from byte `first`.
void store(const Array& array, size_t first, size_t count, unsigned char* to);

Array restore(Context& context, const unsigned char* stored, size_t size);

}  // namespace clmonte
