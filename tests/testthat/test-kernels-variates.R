# The generator and the variates of inst/kernels, apart from any R function that uses them.

# Writes, for lanes or scalars, `n` rows of: the state, z in two halves, a uniform, an exponential
# and a normal pair. Every variate of a row starts from that row's state.
variates_probe <- "
#include <clmonte/variates.cl>
#define ROW(V, s, put)                                                                 \\
  { V(Stream) t = s; const V(uint) z = V(stream_next)(&t);                             \\
    put(V(real_of)(z >> 16)); put(V(real_of)(z & 65535U));                             \\
    t = s; put(V(draw_unif)(&t)); t = s; put(V(draw_exp)(&t));                         \\
    V(real) a, b; t = s; V(draw_norm_pair)(&t, &a, &b); put(a); put(b); V(stream_next)(&s); }
#define SCALAR(name) name
#define LANE(name) v##name
#define PUT(x) *out++ = (x)
#define PUT_LAST_LANE(x) store_lanes(x, lanes); *out++ = lanes[CLMONTE_LANES - 1]
__kernel void probe(__global real* out, __global const uint* jumps, ulong n) {
  const Stream start = stream_of(12345, 12345, 12345, 12345, 12345, 12345);
  Stream s = start;
  for (ulong i = 0; i < n; ++i) ROW(SCALAR, s, PUT)
  s = start;
  stream_skip(&s, 300 - 7 * (CLMONTE_LANES - 1), jumps);
  VStream v = vstream_spread(s, 7, jumps);
  real lanes[CLMONTE_LANES];
  for (ulong i = 0; i < n; ++i) ROW(LANE, v, PUT_LAST_LANE)
}"

reference_variates <- function(n) {
  step <- list(state = matrix(12345, 1, 6))
  z <- low <- numeric(n + 1)
  for (i in seq_along(z)) {
    step <- ref_step(step$state)
    z[i] <- step$z
    low[i] <- step$state[4] %% 2^21
  }
  exponential <- -log(((z - 1) * 2^21 + low + 0.5) / (m1 * 2^21))[-(n + 1)]
  turn <- z[-1] / 2^30
  z <- z[-(n + 1)]
  radius <- sqrt(2 * exponential)
  cbind(z %/% 65536, z %% 65536, z / 2^31, exponential, radius * cospi(turn), radius * sinpi(turn))
}

test_that("scalar and lane variates follow their formulas, in double and in float", {
  skip_without_device()
  n <- 3000
  expected <- unname(reference_variates(n + 300))[c(1:n, 300 + 1:n), ]
  for (fp64 in c(TRUE, FALSE)) {
    withr::local_options(clmonte.fp64 = fp64)
    tolerance <- if (suppressMessages(uses_double())) 1e-13 else 2e-6
    got <- matrix(run_probe(variates_probe, 12 * n, n), ncol = 6, byrow = TRUE)
    expect_identical(got[, 1:2], expected[, 1:2])
    expect_lt(max(abs(got[, 3:6] - expected[, 3:6])), tolerance)
  }
})

test_that("jumps of any size agree with powers of the step matrices", {
  skip_without_device()
  source <- "
  #include <clmonte/generator.cl>
  __kernel void probe(__global real* out, __global const uint* jumps, ulong n) {
    for (int by_streams = 0; by_streams < 2; ++by_streams) {
      Stream s = stream_of(MRG_M1 - 1, MRG_M1 - 1, MRG_M1 - 1, MRG_M2 - 1, MRG_M2 - 1, MRG_M2 - 1);
      if (by_streams) stream_advance(&s, n, jumps); else stream_skip(&s, n, jumps);
      const uint words[] = {s.x0, s.x1, s.x2, s.y0, s.y1, s.y2};
      for (int i = 0; i < 6; ++i) { *out++ = words[i] >> 16; *out++ = words[i] & 65535U; }
    }
  }"
  jump <- function(unit, count, m) {
    state <- matrix(m - 1, 3)
    while (count > 0) {
      if (count / 2 != floor(count / 2)) state <- mat_mod(unit, state, m)
      unit <- mat_mod(unit, unit, m)
      count <- floor(count / 2)
    }
    state
  }
  stream1 <- power_of_two(step1, 134, m1)
  stream2 <- power_of_two(step2, 134, m2)
  withr::local_seed(1)
  for (count in c(0, 1, 255, 256, 2^32, 2^63, floor(2^runif(6, 10, 64)))) {
    expect_identical(
      colSums(matrix(run_probe(source, 24, count), 2) * c(65536, 1)),
      c(
        jump(step1, count, m1), jump(step2, count, m2),
        jump(stream1, count, m1), jump(stream2, count, m2)
      )
    )
  }
})

test_that("variates stay in range at the generator's extremes", {
  skip_without_device()
  # From these states the next step gives z = 1 and z = m1, with the least and most low bits.
  source <- "
  #include <clmonte/variates.cl>
  __kernel void probe(__global real* out, __global const uint* jumps, ulong n) {
    Stream least = stream_of(1, 512, 0, 0, 1, 0);
    Stream most = stream_of(1, 1073741312, 0, 1232785665, 1, 0);
    out[0] = unif_of(1);
    out[1] = unif_of(MRG_M1);
    out[2] = exp_of(MRG_M1);
    out[3] = draw_exp(&least);
    out[4] = draw_exp(&most);
  }"
  for (fp64 in c(TRUE, FALSE)) {
    withr::local_options(clmonte.fp64 = fp64)
    got <- suppressMessages(run_probe(source, 5))
    expect_identical(got[1], 2^-31)
    expect_lt(got[2], 1)
    expect_equal(got[3] * 2^31, 1, tolerance = 1e-6)
    expect_equal(got[4], log(m1 * 2^22), tolerance = 1e-6)
    expect_true(got[5] > 0 && got[5] < 1e-15)
  }
})
