// Prefix scans in three launches: the total of each span of the input, the scan of those totals,
// and the scan of each span from its start. No work-group waits for another, and the order of
// merging is fixed, so a result repeats bit for bit.
//
// On a GPU a group takes its span a tile at a time: the tile is loaded in the order that suits
// memory, and each item then walks RUN neighbours. On a CPU a group is one item with a plain loop.
#include <clmonte/scan_operations.cl>
// After the State that it needs.
#include <clmonte/group_scan.cl>

#define TILE (GROUP * RUN)
#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void

// Replaces each span's total with the total before it, and appends the grand total.
KERNEL scan_totals(__global State* totals, uint spans) {
  __local State shared[GROUP];
  const uint each = (spans + GROUP - 1) / GROUP;
  const uint first = min((uint)get_local_id(0) * each, spans), end = min(first + each, spans);
  State state = state_start();
  for (uint i = first; i < end; ++i) state = state_merge(state, totals[i]);
  state = scan_group(state, shared);
  for (uint i = first; i < end; ++i) {
    const State total = totals[i];
    totals[i] = state;
    state = state_merge(state, total);
  }
  if (get_local_id(0) == 0) totals[spans] = shared[GROUP - 1];
}

#if GROUP == 1

// Takes the steps from `i` on that need no care, and returns the first that does. For sums, that
// care would take longer than the additions, each of which waits for the last. `out` may be null.
INLINE ulong take_plain_steps(State* state, __global const Element* x, ulong i, ulong end,
                              __global Element* out) {
#ifdef SCAN_REAL_SUM
  for (; i < end; ++i) {
    const Pair next = pair_add(*state, x[i]);
    // Not isfinite(), which some builds of PoCL call out of line.
    if (next.high - next.high != 0) break;
    *state = next;
    if (out) out[i] = next.high + next.low;
  }
#endif
  return i;
}

KERNEL total_spans(__global const Element* x, ulong length, ulong span, __global State* totals) {
  const ulong first = get_group_id(0) * span, end = min(first + span, length);
  State state = state_start();
  for (ulong i = take_plain_steps(&state, x, first, end, 0); i < end; ++i) {
    state = state_add(state, x[i]);
  }
  totals[get_group_id(0)] = state;
}

KERNEL scan_spans(__global const Element* x, ulong length, ulong span, __global const State* starts,
                  __global Element* out) {
  const ulong first = get_group_id(0) * span, end = min(first + span, length);
  State state = first == 0 ? state_start() : starts[get_group_id(0)];
  for (ulong i = take_plain_steps(&state, x, first, end, out); i < end; ++i) {
    const Element value = x[i];
    state = state_add(state, value);
#ifdef COMPACTS
    if (is_kept(value)) out[state - 1] = position(value, i);
#else
    out[i] = state_result(state, value);
#endif
  }
}

#else

// Loads `count` elements into `tile`, padded, and returns the state before this item's run.
INLINE State load_tile(__global const Element* x, uint count, __local Element* tile,
                       __local State* shared) {
  const uint me = get_local_id(0);
  Element loaded[RUN];
#pragma unroll
  for (uint k = 0; k < RUN; ++k) loaded[k] = k * GROUP + me < count ? x[k * GROUP + me] : NEUTRAL;
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint k = 0; k < RUN; ++k) tile[k * GROUP + me] = loaded[k];
  barrier(CLK_LOCAL_MEM_FENCE);
  State state = state_start();
#pragma unroll
  for (uint k = 0; k < RUN; ++k) state = state_add(state, tile[me * RUN + k]);
  return scan_group(state, shared);
}

KERNEL total_spans(__global const Element* x, ulong length, ulong span, __global State* totals) {
  __local Element tile[TILE];
  __local State shared[GROUP];
  const ulong first = get_group_id(0) * span, end = min(first + span, length);
  State total = state_start();
  for (ulong at = first; at < end; at += TILE) {
    load_tile(x + at, min(end - at, (ulong)TILE), tile, shared);
    total = state_merge(total, shared[GROUP - 1]);
  }
  if (get_local_id(0) == 0) totals[get_group_id(0)] = total;
}

KERNEL scan_spans(__global const Element* x, ulong length, ulong span, __global const State* starts,
                  __global Element* out) {
  __local Element tile[TILE];
  __local State shared[GROUP];
  const uint me = get_local_id(0);
  const ulong first = get_group_id(0) * span, end = min(first + span, length);
  State before = first == 0 ? state_start() : starts[get_group_id(0)];
  for (ulong at = first; at < end; at += TILE) {
    const uint count = min(end - at, (ulong)TILE);
    State state = state_merge(before, load_tile(x + at, count, tile, shared));
    before = state_merge(before, shared[GROUP - 1]);
#pragma unroll
    for (uint k = 0; k < RUN; ++k) {
      const Element value = tile[me * RUN + k];
      state = state_add(state, value);
#ifdef COMPACTS
      if (is_kept(value)) out[state - 1] = position(value, at + me * RUN + k);
#else
      tile[me * RUN + k] = state_result(state, value);
#endif
    }
#ifndef COMPACTS
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint k = 0; k < RUN; ++k) {
      if (k * GROUP + me < count) out[at + k * GROUP + me] = tile[k * GROUP + me];
    }
#endif
  }
}

#endif
