// Operations whose elements choose the place that they write to.
#pragma once

#include "lazy/formula.h"

namespace clmonte::lazy {

// For each of `extent` places, where in `indices` it is named last, or -1. R lets the last of
// several assignments to one element win, so a gather through this table is an assignment.
Array last_mentions(const Array& indices, size_t extent);

// How many of the real values `x` lie in each (breaks[i], breaks[i + 1]].
std::vector<double> count_in_bins(const Array& x, const Array& breaks);

}  // namespace clmonte::lazy
