# `x`, by way of an effect, which keeps a whole task in R.
# Helpers see a copy of the package's namespace, and this must pass for a function of the user's.
through_r <- local(function(x) {
  rm(list = character())
  x
}, globalenv())

# The value of a call that may leave work to R, after `set.seed(1)`, and what it signalled.
observed <- function(code) {
  withr::local_options(clmonte.fallback = TRUE)
  seen <- list(notes = list(), warnings = list())
  keep <- function(field, restart) {
    function(condition) {
      seen[[field]] <<- c(seen[[field]], list(condition))
      invokeRestart(restart)
    }
  }
  value <- withCallingHandlers(
    tryCatch(withr::with_seed(1, code), error = identity),
    clmonte_fallback = keep("notes", "muffleMessage"), warning = keep("warnings", "muffleWarning")
  )
  c(list(value = value), seen)
}

# The values of all tasks, each run wholly in R.
wholly_in_r <- function(X, FUN) {
  job <- withr::with_seed(1, with_fallback(task_job(item_task(X, FUN), length(X)), TRUE))
  tasks_in_r(job, seq_along(X))
}
