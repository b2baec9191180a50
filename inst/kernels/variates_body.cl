// Included by variates.cl, once for scalars and once for lanes. `z` is a value of stream_next().

// Exact in double. Converting from a signed integer is the quicker way on a CPU.
INLINE V(real) V(real_of)(V(uint) z) { return CONVERT(real, AS(int, z)); }

// z / 2^31, strictly inside (0, 1).
INLINE V(real) V(unif_of)(V(uint) z) {
#if !CLMONTE_FP64
  z = min(z, 0x7FFFFF80U);  // anything larger could round to 1
#endif
  return V(real_of)(z) * REAL(0x1p-31);
}

// -log(u) for u in (0, 1). `rest` is 1 - u, which keeps the digits that a float loses near 1.
INLINE V(real) V(minus_log)(V(real) u, V(real) rest) {
  // u = m * 2^-k, with m between sqrt(1/2) and sqrt(2)
  const real_bits significand = ((real_bits)1 << SIGNIFICAND_BITS) - 1;
  const real_bits below_root_two = as_real_bits(REAL(1.4142135623730951)) - 1;
  const V(real_bits) distance = below_root_two - AS(real_bits, u);
  const V(real) m = AS(real, below_root_two - (distance & significand));
#if CLMONTE_FP64
  // Placing k in the low bits of 2^52 avoids a conversion that older CPUs can't do on vectors.
  const V(real) k = AS(real, (distance >> SIGNIFICAND_BITS) | as_ulong(0x1p52)) - 0x1p52;
  const V(real) s = (1.0 - m) / (1.0 + m);
#else
  const V(real) k = V(real_of)(distance >> SIGNIFICAND_BITS);
  const V(real) s = (k == 0.0f ? rest : 1.0f - m) / (1.0f + m);
#endif
  const V(real) square = s * s;
  return k * REAL(0.6931471805599453) + s * LOG_SERIES(square);
}

// -log(z / 2^31)
INLINE V(real) V(exp_of)(V(uint) z) {
  return V(minus_log)(V(real_of)(z) * REAL(0x1p-31), V(real_of)(0x80000000U - z) * REAL(0x1p-31));
}

// cos(2 pi z / 2^31), as the sine of the distance to the nearest quarter turn.
INLINE V(real) V(cos_of)(V(uint) z) {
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

// One step. 31 bits would end the tail at 21.5, so the uniform under the logarithm has 52:
// u = ((z - 1) * 2^21 + low + 1/2) / (m1 * 2^21), where `low` is the last 21 bits of the second
// component. That is independent of z, because the first component alone makes z uniform.
INLINE V(real) V(draw_exp)(V(Stream) * s) {
  const V(uint) high = V(stream_next)(s) - 1U;
  const V(real) fraction = V(real_of)(s->y0 & LOW_21_BITS) * REAL(0x1p-21) + REAL(0x1p-22);
  const real scale = REAL(1.0) / REAL(2147483647.0);
  return V(minus_log)((V(real_of)(high) + fraction) * scale,
                      (V(real_of)(MRG_M1 - high) - fraction) * scale);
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
