// The types of device values, and what is known about a value before it is computed.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace clmonte::ir {

// Logical and Integer are R's, with NA. Index is a 64-bit position or length that is never NA.
// Real is `real` in kernels. The numeric types are listed in the order of promotion.
enum class Type : uint8_t { Logical, Integer, Index, Real, Stream };

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kMaxInteger = 2147483647;
constexpr double kMaxIndex = 4503599627370496;  // 2^52, R's longest vector
// Up to these, 2^24 and 2^53, every whole number is a float and a double.
constexpr double kFloatWholeLimit = 16777216;
constexpr double kDoubleWholeLimit = 9007199254740992;

// What single precision does to a value, from the least to the most that can be known.
enum class Wholeness : uint8_t {
  Fraction,  // any real number, whose last digits are expected to be rounded
  Whole,     // made of whole numbers by exact arithmetic, so it is right below kFloatWholeLimit
  Exact      // whole, and right at any size
};

// Bounds on the values that are not NA or NaN. They remove checks from kernels and tell the planner
// how long vectors are.
struct Range {
  double lo = -kInfinity;
  double hi = kInfinity;
  bool maybe_na = true;
  Wholeness wholeness = Wholeness::Fraction;  // tracked only in single precision

  static Range of(double value) {
    if (std::isnan(value)) return {kInfinity, -kInfinity, true, Wholeness::Exact};
    if (value != std::trunc(value)) return {value, value, false};
    const bool rounds = std::abs(value) <= kDoubleWholeLimit && static_cast<float>(value) != value;
    return {value, value, false, rounds ? Wholeness::Whole : Wholeness::Exact};
  }
  static Range nothing() { return {kInfinity, -kInfinity, false, Wholeness::Exact}; }

  bool is_point() const { return lo == hi && !maybe_na; }
  bool within(double least, double most) const { return !maybe_na && lo >= least && hi <= most; }
  Range hull(const Range& other) const {
    return {std::min(lo, other.lo), std::max(hi, other.hi), maybe_na || other.maybe_na,
            std::min(wholeness, other.wholeness)};
  }
  Range meet(const Range& other) const {
    return {std::max(lo, other.lo), std::min(hi, other.hi), maybe_na && other.maybe_na, wholeness};
  }
  bool operator==(const Range& other) const {
    return lo == other.lo && hi == other.hi && maybe_na == other.maybe_na &&
           wholeness == other.wholeness;
  }
};

}  // namespace clmonte::ir
