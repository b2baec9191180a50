// Prefix scans: R's cumulative functions, and what is built on counting.
#pragma once

#include "ops/array.h"

namespace clmonte {

enum class Cumulative : uint8_t { kSum, kProduct, kMax, kMin };

struct Accumulated {
  Array values;
  bool overflowed;  // an integer sum did, which R warns of
};

// Logicals give integers. A product needs real input.
Accumulated accumulate(Cumulative operation, const Array& x);

// The positions, from 1, of the TRUE elements of a logical array. With `keep_na`, each NA gives an
// NA position, as it does in a subscript.
Array which(const Array& mask, bool keep_na);

// For each integer count, the sum of those before it, which must fit an integer.
Array offsets_of(const Array& counts);

}  // namespace clmonte
