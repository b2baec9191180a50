// Counts how often each whole number occurs in a task's vector.
#ifndef CLMONTE_TASK_TALLY_CL
#define CLMONTE_TASK_TALLY_CL

#include <clmonte/task_cells.cl>

// Adds to `counts` for those of the n `bins` that are from 1 to `size`.
ROUTINE count_bins(Cells counts, Cells bins, int n, int size, __global const uint* jumps) {
  EACH(i, n) {
    const int bin = (int)AT(bins, i);
    if (bin < 1 || bin > size) continue;
    if (GROUP > 1) {
      atomic_inc(INT_AT(counts, bin - 1));
    } else {
      ++AT(counts, bin - 1);
    }
  }
}

#endif
