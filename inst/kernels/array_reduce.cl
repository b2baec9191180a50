// Reduces each of `count` segments of a formula, with a reduction's START(), MERGE() and RESULT().
// A segment that is cut into several `pieces` leaves a state for each in `partials`, and merge()
// finishes it. The order of additions depends only on the sizes and the device, so results repeat
// to the last bit.
//
// The elements come through add_element(), or if BATCH is 0 through add_run().

#define ROW_BLOCK 64

#define REDUCE_ARGUMENTS                                                                   \
  const long first_item, __global Result *out, __global State *partials, const long count, \
      const long pieces, const int width

#define SEGMENT_FIRST(segment) (RANGES ? bounds[2 * (segment)] : (segment) * (BY_ROW ? 1 : length))
#define SEGMENT_LENGTH(segment) \
  (RANGES ? bounds[2 * (segment) + 1] - bounds[2 * (segment)] : length)

#define KEEP(state, segment, piece)                 \
  if (pieces == 1) {                                \
    out[segment] = RESULT(state);                   \
  } else {                                          \
    partials[(segment)*pieces + (piece)] = (state); \
  }

// Gives the first of each `width` neighbouring work items the state of them all.
INLINE State merge_team(State state, __local State* shared, const int width) {
#if WIDE
  const int me = get_local_id(0);
  for (int gap = width / 2; gap > 0; gap /= 2) {
    shared[me] = state;
    barrier(CLK_LOCAL_MEM_FENCE);
    if ((me & (width - 1)) < gap) state = MERGE(state, shared[me + gap]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#endif
  return state;
}

#if WIDE

// A team of `width` work items takes one piece. Pieces are interleaved, and neighbouring teams take
// neighbouring segments, so that a work-group reads adjacent memory in either layout.
__kernel void reduce(REDUCE_ARGUMENTS, const long length, __global const long* bounds OPERANDS) {
  __local State shared[MOST_GROUP_SIZE];
  const long team = THIS_ITEM >> (31 - clz(width));
  const int member = THIS_ITEM & (width - 1);
  const long piece = index_quotient(team, count), segment = team - piece * count;
  State state = START();
  if (piece < pieces) {
    const long step = BY_ROW ? count : 1, stride = pieces * width * step;
    const long end = SEGMENT_FIRST(segment) + SEGMENT_LENGTH(segment) * step;
    long i = SEGMENT_FIRST(segment) + (piece * width + member) * step;
    // The elements of a batch have their loads under way together. That only slows down a work item
    // that reads neighbours, which arrive together anyway.
    for (; BATCH > 1 && stride > 1 && i + (BATCH - 1) * stride < end; i += BATCH * stride) {
#pragma unroll
      for (int k = 0; k < BATCH; ++k) state = add_element(state, i + k * stride OPERAND_NAMES);
    }
    for (; i < end; i += stride) state = add_element(state, i OPERAND_NAMES);
  }
  state = merge_team(state, shared, width);
  if (piece < pieces && member == 0) KEEP(state, segment, piece)
}

#else

#if BATCH
// A step takes many cycles to finish, so a core works on several states in turn.
#define CHAINS 8

INLINE State add_run(State state, long i, const long end OPERANDS) {
  if (end - i >= 8 * CHAINS) {
    State chains[CHAINS];
    for (int k = 0; k < CHAINS; ++k) chains[k] = START();
    for (; i + CHAINS <= end; i += CHAINS) {
#pragma unroll
      for (int k = 0; k < CHAINS; ++k) chains[k] = add_element(chains[k], i + k OPERAND_NAMES);
    }
    for (int k = 0; k < CHAINS; ++k) state = MERGE(state, chains[k]);
  }
  for (; i < end; ++i) state = add_element(state, i OPERAND_NAMES);
  return state;
}
#endif

// A work item takes one piece, a run of elements, from each of `width` neighbouring segments.
__kernel void reduce(REDUCE_ARGUMENTS, const long length, __global const long* bounds OPERANDS) {
  const long piece = THIS_ITEM % pieces, first = THIS_ITEM / pieces * width;
  const int segments = min((long)width, count - first);
  const long run = (length + pieces - 1) / pieces;
#if BY_ROW
  State states[ROW_BLOCK];
  for (int row = 0; row < segments; ++row) states[row] = START();
  for (long column = piece * run; column < min((piece + 1) * run, length); ++column) {
    for (int row = 0; row < segments; ++row) {
      states[row] = add_element(states[row], column * count + first + row OPERAND_NAMES);
    }
  }
  for (int row = 0; row < segments; ++row) KEEP(states[row], first + row, piece)
#else
  for (long segment = first; segment < first + segments; ++segment) {
    const long start = SEGMENT_FIRST(segment), end = start + SEGMENT_LENGTH(segment);
    const long begin = min(start + piece * run, end);
    const State state = add_run(START(), begin, min(begin + run, end) OPERAND_NAMES);
    KEEP(state, segment, piece)
  }
#endif
}

#endif

// A team of `width` work items takes one segment.
__kernel void merge(REDUCE_ARGUMENTS OPERANDS) {
  __local State shared[WIDE ? MOST_GROUP_SIZE : 1];
  const long segment = THIS_ITEM >> (31 - clz(width));
  const int member = THIS_ITEM & (width - 1);
  State state = START();
  for (long piece = member; segment < count && piece < pieces; piece += width) {
    state = MERGE(state, partials[segment * pieces + piece]);
  }
  state = merge_team(state, shared, width);
  if (segment < count && member == 0) out[segment] = RESULT(state);
}
