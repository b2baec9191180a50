// The mean, and the sum of squares about it, of each tile of a table that is stored by rows. A tile
// is a run of rows in one column, and one work-group reads it twice. The host defines INTEGERS if
// the table holds them, and GROUP, the size of a work-group.
#include <clmonte/reductions.cl>

#if INTEGERS
typedef int Element;
#define TO_REAL(x) ((x) == NA_INT ? NA_REAL : (real)(x))
#else
typedef real Element;
#define TO_REAL(x) (x)
#endif

// Gives every item the mean over the group.
INLINE real group_mean(Sum sum, long count, __local Sum* shared) {
  MERGE_GROUP(sum, sum, shared);
  barrier(CLK_LOCAL_MEM_FENCE);
  const Mean mean = {shared[0], count};
  barrier(CLK_LOCAL_MEM_FENCE);
  return mean_result(mean);
}

// Each part of `part_rows` rows is `part_tiles` tiles down. Those beyond the last row are empty.
// A tile writes its count, its mean, and its mean square about that.
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void tile_moments(
    __global const Element* table, long rows, long columns, long part_rows, long part_tiles,
    long tile_rows, __global real* out) {
  __local Sum shared[GROUP];
  const long tile = get_group_id(0), down = tile / columns, part = down / part_tiles;
  const long first = part * part_rows + (down - part * part_tiles) * tile_rows;
  const int count = clamp(min(rows, (part + 1) * part_rows) - first, 0L, tile_rows);
  const long start = first * columns + (tile - down * columns);

  Sum sum = sum_start();
#pragma unroll 8
  for (int i = get_local_id(0); i < count; i += GROUP) {
    sum = sum_add(sum, TO_REAL(table[start + i * columns]));
  }
  const real mean = group_mean(sum, count, shared);

  sum = sum_start();
#pragma unroll 8
  for (int i = get_local_id(0); i < count; i += GROUP) {
    const real gap = TO_REAL(table[start + i * columns]) - mean;
    sum = sum_add(sum, gap * gap);
  }
  const real mean_square = group_mean(sum, count, shared);
  if (get_local_id(0) == 0) vstore3((PASTE(REAL_TYPE, 3))(count, mean, mean_square), tile, out);
}
