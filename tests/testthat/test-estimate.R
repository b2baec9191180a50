test_that("an estimate is the mean and standard error of the same replicates", {
  skip_without_device()
  n <- 70001
  values <- withr::with_seed(1, replicateGpu(n, c(u = 1e9 + runif(1), z = rnorm(1))))
  result <- withr::with_seed(1, estimateGpu(c(u = 1e9 + runif(1), z = rnorm(1)), n = n))
  errors <- apply(values, 1, sd) / sqrt(n)
  expect_equal(result$estimate, rowMeans(values), tolerance = 1e-13)
  expect_equal(result$se, errors, tolerance = 1e-6)
  expect_identical(result$n, n)
  expect_equal(
    confint(result, "z", level = 0.9),
    rbind(z = mean(values["z", ]) + c(`5 %` = -1, `95 %` = 1) * qnorm(0.95) * errors[["z"]])
  )
  expect_output(print(result), "70,001 replicates")
})

test_that("a run with `se` stops soon after reaching it, or at `n`", {
  skip_without_device()
  result <- withr::with_seed(1, estimateGpu(runif(1) < 0.5, se = 0.002))
  expect_lte(result$se, 0.002)
  expect_lt(result$n, 1.1 * 62500)
  expect_lt(abs(result$estimate - 0.5), 0.008)
  expect_identical(estimateGpu(runif(1) < 0.5, n = 5000, se = 1e-6)$n, 5000)
  withr::local_pdf(NULL)
  expect_identical(plot(result), result)
})

test_that("an event too rare for the first batch doesn't end the run", {
  skip_without_device()
  result <- withr::with_seed(1, estimateGpu(runif(1) < 2e-5, se = 1e-5))
  expect_gt(result$estimate, 0)
})

test_that("bad arguments and values are named", {
  skip_without_device()
  expect_error(estimateGpu(1), "give `n`", class = "clmonte_argument")
  expect_error(estimateGpu(1, se = 0), "`se`", class = "clmonte_argument")
  expect_error(estimateGpu(1, n = 9, level = 95), "`level`", class = "clmonte_argument")
  expect_error(estimateGpu(seq_len(rpois(1, 3)), n = 99), "same number", class = "clmonte_argument")
  expect_error(estimateGpu(NA, se = 1), "NA", class = "clmonte_task")
})
