# The messages of the warnings that `code` gives, named by how many tasks gave each.
warnings_of <- function(code) {
  local_quick_builds()
  found <- character()
  withCallingHandlers(code, warning = function(w) {
    found <<- c(found, stats::setNames(sub(" \\(in .*", "", conditionMessage(w)), w$tasks))
    invokeRestart("muffleWarning")
  })
  found
}

test_that("each warning reaches the user once, with the number of its tasks", {
  task <- function(i) {
    for (k in 1:i) if (k > 7) warning("late")
    if (i %% 2 == 0) warning("even")
    if (i > 8) warning("task ", i, " of ", i / 4)
    sqrt(4 - i)
  }
  expect_setequal(
    paste(names(found <- warnings_of(sapplyGpu(1:10, task))), found),
    c("3 late", "5 even", "6 NaNs produced", "1 task 9 of 2.25", "1 task 10 of 2.5")
  )
})

test_that("a warning is found in a loop, and among many tasks", {
  in_loop <- function(i) sum(sapply(1:50, function(k) log(i - k + 45)))
  expect_identical(warnings_of(sapplyGpu(1:9, in_loop)), c("4" = "NaNs produced"))
  rare <- function(i) sqrt(i - 3)
  expect_identical(warnings_of(sapplyGpu(1:1e5, rare)), c("2" = "NaNs produced"))
  expect_length(warnings_of(sapplyGpu(3:1e5, rare)), 0)
})

test_that("R's functions warn on the device where they do in R", {
  said <- function(code) tryCatch(is.null(code), warning = conditionMessage)
  expect_cases_as_in_r(
    cases_of(x = c(-2, 0, 0.5, 3, NA, Inf), k = c(1L, 2L, 3L, 4L, 5L, 6L)),
    said(sqrt(x)), said(log(c(1, x))), said(log(2, x)), said(log1p(x)), said(acos(x)), said(sin(x)),
    said(gamma(x)), said(beta(x, 1)), said(qnorm(x)), said(qexp(x, log.p = TRUE)),
    said(dnorm(1, sd = x)), said(pbinom(1, 3, x)), said(length(rpois(2, min(x, 9)))),
    said(length(rnorm(1, sd = min(x, 9)))), said(1:6 + seq_len(k)), said(k * 500000000L),
    said(2147483645L + k), said(as.integer(x * 1e9)), said(sqrt(-1)), said(as.integer("a"))
  )
})

test_that("a helper that R computes ahead still warns", {
  noisy <- function(n) {
    warning("careful")
    sum(sapply(1:n, sqrt))
  }
  expect_identical(warnings_of(sapplyGpu(1:3, function(i) i + noisy(200))), c("3" = "careful"))
})

test_that("options(warn = 2) makes a warning an error in the task", {
  withr::local_options(warn = 2)
  expect_equal(
    sapplyGpu(1:3, function(i) tryCatch(sqrt(2 - i), error = function(e) -1)), c(1, 0, -1)
  )
})
