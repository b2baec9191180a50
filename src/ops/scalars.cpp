#include "ops/scalars.h"

#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "base/error.h"
#include "base/missing.h"

namespace clmonte {
namespace {

constexpr int32_t kNaInt = std::numeric_limits<int32_t>::min();

template <typename Value>
bool put(Value value, unsigned char* to) {
  std::memcpy(to, &value, sizeof value);
  return true;
}

template <typename Value>
Value get(const unsigned char* from) {
  Value value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <typename Value>
double load(const unsigned char* from) {
  return static_cast<double>(get<Value>(from));
}

template <typename Integer>
bool store_whole(double value, unsigned char* to) {
  using Limits = std::numeric_limits<Integer>;
  // Unlike the maximum itself, the power of two above it is always exact in a double.
  const double end = static_cast<double>(Limits::max()) + 1;
  if (!(value >= static_cast<double>(Limits::min()) && value < end)) return false;
  const auto whole = static_cast<Integer>(value);
  return static_cast<double>(whole) == value && put(whole, to);
}

bool store_bool(double value, unsigned char* to) {
  return value <= 1 && store_whole<uint8_t>(value, to);
}

bool store_int(double value, unsigned char* to) {
  if (is_na(value)) return put(kNaInt, to);
  return value != kNaInt && store_whole<int32_t>(value, to);
}

bool store_float(double value, unsigned char* to) {
  const float rounded = narrow(value);
  return std::isinf(rounded) == std::isinf(value) && put(rounded, to);
}

double load_float(const unsigned char* from) { return widen(get<float>(from)); }

// IEEE 754 binary16: a sign, 5 bits of exponent and 10 of fraction.
constexpr int kHalfSign = 0x8000;
constexpr int kHalfInfinity = 0x7C00;
constexpr int kHalfNan = 0x7E00;

bool store_half(double value, unsigned char* to) {
  int bits = std::isnan(value) ? kHalfNan : kHalfInfinity;
  if (std::isfinite(value)) {
    const int exponent = std::ilogb(std::fmax(std::fabs(value), 0x1p-14));
    // The leading bit, and any carry from rounding, add themselves to the exponent.
    bits = (exponent + 14) * 1024 +
           static_cast<int>(std::nearbyint(std::ldexp(std::fabs(value), 10 - exponent)));
    if (bits >= kHalfInfinity) return false;
  }
  return put(static_cast<uint16_t>(std::signbit(value) ? bits | kHalfSign : bits), to);
}

double load_half(const unsigned char* from) {
  const int bits = get<uint16_t>(from);
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  double size =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? HUGE_VAL : std::nan("");
  return (bits & kHalfSign) != 0 ? -size : size;
}

template <typename Integer>
constexpr ScalarType whole(const char* name) {
  return {name, sizeof(Integer), store_whole<Integer>, load<Integer>};
}

constexpr std::array<ScalarType, 12> kScalarTypes{{{"bool", 1, store_bool, load<uint8_t>},
                                                   whole<int8_t>("char"),
                                                   whole<uint8_t>("uchar"),
                                                   whole<int16_t>("short"),
                                                   whole<uint16_t>("ushort"),
                                                   {"int", 4, store_int, load<int32_t>},
                                                   whole<uint32_t>("uint"),
                                                   whole<int64_t>("long"),
                                                   whole<uint64_t>("ulong"),
                                                   {"half", 2, store_half, load_half},
                                                   {"float", 4, store_float, load_float},
                                                   {"double", 8, put<double>, load<double>}}};

}  // namespace

const ScalarType& scalar_type_named(const std::string& name) {
  for (const ScalarType& type : kScalarTypes) {
    if (name == type.name) return type;
  }
  throw Error("format", "there is no scalar type \"" + name + "\".");
}

}  // namespace clmonte
