# Starts real worker processes for the rest of the calling test or file.
local_workers <- function(count, env = parent.frame()) {
  testthat::skip_if_not_installed("future")
  # I() makes a single worker a process of its own too.
  old <- future::plan(future::multisession, workers = I(count))
  withr::defer(future::plan(old), env)
}

# The call gives the same on the workers as here, and leaves R's generator in the same state.
expect_same_in_parallel <- function(code, env = parent.frame()) {
  code <- substitute(code)
  outcome <- function(parallel) {
    code$.parallel <- parallel
    withr::with_seed(1, list(eval(code, env), runif(1)))
  }
  alone <- outcome(FALSE)
  testthat::expect_identical(outcome(TRUE), alone, label = deparse1(code))
}

local_globals <- function(..., env = parent.frame()) {
  values <- list(...)
  list2env(values, globalenv())
  withr::defer(rm(list = names(values), envir = globalenv()), env)
}
