skip_without_device()

test_that("a refusal gives the call, its helper, the line and a way out", {
  code <- "helper <- function(path) {\n  n <- 1\n  readLines(path)\n}"
  eval(parse(text = code, keep.source = TRUE))
  built <- programs_built()
  error <- expect_error(sapplyGpu(1:3, function(i) helper("a")), class = "clmonte_unsupported")
  expect_match(conditionMessage(error), "can't run `readLines(path)`", fixed = TRUE)
  expect_match(conditionMessage(error), "`helper()`, line 3", fixed = TRUE)
  expect_match(conditionMessage(error), "`.fallback = TRUE` leaves such code to R", fixed = TRUE)
  expect_identical(programs_built(), built)
  expect_error(sapplyGpu(1:3, function(i) readLines("a")), "compute it before the call")
})

test_that("what a task can't do is refused", {
  outside <- 0
  shared <- new.env()
  refused <- list(
    "outside itself" = function(i) outside <<- i,
    "outside itself" = function(i) outside[2] <<- i,
    "environment|needs a list" = function(i) shared$x <- 1,
    "no function `absent`" = function(i) absent(i),
    "must return" = function(i) function() i,
    "class \"Date\"" = function(i) as.numeric(day + i)
  )
  day <- as.Date("2000-01-01")
  for (k in seq_along(refused)) {
    expect_error(explainGpu(1:3, refused[[k]]), names(refused)[k], class = "clmonte_unsupported")
  }
  expect_identical(list(outside, ls(shared)), list(0, character()))
})

test_that("an error at run time names the first task that has it", {
  needs_itself <- function(a = a) a
  fun <- function(i, kind) {
    if (i %% 1000L != 700L) {
      return(0)
    }
    switch(kind + 0L * i,
      if (c(1, NA)[i %% 2L + 2L] > 0) 1,
      (1:3)[[i]],
      stop("bad value ", i, " of ", i / 8),
      (function(...) stopifnot(TRUE, ...))(i < 5),
      if (seq_len(i) > 1) 1,
      if (i < 0) never <- 1 else never,
      needs_itself()
    )
  }
  messages <- c(
    "missing value where TRUE/FALSE needed", "subscript out of bounds", "bad value 700 of 87.5",
    "i < 5 is not TRUE", "the condition has length > 1", "object 'never' not found",
    "promise already under evaluation"
  )
  for (kind in seq_along(messages)) {
    error <- expect_error(sapplyGpu(1:5000, fun, kind), class = "clmonte_task")
    expect_match(conditionMessage(error), paste("task 700 failed:", messages[kind]), fixed = TRUE)
    expect_equal(error$task, 700)
  }
})

test_that("a loop that never ends hits the step limit", {
  fun <- function(i) {
    k <- 0
    while (k != 40 * i && (i != 4 || k >= 0)) k <- k + 1
    k
  }
  withr::local_options(clmonte.max_steps = 100)
  error <- expect_error(sapplyGpu(1:5, fun), "after 100 rounds", class = "clmonte_step_limit")
  expect_equal(error$task, 3)
  withr::local_options(clmonte.max_steps = 200)
  expect_identical(sapplyGpu(1:5, fun), 40 * 1:5)
})

test_that("tasks that outgrow their space or break an assumption run again, with the same draws", {
  fun <- function(i) {
    first <- runif(1)
    x <- NULL
    while (length(x) < (if (i == 30) 3000 else i %% 4)) x <- c(x, first + length(x))
    picked <- c(5, 6, 7)[if (i == 41) -1 else if (i == 42) 0 else 2]
    list(x, picked, sum(c(i, if (i == 43) .Machine$integer.max)), runif(1))
  }
  for_each_plan(expect_as_replayed(1:50, fun, c(1:4, 29:31, 40:44)))
})

test_that("what R would have computed is a refusal, also when only the run shows it", {
  local_quick_builds()
  refusal <- function(FUN) class(tryCatch(lapplyGpu(1:2, FUN), error = identity))[1:2]
  both <- c("clmonte_unsupported", "clmonte_task")
  expect_equal(refusal(function(i) sapply(1:2, function(k) seq_len(k * i))), both)
  expect_equal(refusal(function(i) p.adjust(1:2 / 9, c("holm", "hommel")[i])), both)
  expect_equal(refusal(function(i) head(diag(2) * i, c(1, 1))), both)
  expect_equal(refusal(function(i) solve(diag(i - 1, 2))), c("clmonte_task", "clmonte_error"))
})
