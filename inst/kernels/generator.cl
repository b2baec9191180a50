// The MRG31k3p generator of L'Ecuyer and Touzin (2000): steps and jumps.
//
//   x[n] = (2^22 x[n-2] + (2^7 + 1) x[n-3]) mod m1
//   y[n] = (2^15 y[n-1] + (2^15 + 1) y[n-3]) mod m2
//   z[n] = x[n] - y[n], brought into 1..m1
#ifndef CLMONTE_GENERATOR_CL
#define CLMONTE_GENERATOR_CL

#include <clmonte/base.cl>

// Since 2^31 is 1 modulo m1 and MRG_FOLD2 modulo m2, the bits from 31 up fold into those below.
#define MRG_M1 2147483647U
#define MRG_M2 2147462579U
#define MRG_FOLD2 21069U
#define LOW_31_BITS 0x7FFFFFFFU

// x mod m, for an unsigned x below 2 m: x - m wraps around to a huge value unless x >= m.
#define REDUCE_ONCE(x, m) min((x), (x) - (m))

// Newest words first.
typedef struct {
  uint x0, x1, x2, y0, y1, y2;
} Stream;

typedef struct {
  vuint x0, x1, x2, y0, y1, y2;
} VStream;
typedef VStream vStream;  // as V(Stream) spells it

INLINE Stream stream_of(uint x0, uint x1, uint x2, uint y0, uint y1, uint y2) {
  const Stream s = {x0, x1, x2, y0, y1, y2};
  return s;
}

// These take 2 p and return p modulo m1 or m2. Doubling puts the fold at the boundary between the
// two words, which saves a shift and a mask. p is below 2^61 in the first, 1.5 * 2^47 in the
// second.
INLINE uint fold_first(ulong doubled) {
  const uint folded = (uint)(doubled >> 32) + ((uint)doubled >> 1);
  return REDUCE_ONCE(folded, MRG_M1);
}

INLINE uint fold_second(ulong doubled) {
  const uint folded = (uint)(doubled >> 32) * MRG_FOLD2 + ((uint)doubled >> 1);
  return REDUCE_ONCE(folded, MRG_M2);
}

INLINE uint next_first(uint x1, uint x2) {
  return fold_first((ulong)x1 * (2U << 22) + (ulong)x2 * (2U * 129U));
}

INLINE uint next_second(uint y0, uint y2) {
  return fold_second((ulong)y0 * (2U << 15) + (ulong)y2 * (2U * 32769U));
}

#if CLMONTE_LANES == 1
#define vnext_first next_first
#define vnext_second next_second
#else
// A vector register holds twice as many 32-bit lanes as 64-bit ones, so these avoid wide products.
// Modulo m1, multiplying by a power of two rotates the 31 bits.
INLINE vuint vnext_first(vuint x1, vuint x2) {
  vuint x = (((x1 << 22) & LOW_31_BITS) | (x1 >> 9)) + (((x2 << 7) & LOW_31_BITS) | (x2 >> 24));
  x = REDUCE_ONCE(x, MRG_M1) + x2;
  return REDUCE_ONCE(x, MRG_M1);
}

INLINE vuint vnext_second(vuint y0, vuint y2) {
  vuint y = y0 + y2;
  y = ((y << 15) & LOW_31_BITS) + (y >> 16) * MRG_FOLD2;
  y = REDUCE_ONCE(y, MRG_M2) + y2;
  return REDUCE_ONCE(y, MRG_M2);
}
#endif

#define V(name) name
#include <clmonte/generator_body.cl>
#undef V
#define V(name) v##name
#include <clmonte/generator_body.cl>
#undef V

// One row of a jump matrix times a component's state. The sum fits in 64 bits.
INLINE uint jump_first(Stream s, uint a, uint b, uint c) {
  const ulong p = (ulong)a * s.x0 + (ulong)b * s.x1 + (ulong)c * s.x2;
  return fold_first((ulong)(uint)(p >> 32) * 4U + (ulong)(uint)p * 2U);
}

INLINE uint jump_second(Stream s, uint a, uint b, uint c) {
  const ulong p = (ulong)a * s.y0 + (ulong)b * s.y1 + (ulong)c * s.y2;
  return fold_second((ulong)(uint)(p >> 32) * (4U * MRG_FOLD2) + (ulong)(uint)p * 2U);
}

// The host's jump_table(): for steps and then for streams, for each byte of a count and each value
// of that byte, two 3 x 3 matrices in five uint4. The weights of block_draws.cl follow.
#define JUMPS_PER_BYTE (256 * 5)
#define JUMPS_PER_UNIT (8 * JUMPS_PER_BYTE)

INLINE void stream_jump(Stream* stream, ulong count, __global const uint4* table) {
  for (; count != 0; count >>= 8, table += JUMPS_PER_BYTE) {
    const uint byte = (uint)count & 255U;
    if (byte == 0) continue;
    __global const uint4* entry = table + 5 * byte;
    const uint4 a = entry[0], b = entry[1], c = entry[2], d = entry[3], e = entry[4];
    const Stream s = *stream;
    *stream = stream_of(jump_first(s, a.x, a.y, a.z), jump_first(s, a.w, b.x, b.y),
                        jump_first(s, b.z, b.w, c.x), jump_second(s, c.y, c.z, c.w),
                        jump_second(s, d.x, d.y, d.z), jump_second(s, d.w, e.x, e.y));
  }
}

// A large kernel defines COMPACT, and then holds one copy of this.
#if COMPACT
static __attribute__((noinline))
#else
INLINE
#endif
Stream
stream_after(Stream s, ulong steps, __global const uint* jumps) {
  stream_jump(&s, steps, (__global const uint4*)jumps);
  return s;
}

INLINE void stream_skip(Stream* s, ulong steps, __global const uint* jumps) {
  *s = stream_after(*s, steps, jumps);
}

// Moves to the same place in a later stream. Streams start 2^134 steps apart.
INLINE void stream_advance(Stream* s, ulong streams, __global const uint* jumps) {
  stream_jump(s, streams, (__global const uint4*)jumps + JUMPS_PER_UNIT);
}

// Puts streams[j] in lane j. It goes by fields, as Mesa 25 miscompiles the assignment of a whole
// VStream to an element of an array.
INLINE void vstream_set(VStream* lanes, const Stream* streams) {
  uint words[6][CLMONTE_LANES];
  for (int lane = 0; lane < CLMONTE_LANES; ++lane) {
    words[0][lane] = streams[lane].x0;
    words[1][lane] = streams[lane].x1;
    words[2][lane] = streams[lane].x2;
    words[3][lane] = streams[lane].y0;
    words[4][lane] = streams[lane].y1;
    words[5][lane] = streams[lane].y2;
  }
  lanes->x0 = load_lanes(words[0]);
  lanes->x1 = load_lanes(words[1]);
  lanes->x2 = load_lanes(words[2]);
  lanes->y0 = load_lanes(words[3]);
  lanes->y1 = load_lanes(words[4]);
  lanes->y2 = load_lanes(words[5]);
}

INLINE VStream vstream_of(const Stream* streams) {
  VStream lanes;
  vstream_set(&lanes, streams);
  return lanes;
}

// Lane j starts j * stride steps after s.
INLINE VStream vstream_spread(Stream s, ulong stride, __global const uint* jumps) {
  Stream streams[CLMONTE_LANES];
  streams[0] = s;
#pragma unroll 1
  for (int lane = 1; lane < CLMONTE_LANES; ++lane) {
    stream_skip(&s, stride, jumps);
    streams[lane] = s;
  }
  return vstream_of(streams);
}

#endif
