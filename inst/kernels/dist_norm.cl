// The normal distribution. The rational functions are fitted by tools/fit-coefficients.py; those of
// the quantile take the variables of Wichura (1988).

#ifndef CLMONTE_DIST_NORM_CL
#define CLMONTE_DIST_NORM_CL

#include <clmonte/exp_log.cl>
#include <clmonte/tail.cl>

static __constant real SCALED_TAIL_TOP[] = {1.9007567995232688e-06, 4.8523678391722615e-05,
                                            0.0006119540311590317,  0.004914896542752347,
                                            0.027448054909896248,   0.11003929463388441,
                                            0.31644563535089465,    0.6314810582838157,
                                            0.8003093977948633,     0.5};
static __constant real SCALED_TAIL_BOTTOM[] = {4.764490736882161e-06,
                                               0.00012163082424578447,
                                               0.0015387057680174144,
                                               0.012441449464785266,
                                               0.0703264828480764,
                                               0.2879041627474731,
                                               0.8589934575245178,
                                               1.8352914668126712,
                                               2.6766909136685175,
                                               2.398503356392553,
                                               1.0};
static __constant real CENTRAL_QUANTILE_TOP[] = {
    2484.178149423243,  33175.925131153665, 66885.28386698678,  45736.99573776804,
    13694.687226750184, 1968.4156020544297, 133.04497671907737, 3.387132872796367};
static __constant real CENTRAL_QUANTILE_BOTTOM[] = {
    5179.751895128238, 28530.90716705985, 39105.56197632054,  21135.629612863173,
    5380.8249081076,   686.1637437978965, 42.284784088185376, 1.0};
static __constant real TAIL_QUANTILE_TOP[] = {
    2.477226264540707e-08, 4.3035030076529455e-06, 0.00022647640994248906, 0.005196717757504829,
    0.06179851080926934,   0.4208435262071238,     1.7261861269855603,     4.2957716818529965,
    6.2457200380446,       4.767613820147965,      1.4234371107496835};
static __constant real TAIL_QUANTILE_BOTTOM[] = {1.7516601478215763e-08, 3.0150366990368127e-06,
                                                 0.0001553826656011821,  0.0034345575260122997,
                                                 0.03856053797221314,    0.24231466674914265,
                                                 0.8907180069771107,     1.8952409297723747,
                                                 2.1496314151993707,     1.0};

// P(Z > z) exp(z^2 / 2) for z >= 0.
static real scaled_normal_tail(real z) {
  if (z > 1000) return MATH_INV_SQRT_2PI / (z + 1 / z);
  return POLYNOMIAL(SCALED_TAIL_TOP, z) / POLYNOMIAL(SCALED_TAIL_BOTTOM, z);
}

// The z with log P(Z > z) = log_p, for probabilities under 0.075.
static real normal_tail_quantile(real log_p) {
  const real r = sqrt(-log_p);
  if (r < 28)
    return POLYNOMIAL(TAIL_QUANTILE_TOP, r - REAL(1.6)) /
           POLYNOMIAL(TAIL_QUANTILE_BOTTOM, r - REAL(1.6));
  // Out here each round of this fixed-point iteration gains three digits or more.
  real z = REAL(1.4142135623730951) * r;
  for (int pass = 0; pass < 5 && isfinite(z); ++pass) {
    z = 2 * sqrt(REAL(0.5) * (quick_log(scaled_normal_tail(z)) - log_p));
  }
  return z;
}

static real standard_normal_quantile(real p, int lower_tail, int log_p) {
  const real offset = offset_from_half(p, lower_tail, log_p);
  if (fabs(offset) > REAL(0.425)) {
    return copysign(normal_tail_quantile(smaller_tail(p, lower_tail, log_p).log_p), offset);
  }
  const real r = REAL(0.180625) - offset * offset;
  return offset * POLYNOMIAL(CENTRAL_QUANTILE_TOP, r) / POLYNOMIAL(CENTRAL_QUANTILE_BOTTOM, r);
}

static real d_norm(real x, real mean, real sd, int give_log) {
  if (isnan(x) || isnan(mean) || isnan(sd)) return x + mean + sd;
  const real distance = x - mean;
  if (!(sd > 0 && sd < INFINITY)) {
    // In the limits the mass is spread thin everywhere, or lies all at the mean.
    if (sd > 0 || (sd == 0 && fabs(distance) > 0)) return zero_density(give_log);
    return sd == 0 && distance == 0 ? INFINITY : NAN;
  }
  const real z = distance / sd, exponent = -REAL(0.5) * z * z;
  return give_log ? exponent - (MATH_LOG_SQRT_2PI + quick_log(sd))
                  : MATH_INV_SQRT_2PI * real_exp(exponent) / sd;
}

static real p_norm(real q, real mean, real sd, int lower_tail, int log_p) {
  if (isnan(q) || isnan(mean) || isnan(sd)) return q + mean + sd;
  if (sd < 0 || (isinf(q) && q == mean)) return NAN;
  const real z = (q - mean) / sd;
  if (!isfinite(z)) return edge_probability(q >= mean, lower_tail, log_p);
  const real scaled = scaled_normal_tail(fabs(z)), exponent = -REAL(0.5) * z * z;
  if (log_p && (z > 0) == !lower_tail) return exponent + quick_log(scaled);
  return symmetric_probability(z, scaled * real_exp(exponent), lower_tail, log_p);
}

static real q_norm(real p, real mean, real sd, int lower_tail, int log_p) {
  if (isnan(p) || isnan(mean) || isnan(sd)) return p + mean + sd;
  if (is_edge(p, log_p)) return edge_quantile(p, lower_tail, log_p, -INFINITY, INFINITY);
  if (!is_probability(p, log_p) || sd < 0) return NAN;
  return mean + sd * standard_normal_quantile(p, lower_tail, log_p);
}

#endif
