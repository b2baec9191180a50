// The stream that a seed stands for.
#ifndef CLMONTE_SEED_CL
#define CLMONTE_SEED_CL

#include <clmonte/generator.cl>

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

#endif
