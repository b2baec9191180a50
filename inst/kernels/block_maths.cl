// Elementwise functions of a block: <function>_block(out, n, operands...). Real operands are
// buffers. Each gives the values of the scalar function.
#ifndef CLMONTE_BLOCK_MATHS_CL
#define CLMONTE_BLOCK_MATHS_CL

#include <clmonte/blocks.cl>
#include <clmonte/dist_logis.cl>
#include <clmonte/dist_norm.cl>
#include <clmonte/exp_log.cl>

// Drivers need not keep a NaN's payload, which is what makes it NA.
#define UNARY_BLOCK(name, function)                \
  ON_BLOCK void name(real* out, int n, real* in) { \
    pad(in, n, REAL(0.5));                         \
    EACH_VECTOR(v, n) {                            \
      const vreal x = VECTORS(in)[v];              \
      VECTORS(out)[v] = x != x ? x : function(x);  \
    }                                              \
  }
#define NATIVE_BLOCK(function) UNARY_BLOCK(function##_block, function)

// For transformed draws. A seed gives a short vector the digits of the driver's scalar function,
// and a long one those of its vector function.
#define DRAW_BLOCK(function)                                                                   \
  UNARY_BLOCK(whole_##function##_block, function)                                              \
  ON_BLOCK void driver_##function##_block(real* out, int n, real* in) {                        \
    if (n == BLOCK) whole_##function##_block(out, n, in);                                      \
    for (int i = 0; n != BLOCK && i < n; ++i) out[i] = isnan(in[i]) ? in[i] : function(in[i]); \
  }

UNARY_BLOCK(exp_block, vreal_exp)
UNARY_BLOCK(log_block, vreal_log)
UNARY_BLOCK(log1p_block, vreal_log1p)
DRAW_BLOCK(exp)
DRAW_BLOCK(log)
NATIVE_BLOCK(expm1)
NATIVE_BLOCK(log2)
NATIVE_BLOCK(sin)
NATIVE_BLOCK(cos)
NATIVE_BLOCK(tan)
NATIVE_BLOCK(asin)
NATIVE_BLOCK(acos)
NATIVE_BLOCK(atan)
NATIVE_BLOCK(sinh)
NATIVE_BLOCK(cosh)
NATIVE_BLOCK(tanh)
NATIVE_BLOCK(asinh)
NATIVE_BLOCK(acosh)
NATIVE_BLOCK(atanh)

// The distribution functions work out the usual cases in lanes, and mark the others with NaN. Those
// are then left to the scalar function.
#define FINISH(out, n, scalar)              \
  SCALAR_LOOP for (int k = 0; k < n; ++k) { \
    if (out[k] != out[k]) out[k] = scalar;  \
  }

ON_BLOCK void standardise(real* z, int n, const real* x, const real* centre, const real* scale) {
  VECTOR_LOOP for (int k = 0; k < n; ++k) {
    const real ratio = (x[k] - centre[k]) / scale[k];
    z[k] = (scale[k] > 0) & (scale[k] < INFINITY) & (ratio - ratio == 0) ? ratio : NAN;
  }
}

ON_BLOCK void d_norm_block(real* out, int n, real* x, real* mean, real* sd, int give_log) {
  standardise(out, n, x, mean, sd);
  VECTOR_LOOP for (int k = 0; k < n; ++k) out[k] = -REAL(0.5) * out[k] * out[k];
  if (give_log) {
    real last_sd = 1, shift = MATH_LOG_SQRT_2PI;
    SCALAR_LOOP for (int k = 0; k < n; ++k) {
      if (sd[k] != last_sd) shift = MATH_LOG_SQRT_2PI + quick_log(last_sd = sd[k]);
      out[k] -= shift;
    }
  } else {
    exp_block(out, n, out);
    VECTOR_LOOP for (int k = 0; k < n; ++k) out[k] = MATH_INV_SQRT_2PI * out[k] / sd[k];
  }
  FINISH(out, n, d_norm(x[k], mean[k], sd[k], give_log))
}

ON_BLOCK void p_norm_block(real* out, int n, real* q, real* mean, real* sd, int lower_tail,
                           int log_p) {
  BUFFER(real, z);
  standardise(z, n, q, mean, sd);
  VECTOR_LOOP for (int k = 0; k < n; ++k) out[k] = log_p ? NAN : -REAL(0.5) * z[k] * z[k];
  exp_block(out, n, out);
  VECTOR_LOOP for (int k = 0; k < n; ++k) {
    const real size = fabs(z[k]);
    const real scaled = POLYNOMIAL(SCALED_TAIL_TOP, size) / POLYNOMIAL(SCALED_TAIL_BOTTOM, size);
    out[k] = symmetric_probability(z[k], scaled * out[k], lower_tail, 0);
  }
  FINISH(out, n, p_norm(q[k], mean[k], sd[k], lower_tail, log_p))
}

ON_BLOCK void p_logis_block(real* out, int n, real* q, real* location, real* scale, int lower_tail,
                            int log_p) {
  standardise(out, n, q, location, scale);
  VECTOR_LOOP for (int k = 0; k < n; ++k) out[k] = log_p ? NAN : lower_tail ? -out[k] : out[k];
  exp_block(out, n, out);
  VECTOR_LOOP for (int k = 0; k < n; ++k) out[k] = 1 / (1 + out[k]);
  FINISH(out, n, p_logis(q[k], location[k], scale[k], lower_tail, log_p))
}

#endif
