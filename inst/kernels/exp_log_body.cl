// Included by exp_log.cl, once for scalars and once for lanes.

// exp(x) = 2^k exp(r), by Taylor's series in r. The rounding error of 1 + r is carried to the end.
static V(real) V(real_exp)(V(real) x) {
#pragma OPENCL FP_CONTRACT ON
  x = x < -746 ? (V(real))(-746) : x;
  x = x > 710 ? (V(real))710 : x;
  const V(real) shifted = x * M_LOG2E + 0x1.8p52, k = shifted - 0x1.8p52;
  const V(real) rough = x - k * LOG_2_HIGH;
  const V(real) r = rough - k * LOG_2_LOW, t = r * r, u = t * t;
  const V(real) first = (1.0 / 6 + r * (1.0 / 24)) + t * (1.0 / 120 + r * (1.0 / 720));
  const V(real) second =
      (1.0 / 5040 + r * (1.0 / 40320)) + t * (1.0 / 362880 + r * (1.0 / 3628800));
  const V(real) third = (1.0 / 39916800 + r * (1.0 / 479001600)) + t * (1.0 / 6227020800);
  const V(real) series = 0.5 + r * (first + u * (second + u * third));
  const V(real) sum = 1 + r;
  const V(real) lost = ((1 - sum) + rough) - k * LOG_2_LOW;
  // k lies in the low bits of `shifted`. 2^k comes in two factors, so that each is a normal number.
  const V(ulong) both = AS(real_bits, shifted) + 2 * 1023, one = both >> 1;
  return (sum + (lost + t * series)) * AS(real, one << 52) * AS(real, (both - one) << 52);
}

// log(x) + small. With x = (1 + f) 2^k and s = f / (2 + f), log(1 + f) is 2 atanh(s). Its leading
// terms are rewritten as f - f^2 / 2, and the rounding errors of those are carried to the end.
INLINE V(real) V(log_plus)(V(real) x, V(real) small) {
#pragma OPENCL FP_CONTRACT ON
  const V(real) normal = x < DBL_MIN ? x * 0x1p64 : x;
  const V(ulong) biased = (AS(real_bits, normal) + (as_ulong(1.0) - as_ulong(M_SQRT1_2))) >> 52;
  const V(real) f = AS(real, AS(real_bits, normal) - ((biased - 1023) << 52)) - 1;
  const V(real) power = AS(real, biased | as_ulong(0x1p52)) - (0x1p52 + 1023);
  const V(real) k = x < DBL_MIN ? power - 64 : power;

  const V(real) s = f / (2 + f), t = s * s, u = t * t;
  const V(real) odd = 2.0 / 3 + u * (2.0 / 7 + u * (2.0 / 11 + u * (2.0 / 15 + u * (2.0 / 19))));
  const V(real) even = 2.0 / 5 + u * (2.0 / 9 + u * (2.0 / 13 + u * (2.0 / 17 + u * (2.0 / 21))));
  const V(real) bend = 0.5 * f * f;
  const V(real) series = s * (bend + (t * odd + u * even));

  const V(real) whole = k * LOG_2_HIGH;
  const V(real) rough = whole + f;
  const V(real) sum = rough - bend;
  const V(real) lost = ((whole - rough) + f) + ((rough - sum) - bend);
  const V(real) result = sum + (series + (lost + (k * LOG_2_LOW + small)));
  const V(real) edge = x == 0 ? (V(real))(-INFINITY) : x < 0 ? (V(real))NAN : x;
  return (x > 0) & (x < INFINITY) ? result : edge;
}

static V(real) V(real_log)(V(real) x) { return V(log_plus)(x, 0); }

static V(real) V(real_log1p)(V(real) x) {
  const V(real) sum = 1 + x;
  return sum == 1 ? x : V(log_plus)(sum, (x - (sum - 1)) / sum);
}
