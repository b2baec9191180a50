test_that("median() has R's value and type", {
  skip_without_device()
  inputs <- list(
    numeric(), integer(), 5L, 1:4, c(TRUE, FALSE, TRUE), c(a = 3, b = NaN, c = 1), c(NA, 2L, 7L),
    c(-Inf, Inf), c(1e308, 1.5e308), matrix(c(4, 1, 9, 2), 2), NA
  )
  for (x in inputs) {
    expect_identical(median(g(x)), median(x))
    expect_identical(median(g(x), na.rm = TRUE), median(x, na.rm = TRUE))
  }
})

test_that("quantile() agrees with R for all nine types", {
  skip_without_device()
  set.seed(1)
  probs <- c(0, 0.001, 0.1, 0.25, 1 / 3, 0.5, 0.7, 0.975, 1)
  inputs <- list(2.5, rnorm(10), sample(9L, 20, TRUE), c(-Inf, 1, 2, Inf, Inf), c(NA, rnorm(1001)))
  for (x in inputs) {
    for (type in 1:9) {
      expected <- quantile(x, probs, TRUE, type = type)
      expect_identical(quantile(g(x), probs, TRUE, type = type), expected)
    }
  }
  expect_identical(quantile(g(numeric())), quantile(numeric()))
  expect_identical(quantile(g(1:9), c(NA, 0.3)), quantile(1:9, c(NA, 0.3)))
  expect_identical(quantile(g(1:9), 0.5, names = FALSE), 5)
})

test_that("quantile() refuses what R refuses", {
  skip_without_device()
  expect_error(quantile(g(c(1, NA))), "missing values", class = "clmonte_argument")
  expect_error(quantile(g(1:3), 2), "outside")
  expect_error(quantile(g(1:3), type = 10), "`type`", class = "clmonte_argument")
})
