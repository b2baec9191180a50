skip_without_device()

test_that("optimize() and uniroot() stop where R's do", {
  local_quick_builds()
  shifts <- withr::with_seed(1, stats::runif(60, 0.2, 6))
  expect_as_in_r(shifts, tolerance = 1e-8, function(a) {
    list(
      optimize(function(x) abs(x - a) + sin(3 * x), c(0, 5)),
      optimise(dgamma, lower = 0, upper = 20, shape = a + 1, maximum = TRUE, tol = 0.01),
      uniroot(function(x, k) x^k - exp(-x) - a, c(0, 9), k = 5)[c("root", "f.root")],
      uniroot(function(x) atan(20 * (x - a)), c(10L, -4L), tol = 0.1)$root,
      uniroot(function(x) a - x, c(a, 7))$root
    )
  })
})

test_that("uniroot() needs a change of sign, and refuses to search for one", {
  expect_case_error(cases_of(a = c(1, -1)), uniroot(function(x) x^2 - a, c(0, 2))$root, "sign")
  expect_case_refused(cases_of(a = 1:2), uniroot(sin, c(a, 4), extendInt = "yes")$root, "Only")
})
