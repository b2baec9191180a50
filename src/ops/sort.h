// Stable sorting of any type of array, as by R's radix method.
#pragma once

#include "ops/array.h"

namespace clmonte {

// NA and NaN tie with each other, and go to one end whichever the direction.
struct SortOrder {
  bool decreasing = false;
  bool missing_first = false;
};

struct Sorted {
  Array values;
  Array positions;  // where each value came from, counting from 1; empty unless asked for
  size_t missing;   // how many are NA or NaN
};

Sorted sort(const Array& x, SortOrder order, bool with_positions);

}  // namespace clmonte
