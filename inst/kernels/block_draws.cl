// The draws of a block. They are those that the scalar samplers make, bit for bit.
#ifndef CLMONTE_BLOCK_DRAWS_CL
#define CLMONTE_BLOCK_DRAWS_CL

#include <clmonte/blocks.cl>
#include <clmonte/cursor.cl>

// Lanes of 32 bits, taken two at a time. A CPU multiplies the low halves of those quickly.
#if CLMONTE_LANES == 16
typedef ulong8 Twins;
#define as_twins as_ulong8
#else
typedef ulong4 Twins;
#define as_twins as_ulong4
#endif
#define LOW_32_BITS 0xFFFFFFFFUL

// A number below twice the modulus that is congruent to p, a sum of three products of words.
INLINE Twins fold_twins(Twins p, const uint fold) {
  p = fold == 1 ? (p >> 31) + (p & LOW_31_BITS) : (p >> 32) * (2 * fold) + (p & LOW_32_BITS);
  return ((p >> 31) & LOW_32_BITS) * fold + (p & LOW_31_BITS);
}

// A component's words in later steps, from its three present ones and a row of weights for each.
INLINE vuint later_words(__global const vuint* weights, ulong w0, ulong w1, ulong w2,
                         const uint fold, const uint modulus) {
  const int row = BLOCK / CLMONTE_LANES;
  const Twins a = as_twins(weights[0]), b = as_twins(weights[row]), c = as_twins(weights[2 * row]);
  const Twins low = (a & LOW_32_BITS) * w0 + (b & LOW_32_BITS) * w1 + (c & LOW_32_BITS) * w2;
  const Twins high = (a >> 32) * w0 + (b >> 32) * w1 + (c >> 32) * w2;
  const vuint words = as_vuint(fold_twins(low, fold) | fold_twins(high, fold) << 32);
  return REDUCE_ONCE(words, modulus);
}

// For each step, the value of stream_next() and the second component's word.
typedef struct {
  vuint z[BLOCK / CLMONTE_LANES], y[BLOCK / CLMONTE_LANES];
} Steps;

// No step waits for another, since each comes straight from the present state. Only a last block is
// short, so only a full one need leave the stream in its place.
ON_BLOCK void take_steps(Steps* steps, int n, Stream* stream, __global const uint* jumps) {
  __global const vuint* weights = (__global const vuint*)(jumps + 4 * 2 * JUMPS_PER_UNIT);
  const Stream s = *stream;
  vuint x = 0, y = 0;
  EACH_VECTOR(v, n) {
    x = later_words(weights + v, s.x0, s.x1, s.x2, 1, MRG_M1);
    y = later_words(weights + v + 3 * BLOCK / CLMONTE_LANES, s.y0, s.y1, s.y2, MRG_FOLD2, MRG_M2);
    steps->z[v] = vstream_value(x, y);
    steps->y[v] = y;
  }
  const vuint last[2] = {x, y};
  const uint *xs = (const uint*)&last[1], *ys = xs + CLMONTE_LANES;
  *stream = stream_of(xs[-1], xs[-2], xs[-3], ys[-1], ys[-2], ys[-3]);
}

#define DRAW_IF_FEW(out, n, draw)                          \
  if (n <= FEW) {                                          \
    SCALAR_LOOP for (int k = 0; k < n; ++k) out[k] = draw; \
    return;                                                \
  }

ON_BLOCK void draw_unif_block(real* out, int n, Stream* stream, __global const uint* jumps) {
  DRAW_IF_FEW(out, n, draw_unif(stream))
  Steps steps;
  take_steps(&steps, n, stream, jumps);
  EACH_VECTOR(v, n) VECTORS(out)[v] = vunif_of(steps.z[v]);
}

ON_BLOCK void draw_exp_block(real* out, int n, Stream* stream, __global const uint* jumps) {
  DRAW_IF_FEW(out, n, draw_exp(stream))
  Steps steps;
  take_steps(&steps, n, stream, jumps);
  EACH_VECTOR(v, n) VECTORS(out)[v] = vfine_exp_of(steps.z[v], steps.y[v]);
}

ON_BLOCK void draw_norm_block(real* out, int n, Stream* stream, __global const uint* jumps) {
  Steps steps;
  const int pairs = (n + 1) / 2;
  if (n <= FEW) {
    SCALAR_LOOP for (int k = 0; k < n; k += 2) draw_norm_pair(stream, out + k, out + k + 1);
    return;
  }
  take_steps(&steps, (pairs + CLMONTE_LANES - 1) / CLMONTE_LANES * 2 * CLMONTE_LANES, stream,
             jumps);
  EACH_VECTOR(v, pairs) {
    const vuint *z = steps.z + 2 * v, *y = steps.y + 2 * v;
    const vreal exponential =
        vfine_exp_of((vuint)(z[0].even, z[1].even), (vuint)(y[0].even, y[1].even));
    vreal first, second, early, late;
    vbox_muller(exponential, (vuint)(z[0].odd, z[1].odd), &first, &second);
    early.even = first.lo, early.odd = second.lo;
    late.even = first.hi, late.odd = second.hi;
    VECTORS(out)[2 * v] = early;
    VECTORS(out)[2 * v + 1] = late;
  }
}

// As draw_index(), which is left to replace the rare values that are rejected.
ON_BLOCK void draw_index_block(int* out, int n, Stream* stream, int count,
                               __global const uint* jumps) {
  Steps steps;
  const Stream start = *stream;
  take_steps(&steps, n, stream, jumps);
  const uint size = max(count, 1), least = MRG_M1 % size;
  const uint* z = (const uint*)steps.z;
  int rejects = 0;
  VECTOR_LOOP for (int k = 0; k < n; ++k) {
    const ulong product = (ulong)(z[k] - 1) * size;
    const uint whole = (uint)(product >> 31), folded = whole + ((z[k] - 1) * size & MRG_M1);
    const int is_fair = REDUCE_ONCE(folded, MRG_M1) >= least;
    out[k] = is_fair ? whole + (folded >= MRG_M1) + 1 : 0;
    rejects |= !is_fair;
  }
  SCALAR_LOOP for (int k = 0; rejects && k < n; ++k) {
    if (out[k] != 0) continue;
    Stream again = start;
    stream_skip(&again, k, jumps);
    out[k] = draw_index(&again, count, jumps);
  }
}

// For draws whose order doesn't matter. Each lane gets an equal run of the stream's next `count`
// steps, and the stream moves past them all.
ON_BLOCK void spread_stream(VStream* lanes, Stream* stream, long count,
                            __global const uint* jumps) {
  *lanes = vstream_spread(*stream, count / CLMONTE_LANES, jumps);
  stream_skip(stream, count, jumps);
}

// These fill a whole block from such lanes.
ON_BLOCK void draw_unif_lanes(real* out, VStream* lanes) {
  VStream s = *lanes;
  EACH_VECTOR(v, BLOCK) VECTORS(out)[v] = vdraw_unif(&s);
  *lanes = s;
}

ON_BLOCK void draw_exp_lanes(real* out, VStream* lanes) {
  VStream s = *lanes;
  EACH_VECTOR(v, BLOCK) VECTORS(out)[v] = vdraw_exp(&s);
  *lanes = s;
}

ON_BLOCK void draw_norm_lanes(real* out, VStream* lanes) {
  VStream s = *lanes;
  EACH_VECTOR(v, BLOCK / 2) vdraw_norm_pair(&s, VECTORS(out) + 2 * v, VECTORS(out) + 2 * v + 1);
  *lanes = s;
}

#endif
