# Tasks that the device can't run are left to R. docs/fallback.md describes how.

# The job of a public call. Its `notes` collect what the user is told at the end of that call.
with_fallback <- function(job, fallback) {
  check_flag(fallback, ".fallback")
  c(job, list(fallback = fallback, notes = new_notes()))
}

# As run_tasks(), but a refusal leaves the tasks to R, and then the result is a list of `values`.
run_anywhere <- function(job, skipped = 0, count = job$total, ...) {
  if (!job$fallback) {
    return(run_tasks(job, skipped, count, ...))
  }
  result <- tryCatch(run_tasks(job, skipped, count, ...), clmonte_unsupported = identity)
  if (!inherits(result, "condition")) {
    return(result)
  }
  seconds <- system.time(values <- tasks_in_r(job, skipped + seq_len(count)), FALSE)[["elapsed"]]
  calls <- result[["calls"]]
  note_left_to_r(job, if (is.null(calls)) conditionMessage(result) else calls, seconds)
  list(values = values)
}

# A list of the values of these tasks, which R runs in order.
tasks_in_r <- function(job, numbers) {
  replay_tasks(job, numbers)
}
