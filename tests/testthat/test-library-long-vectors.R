# The plan "stages" takes vectors of a few hundred elements for long.

skip_without_device()

expect_shared_as_in_r <- function(X, FUN) {
  local_quick_builds()
  withr::local_options(clmonte.plan = "stages")
  expect_as_in_r(X, FUN, tolerance = 0)
  expect_identical(unshared_loops(job_memory), 0)
  explainGpu(X, FUN)$shares
}

doubles <- withr::with_seed(1, list(
  stats::rnorm(1001), round(stats::rcauchy(512)), c(-Inf, Inf, Inf, stats::rexp(255)^40), 3,
  c(rep(Inf, 200), 1e308, 1.7e308, -5e-324, 0, rep(-Inf, 100)), rep(2.5, 300), c(2, 1)
))
integers <- withr::with_seed(1, list(
  stats::rpois(700, 3), c(sample(300), .Machine$integer.max, -.Machine$integer.max), -4L
))

test_that("medians and quantiles of long vectors are found by counting", {
  summaries <- function(x) list(median(x), quantile(x, c(0, 0.3, 0.335, 0.9, 1), type = 1))
  expect_gt(length(expect_shared_as_in_r(doubles, summaries)), 4)
  expect_shared_as_in_r(integers, function(x) list(summaries(x), median(x > 2)))
})

test_that("long vectors are sorted by merging, and ties keep their order", {
  shares <- expect_shared_as_in_r(doubles, function(x) {
    list(sort(x), order(replace(x, 1, NA), decreasing = TRUE))
  })
  expect_identical(sum(shares == "rounds"), 2L)
  expect_shared_as_in_r(integers, function(x) list(rank(x), findInterval(x, 0:5)))
})

test_that("running totals of long vectors are taken in blocks", {
  with_gaps <- c(doubles[-5], list(replace(doubles[[1]], 500, NA)))
  shares <- expect_shared_as_in_r(with_gaps, function(x) {
    list(cumsum(round(8 * x) / 8), cummax(x), cumsum(is.finite(x)))
  })
  expect_identical(sum(shares == "rounds"), 6L)
  withr::local_options(clmonte.plan = "stages")
  expect_as_in_r(doubles[1:2], function(x) cumsum(x / 3), tolerance = 1e-15)
})
