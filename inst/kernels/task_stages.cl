// Tasks that stop on their way: for a long loop that the device shares, or to let a launch end.
#ifndef CLMONTE_TASK_STAGES_CL
#define CLMONTE_TASK_STAGES_CL

#include <clmonte/tasks.cl>

// The control kernel has one runner for each task. It runs the task to a stop, and saves its
// variables in its frame, whose first cell names that stop, with a minus for a pause. A launch
// starts the tasks if `stage` is 0, resumes those that pause if it is -1, and otherwise those that
// wait for that stage. With a `stamp` it has `pieces` helpers for each of those instead.
#define BEGIN_CONTROL                                                         \
  const int helping = SHARES_ROUNDS && stamp ? stage : 0;                     \
  const long task = helping ? RUNNER / pieces : RUNNER;                       \
  const long helper = RUNNER - task * pieces;                                 \
  if (task >= count || (SHARES_ROUNDS && !helping && status->gave_up)) LEAVE; \
  __global long* frame = frames + task * frame_cells;                         \
  __global long* scratch = SCRATCH_OF(task);                                  \
  if (stage && (stage < 0 ? frame[0] >= 0 : frame[0] != stage)) LEAVE;        \
  int resume = stage < 0 ? -frame[0] : stage;                                 \
  Stream origin = SEED_STREAM;                                                \
  if (DRAWS && !resume) stream_advance(&origin, first + task, jumps);

#define ENTER_CONTROL \
  if (!helping && ME == 0) frame[0] = 0;

#define END_CONTROL \
  LEAVE;            \
  suspend:          \
  if (ME != 0) LEAVE;

#define SUSPEND(stop)                                  \
  do {                                                 \
    frame[0] = stop;                                   \
    if (stop <= stage) atomic_or(&status->waiting, 1); \
    goto suspend;                                      \
  } while (0)

#define PAUSE_IF_SPENT(counter, stop) \
  if (fuel < 0) {                     \
    OUT_OF_FUEL_IF(helping);          \
    ++counter;                        \
    if (ME == 0) frame[0] = -stop;    \
    atomic_or(&status->paused, 1);    \
    goto suspend;                     \
  }

#define SAVE(type, name, cell) *(__global type*)(frame + (cell)) = name
#define RESTORE(type, name, cell) name = *(__global const type*)(frame + (cell))
#define SAVE_ARRAY(type, name, cell, length) \
  for (int i = 0; i < (length); ++i) SAVE(type, name[i], (cell) + i)
#define RESTORE_ARRAY(type, name, cell, length) \
  for (int i = 0; i < (length); ++i) RESTORE(type, name[i], (cell) + i)

#if ON_GPU
#define STAGE_GROUP get_group_id(0)
#define STAGE_WIDTH get_local_size(0)
#define STAGE_MEMBER get_local_id(0)
#else
#define STAGE_GROUP RUNNER
#define STAGE_WIDTH 1
#define STAGE_MEMBER 0
#endif

// A stage's kernel has `pieces` work-groups for each task.
#define BEGIN_STAGE                                                         \
  const int helping = 0;                                                    \
  const long group = first_group + STAGE_GROUP, task = group / pieces;      \
  const long workers = pieces * STAGE_WIDTH;                                \
  const long worker = (group - task * pieces) * STAGE_WIDTH + STAGE_MEMBER; \
  __global const long* frame = frames + task * frame_cells;                 \
  __global long* scratch = SCRATCH_OF(task);                                \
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

// Shared rounds. The task runs a round, which takes `steps` of its stream, and leaves a wave of the
// next ones to helpers. It always runs the last itself.
#define SHARE_ROUNDS(counter, limit, stop)                 \
  if (counter < (limit) && !(unshared >> stop % 64 & 1)) { \
    ++counter;                                             \
    SUSPEND(stop);                                         \
  }

// A helper goes to its round, and the task to the one after the wave.
#define BEGIN_WAVE(counter, rounds)                                    \
  const long wave = stage > 0 ? min(pieces, (rounds)-1 - counter) : 0; \
  if (helping && helper >= wave) return;                               \
  if (helping) scratch_used = 0;                                       \
  counter += helping ? helper : wave;                                  \
  stream_skip(&stream, (ulong)(helping ? helper : wave) * steps, jumps)

static bool same_stream(Stream a, Stream b) {
  return a.x0 == b.x0 && a.x1 == b.x1 && a.x2 == b.x2 && a.y0 == b.y0 && a.y1 == b.y1 &&
         a.y2 == b.y2;
}

#define ROUND_END stream_after(stream, helping ? steps : 0, jumps)
#define TERM(helper, tally) partials[(tally * count + task) * pieces + helper]
#define GIVE_UP_IF(wrong) \
  if (helping && (wrong)) FAIL(GAVE_UP, 0, 0, 0, 0)

// No two helpers of a wave may touch the same cell. Earlier waves had lower stamps.
static bool is_taken(__global int* claim, int stamp, int helper) {
  const int last = atomic_xchg(claim, stamp + helper);
  return last >= stamp && last != stamp + helper;
}

#define CLAIM(slot, position) \
  GIVE_UP_IF(is_taken(claims + task * scratch_cells + slot.start + (position), stamp, helper))

#endif
