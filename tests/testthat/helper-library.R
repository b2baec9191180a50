# Each expression gives on the device what it gives in R. `cases` is a list of like named lists, one
# for each task, so the compiler knows neither the values nor the lengths that differ among them.
expect_cases_as_in_r <- function(cases, ...) {
  local_quick_builds()
  code <- eval(substitute(alist(...)))
  FUN <- case_function(cases, code, parent.frame())
  actual <- suppressWarnings(lapplyGpu(cases, FUN))
  expected <- suppressWarnings(lapply(cases, FUN))
  for (k in seq_along(code)) {
    testthat::expect_equal(described(lapply(actual, `[[`, k)), described(lapply(expected, `[[`, k)),
      tolerance = 1e-12, label = deparse1(code[[k]])
    )
  }
}

# PoCL takes over ten times as long to optimise these large kernels as to build and run them.
local_quick_builds <- function(frame = parent.frame()) {
  withr::local_envvar(POCL_EXTRA_BUILD_FLAGS = "-cl-opt-disable", .local_envir = frame)
}

# A function of a case that returns the values of the expressions, each in a scope of its own.
case_function <- function(cases, code, home) {
  values <- as.call(c(quote(list), lapply(code, function(expr) call("local", expr))))
  eval(bquote(function(case) with(case, .(values))), home)
}

# As typed(), but with the attributes of lists too.
described <- function(x) {
  if (!is.list(x)) {
    return(list(type = typeof(x), value = x))
  }
  list(fields = lapply(unclass(x), described), dim = dim(x), class = oldClass(x))
}

# One case for each element of the arguments, which are recycled.
cases_of <- function(...) unname(mapply(list, ..., SIMPLIFY = FALSE))

# The expression fails in R and on the device, in the same task, with a message that has `pattern`.
expect_case_error <- function(cases, expr, pattern) {
  local_quick_builds()
  FUN <- case_function(cases, list(substitute(expr)), parent.frame())
  fails <- function(case) inherits(try(suppressWarnings(FUN(case)), silent = TRUE), "try-error")
  error <- testthat::expect_error(lapplyGpu(cases, FUN), pattern, class = "clmonte_task")
  testthat::expect_equal(error$task, Position(fails, cases))
}

expect_case_refused <- function(cases, expr, pattern) {
  FUN <- case_function(cases, list(substitute(expr)), parent.frame())
  testthat::expect_error(explainGpu(cases, FUN), pattern, class = "clmonte_unsupported")
}

# The kind of verdict on each expression, over the `cases`.
kinds_on <- function(cases, ...) {
  local_quick_builds()
  code <- eval(substitute(alist(...)))
  funs <- lapply(code, function(expr) case_function(cases, list(expr), globalenv()))
  trials <- lapply(funs, new_trial, cases)
  stats::setNames(vapply(trial_verdicts(trials), `[[`, "", "kind"), vapply(code, deparse1, ""))
}

expect_all <- function(kinds, kind) {
  testthat::expect_identical(kinds, replace(kinds, TRUE, kind))
}

# A data frame of n rows with repeated keys, and one NA.
survey <- function(n) {
  withr::local_seed(n)
  data.frame(
    id = sample(12, n, TRUE), g = factor(sample(c("u", "v", "w"), n, TRUE), c("w", "u", "v")),
    s = sample(c("p", "q"), n, TRUE), x = stats::rnorm(n), y = replace(stats::runif(n), 3, NA)
  )
}
