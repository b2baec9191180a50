// What the routines that tasks call are written over. One work item runs a task, or GROUP of them
// do. They come in warps of WARP, which can swap values without a barrier.
#ifndef CLMONTE_TASK_CELLS_CL
#define CLMONTE_TASK_CELLS_CL

#include <clmonte/cells.cl>

#define ROUTINE static __attribute__((noinline)) void

// Drivers unroll loops freely, which slows the build more than it speeds up a costly element. A
// large kernel is COMPACT, and gives up a little more speed for a quicker build.
#define COSTLY_LOOP _Pragma("unroll 1")
#if COMPACT
#define CHEAP_LOOP COSTLY_LOOP
#else
#define CHEAP_LOOP _Pragma("unroll 2")
#endif
#if VERY_COMPACT
#define SHORT_LOOP COSTLY_LOOP
#else
#define SHORT_LOOP _Pragma("unroll")
#endif

// This work item, and its share of the numbers below `count`.
#define ME (GROUP > 1 ? (int)get_local_id(0) : 0)
#define EACH(i, count) COSTLY_LOOP for (int i = ME; i < (count); i += GROUP)

// A stored vector. Only the cells of a GPU's lone work items are ever interleaved.
typedef struct {
  __global long* first;
  int stride;
} Cells;

INLINE Cells cells_of(__global long* first, int stride) {
  const Cells cells = {first, stride};
  return cells;
}

#define INPUT_CELLS(input) cells_of((__global long*)(input), 1)
#define AT(cells, i) (cells).first[ON_GPU && GROUP == 1 ? (long)(i) * (cells).stride : (i)]

INLINE Cells cells_from(Cells cells, int i) { return cells_of(&AT(cells, i), cells.stride); }

// The half of a cell that holds an int, for atomic functions.
#ifdef __ENDIAN_LITTLE__
#define INT_AT(cells, i) ((volatile __global int*)&AT(cells, i))
#else
#define INT_AT(cells, i) ((volatile __global int*)&AT(cells, i) + 1)
#endif

// Replaces `value` with that of another work item of the warp. All of them must take part.
#if WARP > 1
#define TAKE_FROM(Type, value, lane)                                                               \
  do {                                                                                             \
    union {                                                                                        \
      Type whole;                                                                                  \
      uint words[sizeof(Type) / 4];                                                                \
    } moved = {value};                                                                             \
    _Pragma("unroll") for (int word = 0; word < sizeof(Type) / 4; ++word) {                        \
      asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(moved.words[word]) : "r"(lane)); \
    }                                                                                              \
    value = moved.whole;                                                                           \
  } while (0)
#else
#define TAKE_FROM(Type, value, lane)
#endif

#endif
