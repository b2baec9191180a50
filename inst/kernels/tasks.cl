// The frame of the apply family's kernels. The generated source first defines ON_GPU, DRAWS,
// SHARES_ROUNDS, GROUP and WARP (see task_cells.cl), and INTERLEAVED if neighbouring work items are
// to take neighbouring scratch cells.
// Macros also use the kernel's arguments, which src/codegen/task_arguments.h lists and explains.
#ifndef CLMONTE_TASKS_CL
#define CLMONTE_TASKS_CL

#include <clmonte/cells.cl>
#include <clmonte/generator.cl>
#include <clmonte/reductions.cl>
#include <clmonte/seed.cl>
#include <clmonte/task_cells.cl>

typedef struct {
  int failures;
  int waiting;  // some task needs another pass through the stages
  int paused;
  int gave_up;  // a helper did
} Status;

// groups.cl has these for a task that a work-group runs.
#if GROUP == 1
#define TASK_GROUP
#define LEAVE return
#endif

// What runs a task, which is a work item or a work-group, and how many there are. On a CPU a
// lone work item is a work-group of its own, and its kernel passes both on to a function.
#if ON_GPU || GROUP > 1
#define RUNNER (GROUP > 1 ? get_group_id(0) : get_global_id(0))
#define RUNNERS (GROUP > 1 ? get_num_groups(0) : get_global_size(0))
#define WORK_ITEM get_global_id(0)
#else
#define RUNNER runner
#define RUNNERS runners
#define WORK_ITEM runner
#endif

// As in codegen/task_plan.h.
enum { SCRATCH_FULL = -1, OUTPUT_FULL = -2, TOO_LONG = -3, GAVE_UP = -4 };

#define OUTPUT_ARGUMENTS(type, number) __global type *out##number, const long out##number##_room
#define OUTPUT_NAMES(number) out##number, out##number##_room
#define MORE_OUTPUT(type, number, k)                                                         \
  __global type* const out##number = (__global type*)(more_outputs + more_outputs[2 * (k)]); \
  const long out##number##_room = more_outputs[2 * (k) + 1];
#define OUTPUT(name, position) name[task * name##_room + (position)]
#define CHECK_OUTPUT(number, length) \
  if ((length) > out##number##_room) FAIL(OUTPUT_FULL, length, number, 0, 0)

// A work item stops at its first failure. The host takes the lowest task among those recorded.
// A helper's failure may come from a wrong guess, so it only says that the guess is to be dropped.
static void record_failure(__global Status* status, __global long* failures, int helping, long task,
                           int number, long a, long b, long c, long d) {
  if (helping && atomic_xchg(&status->gave_up, 1)) return;
  __global long* record = failures + 6 * atomic_inc(&status->failures);
  record[0] = helping ? -1 : task;
  record[1] = helping ? GAVE_UP : number;
  record[2] = a;
  record[3] = helping ? number : b;
  record[4] = helping ? helping : c;
  record[5] = d;
}

#define FAIL(number, a, b, c, d)                                                              \
  do {                                                                                        \
    if (ME == 0) record_failure(status, failures, helping, first + task, number, a, b, c, d); \
    LEAVE;                                                                                    \
  } while (0)

#define OUT_OF_FUEL_IF(spent) \
  if (spent) FAIL(TOO_LONG, 0, 0, 0, 0)
#define ROUNDS_OF_FUEL(cost) (long)(fuel * (1.0f / (cost)))

// Scratch memory. Each array has a slot. Unless that is fixed, it moves to the top of the task's
// cells when it grows.
typedef struct {
  int start, room;
} Slot;

#define CELL_STRIDE (INTERLEAVED ? 32 : 1)
#define CELLS_OF(item, cells, stride) ((item) / (stride) * (stride) * (cells) + (item) % (stride))
#define SCRATCH_OF(item) (arena + CELLS_OF(item, scratch_cells, CELL_STRIDE))

// A helper keeps the arrays of its round in cells of its own.
#define HELPER_STRIDE (ON_GPU ? 32 : 1)
#define PLACE(slot, is_own)           \
  const bool slot##_own = is_own;     \
  __global long* const slot##_cells = \
      slot##_own ? helper_arena + CELLS_OF(WORK_ITEM, helper_cells, HELPER_STRIDE) : scratch
#define FIX(slot, first_cell)        \
  const Slot slot = {first_cell, 0}; \
  PLACE(slot, false)
#define CELL_AT(slot, number) \
  slot##_cells[(long)(number) * (slot##_own ? HELPER_STRIDE : CELL_STRIDE)]
// A GPU adds 32 bits more quickly. A CPU's compiler must see that neighbours stay neighbours.
#if ON_GPU
#define CELL(slot, position) CELL_AT(slot, slot.start + (int)(position))
#else
#define CELL(slot, position) CELL_AT(slot, slot.start + (long)(position))
#endif
#define CELLS(slot) cells_of(&CELL(slot, 0), slot##_own ? HELPER_STRIDE : CELL_STRIDE)

#define RESERVE(slot, length, keep)                                               \
  if ((length) > slot.room) {                                                     \
    const long room = max((long)(length), 2L * slot.room);                        \
    if (scratch_used + room > (helping ? helper_cells : scratch_cells)) {         \
      FAIL(SCRATCH_FULL, scratch_used + room, 0, 0, 0);                           \
    }                                                                             \
    if (keep) EACH(i, slot.room) CELL_AT(slot, scratch_used + i) = CELL(slot, i); \
    slot.start = scratch_used;                                                    \
    slot.room = room;                                                             \
    scratch_used += room;                                                         \
  }

#define SEED_STREAM stream_of(seed0, seed0 >> 32, seed1, seed1 >> 32, seed2, seed2 >> 32)

// Whole tasks: each runner runs its share, one after another.
#define IN_TURN (INTERLEAVED || GROUP > 1)
#define BEGIN_TASKS                                                                         \
  const int helping = 0;                                                                    \
  const long item = RUNNER, items = RUNNERS;                                                \
  const long share = (count + items - 1) / items;                                           \
  const long task_step = IN_TURN ? items : 1;                                               \
  const long task_end = IN_TURN ? count : min(count, (item + 1) * share);                   \
  __global long* scratch = SCRATCH_OF(item);                                                \
  long task = IN_TURN ? item : item * share;                                                \
  Stream origin = SEED_STREAM;                                                              \
  for (ulong ahead = first + task; task < task_end; task += task_step, ahead = task_step) { \
    if (DRAWS) stream_advance(&origin, ahead, jumps);

#define END_TASKS }

#endif
