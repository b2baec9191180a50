// The frame of the apply family's kernels. The generated source first defines DRAWS, and
// INTERLEAVED if neighbouring work items are to take neighbouring tasks and scratch cells.
#ifndef CLMONTE_TASKS_CL
#define CLMONTE_TASKS_CL

#include <clmonte/cells.cl>
#include <clmonte/generator.cl>
#include <clmonte/reductions.cl>

// In the order of TaskRunner::start(). A launch runs `count` tasks, from number `first` on.
// status[0] counts failures, and status[1] asks for another round of stages.
#define TASK_ARGUMENTS                                                                           \
  __global int *status, __global long *failures, __global const uint *jumps,                     \
      __global const long *table, __global long *arena, const long scratch_cells,                \
      __global long *frames, const long frame_cells, __global long *partials, const long pieces, \
      const long first_group, const int stage, const long first, const long count,               \
      const ulong seed0, const ulong seed1, const ulong seed2

#define OUTPUT_ARGUMENTS(type, number) __global type *out##number, const long out##number##_room
#define OUTPUT(name, position) name[task * name##_room + (position)]
#define CHECK_OUTPUT(number, length) \
  if ((length) > out##number##_room) FAIL(-2, length, number, 0, 0)

// A work item stops at its first failure. The host takes the lowest task among those recorded.
#define FAIL(number, a, b, c, d)                               \
  do {                                                         \
    __global long* record = failures + 6 * atomic_inc(status); \
    record[0] = first + task;                                  \
    record[1] = number;                                        \
    record[2] = a;                                             \
    record[3] = b;                                             \
    record[4] = c;                                             \
    record[5] = d;                                             \
    return;                                                    \
  } while (0)

// Scratch memory. Each array has a slot, which moves to the top of the task's cells when it grows.
typedef struct {
  int start, room;
} Slot;

#define CELL_STRIDE (INTERLEAVED ? 32 : 1)
#define SCRATCH_OF(item) \
  (arena + (item) / CELL_STRIDE * CELL_STRIDE * scratch_cells + (item) % CELL_STRIDE)
#define CELL(slot, position) scratch[(long)((slot).start + (int)(position)) * CELL_STRIDE]

#define RESERVE(slot, length, keep)                                                  \
  if ((length) > (slot).room) {                                                      \
    const long room = max((long)(length), 2L * (slot).room);                         \
    if (scratch_used + room > scratch_cells) FAIL(-1, scratch_used + room, 0, 0, 0); \
    const Slot grown = {(int)scratch_used, (int)room};                               \
    for (int i = 0; (keep) && i < (slot).room; ++i) CELL(grown, i) = CELL(slot, i);  \
    scratch_used += room;                                                            \
    (slot) = grown;                                                                  \
  }

#define SEED_STREAM stream_of(seed0, seed0 >> 32, seed1, seed1 >> 32, seed2, seed2 >> 32)

// set.seed() in a task: SplitMix64 (Steele, Lea and Flood 2014, doi:10.1145/2660193.2660195)
// spreads the seed over six words, each nonzero and below both moduli.
static Stream stream_from_seed(int seed) {
  uint word[6];
  ulong state = (uint)seed;
  for (int i = 0; i < 6; ++i) {
    ulong z = state += 0x9E3779B97F4A7C15UL;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9UL;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBUL;
    word[i] = 1 + mul_hi((uint)((z ^ (z >> 31)) >> 32), 2147462578U);
  }
  return stream_of(word[0], word[1], word[2], word[3], word[4], word[5]);
}

static int stream_word(Stream stream, long which) { return ((const uint*)&stream)[which]; }

// Whole tasks: each work item runs its share, one after another.
#define BEGIN_TASKS                                                                         \
  const long item = get_global_id(0), items = get_global_size(0);                           \
  const long share = (count + items - 1) / items;                                           \
  const long task_step = INTERLEAVED ? items : 1;                                           \
  const long task_end = INTERLEAVED ? count : min(count, (item + 1) * share);               \
  __global long* scratch = SCRATCH_OF(item);                                                \
  long task = INTERLEAVED ? item : item * share;                                            \
  Stream origin = SEED_STREAM;                                                              \
  for (ulong ahead = first + task; task < task_end; task += task_step, ahead = task_step) { \
    if (DRAWS) stream_advance(&origin, ahead, jumps);

#define END_TASKS }

// Stages. The control kernel has one work item for each task. It runs until the task reaches a
// long loop, and saves the task's variables in its frame, whose first cell names that stage.
#define BEGIN_CONTROL                                 \
  const long task = get_global_id(0);                 \
  if (task >= count) return;                          \
  __global long* frame = frames + task * frame_cells; \
  __global long* scratch = SCRATCH_OF(task);          \
  int resume = stage;                                 \
  if (resume && frame[0] != resume) return;           \
  frame[0] = 0;                                       \
  Stream origin = SEED_STREAM;                        \
  if (DRAWS && !resume) stream_advance(&origin, first + task, jumps);

#define END_CONTROL \
  return;           \
  suspend:

#define SUSPEND(number)                            \
  do {                                             \
    frame[0] = number;                             \
    if (number <= stage) atomic_or(status + 1, 1); \
    goto suspend;                                  \
  } while (0)

#define SAVE(type, name, cell) *(__global type*)(frame + (cell)) = name
#define RESTORE(type, name, cell) name = *(__global const type*)(frame + (cell))
#define SAVE_ARRAY(type, name, cell, length) \
  for (int i = 0; i < (length); ++i) SAVE(type, name[i], (cell) + i)
#define RESTORE_ARRAY(type, name, cell, length) \
  for (int i = 0; i < (length); ++i) RESTORE(type, name[i], (cell) + i)

// A stage's kernel has `pieces` work-groups for each task.
#define BEGIN_STAGE                                                                  \
  const long group = first_group + get_group_id(0), task = group / pieces;           \
  const long workers = pieces * get_local_size(0);                                   \
  const long worker = (group - task * pieces) * get_local_size(0) + get_local_id(0); \
  __global const long* frame = frames + task * frame_cells;                          \
  __global long* scratch = SCRATCH_OF(task);                                         \
  const Stream origin = SEED_STREAM;

// This work item's run of consecutive elements, in whole blocks.
#define SHARE_RUN(length, block)                                                     \
  const long run = ((length) + workers * (block)-1) / (workers * (block)) * (block); \
  const long begin = min(worker * run, (long)(length)), end = min(begin + run, (long)(length))

#define MAX_STAGE_GROUP 256

#define KEEP_PIECE(name, State) ((__global State*)partials)[group] = state

#define KEEP_GROUP_PIECE(name, State)    \
  __local State shared[MAX_STAGE_GROUP]; \
  MERGE_GROUP(name, state, shared);      \
  if (get_local_id(0) == 0) ((__global State*)partials)[group] = shared[0]

#define MERGE_PIECES(name, State, result)                                                  \
  State state = name##_start();                                                            \
  for (long piece = 0; piece < pieces; ++piece) {                                          \
    state = name##_merge(state, ((__global const State*)partials)[task * pieces + piece]); \
  }                                                                                        \
  result = name##_result(state)

#endif
