# The device gives what R gives for a function that draws nothing: values, types and attributes.
expect_as_in_r <- function(X, FUN, tolerance = 1e-12) {
  testthat::expect_equal(
    typed(suppressWarnings(lapplyGpu(X, FUN))), typed(suppressWarnings(lapply(X, FUN))),
    tolerance = tolerance
  )
}

# The device gives what R's interpreter gives with the same draws.
expect_as_replayed <- function(X, FUN, tasks = seq_along(X), tolerance = 1e-9) {
  compiled <- withr::with_seed(1, suppressWarnings(lapplyGpu(X, FUN)))[tasks]
  replayed <- withr::with_seed(1, suppressWarnings(lapplyGpu(X, FUN, .replay = tasks)))
  testthat::expect_equal(typed(compiled), typed(replayed), tolerance = tolerance)
}

# Comparing with a tolerance takes 1L for 1, so the type is made part of the value.
typed <- function(x) {
  if (is.list(x)) lapply(x, typed) else list(type = typeof(x), value = x)
}

# Tasks are checked in both of the ways that they can run.
for_each_plan <- function(code) {
  code <- substitute(code)
  for (plan in c("tasks", "stages")) {
    withr::with_options(list(clmonte.plan = plan), eval(code, parent.frame()))
  }
}
