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

test_that("a proportion gets the exact interval", {
  skip_without_device()
  result <- withr::with_seed(1, estimateGpu(c(runif(1) < c(0, 0.1, 1), rpois(1, 0.3)), n = 200))
  expect_identical(result$proportion, c(TRUE, TRUE, TRUE, FALSE))
  for (k in 1:3) {
    exact <- binom.test(round(200 * result$estimate[k]), 200, conf.level = 0.9)$conf.int
    expect_equal(as.vector(confint(result, k, level = 0.9)), as.vector(exact))
  }
  expect_equal(unname(result$interval[1, ]), c(0, 0.018275), tolerance = 1e-4)
  expect_equal(mean(result$interval[4, ]), result$estimate[[4]])
})

test_that("replicates that are NA are counted, and left out on request", {
  skip_without_device()
  code <- quote(c(some = if (runif(1) < 0.3) NA else rnorm(1), none = 1, all = NA))
  run <- function(f, ...) withr::with_seed(1, do.call(f, list(expr = code, n = 3000, ...)))
  values <- run(replicateGpu)
  kept <- run(estimateGpu)
  expect_identical(kept$missing, rowSums(is.na(values)))
  expect_identical(kept$estimate, c(some = NA, none = 1, all = NA))
  expect_output(print(kept), paste(kept$missing[[1]], "of the replicates were NA in `some`"))
  dropped <- run(estimateGpu, na.rm = TRUE)
  some <- stats::na.omit(values["some", ])
  expect_equal(dropped$estimate, c(some = mean(some), none = 1, all = NA))
  expect_equal(dropped$se[["some"]], sd(some) / sqrt(length(some)))
  expect_identical(unname(dropped$interval["all", ]), c(NA_real_, NA))
  expect_error(run(estimateGpu, se = 0.1), "1,024 replicates were NA", class = "clmonte_task")
  withr::local_pdf(NULL)
  expect_identical(plot(dropped, "none"), dropped)
})

test_that("an estimate left to R is that of the same replicates", {
  skip_without_device()
  run <- function(code, ...) {
    withr::with_seed(1, do.call(estimateGpu, list(substitute(code), ...), envir = parent.frame()))
  }
  replicate <- function() c(p = runif(1) < 0.2, x = if (runif(1) < 0.3) NA else rnorm(1))
  expect_message(
    in_r <- run(unserialize(serialize(replicate(), NULL)), 1500, .fallback = TRUE, na.rm = TRUE),
    class = "clmonte_fallback"
  )
  expect_equal(in_r, run(replicate(), 1500, na.rm = TRUE))
  never <- suppressMessages(run(nzchar(tempfile("")) > 1, se = 0.002, .fallback = TRUE))
  expect_identical(never$n, 2500)
  expect_error(suppressMessages(run(tempfile(), 9, .fallback = TRUE)), class = "clmonte_argument")
})
