skip_without_device()

test_that("any number of workers gives the result of a single process", {
  task <- function(n) c(mean = mean(rnorm(n)), count = rpois(1, 4))
  sizes <- stats::setNames(10 + 0:10, letters[1:11])
  for (count in c(0, 3, 2)) {
    if (count > 0) local_workers(count) else skip_if_not_installed("future")
    expect_same_in_parallel(sapplyGpu(sizes, task))
  }
  expect_same_in_parallel(lapplyGpu(sizes, task))
  expect_same_in_parallel(sapplyGpu(sizes[1:2], task))
  expect_same_in_parallel(sapplyGpu(integer(), task))
  expect_same_in_parallel(replicateGpu(3, mean(rnorm(1e6))))

  # The first worker sees only integers of one length.
  uneven <- function(i) if (i <= 3) i else runif(i - 3)
  expect_same_in_parallel(sapplyGpu(1:6, uneven))

  expect_same_in_parallel(estimateGpu(c(a = runif(1), b = rexp(1)), n = 20011))
  expect_same_in_parallel(estimateGpu(c(a = runif(1), b = rexp(1)), se = 0.01))
})

test_that("a batch job gives the result of a single process", {
  skip_on_cran()
  skip_if_not_installed("future.batchtools")
  withr::local_dir(withr::local_tempdir())
  old <- future::plan(future.batchtools::batchtools_local)
  withr::defer(future::plan(old))
  expect_same_in_parallel(replicateGpu(3, mean(rnorm(1e6))))
})

test_that("globals, helpers, arrays and options reach the workers", {
  local_workers(2)
  in_global <- function(code) eval(substitute(code), globalenv())
  local_globals(
    scale_by = 3, on_device = g(c(10, 20, 30)) + 1, centres = list(mean, stats::median),
    stretch = in_global(function(x, by = scale_by) x * by),
    task = in_global(function(i, draw, f) {
      x <- do.call(f, list(draw(5)))
      centres[[2]](x) + on_device[i]
    })
  )
  expect_same_in_parallel(sapplyGpu(g(1:3), task, draw = rnorm, f = "stretch"), globalenv())

  simulate <- function(n, unused) {
    replicateGpu(5, 1 / 3 + sum(runif(n)) + if (n < 0) unused else 0, .parallel = TRUE)
  }
  withr::local_options(clmonte.fp64 = FALSE)
  singles <- simulate(4)
  expect_identical(h(suppressMessages(g(singles))), singles)
})

test_that("the first task that fails is named, whichever worker ran it", {
  local_workers(2)
  withr::local_options(clmonte.max_steps = 100)
  task <- function(i, bad) {
    if (i >= bad && i < 9) stop("no luck at ", i)
    while (i > 8) i <- i + 1L
    i
  }
  failure <- function(bad) tryCatch(sapplyGpu(1:10, task, bad, .parallel = TRUE), error = identity)
  expect_match(conditionMessage(failure(4)), "task 4 failed: no luck at 4")
  expect_identical(failure(7)$task, 7)
  expect_s3_class(failure(20), "clmonte_step_limit")
  expect_error(sapplyGpu(1:2, readLines, .parallel = TRUE), class = "clmonte_unsupported")
})

test_that("a worker that dies gives an error with the missing tasks", {
  skip_on_cran()
  skip_on_os("windows")
  local_workers(2)
  # R evaluates the promise on the worker, when the compiler looks the variable up.
  victim <- future::value(future::future(Sys.getpid()))
  fatal <- new.env(parent = baseenv())
  fatal$victim <- victim
  delayedAssign("x", if (Sys.getpid() == victim) tools::pskill(victim, 9L) else 1, fatal, fatal)
  job <- task_job(local(function(i) i * x, fatal), 10)
  parcel <- list(job = serialize(job, NULL))
  lost <- expect_error(
    spread_tasks(parcel, c(0, 5, 10), "share_results"), "tasks 1 to 5 are missing",
    class = "clmonte_worker"
  )
  expect_identical(lost$missing, cbind(first = 1, last = 5))
  # The worker is now dead before the call begins.
  expect_error(sapplyGpu(1:10, sqrt, .parallel = TRUE), class = "clmonte_worker")
})
