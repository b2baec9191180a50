// Means and sums of squares that can be gathered in parts.
#pragma once

#include "ops/array.h"

namespace clmonte {

// Of the values that are not NA.
struct Moments {
  double count = 0;
  double mean = 0;
  double squares = 0;  // about the mean
  double others = 0;   // how many are neither 0 nor 1

  void merge(const Moments& later);
};

// `table` is stored by rows, is not empty, and is cut into parts of `part_rows`. Gives the moments
// of each column of the first part, then of the second, and so on. A part's result is the same
// whatever other parts the table has. Integers are summed in `precision`.
std::vector<Moments> part_moments(const Array& table, size_t columns, size_t part_rows,
                                  ElementType precision);

}  // namespace clmonte
