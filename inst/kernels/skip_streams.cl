#include <clmonte/streams.cl>

// Copies a matrix of streams, with the first `used` moved on by `steps`. The least row among those
// that holds no valid state, counted from 0, is left in `first_invalid`.
__kernel void skip_streams(__global uint* to, __global const uint* from, ulong rows, ulong used,
                           ulong steps, __global const uint* jumps, __global uint* first_invalid) {
  const ulong row = get_global_id(0);
  if (row >= rows) return;
  Stream s = load_stream(from, rows, row);
  if (row < used) {
    if (!is_valid_stream(s)) atomic_min(first_invalid, (uint)row);
    stream_skip(&s, steps, jumps);
  }
  store_stream(s, to, rows, row);
  store_stream(load_stream(from + 6 * rows, rows, row), to + 6 * rows, rows, row);
}
