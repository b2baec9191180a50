// The types of device values, and what is known about a value before it is computed.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

namespace clmonte::ir {

// Logical and Integer are R's, with NA. Index is a 64-bit position or length that is never NA.
// Real is `real` in kernels. The numeric types are listed in the order of promotion.
enum class Type : uint8_t { Logical, Integer, Index, Real, Stream };

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kMaxInteger = 2147483647;
constexpr double kMaxIndex = 4503599627370496;  // 2^52, R's longest vector

// Bounds on the values that are not NA or NaN. They remove checks from kernels and tell the planner
// how long vectors are.
struct Range {
  double lo = -kInfinity;
  double hi = kInfinity;
  bool maybe_na = true;

  static Range of(double value) {
    return value == value ? Range{value, value, false} : Range{kInfinity, -kInfinity, true};
  }
  static Range nothing() { return {kInfinity, -kInfinity, false}; }

  bool is_point() const { return lo == hi && !maybe_na; }
  bool within(double least, double most) const { return !maybe_na && lo >= least && hi <= most; }
  Range hull(const Range& other) const {
    return {std::min(lo, other.lo), std::max(hi, other.hi), maybe_na || other.maybe_na};
  }
  Range meet(const Range& other) const {
    return {std::max(lo, other.lo), std::min(hi, other.hi), maybe_na && other.maybe_na};
  }
  bool operator==(const Range& other) const {
    return lo == other.lo && hi == other.hi && maybe_na == other.maybe_na;
  }
};

}  // namespace clmonte::ir
