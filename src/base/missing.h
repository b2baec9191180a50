// R's NA among floating-point numbers on the host.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

namespace clmonte {

// NA is the NaN whose low bits are 1954, as in kernels/base.cl. A plain cast would lose them.
inline constexpr uint64_t kNaDouble = 0x7FF80000000007A2;
inline constexpr uint32_t kNaFloat = 0x7FC007A2;
inline constexpr uint32_t kNaPayload = 1954;
inline constexpr uint32_t kFloatPayloadBits = 0x3FFFFF;

template <typename To, typename From>
To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

inline bool is_na(double x) {
  return std::isnan(x) && static_cast<uint32_t>(same_bits<uint64_t>(x)) == kNaPayload;
}

// Rounds to float, keeping NA apart from NaN.
inline float narrow(double x) {
  return is_na(x) ? same_bits<float>(kNaFloat) : static_cast<float>(x);
}

inline double widen(float x) {
  const bool missing = std::isnan(x) && (same_bits<uint32_t>(x) & kFloatPayloadBits) == kNaPayload;
  return missing ? same_bits<double>(kNaDouble) : x;
}

}  // namespace clmonte
