# Tasks that the device can't run are left to R. docs/fallback.md describes how.

# The job of a public call. Its `notes` collect what the user is told at the end of that call, about
# the `subject`, which is the user's function or code. Its `memo` keeps what need be
# found out only once: a `refusal` of all its tasks, and their `redirection`.
with_fallback <- function(job, fallback, subject = job$fun) {
  check_flag(fallback, ".fallback")
  c(job, list(fallback = fallback, notes = new_notes(subject), memo = new.env()))
}

# As run_tasks(), but a refusal leaves tasks to R, and then the result is a list of `values`.
run_anywhere <- function(job, skipped = 0, count = job$total, on_device = FALSE,
                         report = task_progress(count, environment())) {
  if (!isTRUE(job$fallback)) {
    return(run_tasks(job, skipped, count, on_device, report))
  }
  result <- result_or_refusal(job, skipped, count, on_device, report)
  if (!inherits(result, "condition")) {
    return(result)
  }
  list(values = values_around(result, job, skipped, count, report))
}

result_or_refusal <- function(job, ...) {
  memo <- job$memo
  if (!is.null(memo$refusal)) {
    return(memo$refusal)
  }
  tryCatch(run_tasks(job, ...), clmonte_unsupported = function(refusal) {
    if (!inherits(refusal, "clmonte_task")) memo$refusal <- refusal
    refusal
  })
}

# The values of tasks that met a `refusal`. R runs only those that are refused, so where a task runs
# does not depend on its neighbours. The device is given a stretch that doubles while it succeeds,
# since it loses its work on a stretch that has a refusal.
values_around <- function(refusal, job, skipped, count, report) {
  values <- vector("list", count)
  done <- 0
  stretch <- 1
  pace <- report_pacer(report)
  while (done < count) {
    first <- skipped + done
    if (!is.null(refusal) && !inherits(refusal, "clmonte_task")) {
      rest <- seq_len(count - done)
      counted <- function(more) report(done + more)
      values[done + rest] <- left_to_r(job, first + rest, refused_calls(refusal), counted)
      break
    }
    size <- if (is.null(refusal)) min(stretch, count - done) else refusal$task - first - 1
    if (size == 0) {
      values[done <- done + 1] <- left_to_r(job, first + 1, refused_calls(refusal))
      refusal <- NULL
      stretch <- ceiling(stretch / 4)
    } else {
      result <- result_or_refusal(job, first, size, FALSE, invisible)
      if (inherits(result, "condition")) {
        refusal <- result
      } else {
        values[done + seq_len(size)] <- task_values(result, size)
        done <- done + size
        stretch <- 2 * max(stretch, size)
      }
    }
    pace(done)
  }
  values
}

# The user's calls that a refusal names, as strings.
refused_calls <- function(refusal) {
  if (length(refusal[["calls"]]) > 0) {
    return(refusal[["calls"]])
  }
  text <- conditionMessage(refusal)
  quoted <- regmatches(text, regexec("(?:can't run|happened in) `(.*)`", text, perl = TRUE))[[1]]
  if (length(quoted) > 0) quoted[[2]] else sub("\n.*", "", text)
}

# A list with the value of each of the `count` tasks in a result of run_anywhere().
values_of <- function(result, count) {
  if (is.null(result[["values"]])) task_values(result, count) else result$values
}

# The same for the tasks of a job.
job_values <- function(job, skipped = 0, count = job$total, parallel = FALSE) {
  if (count == 0) {
    list()
  } else if (parallel) {
    ends <- skipped + share_ends(count)
    do.call(c, Map(values_of, parallel_results(job, ends), diff(ends)))
  } else {
    values_of(run_anywhere(job, skipped, count), count)
  }
}

# tasks_in_r(), with a note that these `calls` were the cause.
left_to_r <- function(job, numbers, calls, report = invisible) {
  with_time_noted(job, calls, {
    note_whole_tasks(job, length(numbers))
    tasks_in_r(job, numbers, report)
  })
}

with_time_noted <- function(job, calls, code) {
  check_worker_may_run(job)
  started <- seconds_now()
  on.exit(note_left_to_r(job, calls, seconds_now() - started))
  code
}

# Makes one call of `fun` in the middle of each of these tasks, with the k-th list of `arguments`.
# `streams` has a column with the state of each task's stream. `seeds` has the `.Random.seed` that
# its earlier calls left, or NULL. The result has the `values`, and both of those after the call.
calls_in_r <- function(job, fun, arguments, numbers, streams, calls,
                       seeds = vector("list", length(numbers))) {
  job$fun <- fun
  workspace <- globalenv()
  resume <- function(fun, k) {
    if (!is.null(seeds[[k]])) workspace$.Random.seed <- seeds[[k]]
    set_task_stream(streams[, k])
    before <- workspace$.Random.seed
    value <- do.call(fun, arguments[[k]], quote = TRUE)
    streams[, k] <<- task_stream()
    if (!identical(workspace$.Random.seed, before)) seeds[[k]] <<- workspace$.Random.seed
    value
  }
  values <- with_time_noted(job, calls, tasks_in_r(job, numbers, run = resume))
  list(values = values, streams = streams, seeds = seeds)
}

# A list of the values of these tasks, which R runs in the order given. `report` is told now and
# then how many are done. `run(fun, k)`, if given, makes the call for the k-th of them.
tasks_in_r <- function(job, numbers, report = invisible, run = NULL) {
  check_worker_may_run(job)
  replay_tasks(job, numbers, report, run, function(condition, task) {
    # With this option, R is to raise an error where the warning is.
    if (getOption("warn") < 2 && !is.null(findRestart("muffleWarning"))) {
      tally_warning(job, condition, task = task)
      invokeRestart("muffleWarning")
    }
  })
}

# The same, but their warnings go to `on_warning(condition, task)` and on to the caller.
replay_tasks <- function(job, numbers, report = invisible, run = NULL,
                         on_warning = function(...) NULL) {
  values <- vector("list", length(numbers))
  if (length(numbers) == 0) {
    return(values)
  }
  if (max(numbers) <= .Machine$integer.max) numbers <- as.integer(numbers)
  with_task_draws(job$fun, job, function(fun, start) {
    task <- NULL
    next_report <- 1
    pace <- report_pacer(report)
    withCallingHandlers(
      for (k in seq_along(numbers)) {
        start(task <- numbers[[k]])
        values[k] <- list(if (is.null(run)) forceAndCall(1L, fun, task) else run(fun, k))
        if (k >= next_report) next_report <- pace(k)
      },
      warning = function(w) on_warning(w, task),
      error = function(e) stop(task_error(e, task))
    )
    restored(values)
  })
}

# A function that reports the tasks `done`, and says at how many to call it again. That is about ten
# times a second, since a look at the clock costs more than a small task.
report_pacer <- function(report) {
  started <- seconds_now()
  function(done) {
    spent <- seconds_now() - started
    if (spent > 0.1) report(done)
    done + min(done, 0.1 * done / max(spent, 1e-6))
  }
}

# R's own error, which also has the class and the field of a task's error on the device.
task_error <- function(error, task) {
  classes <- class(error)
  general <- seq_along(classes) >= match("error", classes)
  class(error) <- unique(c(classes[!general], "clmonte_task", "clmonte_error", classes[general]))
  if (is.list(error)) {
    if (is.null(error[["task"]]) || "clmonte_task" %in% classes) error$task <- as.double(task)
    error$in_r <- TRUE
  }
  error
}
