// What all generated code needs: literals, loads, hints, and 64-bit cells that hold any scalar.
#ifndef CLMONTE_CELLS_CL
#define CLMONTE_CELLS_CL

// PoCL's own tests take the bits apart, where a comparison is one instruction.
#if CLMONTE_LANES > 1
#undef isnan
#undef isfinite
#define isnan(x) ((x) != (x))
#define isfinite(x) (fabs(x) < INFINITY)
#endif

#include <clmonte/arithmetic.cl>

// For a CPU's loops. No round of a VECTOR_LOOP touches memory that another writes.
#define VECTOR_LOOP \
  _Pragma("clang loop vectorize(assume_safety) interleave_count(1) unroll(disable)")
#define SCALAR_LOOP _Pragma("clang loop vectorize(disable) unroll(disable)")

// A plain conversion between precisions would turn NA into NaN.
#if CLMONTE_FP64
#define LITERAL(x) (x)
#define FROM_DOUBLE(x) (x)
#define FROM_FLOAT(x) widen_float(x)
static real widen_float(float x) { return (as_uint(x) & 0x7FBFFFFF) == 0x7F8007A2 ? NA_REAL : x; }
static long real_to_cell(real x) { return as_long(x); }
static real cell_to_real(long cell) { return as_double(cell); }
#else
#define LITERAL(x) (x##f)
#define FROM_DOUBLE(x) (isnan(x) && (uint)as_ulong(x) == 1954 ? NA_REAL : (real)(x))
#define FROM_FLOAT(x) (x)
static long real_to_cell(real x) { return as_int(x); }
static real cell_to_real(long cell) { return as_float((int)cell); }
#endif

#endif
