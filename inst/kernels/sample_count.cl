// The two methods behind binomial and Poisson variates: inversion for small means, and the
// transformed rejection of Hoermann (1993a, 1993b) for the rest. Neither has much to set up, since
// the parameters may change with every draw.

#ifndef CLMONTE_SAMPLE_COUNT_CL
#define CLMONTE_SAMPLE_COUNT_CL

#include <clmonte/elementary.cl>

#define INVERSION_BELOW_MEAN 30

// With such means, less than 1e-18 of the mass lies beyond this count.
#define LARGEST_INVERTED_COUNT 92

// A uniform of 52 bits from one step, made as in draw_exp(). 31 bits would miss tiny probabilities,
// and would be shared out unevenly among the counts of a wide distribution.
INLINE real draw_fine_unif(Stream* stream) {
  const real high = real_of(stream_next(stream) - 1U);
  return (high + (real_of(stream->y0 & LOW_21_BITS) + REAL(0.5)) * REAL(0x1p-21)) *
         (1 / (real)MRG_M1);
}

// Inverts the distribution with P(0) = first and P(k) / P(k - 1) = (rate - (k - 1) decay) / k.
// Multiplying the other side by k saves the division, and the unit keeps k! in the range of a
// float.
INLINE real invert_count(Stream* stream, real first, real rate, real decay, real largest) {
  const real unit = REAL(1.0) / 16;
  while (true) {
    real u = draw_fine_unif(stream), mass = first, total = first, factor = unit * rate, k = 0;
    int count = 0;
    while (u > total && count < LARGEST_INVERTED_COUNT) {
      // A step costs less than a mispredicted branch, so steps come four at a time.
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        count += u > total;
        k += unit;
        mass *= factor;
        factor -= unit * decay;
        total = total * k + mass;
        u *= k;
      }
    }
    // Rounding can leave the total just short of the uniform.
    if (u <= total && count <= largest) return count;
  }
}

// The hat of transformed rejection, with a and b as in the papers. `box` is the height under which
// central proposals are accepted unseen.
typedef struct {
  real a, b, centre, box;
} Hat;

// A count is accepted if it is `sure`, or if height / steepness is under its scaled probability.
typedef struct {
  real k, height, steepness;
  int sure;
} Proposal;

static Proposal propose_count(Stream* stream, Hat hat) {
  const real u = draw_fine_unif(stream) - REAL(0.5), height = draw_unif(stream);
  const real margin = REAL(0.5) - fabs(u), stretch = 1 / margin, whole = floor(hat.centre);
  const Proposal proposal = {
      whole + floor((2 * hat.a * stretch + hat.b) * u + (hat.centre - whole)), height,
      hat.a * stretch * stretch + hat.b, margin >= REAL(0.07) && height <= hat.box};
  return proposal;
}

#endif
