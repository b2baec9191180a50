// Between a matrix of streams and the array of Stream that a user's kernel takes.
#include <clmonte/streams.cl>

__kernel void streams_to_structs(__global Stream* to, __global const uint* from, ulong rows) {
  const ulong row = get_global_id(0);
  if (row < rows) to[row] = load_stream(from, rows, row);
}

// The initial states come from the matrix `before`.
__kernel void streams_from_structs(__global uint* to, __global const Stream* from,
                                   __global const uint* before, ulong rows) {
  const ulong row = get_global_id(0);
  if (row >= rows) return;
  store_stream(from[row], to, rows, row);
  store_stream(load_stream(before + 6 * rows, rows, row), to + 6 * rows, rows, row);
}
