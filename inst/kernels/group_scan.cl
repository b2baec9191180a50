// A scan across a work-group of GROUP items. The includer defines the type State,
// state_start() and state_merge(earlier, later), which need not commute.
#ifndef CLMONTE_GROUP_SCAN_CL
#define CLMONTE_GROUP_SCAN_CL

// Returns the merged states of the earlier items, and leaves the whole group's in
// shared[GROUP - 1]. A barrier must come between this and the next write to `shared`.
INLINE State scan_group(State state, __local State* shared) {
  const uint me = get_local_id(0);
  shared[me] = state;
  // Four-way steps need half the barriers of the usual two-way ones.
#pragma unroll
  for (uint gap = 1; gap < GROUP; gap *= 4) {
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint step = 1; step < 4; ++step) {
      if (me >= step * gap) state = state_merge(shared[me - step * gap], state);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    shared[me] = state;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return me == 0 ? state_start() : shared[me - 1];
}

#endif
