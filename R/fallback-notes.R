# What a public call tells the user when it ends: which calls stayed in R, and the tasks' warnings.

new_notes <- function() {
  list2env(parent = emptyenv(), list(
    started = proc.time()[["elapsed"]], calls = character(), seconds = 0,
    warnings = list(), tasks = numeric()
  ))
}

# Records that these of the user's `calls`, which are strings, took `seconds` in R.
note_left_to_r <- function(job, calls, seconds) {
  notes <- job$notes
  notes$calls <- union(notes$calls, calls)
  notes$seconds <- notes$seconds + seconds
  invisible()
}

# Records a warning that nothing within `tasks` tasks caught.
tally_warning <- function(job, condition, tasks = 1) {
  notes <- job$notes
  key <- conditionMessage(condition)
  if (!key %in% names(notes$tasks)) {
    notes$warnings[[key]] <- condition
    notes$tasks[key] <- 0
  }
  notes$tasks[key] <- notes$tasks[key] + tasks
  invisible()
}

report_notes <- function(job) {
  notes <- job$notes
  if (length(notes$calls) > 0) {
    message("Left to R: ", toString(notes$calls))
  }
  for (key in names(notes$warnings)) {
    condition <- notes$warnings[[key]]
    count <- notes$tasks[[key]]
    condition$message <- sprintf(
      "%s (in %s task%s)", key, format_count(count), if (count == 1) "" else "s"
    )
    condition$tasks <- count
    warning(condition)
  }
}
