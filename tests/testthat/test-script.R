test_that("loops move in the user's functions, which stay as they are", {
  skip_without_device()
  simulate <- function(reps, label = deparse(substitute(reps))) {
    on.exit(cat("left\n"))
    kept <- numeric(reps)
    for (r in 1:reps) kept[r] <- runif(1)
    list(kept = kept, r = r, call = match.call(), label = label)
  }
  twice <- function(f) list(f(10), f(10))
  before <- list(body(simulate), environment(simulate), search())
  seen <- script_outcome(
    quote(list(simulate(5 + 5), twice(simulate), do.call(simulate, list(10)), simulate))
  )
  expect_identical(seen$loops[2:3], data.frame(rounds = 40, how = "side by side"))
  expect_identical(
    seen$value[[1]][-1], list(r = 10L, call = quote(simulate(reps = 5 + 5)), label = "5 + 5")
  )
  expect_identical(seen$value[[1]]$kept, withr::with_seed(1, replicateGpu(10, runif(1))))
  expect_length(unique(c(seen$value[[2]][[1]]$kept, seen$value[[2]][[2]]$kept)), 20)
  expect_identical(seen$value[[4]], simulate)
  expect_identical(seen$printed, rep("left", 4))
  expect_identical(list(body(simulate), environment(simulate), search()), before)
})

test_that("loops move within a while, a handler, a method and a function's early return", {
  skip_without_device()
  run <- function(x) UseMethod("run")
  run.model <- function(x) {
    for (r in 1:10) if (runif(1) < 2 && r == 6) return(r)
    stop("not reached")
  }
  seen <- script_outcome(quote({
    k <- 0
    while ((k <- k + 1) < 3) took <- system.time(x <- replicate(10, runif(1)))
    tryCatch(for (r in 1:10) x[r] <- runif(1), error = identity)
    run(structure(1, class = "model"))
  }))
  expect_identical(seen$value, 6L)
  expect_identical(seen$loops$rounds, c(20, 16))
  expect_identical(unique(seen$loops$how), "side by side")
})

test_that("a block acts where it stands", {
  f <- function() {
    withGpu({
      x <- 1
      assign("y", sum(sapply(1:2, identity)))
      for (i in 1:3) if (i == 2) return(c(x, y, i))
    })
    "not reached"
  }
  expect_identical(suppressMessages(f()), c(1, 3, 2))
  expect_invisible(withGpu(x <- 2))
  expect_visible(x |> withGpu())
  expect_silent(withGpu(quote(for (i in 1) sapply(1, rnorm))))
  expect_identical(withGpu(t.test(rnorm(3) + 1)$data.name), "rnorm(3) + 1")
})

test_that("the script's own handlers see R's error", {
  seen <- script_outcome(
    quote(tryCatch(for (i in 1:3) if (i == 2) stop("own"), error = conditionMessage))
  )
  expect_identical(seen$value, "own")
  seen <- script_outcome(quote(for (i in c(5, 6, 7)) if (i == 6) stop("own")))
  expect_match(conditionMessage(seen$value), "^own\n.* round 2 .*, where i = 6")
})

test_that("one summary tells how each loop ran", {
  skip_without_device()
  local_quick_builds()
  said <- capture_messages(withGpu(.fallback = TRUE, {
    x <- replicate(10, runif(1))
    for (i in 1:2) x[i] <- 0
    for (j in 1:3) assign("x", rnorm(1))
  }))
  expect_length(said, 1)
  expect_match(
    said, "1 of 3.*10 rounds side by side.*2 rounds in R, as it draws nothing.*calls `assign"
  )
})

test_that("sourceGpu() runs a file", {
  skip_without_device()
  file <- withr::local_tempfile(
    lines = c("x <- numeric(10)", "for (r in 1:10) x[r] <- runif(1)", "r")
  )
  seen <- script_outcome(file, run = quote(sourceGpu), local = TRUE, print.eval = TRUE)
  expect_identical(seen$variables$x, withr::with_seed(1, replicateGpu(10, runif(1))))
  expect_identical(
    seen[c("value", "printed")], list(value = list(value = 10L, visible = TRUE), printed = "[1] 10")
  )
})

test_that("workers give the same", {
  skip_without_device()
  skip_on_cran()
  local_workers(2)
  code <- quote({
    x <- replicate(10, runif(1))
    for (r in 1:10) x[r] <- x[r] + runif(1)
  })
  expect_identical(script_outcome(code, .parallel = TRUE), script_outcome(code))
})

test_that("bad arguments are named", {
  expect_error(withGpu(), "`expr` is missing", class = "clmonte_argument")
  expect_error(withGpu(1, .fallback = NA), "`.fallback`", class = "clmonte_argument")
  expect_error(withGpu(1, .type = "half"), "`.type`", class = "clmonte_argument")
  expect_error(sourceGpu(tempfile()), "`file` must be the path", class = "clmonte_argument")
})
