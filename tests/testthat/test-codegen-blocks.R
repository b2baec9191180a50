skip_without_device()

# Around the ends of a vector of lanes, of a block, and of the runs that lanes draw from.
block_lengths <- c(1L, 5L, 6L, 15L, 16L, 17L, 33L, 255L, 256L, 257L, 511L, 512L, 1027L, 4611L)
exact <- if (deviceHasDouble()) 1e-13 else 1e-5

test_that("blocks draw the numbers of the scalar samplers", {
  task <- function(n) {
    list(
      runif(n), rexp(n), rnorm(n), sample.int(7L, n, TRUE), sample.int(1500000000L, n, TRUE),
      rpois(n, exp(rnorm(n))), sum(rnorm(n) * runif(n) + rexp(n)), sum(runif(n) < rexp(n)),
      max(rnorm(n)), mean(rnorm(n) + seq_len(n) * runif(n)), cumsum(rnorm(n)),
      rbinom(n, 1, c(0, 1, runif(5))), runif(1)
    )
  }
  for_each_plan(expect_as_replayed(block_lengths, task, tolerance = 100 * exact))
})

test_that("blocks reduce as R does, wherever an awkward value lies", {
  awkward <- c(0.5, NA, NaN, Inf, -Inf)
  cases <- expand.grid(n = block_lengths[1:11], kind = seq_along(awkward), share = c(0, 0.5, 1))
  task <- function(i) {
    n <- cases$n[i]
    x <- 1 + sin(seq_len(n)) / 64
    x[max(1, ceiling(n * cases$share[i]))] <- awkward[cases$kind[i]]
    whole <- ifelse(is.finite(x), seq_len(n), NA)
    list(
      sum(x), mean(x), min(x), max(x), prod(x), sum(x, na.rm = TRUE), mean(x[x > 1]), sum(x > 1),
      any(x < 0.6), all(x > 0.6), any(x > 0), all(x > 2), max(whole), min(whole), sum(whole)
    )
  }
  expect_as_in_r(seq_len(nrow(cases)), task, tolerance = exact)
  told_apart <- function(i) vapply(task(i)[1:4], is.nan, NA)
  expect_as_in_r(seq_len(nrow(cases)), told_apart)
})

test_that("sums in blocks keep R's ties and range", {
  skip_without_double()
  x <- (1:300 * 37) %% 101 / 10
  expect_identical(withr::with_seed(1, replicateGpu(50, sum(sample(x)))), rep(sum(x), 50))
  expect_as_in_r(c(40L, 300L), function(n) mean(rep(1e308, n)))
})

test_that("functions of a block give the values of single elements, and R's", {
  awkward <- c(NA, NaN, Inf, -Inf, 0, -1, 1, 2000, -2000)
  x <- c(awkward, sin(1:260) * 3)
  scale <- c(rep(1.5, 9), awkward, 1 + (1:251) / 100)
  values <- function(x, s) {
    c(
      exp(x), log(x), log1p(x), tanh(x), dnorm(x, 1, s), dnorm(x, 1, s, log = TRUE), pnorm(x, 1, s),
      pnorm(x, 1, s, lower.tail = FALSE), pnorm(x, log.p = TRUE), plogis(x, 1, s),
      plogis(x, lower.tail = FALSE), plogis(x, log.p = TRUE), ifelse(x > 0, log(x), 0)
    )
  }
  together <- suppressWarnings(sapplyGpu(1, function(i) values(x * i, scale)))
  apart <- t(suppressWarnings(sapplyGpu(seq_along(x), function(i) values(x[i], scale[i]))))
  expected <- suppressWarnings(values(x, scale))
  expect_equal(c(together), expected, tolerance = exact)
  expect_identical(is.nan(c(together)), is.nan(c(apart)))
  expect_identical(c(together), c(apart))
})

test_that("logarithms are R's to the last place, and nearly always exactly", {
  skip_without_double()
  x <- withr::with_seed(1, c(2^runif(5000, -1074, 1024), runif(5000, 0, 3), 1 + 2^-(1:53)))
  found <- lapplyGpu(1, function(i) list(log(x * i), log1p(x * i), log1p(-x / (i + x + x))))[[1]]
  expected <- list(log(x), log1p(x), log1p(-x / (1 + x + x)))
  expect_lte(max(abs(unlist(found) / unlist(expected) - 1), na.rm = TRUE), 2^-51)
  expect_identical(is.na(unlist(found)), is.na(unlist(expected)))
  skip_if_not(grepl("Portable", currentPlatform()$platform), "a GPU's driver has its own")
  expect_gt(mean(found[[1]] == expected[[1]]), 0.98)
  powers <- c(2^(0:60), 10^(0:22))
  expect_identical(c(sapplyGpu(1, function(i) log(powers * i))), log(powers))
})

test_that("exponentials are R's to the last place, up to the ends of the range", {
  skip_without_double()
  x <- withr::with_seed(1, c(runif(5000, -708, 709.7), rnorm(5000), 2^-(1:60), 709.782712893))
  ends <- c(0, -709:-750, -1e300, 709.79, 710, 1e300)
  found <- lapplyGpu(1, function(i) list(exp(x * i), exp(ends * i)))[[1]]
  expect_lte(max(abs(found[[1]] / exp(x) - 1)), 2^-51)
  expect_true(all(found[[2]] == exp(ends) | abs(found[[2]] - exp(ends)) <= 2^-1073))
})

test_that("a search finds its place among any number of sorted values", {
  x <- c(NA, -Inf, -4:48 / 4, Inf)
  expect_as_in_r(0:20, function(n) {
    breaks <- seq_len(n) %/% 2
    closed <- function(open) findInterval(x, breaks, TRUE, left.open = open)
    list(findInterval(x, breaks), closed(FALSE), closed(TRUE))
  })
  expect_as_replayed(1:2, function(i) sample(100, 300, TRUE, prob = runif(100) * (1:100 %% 3)))
})

test_that("blocks follow the columns of a matrix", {
  x <- matrix(sin(1:900), 300)
  y <- matrix(cos(1:900), 20)
  expect_as_in_r(1:2, function(i) {
    list(x * (1:300 + i), t(y * i), sum(c(x * (1:300 * i)) + c(row(y) * col(y))), exp(t(x) * i))
  }, tolerance = exact)
})

test_that("blocks work in single precision", {
  skip_on_cran()
  skip_if_not_installed("callr")
  gaps <- callr::r(function(lengths) {
    options(clmonte.fp64 = FALSE, clmonte.fallback = FALSE)
    task <- function(n) {
      x <- rnorm(n)
      c(mean(exp(x)), max(pnorm(x)), sum(dnorm(x)), mean(sample(n, replace = TRUE)), sum(rexp(n)))
    }
    run <- function(...) withr::with_seed(1, unlist(clmonte::lapplyGpu(lengths, task, ...)))
    run() / run(.replay = seq_along(lengths)) - 1
  }, list(block_lengths))
  expect_lt(max(abs(gaps)), 1e-5)
})
