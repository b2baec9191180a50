# Nothing is lost to a restart, an interrupt, a lack of memory or the garbage collector.

skip_without_device()

test_that("arrays, records and streams reach another session through saveRDS() and save()", {
  folder <- withr::local_tempdir()
  kept <- list2env(parent = emptyenv(), list(
    array = g(matrix(1:6, 2, dimnames = list(c("a", "b"), NULL))), lazy = g(c(1.5, NA)) * 2,
    records = g(data.frame(id = 1:2, mass = c(0.5, 1))), streams = createStreamsGpu()
  ))
  runifGpu(3, kept$streams)
  saveRDS(as.list(kept), file.path(folder, "rds"))
  save(list = ls(kept), envir = kept, file = file.path(folder, "rda"))
  expected <- list(h(kept$array), c(3, NA), h(kept$records), h(runifGpu(3, kept$streams)))

  restored <- in_new_process(env = c(FOLDER = folder), {
    setwd(Sys.getenv("FOLDER"))
    load("rda", loaded <- new.env())
    lapply(list(readRDS("rds"), loaded), function(x) {
      list(h(x$array), h(x$lazy), h(x$records), h(runifGpu(3, x$streams)))
    })
  })
  expect_identical(restored, rep(list(expected), 2))
})

test_that("arrays, records and streams come back from knitr's cache", {
  skip_if_not_installed("knitr")
  folder <- withr::local_tempdir()
  writeLines(con = file.path(folder, "report.Rmd"), c(
    "```{r, cache = TRUE}",
    "write('made', 'runs', append = TRUE)",
    "lazy <- g(matrix(c(1.5, NA), 1, dimnames = list('a', NULL))) * 2",
    "records <- g(data.frame(id = 1:2, mass = c(0.5, 1)))",
    "streams <- createStreamsGpu()",
    "draws <- runifGpu(3, streams)",
    "```",
    "```{r}",
    "seen <- list(h(lazy), h(records), h(draws), h(runifGpu(3, streams)))",
    "```"
  ))
  knit <- function() {
    in_new_process(env = c(FOLDER = folder), {
      setwd(Sys.getenv("FOLDER"))
      knitr::knit("report.Rmd", quiet = TRUE, envir = globalenv())
      seen
    })
  }
  first <- knit()
  expect_identical(first[[1]], matrix(c(3, NA), 1, dimnames = list("a", NULL)))
  expect_identical(first[[2]], data.frame(id = 1:2, mass = c(0.5, 1)))
  expect_false(any(first[[3]] == first[[4]]))
  expect_identical(knit(), first)
  expect_identical(readLines(file.path(folder, "runs")), "made")
})

test_that("Ctrl-C ends long calls, and leaves streams and arrays as they were", {
  skip_on_cran()
  skip_on_os("windows")
  outcome <- in_new_process({
    streams <- createStreamsGpu()
    x <- g(c(1, 2, 3))
    before <- h(streams)
    # Each would run for hours, so the process is killed unless the signal ends it.
    calls <- list(
      function(n) estimateGpu(sum(x * rnorm(3)), n = n),
      function(n) replicateGpu(1, mean(rnorm(n)) + x[1]),
      function(n) {
        options(clmonte.max_steps = n)
        replicateGpu(2, while (runif(1) < x[2]) NULL)
      },
      function(n) fisher.sim(matrix(c(30, 10, 10, 30), 2), n, streams)
    )
    interrupted <- vapply(calls, FUN.VALUE = NA, function(call) {
      system(sprintf("(sleep 1.5; kill -INT %d) &", Sys.getpid()))
      tryCatch(is.null(call(1e14)), interrupt = function(condition) TRUE)
    })
    list(interrupted, identical(h(streams), before), h(x + 1))
  })
  expect_identical(outcome, list(rep(TRUE, 4), TRUE, c(2, 3, 4)))
})

test_that("a call that needs too much memory is an error, after which all works", {
  streams <- createStreamsGpu()
  before <- h(streams)
  expect_error(runifGpu(1e13, streams), "80000000000000 bytes", class = "clmonte_memory")
  expect_identical(h(streams), before)
  expect_error(replicateGpu(2, median(runif(1e12))), "bytes", class = "clmonte_memory")
  expect_identical(sapplyGpu(1:2, function(i) i + 1L), 2:3)
})

test_that("the glue protects its objects from the garbage collector", {
  skip_if_not(nzchar(Sys.getenv("CLMONTE_TORTURE")), "takes minutes: set CLMONTE_TORTURE")
  weights <- c(a = 1, b = 2)
  work <- function() {
    set.seed(1)
    x <- g(matrix(c(3, 1, 2, 4), 2, dimnames = list(c("a", "b"), NULL)))
    list(
      h(x[, 1] * 2), sum(x), h(sort(x[, 1])), h(runifGpu(2)), h(unserialize(serialize(x, NULL))),
      h(g(data.frame(id = 1:2))),
      lapplyGpu(1:2, function(i) list(w = weights * i, x = runif(i), s = c("u", "v")[i]))
    )
  }
  expected <- work()
  gctorture2(as.integer(Sys.getenv("CLMONTE_TORTURE")))
  got <- tryCatch(work(), finally = gctorture(FALSE))
  expect_identical(got, expected)
})
