# What the compiler asks of R. src/glue/tasks/session.cpp calls these by name, with code wrapped in
# a list.

is_part_of_r <- function(namespace) {
  getNamespaceName(namespace) %in% c(
    "base", "stats", "utils", "methods", "graphics", "grDevices", "tools", "parallel", "clmonte"
  )
}

# The library stands in for these. Their own code soon comes to C, after seconds of compiling.
is_never_inlined <- function(namespace) {
  tidy <- c("broom", "dplyr", "purrr", "rlang", "tibble", "tidyr", "tidyselect", "vctrs")
  is_part_of_r(namespace) || getNamespaceName(namespace) %in% tidy
}

quote_code <- function(wrapped) {
  lines <- deparse(wrapped[[1]], width.cutoff = 80L, nlines = 2L)
  paste0(trimws(lines[1]), if (length(lines) > 1) " ...")
}

# A list with the `value` of a call, or its `error` and that error's `classes`, and with its
# `warnings`. With `twice` it is NULL if a second try gives another value, as a counter or a clock
# does. An interrupt passes through.
compute_ahead <- function(wrapped, envir, twice) {
  attempt <- function() {
    warnings <- character()
    keep <- function(w) {
      warnings <<- c(warnings, conditionMessage(w))
      tryInvokeRestart("muffleWarning")
    }
    outcome <- tryCatch(
      list(value = withCallingHandlers(eval(wrapped[[1]], envir), warning = keep)),
      error = function(e) list(error = conditionMessage(e), classes = class(e))
    )
    c(outcome, list(warnings = warnings))
  }
  first <- attempt()
  if (!twice || identical(first, attempt(), ignore.environment = TRUE)) first
}
