skip_without_device()

samples <- withr::with_seed(2, c(
  lapply(c(3, 4, 6, 11, 12, 40, 120), stats::rnorm),
  list(round(stats::rnorm(20), 1), c(NA, stats::rexp(14)))
))

test_that("shapiro.test() agrees with R at each size", {
  local_quick_builds()
  expect_as_in_r(samples, function(x) shapiro.test(x)[1:2], tolerance = 1e-8)
  expect_case_error(cases_of(k = 1:0), shapiro.test(1:4 * k)$p.value, "are identical")
})

test_that("ks.test() is exact and approximate where R's is", {
  skip_if(getRversion() < "4.2")
  local_quick_builds()
  y <- withr::with_seed(1, round(stats::rnorm(90), 1))
  expect_as_in_r(samples, tolerance = 1e-8, function(x) {
    list(
      ks.test(x, "pnorm")[1:2], ks.test(x, pnorm, 0.3, sd = 2, alternative = "less")[1:2],
      ks.test(x, y)[1:2]
    )
  })
})
