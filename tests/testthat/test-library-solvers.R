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

test_that("nlm() takes R's steps, and nlminb() finds its minimum", {
  local_quick_builds()
  expect_as_in_r(depths, tolerance = 1e-5, function(a) {
    list(
      nlm(valley, c(-1, 1), a = a, hessian = TRUE)[c("estimate", "hessian", "code", "iterations")],
      nlminb(c(u = -1, v = 1), valley, a = a, upper = c(2, 3))[c("par", "convergence")]
    )
  })
})

test_that("the solvers flag a function that has no minimum", {
  local_quick_builds()
  expect_as_in_r(1:2, function(a) {
    fall <- function(p) -a * sum(p)
    c(optim(0:1, fall)$convergence, nlm(fall, 0:1)$code, nlminb(0:1, fall)$convergence)
  })
})

test_that("integrate() splits and extrapolates as R does", {
  local_quick_builds()
  expect_as_in_r(depths, tolerance = 1e-6, function(a) {
    tail <- function(x, power) 1 / (1 + abs(x))^power
    list(
      integrate(function(x) x^(a - 1.4) * exp(-x), 0, 3)[c("value", "subdivisions")],
      integrate(tail, -Inf, if (a > 2) 1 else Inf, a, stop.on.error = FALSE)[c("value", "message")]
    )
  })
  expect_case_error(cases_of(a = 2:1), integrate(function(x) x^-a, 1, Inf)$value, "subdivisions")
})

test_that("nls() and its methods agree with R, and it fails where R does", {
  local_quick_builds()
  noise <- c(withr::with_seed(1, stats::rnorm(9, sd = 0.3)), NA)
  expect_as_in_r(depths, tolerance = 1e-6, function(a) {
    d <- data.frame(x = 1:10, y = 10 * 1:10 / (a + 1:10) + noise)
    fit <- nls(y ~ top * x / (half + x), d, list(top = 8, half = 3), weights = x)
    list(
      summary(fit)$coefficients[, 1:2], residuals(fit), predict(fit, list(x = 1:2)), vcov(fit),
      fit$convInfo[c("isConv", "finIter")]
    )
  })
  x <- 1:5
  y <- c(1, 3, 2, 6, 9)
  expect_case_error(
    cases_of(b = 1:0), coef(nls(y ~ a * x^p, start = c(a = b, p = 1))), "singular gradient matrix"
  )
})
