skip_without_device()

test_that("a replay runs only the tasks asked for, in R, with their draws", {
  fun <- function(i) i + runif(1)
  all <- withr::with_seed(3, sapplyGpu(stats::setNames(1:26, letters), fun))
  some <- withr::with_seed(3, sapplyGpu(stats::setNames(1:26, letters), fun, .replay = c(17, 2)))
  expect_equal(some, all[c(17, 2)])
  expect_output(sapplyGpu(1:1e6, function(i) print(i), .replay = 17), "^\\[1\\] 17$")
  expect_error(sapplyGpu(1:3, function(i) stop("in R ", i), .replay = 2), "in R 2")
  expect_error(sapplyGpu(1:3, fun, .replay = 4), class = "clmonte_argument")
})

test_that("a replay leaves R's generator where the full call does", {
  after <- function(...) {
    withr::with_seed(1, {
      sapplyGpu(1:3, function(i) i + runif(1), ...)
      runif(1)
    })
  }
  expect_identical(after(.replay = 2), after())
})

test_that("draws are redirected however the code reaches them", {
  alias <- runif
  in_list <- list(draw = function() runif(1), own = runif)
  in_object <- structure(list(draw = function() runif(1)), class = "list")
  in_environment <- new.env()
  in_environment$draw <- function() runif(1)
  by_name <- function(n) runif(n)
  with_default <- function(u = runif(1)) u
  made <- (function(f) function() f(1))(runif)
  through_dots <- (function(...) function() list(...)[[1]](1))(runif)
  expect_as_replayed(1:3, function(i) {
    c(
      alias(1), in_list$draw(), in_list$own(1), in_object$draw(), in_environment$draw(),
      in_environment[["draw"]](), do.call("by_name", list(1)), sapply(1, "runif"), with_default(),
      made(), through_dots(), stats::runif(1), (function(u = by_name(1)) u)(),
      replicate(2, runif(1))
    )
  })
})

test_that("a replay keeps the user's own version of a random function", {
  runif <- function(n) rep(0.25, n)
  expect_identical(sapplyGpu(1:2, function(i) runif(1), .replay = 1:2), c(0.25, 0.25))
})

test_that("enter_stream() gives draws that don't depend on the task's number", {
  fun <- function(k) {
    enter_stream(7L, 7L, 7L, 7L, 2L, k, TRUE)
    runif(2)
  }
  expect_as_replayed(c(3L, 1L, 3L), fun)
  draws <- sapplyGpu(c(3L, 1L, 3L), fun)
  expect_identical(draws[, 1], draws[, 3])
  expect_false(any(draws[, 1] == draws[, 2]))
})
