// A stable radix sort, least significant byte first. A pass counts the digits of each span, the
// host scans the counts into offsets, and each span is scattered in order. No work-group waits for
// another. Values move as they are, so -0 and the kinds of NaN survive, and tie as they do in R.
//
// SORT_REAL says whether the values are reals or integers. A CPU has groups of one item.
#include <clmonte/base.cl>

#define DIGITS 256
#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void

// Values are handled as bits, so a device that flushes tiny floats to zero still orders them.
#if SORT_REAL
typedef real_bits Bits;
#else
typedef uint Bits;
#endif
#define SIGN ((Bits)1 << (8 * sizeof(Bits) - 1))

// ascending() maps values to unsigned numbers in the same order, and never to 0.
#if SORT_REAL
INLINE bool is_missing(Bits x) { return (x & ~SIGN) > as_real_bits((real)INFINITY); }
INLINE Bits ascending(Bits x) { return x & SIGN ? -x : x | SIGN; }
#else
INLINE bool is_missing(Bits x) { return x == SIGN; }
INLINE Bits ascending(Bits x) { return x ^ SIGN; }
#endif

// The same as in src/ops/sort.cpp. Where no value is missing, neither MISSING flag is set.
#define DECREASING 1
#define MISSING_FIRST 2
#define MISSING_LAST 4

// Integers leave only one key free, so they move up or down to free the one that is needed.
INLINE Bits sort_key(Bits x, uint flags) {
  const Bits flip = flags & DECREASING ? ~(Bits)0 : 0;
  const int move = flags == (DECREASING | MISSING_FIRST) ? 1 : flags == MISSING_LAST ? -1 : 0;
  const Bits missing_key = flags & MISSING_FIRST ? 0 : ~(Bits)0;
  return is_missing(x) ? missing_key : (ascending(x) ^ flip) + move;
}

INLINE uint digit_of(Bits x, uint flags, uint shift) {
  return (uint)(sort_key(x, flags) >> shift) & (DIGITS - 1);
}

// Adds to `findings`: the count of missing values, then the low and high words of the bits in
// which keys differ. Bytes without any need no pass.
KERNEL survey(__global const Bits* x, uint length, uint span, __global uint* findings) {
  __local uint shared[3];
  const uint me = get_local_id(0);
  const uint first = get_group_id(0) * span, end = min(first + span, length);
  for (uint k = me; k < 3; k += GROUP) shared[k] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  const Bits some_key = ascending(x[0]);
  ulong differing = 0;
  uint missing = 0;
#pragma unroll 4
  for (uint i = first + me; i < end; i += GROUP) {
    missing += is_missing(x[i]);
    differing |= ascending(x[i]) ^ some_key;
  }
  atomic_add(shared, missing);
  atomic_or(shared + 1, (uint)differing);
  atomic_or(shared + 2, (uint)(differing >> 32));
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me == 0) {
    atomic_add(findings, shared[0]);
    atomic_or(findings + 1, shared[1]);
    atomic_or(findings + 2, shared[2]);
  }
}

// Counts are stored by digit and then by span, which is the order of the output.
INLINE uint count_index(uint digit) { return digit * get_num_groups(0) + get_group_id(0); }

KERNEL count_digits(__global const Bits* x, uint length, uint span, uint flags, uint shift,
                    __global uint* counts) {
  __local uint tally[DIGITS];
  const uint me = get_local_id(0);
  const uint first = get_group_id(0) * span, end = min(first + span, length);
  for (uint digit = me; digit < DIGITS; digit += GROUP) tally[digit] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
#if GROUP == 1
  for (uint i = first; i < end; ++i) ++tally[digit_of(x[i], flags, shift)];
#else
  for (uint at = first + me; at < end; at += GROUP * RUN) {
    Bits loaded[RUN];
#pragma unroll
    for (uint k = 0; k < RUN; ++k) loaded[k] = at + k * GROUP < end ? x[at + k * GROUP] : 0;
#pragma unroll
    for (uint k = 0; k < RUN; ++k) {
      if (at + k * GROUP < end) atomic_inc(tally + digit_of(loaded[k], flags, shift));
    }
  }
#endif
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint digit = me; digit < DIGITS; digit += GROUP) counts[count_index(digit)] = tally[digit];
}

// In scatter(), `positions_out` is null unless the permutation is wanted, and `positions` is null
// in the first pass.
#if GROUP == 1

KERNEL scatter(__global const Bits* x, uint length, uint span, uint flags, uint shift,
               __global const uint* offsets, __global Bits* out, __global const int* positions,
               __global int* positions_out) {
  const uint first = get_group_id(0) * span, end = min(first + span, length);
  uint next[DIGITS];
  for (uint digit = 0; digit < DIGITS; ++digit) next[digit] = offsets[count_index(digit)];
  for (uint i = first; i < end; ++i) {
    const Bits value = x[i];
    const uint to = next[digit_of(value, flags, shift)]++;
    out[to] = value;
    if (positions_out) positions_out[to] = positions ? positions[i] : i + 1;
  }
}

#else
#include <clmonte/sort_tiles.cl>
#endif
