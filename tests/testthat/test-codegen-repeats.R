# A task that is too long for one launch pauses, and goes on in the next.

skip_without_device()

test_that("a task gives the same wherever it pauses", {
  task <- function(i) {
    x <- sort(rnorm(20 * i))
    path <- NULL
    repeat {
      for (k in 1:3) if (runif(1) < 0.5) next else path <- c(path, sum(x[x > rnorm(1)]))
      if (length(path) > 10 * i) break
    }
    list(path, which(cumsum(x) > -i), runif(1))
  }
  expected <- withr::with_seed(1, lapplyGpu(1:40, task))
  withr::local_options(clmonte.plan = "pauses")
  expect_match(explainGpu(1:40, task)$kernel, "PAUSE_IF_SPENT")
  expect_equal(withr::with_seed(1, lapplyGpu(1:40, task)), expected, tolerance = 1e-13)
})

test_that("a task is planned to pause only for work that the device doesn't share", {
  chain <- function(n) {
    x <- mean(runif(1e12))
    for (k in seq_len(n)) x <- sin(x)
    x
  }
  expect_no_match(explainGpu(1e6, chain)$kernel, "PAUSE_IF_SPENT")
  expect_match(explainGpu(1e10, chain)$kernel, "PAUSE_IF_SPENT")
})

test_that("tasks that prove long are run again with pauses, among short ones", {
  skip_on_cran()
  rounds <- if (currentDevice()$device_type == "gpu") 2e7 else 4e8
  withr::local_options(clmonte.max_steps = 1e9)
  count_up <- function(n) {
    k <- 0
    while (k < n) k <- k + 1 + sin(k) %/% 2 * 0
    k
  }
  X <- c(1:50, rounds, 1:50)
  expect_no_match(explainGpu(X, count_up)$kernel, "PAUSE_IF_SPENT")
  before <- programs_built()
  expect_identical(sapplyGpu(X, count_up), as.double(X))
  expect_identical(programs_built() - before, 2)
})
