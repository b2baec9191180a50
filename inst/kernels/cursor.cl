// Reads the elements of a vector draw from their fixed places in a task's stream.
#ifndef CLMONTE_CURSOR_CL
#define CLMONTE_CURSOR_CL

#include <clmonte/variates.cl>

// For reading in any order. Reading in order costs no jump.
typedef struct {
  Stream stream;
  long step;  // of `stream`, from the draw's start
  real odd;   // the second normal of the last pair
} Cursor;

static Cursor cursor_at(Stream start) {
  const Cursor cursor = {start, 0, 0};
  return cursor;
}

// The caller then takes one step.
static void cursor_seek(Cursor* cursor, Stream start, long step, __global const uint* jumps) {
  if (step < cursor->step) *cursor = cursor_at(start);
  if (step != cursor->step) stream_skip(&cursor->stream, step - cursor->step, jumps);
  cursor->step = step + 1;
}

static real cursor_norm(Cursor* cursor, Stream start, long element, __global const uint* jumps) {
  if ((element & 1) && cursor->step == element + 1) return cursor->odd;
  real even;
  cursor_seek(cursor, start, element & -2L, jumps);
  draw_norm_pair(&cursor->stream, &even, &cursor->odd);
  ++cursor->step;
  return element & 1 ? cursor->odd : even;
}

// Starts a block of a rejection sampler's elements on its own substream.
static void next_block(Stream* stream, Stream* block, int moves, long steps,
                       __global const uint* jumps) {
  if (moves) stream_skip(block, steps, jumps);
  *stream = *block;
}

// Uniform on 1..n without bias, for n < 2^31 (Lemire 2019, doi:10.1145/3230636, with the modulus
// 2^31 - 1). A rejected value is replaced from 2^62 steps further on, so the stream always takes
// exactly one step.
static int draw_index(Stream* stream, int count, __global const uint* jumps) {
  const uint modulus = 0x7FFFFFFF;
  const uint n = max(count, 1);
  Stream trial = *stream;
  uint z = stream_next(stream);
  for (;;) {
    const ulong product = (ulong)(z - 1) * n;
    const uint folded = (uint)(product >> 31) + ((uint)product & modulus);
    const uint carry = folded >= modulus;
    const uint rest = folded - (carry ? modulus : 0);
    if (rest >= n || rest >= modulus % n) return (uint)(product >> 31) + carry + 1;
    stream_skip(&trial, (ulong)1 << 62, jumps);
    Stream copy = trial;
    z = stream_next(&copy);
  }
}

#define DRAW_INDEX(stream, count) draw_index(stream, count, jumps)

#endif
