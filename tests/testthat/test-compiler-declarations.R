skip_without_device()

cube <- array(c(5, 1, 8, 3, 9, 2, 7, 4), c(2, 2, 2), list(c("a", "b"), NULL, NULL))

expect_refusal <- function(FUN, pattern) {
  testthat::expect_error(sapplyGpu(1:2, FUN), pattern, class = "clmonte_unsupported")
}

test_that("a class, a dimension or an argument beyond the declaration is refused", {
  groups <- factor(c("a", "b"))
  expect_refusal(function(i) t(cube * i), "at most 2 dimensions")
  expect_refusal(function(i) cumsum(groups[i]), "class \"factor\"")
  expect_refusal(function(i) unique(c(i, 1), incomparables = 1), "`incomparables`")
  expect_refusal(function(i) mean(c(i, 1), na.rm = NA), "TRUE or FALSE")
  expect_error(sapplyGpu(1:2, function(i) (function(aa, ab) aa)(a = i, 2)), "matches")
})

test_that("what a definition handles is let through", {
  local_quick_builds()
  groups <- factor(c("a", "b", "a"))
  family <- stats::poisson()
  expect_as_in_r(1:2, function(i) {
    held <- list(k = i)
    held$family <- family
    lags <- acf(sin(i * 1:9), 3, plot = FALSE)$acf
    list(
      sd(cube * i), which(cube > 3 * i), rownames(cube * i), diff(cube * i), table(cube > 4 * i),
      drop(lags), seq(groups[1:i]), held$k, combn(groups, 2), unique(i, incomparables = FALSE),
      optimize(function(x) (x - i)^2, cbind(0, 5))$minimum
    )
  })
})
