test_that("powers agree with R to a few units in the last place, and exactly where whole", {
  skip_without_device()
  withr::local_seed(1)
  x <- c(exp(runif(3000, -30, 30)), rep(c(0, -2, 0.5, Inf, -Inf, NA, NaN, 1), each = 8))
  y <- c(runif(3000, -20, 20), rep(c(0, 1.5, -1.5, 3, -2, Inf, -Inf, NA), 8))
  power <- function(x, y) x^y
  found <- mapplyGpu(power, x, y)
  ordinary <- is.finite(x^y) & x^y != 0
  expect_lt(max(abs(found / x^y - 1)[ordinary]), 1e-14)
  expect_identical(is.na(found), is.na(x^y))
  expect_identical(found[!ordinary & !is.na(found)], (x^y)[!ordinary & !is.na(found)])

  x <- c(rep(10, 45), rep(1.05, 20), 4, 81, 1e6)
  y <- c(-22:22, 11:30, 1.5, 0.25, 0.5)
  expect_identical(mapplyGpu(power, x, y), x^y)
})
