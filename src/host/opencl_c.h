// As much of OpenCL C as the samplers in inst/kernels need in order to compile as C++, for one
// lane. Its macros take common names, so include it after all other headers.
#pragma once

#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace clmonte::host::opencl_c {

using uint = uint32_t;
using ulong = uint64_t;
struct uint4 {
  uint x, y, z, w;
};

// The overloads of the standard library keep a float a float, as OpenCL's do.
using std::acos, std::asin, std::atan, std::atan2, std::cbrt, std::ceil, std::copysign, std::cos,
    std::cosh, std::erf, std::erfc, std::exp, std::exp2, std::expm1, std::fabs, std::floor,
    std::fma, std::fmax, std::fmin, std::fmod, std::frexp, std::hypot, std::ilogb, std::isfinite,
    std::isinf, std::isnan, std::ldexp, std::lgamma, std::log, std::log10, std::log1p, std::log2,
    std::nextafter, std::pow, std::rint, std::round, std::signbit, std::sin, std::sinh, std::sqrt,
    std::tan, std::tanh, std::tgamma, std::trunc;

template <typename T>
T min(T a, T b) {
  return b < a ? b : a;
}

template <typename T>
T max(T a, T b) {
  return a < b ? b : a;
}

template <typename T>
T clamp(T x, T low, T high) {
  return fmin(fmax(x, low), high);
}

template <typename T>
T rsqrt(T x) {
  return 1 / sqrt(x);
}

template <typename T>
T sign(T x) {
  return static_cast<T>((x > 0) - (x < 0));
}

inline uint abs(int x) { return x < 0 ? 0U - static_cast<uint>(x) : static_cast<uint>(x); }
inline uint mul_hi(uint a, uint b) { return static_cast<uint>(ulong{a} * b >> 32); }

template <typename To, typename From>
To with_bits_of(From x) {
  static_assert(sizeof(To) == sizeof(From));
  To result;
  std::memcpy(&result, &x, sizeof(To));
  return result;
}

}  // namespace clmonte::host::opencl_c

#define as_int(x) with_bits_of<int>(x)
#define as_uint(x) with_bits_of<uint>(x)
#define as_long(x) with_bits_of<int64_t>(x)
#define as_ulong(x) with_bits_of<ulong>(x)
#define as_float(x) with_bits_of<float>(x)
#define as_double(x) with_bits_of<double>(x)
#define convert_float(x) static_cast<float>(x)
#define convert_double(x) static_cast<double>(x)

#define __global
#define __constant const
#define CLMONTE_LANES 1

// OpenCL's long has 64 bits, and that of Windows 32.
#if LONG_MAX < INT64_MAX
#define long int64_t
#endif
