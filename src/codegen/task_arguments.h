// The arguments that every kernel of a task begins with. This one list gives both the kernels'
// signature and the fields that the host fills in, so the two can't go out of step. The macros of
// tasks.cl and task_stages.cl use these names. Types are OpenCL's.
#pragma once

// clang-format off
#define CLMONTE_TASK_ARGUMENTS(BUFFER, VALUE)                                                      \
  BUFFER(Status, status)      /* what the host reads after each launch */                          \
  BUFFER(long, failures)      /* a record for each work item that failed */                        \
  BUFFER(const uint, jumps)   /* the generator's table of jumps */                                 \
  BUFFER(const long, table)   /* captured values: see Bindings::prologue() */                      \
  BUFFER(long, arena)         /* scratch memory for vectors, */                                    \
  VALUE(long, scratch_cells)  /* with this many cells for each task that is running */             \
  VALUE(long, first)          /* the number of the chunk's first task, from 0 */                   \
  VALUE(long, count)          /* the tasks in the chunk */                                         \
  VALUE(ulong, seed0)         /* the six words of the first stream of the call, in pairs */        \
  VALUE(ulong, seed1)                                                                              \
  VALUE(ulong, seed2)                                                                              \
  VALUE(long, fuel)           /* the instructions that a work item may spend in long loops */      \
  /* The rest are for tasks that stop on their way. */                                             \
  BUFFER(long, frames)        /* the variables of the tasks that have stopped, */                  \
  VALUE(long, frame_cells)    /* with this many cells for each */                                  \
  BUFFER(long, partials)      /* the result of each piece of a shared loop */                      \
  VALUE(long, pieces)         /* the work-groups, or helpers, that share one task's loop */        \
  VALUE(long, first_group)    /* where this launch starts, of those that a stage is cut into */    \
  VALUE(int, stage)           /* the stop to serve: 0 starts the tasks, and -1 ends a pause */     \
  BUFFER(long, helper_arena)  /* scratch memory for the helpers' own vectors, */                   \
  VALUE(long, helper_cells)   /* with this many cells for each */                                  \
  BUFFER(int, claims)         /* for each scratch cell, the stamp of the last helper to use it */  \
  VALUE(int, stamp)           /* that of the first helper, or 0 if the tasks themselves run */     \
  VALUE(ulong, unshared)      /* a bit for each stop, modulo 64, that gets no more helpers */
// clang-format on
