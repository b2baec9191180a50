// Included by division.cl, once for scalars and once for lanes.
//
// Both corrections start with a step of Newton's method, which leaves one of the two floats around
// the true result. fma() then gives remainders without rounding, and those tell which is nearer.

// Far enough from the ends of the range that no remainder underflows and no neighbour overflows.
INLINE V(int) V(is_moderate)(V(float) x) { return (fabs(x) > 0x1p-70f) & (fabs(x) < 0x1p100f); }

// The float nearest to a / b, from a guess that is off by a few units. All three are moderate.
INLINE V(float) V(nearest_quotient)(V(float) a, V(float) b, V(float) guess) {
  const V(float) quotient = guess + ROUGH_DIVIDE(fma(-guess, b, a), b);
  const V(float) rest = fma(-quotient, b, a);
  // A remainder with the sign of `a` means that the true quotient is further from 0.
  const V(int) step = ((AS(int, rest) ^ AS(int, a)) >> 31) | 1;
  const V(float) neighbour = AS(float, AS(int, quotient) + step);
  return fabs(fma(-neighbour, b, a)) < fabs(rest) ? neighbour : quotient;
}

INLINE V(float) V(real_sqrt)(V(float) x) {
  // Small numbers are scaled up, so that no remainder underflows.
  const V(float) scaled = x < 0x1p-60f ? x * 0x1p96f : x;
  const V(float) guess = ROUGH_SQRT(scaled);
  const V(float) root = guess + ROUGH_DIVIDE(fma(-guess, guess, scaled), guess + guess);
  // Tuckerman's test: the root is the nearest if root * below < x <= root * above.
  const V(float) below = AS(float, AS(int, root) - 1), above = AS(float, AS(int, root) + 1);
  const V(float) nearest = fma(-root, below, scaled) <= 0  ? below
                           : fma(-root, above, scaled) > 0 ? above
                                                           : root;
  const V(float) result = x < 0x1p-60f ? nearest * 0x1p-48f : nearest;
  return x > 0 && x < INFINITY ? result : guess;
}
