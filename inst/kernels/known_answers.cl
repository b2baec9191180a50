// The problem of src/runtime/known_answers.cpp. It is small, since a first call waits for its
// build.
#include <clmonte/generator.cl>

// One group, of a power of two up to 64 items, adds `steps` draws from each item's stream.
__kernel void add_draws(__global const Stream* streams, uint steps, __global ulong* total) {
  __local ulong sums[64];
  const uint me = get_local_id(0);
  Stream stream = streams[me];
  ulong sum = 0;
  for (uint step = 0; step < steps; ++step) sum += stream_next(&stream);
  sums[me] = sum;
  for (uint gap = get_local_size(0) / 2; gap > 0; gap /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < gap) sums[me] += sums[me + gap];
  }
  if (me == 0) *total = sums[0];
}
