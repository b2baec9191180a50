skip_without_device()

test_that("one message for each function names what stayed in R", {
  task <- function(i) tempfile(as.character(i))
  first <- observed(sapplyGpu(1:3, task))$notes
  expect_length(first, 1)
  expect_match(conditionMessage(first[[1]]), "[0-9]+% of the time: .*tempfile\\(")
  expect_true(first[[1]]$share >= 0 && first[[1]]$share <= 1)
  expect_length(observed(sapplyGpu(1:5, task))$notes, 0)
  expect_length(observed(sapplyGpu(1:3, function(i) tempfile(as.character(i))))$notes, 1)
  expect_length(observed(sapplyGpu(1:3, sqrt))$notes, 0)
})

test_that("each warning comes once, with the number of tasks that raised it", {
  task <- function(i) {
    for (k in 1:2) if (i %% 2 == 0) warning("even")
    if (i == 3) warning(warningCondition("", class = "mine"))
    suppressWarnings(warning("caught"))
    through_r(i)
  }
  warnings <- observed(sapplyGpu(1:6, task))$warnings
  expect_identical(vapply(warnings, conditionMessage, ""), c("even (in 3 tasks)", " (in 1 task)"))
  expect_s3_class(warnings[[2]], "mine")
  expect_warning(sapplyGpu(1:6, task, .replay = 3), "^$", class = "mine")
})

test_that("a warning is an error where it happens, if the user asks for that", {
  withr::local_options(warn = 2)
  job <- with_fallback(task_job(function(i) if (i > 1) warning("late"), 3), TRUE)
  expect_warning(tasks_in_r(job, 1:2), "^late$")
})
