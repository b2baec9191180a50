test_that("medians and quantiles equal R's to the last bit, so that ties are kept", {
  skip_without_device()
  samples <- withr::with_seed(1, lapply(1:40, stats::rexp))
  expect_as_in_r(c(awkward_vectors, samples), tolerance = 0, function(x) {
    list(
      median(x), median(x > 2, na.rm = TRUE), quantile(x, c(0.025, 0.9), na.rm = TRUE),
      quantile(x, length(x) / 40, na.rm = TRUE, type = 6)
    )
  })
})

test_that("every type of quantile agrees with R", {
  skip_without_device()
  x <- c(4L, 1L, 9L, 4L, 12L, 7L, 30L, 2L)
  expect_as_in_r(1:9, function(type) quantile(x, c(0, 0.1, 0.25, 0.3125, 0.5, 1), type = type))
  # 0.29 * 100 is just below a whole number.
  expect_as_in_r(1:3, function(type) quantile(1:100, 0.29, type = type))
})

test_that("summary() of a vector agrees with R", {
  skip_without_device()
  expect_cases_as_in_r(
    cases_of(x = list(c(2, 7, 1, 8), c(4L, NA, 6L), 5)), summary(x), summary(x)[4], summary(x)[-1]
  )
})
