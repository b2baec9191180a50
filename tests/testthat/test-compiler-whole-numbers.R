skip_without_device()

in_float <- function(X, FUN) sapplyGpu(X, FUN, .type = "float")

expect_too_large <- function(X, FUN) {
  error <- expect_error(in_float(X, FUN), "every digit", class = "clmonte_unsupported")
  expect_s3_class(error, "clmonte_task")
}

test_that("a seed above 2^24 is exact in single precision, or is refused", {
  local_quick_builds()
  draw <- function(seed) {
    set.seed(seed)
    sample.int(1000000L, 1L)
  }
  base <- 123456789
  exact <- function(i) c(draw(123456789L + i), draw(base), draw(123456789), draw(i + 1000))
  expect_identical(in_float(1:20, exact), sapplyGpu(1:20, exact))
  expect_too_large(1:20, function(i) draw(base + i))
  expect_too_large(1:20, function(i) draw(1000003 * i))
  expect_too_large(base + 1:20, draw)
  withr::local_options(clmonte.fp64 = FALSE)
  expect_error(suppressMessages(sapplyGpu(1:20, function(i) draw(base + i))), "every digit")
})

test_that("an item above 2^24 is exact in single precision, or is refused", {
  local_quick_builds()
  items <- 16777215L + c(1L, 3L, 2L)
  exact <- function(x) c(x, x %% 2L, x - 16777216L, x == 16777217L, sum(c(x, x, 1L)))
  expect_identical(in_float(items, exact), sapply(items, exact))
  for (X in list(items, as.double(items))) {
    expect_too_large(X, function(x) x + 0)
    expect_too_large(X, function(x) x %% 2)
    expect_too_large(X, function(x) x - 16777216)
    expect_too_large(X, function(x) x > 16777216)
    expect_too_large(X, function(x) c(x, runif(1)))
    expect_too_large(X, function(x) which.max(c(16777216L, x)))
  }
  expect_too_large(items + 0, as.integer)
  expect_too_large(items + 0, function(x) seq_len(20000000L)[x])
  expect_too_large(items + 0, function(x) x %in% c(1, 16777216))
})

test_that("a counter that reaches 2^24 is exact in single precision, or is refused", {
  local_quick_builds()
  counting <- function(one) {
    function(start) {
      n <- start
      for (k in 1:10) n <- n + one
      n / 2
    }
  }
  for_each_plan({
    expect_identical(in_float(c(1, 16777205), counting(1)), c(11, 16777215) / 2)
    expect_identical(in_float(c(1L, 16777210L), counting(1L)), c(11, 16777220) / 2)
    expect_too_large(c(1, 16777210), counting(1))
  })
  expect_too_large(c(16777210, 16777211), function(n) {
    while (n < 16777220) n <- n + 1
    TRUE
  })
  expect_too_large(1:2, function(i) {
    counts <- c(0, 16777210)
    for (k in 1:10) counts[i] <- counts[i] + 1
    counts / sum(counts)
  })
  expect_too_large(1:2, function(i) {
    total <- 0
    for (k in 1:20) total <- total + rpois(1, 1e6)
    total / 20
  })
  expect_too_large(1:2, function(i) sum(rep(8388609, 2 + i)))
  last <- 16777219
  expect_identical(in_float(1:2, function(i) max((last - 2):last) + i), 16777219L + 1:2)
})

test_that("large numbers that need not be whole are only rounded in single precision", {
  local_quick_builds()
  rounded <- function(n) {
    c(n * (n + 1) * (2 * n + 1) / 6, sqrt(n * 123456789), n < 1e15, as.integer(n / 3 * 1e5) / 2)
  }
  expect_equal(in_float(c(1000, 5000), rounded), sapply(c(1000, 5000), rounded), tolerance = 1e-6)
  expect_identical(in_float(c(1e8, 3), function(n) length(seq_len(n))), c(100000000L, 3L))
})
