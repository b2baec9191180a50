shipped <- function(fun) unpack_job(pack_job(list(fun = fun)))$fun

test_that("a packed function keeps what it reaches, and nothing else", {
  make <- function(...) {
    x <- numeric(1e6)
    total <- 2
    sd <- 10
    is_even <- function(n) if (n == 0) TRUE else is_odd(n - 1)
    is_odd <- function(n) if (n == 0) FALSE else is_even(n - 1)
    second <- function(x) x[2]
    `second<-` <- function(x, value) replace(x, 2, value)
    function(i) {
      x <- c(sd, sd(1:3), is_even(i), ..2)
      total <- total + sum(...)
      second(x)[1] <- total
      x
    }
  }
  task <- make(5, b = 6)
  expect_identical(shipped(task)(3), task(3))
  expect_lt(length(pack_job(list(fun = utils::removeSource(task)))), 1e5)
})

test_that("an argument that is missing or fails matters only where it is used", {
  make <- function(absent, broken = stop("too late")) {
    function(i) switch(i, 1, absent, broken) # nolint: brace_linter.
  }
  task <- shipped(make())
  expect_identical(task(1), 1)
  expect_error(task(2), "absent.*missing")
  expect_error(task(3), "too late")
})

test_that("a formula takes its variables along", {
  weights <- c(1, 4, 9)
  model <- weights ~ 1
  expect_equal(shipped(function() unname(stats::coef(stats::lm(model))))(), mean(weights))
})
