# Float division and square roots must be correctly rounded even where the device's own are not.

# The nearest floats. A double has enough digits that rounding a quotient or a root twice is safe.
as_float <- function(x) readBin(writeBin(x, raw(), size = 4), "double", length(x), size = 4)

# Floats of either sign, with random significands and the given exponents.
random_floats <- function(exponents) {
  n <- length(exponents)
  as_float(sample(c(-1, 1), n, TRUE) * runif(n, 1, 2) * 2^exponents)
}

# Gives the corrections first guesses that are `units` floats away from the device's own.
spoilt_source <- "
  #define CLMONTE_FP64 0
  #define CLMONTE_ROUGH_DIVISION
  #include <clmonte/base.cl>
  #define UNITS ((int)get_global_id(1) - 3)
  float spoil(float x) {
    const float moved = as_float(as_int(x) + UNITS);
    return x != 0 && isfinite(x) && !isnan(moved) ? moved : x;
  }
  #define ROUGH_DIVIDE(a, b) spoil((a) / (b))
  #define ROUGH_SQRT(x) spoil(sqrt(x))
  #include <clmonte/division.cl>
  __kernel void correct(__global const float* a, __global const float* b, __global float* out) {
    const size_t i = get_global_id(0), n = get_global_size(0);
    out += 2 * n * get_global_id(1) + i;
    out[0] = real_divide(a[i], b[i]);
    out[n] = real_sqrt(a[i]);
  }"

test_that("guesses that are off by up to three units are corrected", {
  skip_without_device()
  withr::local_seed(1)
  n <- 2^14
  ends <- c(0, 2^-149, 3 * 2^-149, 2^-126 - 2^-149, 2^-126, 2^-70, 1 - 2^-24, 1, 1 + 2^-23, 2, 3,
            2^100, 2^127, 2^128 - 2^104, Inf, NaN)
  grid <- expand.grid(a = c(ends, -ends), b = c(ends, -ends))
  whole <- as.double(sample(2^12, n, TRUE))
  divisors <- random_floats(sample(0:100, n, TRUE))
  cases <- rbind(
    grid,
    data.frame(a = random_floats(sample(-20:20, n, TRUE)), b = random_floats(rep(0, n))),
    data.frame(
      a = random_floats(sample(-149:127, n, TRUE)), b = random_floats(runif(n, -149, 126))
    ),
    # Exact quotients and roots.
    data.frame(a = whole^2, b = whole),
    # Quotients next to half way between two floats, and between two subnormal ones.
    data.frame(a = as_float((2^23 + whole + 0.5) * divisors), b = divisors),
    data.frame(a = as_float((whole - 0.5) * 2^-149 * divisors), b = divisors),
    # Roots next to half way.
    data.frame(a = as_float((2^23 + whole + 0.5)^2), b = 3)
  )
  correct <- kernelGpu(code = spoilt_source)
  found <- correct(cases$a, cases$b, double(14 * nrow(cases)), .global = c(nrow(cases), 7))$out
  quotient <- as_float(cases$a / cases$b)
  root <- as_float(suppressWarnings(sqrt(cases$a)))
  expected <- rep(c(quotient, root), 7)
  # Reciprocals tell the two zeros apart.
  expect_identical(which(1 / found != 1 / expected | is.na(found) != is.na(expected)), integer())
})

test_that("R's operators are exact in single precision on a device that divides roughly", {
  skip_without_device()
  # PoCL is given a division and a root that are a unit or two too small. Others ignore this.
  rough <- c(POCL_EXTRA_BUILD_FLAGS = paste(
    "-DCLMONTE_ROUGH_DIVISION -DROUGH_DIVIDE(a,b)=((a)/(b)*0.9999999f)",
    "-DROUGH_SQRT(x)=(sqrt(x)*0.9999999f)"
  ))
  found <- in_new_process(env = rough, {
    options(clmonte.fp64 = FALSE)
    n <- 4000
    x <- g(as.double(1:n))
    task <- function(x) {
      c((7 * x) / 7, (7 * x) %/% 7, x + (7 * x) %% 7, sqrt(x * x), (x * x)^0.5, mean(x + -3:3),
        round(x + 0.01, 1), signif(x + 1e-4, 4), seq(0, 7 * x, length.out = 8)[2])
    }
    list(
      tasks = sapplyGpu(as.double(1:n), task),
      lanes = sapplyGpu(1:2, function(i) sum(abs(sqrt((1:n)^2 + 0 * i) * 7 / 7 - 1:n))),
      arrays = cbind(h((7 * x) / 7), h(sqrt(x * x)), h((7 * x) %/% 7))
    )
  })
  x <- as.double(1:4000)
  expect_identical(found$tasks, matrix(x, 9, 4000, byrow = TRUE))
  expect_identical(found$lanes, c(0, 0))
  expect_identical(found$arrays, matrix(x, 4000, 3))
})
