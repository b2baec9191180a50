// A CPU goes through a vector in blocks (see src/codegen/blocks.cpp). The values of a block lie in
// buffers, and functions in block_*.cl work on those in lanes. A kernel holds each function once.
// Only the first n values of a buffer count, and any function may overwrite the others.
#ifndef CLMONTE_BLOCKS_CL
#define CLMONTE_BLOCKS_CL

#include <clmonte/cells.cl>

#define BLOCK 256  // kWeightedSteps in src/ops/jump_table.cpp
#define FEW 5      // so many values are quicker one by one
#define BUFFER(type, name) type name[BLOCK] __attribute__((aligned(sizeof(vreal))))
#define ON_BLOCK static __attribute__((noinline))

// A buffer as vectors, and the numbers of those that hold its first n values.
#define VECTORS(buffer) ((vreal*)(buffer))
#define EACH_VECTOR(v, n) SCALAR_LOOP for (int v = 0; v * CLMONTE_LANES < (n); ++v)

// Sets the values after the first n to `value`, up to the end of their vector.
INLINE void pad(real* x, int n, real value) {
#if CLMONTE_LANES == 16
  const vreal lanes = (vreal)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
#else
  const vreal lanes = (vreal)(0, 1, 2, 3, 4, 5, 6, 7);
#endif
  const uint whole = (uint)n / CLMONTE_LANES, rest = (uint)n % CLMONTE_LANES;
  if (rest != 0) VECTORS(x)[whole] = lanes < (real)rest ? VECTORS(x)[whole] : (vreal)value;
}

#endif
