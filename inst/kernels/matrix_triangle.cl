// The steps of triangular solving and of Cholesky's factorisation that work on one diagonal block,
// of at most BLOCK rows. The host does the rest with products.
#include <clmonte/matrix.cl>

// Unrolling keeps a column in a GPU's registers. It would only slow a CPU's compiler.
#if GROUP == 1
#define UNROLLED
#else
#define UNROLLED _Pragma("unroll")
#endif

// Overwrites `b` with the solution of t x = b, one column for each item. An upper triangle is read
// backwards, which makes it a lower one.
KERNEL substitute(MATRIX(t), MATRIX(b), int upper, int unit_diagonal, uint group_cols) {
  __local real lower[BLOCK][BLOCK];
  const int size = t_is.rows;
  const int start = upper ? size - 1 : 0, step = upper ? -1 : 1;
  UNROLLED for (int loaded = 0; loaded < BLOCK * BLOCK; loaded += GROUP) {
    const uint cell = loaded + get_local_id(0);
    const int i = cell % BLOCK, k = cell / BLOCK;
    const bool given = i < size && k + unit_diagonal <= i;
    lower[k][i] = given ? AT(t, start + step * i, start + step * k) : i == k;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const long first = get_group_id(0) * group_cols;
  FOR_ITEMS(col, first, min(first + group_cols, b_is.cols)) {
    real x[BLOCK];
    UNROLLED for (int i = 0; i < BLOCK; ++i) x[i] = i < size ? AT(b, start + step * i, col) : 0;
    UNROLLED for (int k = 0; k < BLOCK; ++k) {
      if (!unit_diagonal) x[k] = real_divide(x[k], lower[k][k]);
      UNROLLED for (int i = k + 1; i < BLOCK; ++i) x[i] -= lower[k][i] * x[k];
    }
    UNROLLED for (int i = 0; i < BLOCK; ++i) {
      if (i < size) AT(b, start + step * i, col) = x[i];
    }
  }
}

// Run as one group. A pivot that is not positive leaves 0 or NaN on the diagonal.
KERNEL cholesky_block(MATRIX(a)) {
  __local real u[BLOCK][BLOCK + 1];
  const int size = a_is.rows, me = get_local_id(0);
  for (uint cell = me; cell < BLOCK * size; cell += GROUP) {
    const int row = cell % BLOCK, col = cell / BLOCK;
    if (row <= col) u[row][col] = AT(a, row, col);
  }
  for (int k = 0; k < size; ++k) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const real root = real_sqrt(u[k][k]);
    if (me == 0) AT(a, k, k) = root;
    FOR_ITEMS(col, k + 1, size) AT(a, k, col) = u[k][col] = real_divide(u[k][col], root);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint cell = (k + 1) * BLOCK + me; cell < BLOCK * size; cell += GROUP) {
      const int row = cell / BLOCK, col = cell % BLOCK;
      if (row <= col && col < size) u[row][col] -= u[k][row] * u[k][col];
    }
  }
}
