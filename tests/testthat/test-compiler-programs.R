skip_without_device()

expect_programs_replayed <- function(seeds) {
  programs <- lapply(seeds, random_program)
  expected <- lapply(programs, replayed_program)
  runs <- !vapply(expected, is.null, NA)
  testthat::expect_gt(mean(runs), 0.5)
  actual <- compiled_programs(programs[runs])
  for (k in seq_along(actual)) {
    same <- isTRUE(all.equal(comparable(actual[[k]]), comparable(expected[runs][[k]])))
    code <- if (!same) deparse(shrunk_program(programs[runs][[k]]))
    heading <- paste("The program of seed", seeds[runs][k], "is miscompiled. It shrinks to")
    testthat::expect(same, c(heading, code))
  }
}

# For a longer search, set CLMONTE_TEST_PROGRAMS to the number of kernels to try under each plan.
test_that("random programs agree with their replay in value, type and shape", {
  kernels <- as.integer(Sys.getenv("CLMONTE_TEST_PROGRAMS", "2"))
  seeds <- 1:3
  for_each_plan(for (k in seq_len(kernels)) {
    expect_programs_replayed(seeds)
    seeds <- seeds + length(seeds)
  })
})

test_that("a failing program shrinks to the statements that matter", {
  program <- function(i) {
    a <- 1
    if (i > 1) {
      for (k in 1:2) a <- sqrt(k)
    }
    a
  }
  shrunk <- shrunk_program(program, function(p) "sqrt" %in% all.names(body(p)))
  expect_identical(setdiff(all.names(body(shrunk)), "{"), c("<-", "a", "sqrt", "k"))
})
