// Builds arrays that are computed only when something needs their elements.
#pragma once

#include "lazy/formula.h"

namespace clmonte::lazy {

// NaN stands for the NA of every type.
Array scalar(Context& context, ElementType type, double value, size_t length = 1);

// The indices 0, 1, ..., length - 1.
Array positions(Context& context, size_t length);

// The operation of that name in the IR's table. The result is as long as the longest operand, or
// empty if one is.
Array call(const std::string& name, std::vector<Array> operands);

Array convert(const Array& x, ElementType type);

// As long as `test`, and NA where that is. `yes` and `no` aren't empty unless `test` is.
Array select(const Array& test, const Array& yes, const Array& no);

// The elements of `x` at the zero-based `indices`, and NA for an index that is out of range.
Array gather(const Array& x, const Array& indices);

// Computed at once: a rejection sampler can't give its elements in any order but its own.
Array draw(Context& context, const std::string& sampler, const StreamState& stream,
           std::vector<Array> parameters, ElementType type, size_t length);

// The type that real arithmetic on `operands` has: single if they hold singles and no doubles.
ElementType real_type(const std::vector<Array>& operands);

}  // namespace clmonte::lazy
