// New streams within a task: those of set.seed(), and those of the rounds of replicateGpu().
#ifndef CLMONTE_SEED_CL
#define CLMONTE_SEED_CL

#include <clmonte/generator.cl>

// SplitMix64 (Steele, Lea and Flood 2014, doi:10.1145/2660193.2660195).
#define SPLIT_MIX_STEP 0x9E3779B97F4A7C15UL

static ulong mixed_bits(ulong z) {
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9UL;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EBUL;
  return z ^ (z >> 31);
}

// A word of a state: nonzero, and below both moduli.
static uint state_word(uint bits) { return 1 + mul_hi(bits, MRG_M2 - 1); }

static Stream stream_from_seed(int seed) {
  uint word[6];
  ulong state = (uint)seed;
  for (int i = 0; i < 6; ++i) word[i] = state_word(mixed_bits(state += SPLIT_MIX_STEP) >> 32);
  return stream_of(word[0], word[1], word[2], word[3], word[4], word[5]);
}

// A place in the generator's period that depends on every bit of `parent`, and is unrelated to it.
// The mixing is one to one, so the places are as many as the parents, give or take a few bits.
static Stream forked_stream(Stream parent) {
  const ulong a = mixed_bits(((ulong)parent.x0 << 32 | parent.y0) + SPLIT_MIX_STEP);
  const ulong b = mixed_bits(((ulong)parent.x1 << 32 | parent.y1) + a);
  const ulong c = mixed_bits(((ulong)parent.x2 << 32 | parent.y2) + b);
  const ulong d = mixed_bits(a + c), e = mixed_bits(b + d);
  return stream_of(state_word(c >> 32), state_word((uint)c), state_word(d >> 32),
                   state_word((uint)d), state_word(e >> 32), state_word((uint)e));
}

// Round k, from 1, starts k - 1 streams after the fork.
static Stream substream(Stream parent, long round, __global const uint* jumps) {
  Stream stream = forked_stream(parent);
  stream_advance(&stream, round - 1, jumps);
  return stream;
}

#endif
