skip_without_device()

test_that("draws have their distributions", {
  withr::local_seed(1)
  n <- 20000
  fits <- function(x, ...) suppressWarnings(stats::ks.test(h(x), ...))$p.value > 1e-3
  expect_true(fits(grnorm(n, 3, 2), "pnorm", 3, 2))
  expect_true(fits(grunif(n, -1, 4), "punif", -1, 4))
  expect_true(fits(grgamma(n, 0.7, rate = 2), "pgamma", 0.7, 2))
  expect_true(fits(grbeta(n, 2, 5), "pbeta", 2, 5))
  counts <- h(grbinom(n, 40, 0.3))
  expect_type(counts, "integer")
  expect_equal(c(mean(counts), var(counts)), c(12, 8.4), tolerance = 0.03)
  expect_equal(rowMeans(matrix(h(grpois(n, g(c(2, 500)))), 2)), c(2, 500), tolerance = 0.01)
})

test_that("a seed gives the same draws however the work is divided", {
  draws <- list()
  in_both_layouts({
    gset.seed(3)
    draws <- c(draws, list(h(grgamma(40001, 2))))
  })
  expect_equal(draws[[1]], draws[[2]], tolerance = 1e-6)
  expect_false(identical(h(grgamma(5, 2)), h(grgamma(5, 2))))
})

test_that("a draw is one value, however often it is used", {
  x <- grunif(5)
  expect_identical(sum(x - x), 0)
})

test_that("degenerate and bad parameters are as in R", {
  expect_identical(h(grunif(1, 10, 10)), 10)
  expect_identical(h(grnorm(1, 0, -1)), NaN)
  expect_identical(h(grpois(2, numeric())), c(NA_integer_, NA))
  expect_length(grnorm(0), 0)
  expect_identical(type(grnorm(1, g(1), type = "s")), "single")
  expect_error(grnorm(-1), "`n`", class = "clmonte_argument")
  expect_error(grbeta(1, 1, 1, ncp = 1), "`ncp`", class = "clmonte_argument")
})

test_that("rsample() picks categories by their weights", {
  withr::local_seed(2)
  weights <- rbind(matrix(c(1, 0, 3, 6), 20000, 4, byrow = TRUE), 0, NA)
  picked <- h(rsample(log(weights) + 1000))
  expect_equal(tabulate(picked, 4) / 20000, c(0.1, 0, 0.3, 0.6), tolerance = 0.02)
  expect_identical(which(is.na(picked)), 20001:20002)
})
