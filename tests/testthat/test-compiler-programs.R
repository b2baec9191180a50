skip_without_device()

# tools/fuzz tries many more.
expect_programs_agree <- function(seeds, topics = program_topics) {
  programs <- lapply(seeds, random_program, paste(names(topics), collapse = "|"))
  verdicts <- program_verdicts(programs, batch = 4)
  kinds <- vapply(verdicts, `[[`, "", "kind")
  testthat::expect_gt(mean(kinds != "refused"), 0.7)
  for (k in which(kinds == "different")) {
    testthat::fail(paste(fault_report(seeds[k], programs[[k]], verdicts[[k]]), collapse = "\n"))
  }
}

test_that("random programs give R's value, type, attributes and error, with the optimiser on", {
  seeds <- 1:12
  for_each_plan({
    expect_programs_agree(seeds)
    seeds <- seeds + length(seeds)
  })
})

test_that("random programs give the same in a group", {
  local_quick_builds()
  withr::local_options(clmonte.plan = "groups")
  expect_programs_agree(25:32)
})

test_that("so do random programs with arrays, frames, conditions, classes and output", {
  local_quick_builds()
  expect_programs_agree(1:8, object_topics)
  expect_programs_agree(11:22, signal_topics)
})

test_that("trials that share a kernel each get their own verdict", {
  local_quick_builds()
  planted <- function(i) if (i == 2) stop("planted ", i) else i
  trials <- list(
    new_trial(function(i) c(1, 2, 3)[i - 2L], 1:3),
    new_trial(planted, 1:3),
    new_trial(function(i) readLines(i), 1:2),
    new_trial(function(i) i, 1:2, in_r = as.double),
    new_trial(function(i) i, 1:2, in_r = function(i) c(p = i)),
    new_trial(function(i) i, 1:2, in_r = planted),
    new_trial(function(i) stop("other"), 2L, in_r = planted)
  )
  expect_identical(
    vapply(trial_verdicts(trials), `[[`, "", "kind"),
    c("agreeing", "failing alike", "refused", rep("different", 4))
  )
})

test_that("a failing program shrinks to the statements that matter", {
  program <- function(i) {
    a <- 1
    if (i > 1) {
      for (k in 1:2) a <- sqrt(k)
    }
    a
  }
  has_root <- function(programs) vapply(programs, function(p) "sqrt" %in% names_in(body(p)), NA)
  shrunk <- shrunk_program(program, has_root)
  expect_identical(setdiff(all.names(body(shrunk)), "{"), c("<-", "a", "sqrt", "k"))
})
