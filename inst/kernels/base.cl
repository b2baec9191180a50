// Types that all device code is written over.
//
// `real` is double or float, as CLMONTE_FP64 says. The lane types (`vreal`, `vint`, ...) hold
// CLMONTE_LANES values: they are vectors on a CPU, whose drivers run scalar code slowly, and plain
// scalars on a GPU.
//
// A function that exists in both forms is written once, in a "body" file that is included twice:
// with V(name) defined as `name`, and as `v##name`.
#ifndef CLMONTE_BASE_CL
#define CLMONTE_BASE_CL

#define INLINE static inline __attribute__((always_inline))

#define PASTE_EXPANDED(a, b) a##b
#define PASTE(a, b) PASTE_EXPANDED(a, b)

#define NA_INT INT_MIN

// R's NA is the NaN whose low bits are 1954. `real_bits` is the unsigned integer as wide as `real`.
#if CLMONTE_FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL_TYPE double
#define REAL_BITS_TYPE ulong
#define REAL(literal) literal
#define NA_REAL as_double(0x7FF80000000007A2UL)
#else
#define REAL_TYPE float
#define REAL_BITS_TYPE uint
#define REAL(literal) literal##f
#define NA_REAL as_float(0x7FC007A2U)
#endif

typedef REAL_TYPE real;
typedef REAL_BITS_TYPE real_bits;
#define convert_real PASTE(convert_, REAL_TYPE)
#define convert_real_bits PASTE(convert_, REAL_BITS_TYPE)
#define as_real PASTE(as_, REAL_TYPE)
#define as_real_bits PASTE(as_, REAL_BITS_TYPE)

// load_lanes() and store_lanes() move consecutive values, which need no special alignment.
#if CLMONTE_LANES == 1
#define LANES_OF(type) type
#define load_lanes(pointer) (*(pointer))
#define store_lanes(values, pointer) (*(pointer) = (values))
#else
#define LANES_OF(type) PASTE(type, CLMONTE_LANES)
#define load_lanes(pointer) PASTE(vload, CLMONTE_LANES)(0, pointer)
#define store_lanes(values, pointer) PASTE(vstore, CLMONTE_LANES)(values, 0, pointer)
#endif

typedef LANES_OF(REAL_TYPE) vreal;
typedef LANES_OF(REAL_BITS_TYPE) vreal_bits;
typedef LANES_OF(float) vfloat;
typedef LANES_OF(int) vint;
typedef LANES_OF(uint) vuint;
typedef LANES_OF(long) vlong;
typedef LANES_OF(ulong) vulong;

#define convert_vreal PASTE(convert_, LANES_OF(REAL_TYPE))
#define convert_vreal_bits PASTE(convert_, LANES_OF(REAL_BITS_TYPE))
#define convert_vfloat PASTE(convert_, LANES_OF(float))
#define convert_vint PASTE(convert_, LANES_OF(int))
#define convert_vuint PASTE(convert_, LANES_OF(uint))
#define convert_vlong PASTE(convert_, LANES_OF(long))
#define convert_vulong PASTE(convert_, LANES_OF(ulong))
#define as_vreal PASTE(as_, LANES_OF(REAL_TYPE))
#define as_vreal_bits PASTE(as_, LANES_OF(REAL_BITS_TYPE))
#define as_vfloat PASTE(as_, LANES_OF(float))
#define as_vint PASTE(as_, LANES_OF(int))
#define as_vuint PASTE(as_, LANES_OF(uint))

// A function of OpenCL's on one real. A CPU driver's scalar and vector forms may differ in the last
// digit, and exp(x)[1] must equal exp(x[1]).
#if CLMONTE_LANES == 1
#define NATIVE(function, x) function(x)
#else
#define NATIVE(function, x) function((PASTE(REAL_TYPE, 4))(x)).s0
#endif

// For body files: convert_<type>() and as_<type>() in the form that V() selects.
// They can't use PASTE, which the names that they produce expand to in turn.
#define CALL_EXPANDED(prefix, type, x) prefix##type(x)
#define CALL(prefix, type, x) CALL_EXPANDED(prefix, type, x)
#define CONVERT(type, x) CALL(convert_, V(type), x)
#define AS(type, x) CALL(as_, V(type), x)

#endif
