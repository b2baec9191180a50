// A work-group for each task. All its work items take the same path with the same scalars, and
// split the vectors. src/codegen/group_statements.cpp puts the barriers between these macros.
#ifndef CLMONTE_GROUPS_CL
#define CLMONTE_GROUPS_CL

#include <clmonte/task_cells.cl>

#define TASK_GROUP __attribute__((reqd_work_group_size(GROUP, 1, 1)))

// On NVIDIA's driver 580, a kernel gave wrong results with barrier() in line, and another with the
// instruction for it. Both are right with a call. See docs/platforms.md.
#if WARP > 1
ROUTINE wait_for_group(void) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }
#define WAIT_FOR_GROUP wait_for_group()
#else
#define WAIT_FOR_GROUP barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

// Each warp shows the others the state of a reduction in the room, which has a slot for each of
// those that share a loop. It has two sides, used in turn, so that one barrier a use is enough.
#define WARPS (GROUP / WARP)
#define STATE_CELLS 4  // kMaxStateBytes
#define SIDE_CELLS (STATE_CELLS * WARPS * (WARP > 1 ? 4 : 1))
#define DECLARE_ROOM                 \
  __local long room[2 * SIDE_CELLS]; \
  int side = 0;
#define TURN_ROOM side = SIDE_CELLS - side
#define SHOWN(State, slot) ((__local State*)(room + side + (slot)*STATE_CELLS * WARPS))

#if ON_GPU
#define BEGIN_GROUP DECLARE_ROOM
#define END_GROUP
#define SYNC(number) WAIT_FOR_GROUP
#define END_ROUND(number)
#define LEAVE return
#else
// PoCL 3 takes exponential time over barriers in branches. So on a CPU the kernel has a single
// barrier, in a loop around everything, and goes back from there to where it was.
#define GO_BACK(number) \
  case number:          \
    goto after_##number;
#define BEGIN_GROUP  \
  DECLARE_ROOM       \
  int came_from = 0; \
  do {               \
    switch (came_from) { EACH_SYNC(GO_BACK) }
#define END_GROUP        \
  came_from = -1;        \
  wait:                  \
  WAIT_FOR_GROUP;        \
  }                      \
  while (came_from >= 0) \
    ;
#define SYNC(number)  \
  came_from = number; \
  goto wait;          \
  after_##number:
// A loop that this enters in the middle must not go round by itself, which PoCL can't compile.
#define END_ROUND(number) SYNC(number)
#define LEAVE       \
  do {              \
    came_from = -1; \
    goto wait;      \
  } while (0)
#endif

// This work item's run of consecutive elements, in whole units.
#define GROUP_RUN(length, unit)                                                      \
  const long run = ((ulong)(length) + GROUP * (unit)-1) / (GROUP * (unit)) * (unit); \
  const long begin = min(ME * run, (long)(length)), end = min(begin + run, (long)(length))

#define MY_LANE (ME % WARP)
#define MY_WARP (ME / WARP)

#define MERGE_SHOWN(merge, State, state, slot, begin, end, step) \
  for (int entry = begin; entry < (end); entry += step)          \
  state = merge(state, SHOWN(State, slot)[entry])

// Totals. Every work item ends with the very same bits, or their paths could part.
#if WARP > 1
// The first lane gets the merge of the first `width`.
#define MERGE_LANES(merge, State, state, width)               \
  SHORT_LOOP for (int gap = (width) / 2; gap > 0; gap /= 2) { \
    State other = state;                                      \
    TAKE_FROM(State, other, MY_LANE + gap);                   \
    state = merge(state, other);                              \
  }

#define SHOW_TOTAL(name, State, state, slot)    \
  MERGE_LANES(name##_merge, State, state, WARP) \
  if (WARPS > 1 && MY_LANE == 0) SHOWN(State, slot)[MY_WARP] = state

#define MERGE_TOTALS(name, State, state, slot)                \
  if (WARPS > 1) state = SHOWN(State, slot)[MY_LANE % WARPS]; \
  MERGE_LANES(name##_merge, State, state, WARPS)              \
  TAKE_FROM(State, state, 0)
#else
// Without warps, the first few work items each merge a share of the states.
#define FOLDERS (GROUP >= 64 ? 8 : GROUP >= 16 ? 4 : 2)
#define SHOW_TOTAL(name, State, state, slot) SHOWN(State, slot)[ME] = state

#define FOLD_TOTALS(name, State, state, slot)                                    \
  if (ME < FOLDERS) {                                                            \
    MERGE_SHOWN(name##_merge, State, state, slot, ME + FOLDERS, GROUP, FOLDERS); \
    SHOWN(State, slot)[ME] = state;                                              \
  }

#define MERGE_TOTALS(name, State, state, slot) \
  state = SHOWN(State, slot)[0];               \
  MERGE_SHOWN(name##_merge, State, state, slot, 1, FOLDERS, 1)
#endif

// Running totals, by the method of Hillis and Steele (1986) within a warp.
#define SHOW_RUNNING(name, State, state, slot)                  \
  SHORT_LOOP for (int gap = 1; gap < WARP; gap *= 2) {          \
    State other = state;                                        \
    TAKE_FROM(State, other, MY_LANE - gap);                     \
    if (MY_LANE >= gap) state = name##_merge(other, state);     \
  }                                                             \
  if (MY_LANE == WARP - 1) SHOWN(State, slot)[MY_WARP] = state; \
  TAKE_FROM(State, state, MY_LANE - 1)

#define MERGE_EARLIER(name, State, state, slot)                             \
  const State in_warp = state;                                              \
  state = name##_start();                                                   \
  COSTLY_LOOP MERGE_SHOWN(name##_merge, State, state, slot, 0, MY_WARP, 1); \
  if (MY_LANE > 0) state = name##_merge(state, in_warp)

// After those two on counts: the total of all.
#define SCANNED_COUNT sum_of_counts(SHOWN(long, 0))
static long sum_of_counts(__local const long* counts) {
  long total = 0;
  for (int warp = 0; warp < WARPS; ++warp) total += counts[warp];
  return total;
}

// A work item whose round fails waits to learn whether an earlier one did.
#define NO_ROUND (1L << 52)
#define WATCH_ROUNDS                                                                \
  long lost = NO_ROUND, first_lost, lost_a = 0, lost_b = 0, lost_c = 0, lost_d = 0; \
  int lost_number = 0

#define FAIL_ROUND(round, label, number, a, b, c, d)                                    \
  do {                                                                                  \
    lost = round, lost_number = number, lost_a = a, lost_b = b, lost_c = c, lost_d = d; \
    goto label;                                                                         \
  } while (0)

#define FAIL_IF_LOST                                                                         \
  if (first_lost != NO_ROUND) {                                                              \
    if (lost == first_lost) {                                                                \
      record_failure(status, failures, 0, first + task, lost_number, lost_a, lost_b, lost_c, \
                     lost_d);                                                                \
    }                                                                                        \
    LEAVE;                                                                                   \
  }

#endif
