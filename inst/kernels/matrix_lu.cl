// LU factorisation with partial pivoting of a panel of at most BLOCK columns.
#include <clmonte/matrix.cl>

// Rounding as LAPACK does finds the same small matrices to be exactly singular.
#pragma OPENCL FP_CONTRACT OFF

// The row of the largest size that any item found, or the first of them.
INLINE int best_row(real size, int row, __local real* sizes, __local int* rows) {
  const uint me = get_local_id(0);
  sizes[me] = size;
  rows[me] = row;
  for (uint gap = GROUP / 2; gap > 0; gap /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < gap && (sizes[me + gap] > size || (sizes[me + gap] == size && rows[me + gap] < row))) {
      sizes[me] = size = sizes[me + gap];
      rows[me] = row = rows[me + gap];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  return rows[0];
}

// Run as one group, since each pivot needs the whole column before it. Crout's order updates a
// column only when its turn comes, which halves the traffic. The panel starts at row and column
// `corner` of the matrix, and pivots[j] becomes the row of the matrix that changed places with j.
KERNEL factor_panel(MATRIX(a), __global int* pivots, int corner) {
  __local real done[BLOCK][BLOCK];  // the finished rows
  __local real sizes[GROUP];
  __local int rows[GROUP];
  for (int j = 0; j < a_is.cols; ++j) {
    real largest = -1;
    int where = j;
    FOR_ITEMS(row, j, a_is.rows) {
      real x = AT(a, row, j);
#pragma unroll 8
      for (int k = 0; k < j; ++k) x -= AT(a, row, k) * done[k][j];
      AT(a, row, j) = x;
      if (fabs(x) > largest) {
        largest = fabs(x);
        where = row;
      }
    }
    where = best_row(largest, where, sizes, rows);
    if (get_local_id(0) == 0) pivots[corner + j] = corner + where;

    FOR_ITEMS(col, 0, a_is.cols) {
      done[j][col] = AT(a, where, col);
      AT(a, where, col) = AT(a, j, col);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    const real pivot = done[j][j], inverse = real_divide((real)1, pivot);
    FOR_ITEMS(col, 0, a_is.cols) {
      real x = done[j][col];
      if (col > j) {
        for (int k = 0; k < j; ++k) x -= done[j][k] * done[k][col];
        done[j][col] = x;
      }
      AT(a, j, col) = x;
    }
    if (pivot != 0) {
      FOR_ITEMS(row, j + 1, a_is.rows) {
        const real x = AT(a, row, j);
        AT(a, row, j) = isnormal(inverse) ? x * inverse : real_divide(x, pivot);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
}

// Makes the exchanges of the panel from `first` to `end` in all other columns, one for each item.
__kernel void exchange_rows(MATRIX(a), __global const int* pivots, int first, int end) {
  const long col = get_global_id(0);
  if (col >= a_is.cols || (col >= first && col < end)) return;
  for (int row = first; row < end; ++row) {
    const int other = pivots[row];
    const real x = AT(a, row, col);
    AT(a, row, col) = AT(a, other, col);
    AT(a, other, col) = x;
  }
}
