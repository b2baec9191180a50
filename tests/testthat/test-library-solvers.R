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

test_that("uniroot() needs a change of sign, or searches for one", {
  cases <- cases_of(a = c(2, -1))
  expect_case_error(cases, uniroot(function(x) x^2 - a, c(0, 2))$root, "not of opposite sign")
  expect_cases_as_in_r(
    cases, uniroot(function(x) x^3 - a, c(0.1, 1), extendInt = "yes")[1:4],
    uniroot(function(x) a - x, c(0, 1), extendInt = "downX")[c("root", "init.it")]
  )
})

valley <- function(p, a) 10 * (p[2] - p[1]^2)^2 + (a - p[1])^2
valley_slopes <- function(p, a) {
  c(-40 * p[1] * (p[2] - p[1]^2) - 2 * (a - p[1]), 20 * (p[2] - p[1]^2))
}
depths <- withr::with_seed(1, stats::runif(12, 0.5, 3))

test_that("each method of optim() takes R's steps", {
  local_quick_builds()
  expect_as_in_r(depths, tolerance = 1e-6, function(a) {
    list(
      optim(c(u = -1, v = 1), valley, a = a, hessian = TRUE),
      optim(c(-1, 1), valley, a = a, method = "BFGS", control = list(maxit = 12))[-3],
      optim(c(-1, 1), valley, valley_slopes,
        a = a, method = "L-BFGS-B", lower = c(-2, 0), upper = 2, hessian = TRUE,
        control = list(parscale = c(2, 3))
      )[-3],
      optim(1, function(x) -(x - a)^2,
        method = "Brent", lower = 0, upper = 2, control = list(fnscale = -1)
      )
    )
  })
})

test_that("optim() stops as R does where the function is not finite", {
  cases <- cases_of(a = c(1, 0))
  rise <- function(p, a) sum((p - 2)^2) + sqrt(p[1] + a)
  expect_case_error(cases, optim(c(0, 1), rise, a = a, method = "BFGS")$par, "value \\[1\\]")
  expect_case_error(cases, optim(c(-0.5, 1), rise, a = a)$par, "at initial parameters")
  expect_case_refused(cases, optim(1:2, rise, a = a, control = list(trace = 1))$par, "trace")
})
