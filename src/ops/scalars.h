// OpenCL C's scalar types, as the host writes and reads them.
#pragma once

#include <cstddef>
#include <string>

namespace clmonte {

struct ScalarType {
  const char* name;
  size_t size;

  // False if the value does not fit: only rounding to a floating-point type may change it. NA fits
  // floating-point types and `int`, where it is INT_MIN as in R.
  bool (*store)(double value, unsigned char* to);
  double (*load)(const unsigned char* from);
};

const ScalarType& scalar_type_named(const std::string& name);

}  // namespace clmonte
