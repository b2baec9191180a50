// Included by variates.cl, once for scalars and once for lanes. `z` is a value of stream_next().

// The bits of z as a signed integer. A CPU converts those more quickly than unsigned ones.
INLINE V(real) V(real_of)(V(uint) z) { return CONVERT(real, AS(int, z)); }

// z / 2^31, strictly inside (0, 1).
INLINE V(real) V(unif_of)(V(uint) z) {
#if !CLMONTE_FP64
  z = min(z, 0x7FFFFF80U);  // anything larger could round to 1
#endif
  return V(real_of)(z) * REAL(0x1p-31);
}

// The k that brings w * 2^k within a factor of sqrt(2) of 2^31, from the exponent bits of w.
INLINE V(uint) V(doublings)(V(float) w) {
  return (as_uint(1.4142135f * 0x1p31f) - AS(uint, w)) >> 23;
}

// -log(w / whole), from k = doublings(w) and gap = whole - w * 2^k. The gap comes from integers, so
// no digits are lost when w is close to `whole`.
INLINE V(real) V(minus_log)(V(uint) k, V(real) gap, real whole) {
#pragma OPENCL FP_CONTRACT ON
  const V(real) s = gap / (2 * whole - gap);
  const V(real) square = s * s;
  return V(real_of)(k) * REAL(0.6931471805599453) + s * LOG_SERIES(square);
}

// -log(z / 2^31)
INLINE V(real) V(exp_of)(V(uint) z) {
  const V(uint) k = V(doublings)(CONVERT(float, AS(int, z)));
  return V(minus_log)(k, V(real_of)(0x80000000U - (z << k)), REAL(0x1p31));
}

// cos(2 pi z / 2^31), as the sine of the distance to the nearest quarter turn.
INLINE V(real) V(cos_of)(V(uint) z) {
#pragma OPENCL FP_CONTRACT ON
  const V(real) x = V(real_of)((1U << 30) - abs(AS(int, z << 1))) * REAL(0x1p-30);
  const V(real) square = x * x;
  return x * SINE_SERIES(square);
}

INLINE V(real) V(sin_of)(V(uint) z) { return V(cos_of)(z - (1U << 29)); }

// Box and Muller (1958), from an exponential variate and a value of stream_next() for the angle.
INLINE void V(box_muller)(V(real) exponential, V(uint) z, V(real) * first, V(real) * second) {
  const V(real) radius = sqrt(exponential + exponential);
  *first = radius * V(cos_of)(z);
  *second = radius * V(sin_of)(z);
}

// One step.
INLINE V(real) V(draw_unif)(V(Stream) * s) { return V(unif_of)(V(stream_next)(s)); }

// 31 bits would end the tail at 21.5, so the uniform under the logarithm has 52:
// u = ((z - 1) * 2^21 + low + 1/2) / (m1 * 2^21), where `low` is the last 21 bits of the second
// component. That is independent of z, because the first component alone makes z uniform.
INLINE V(real) V(fine_exp_of)(V(uint) z, V(uint) y) {
  const V(uint) high = z - 1U;
  const V(float) fraction = CONVERT(float, AS(int, y& LOW_21_BITS)) * 0x1p-21f + 0x1p-22f;
  const V(uint) k = V(doublings)(CONVERT(float, AS(int, high)) + fraction);
  // Both parts scale exactly: the fraction by its exponent, and `high` is 0 where k exceeds 31.
  const V(float) scaled_fraction = AS(float, AS(uint, fraction) + (k << 23));
  const V(real) gap = V(real_of)(MRG_M1 - (high << k)) - CONVERT(real, scaled_fraction);
  return V(minus_log)(k, gap, MRG_M1);
}

// One step.
INLINE V(real) V(draw_exp)(V(Stream) * s) {
  const V(uint) z = V(stream_next)(s);
  return V(fine_exp_of)(z, s->y0);
}

// Two steps: the radius, then the angle.
INLINE void V(draw_norm_pair)(V(Stream) * s, V(real) * first, V(real) * second) {
  const V(real) exponential = V(draw_exp)(s);
  V(box_muller)(exponential, V(stream_next)(s), first, second);
}

// Two steps, for the first of a pair.
INLINE V(real) V(draw_norm)(V(Stream) * s) {
  V(real) first, second;
  V(draw_norm_pair)(s, &first, &second);
  return first;
}
