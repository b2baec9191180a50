# Runs random programs in R and on the device, and compares them. The *outcome* of a task is its
# value or its error. A *verdict* on a program has a `kind`, which is one of these, and says `why`.
verdict_kinds <- c("agreeing", "failing alike", "refused", "different")

is_failure <- function(outcome) inherits(outcome, "error")

is_refusal <- function(outcome) {
  inherits(outcome, "clmonte_unsupported") ||
    inherits(outcome, "clmonte_task") && grepl("in a task", conditionMessage(outcome))
}

outcomes_of <- function(run) {
  # R's own compiler would take longer than the tasks.
  level <- compiler::enableJIT(0)
  on.exit(compiler::enableJIT(level))
  lapply(program_tasks, function(i) tryCatch(suppressWarnings(run(i)), error = identity))
}

outcomes_in_r <- function(program) {
  replayed <- function(i) lapplyGpu(program_tasks, program, .replay = i)[[1]]
  outcomes_of(if (has_draws(body(program))) replayed else program)
}

# lapplyGpu() gives no values if a task fails. This goes on with the tasks on either side of it, on
# the same kernel. An error that belongs to no task is signalled.
job_outcomes <- function(job, from = 1, to = job$total) {
  count <- to - from + 1
  if (count == 0) {
    return(list())
  }
  result <- tryCatch(run_tasks(job, from - 1, count, report = identity), clmonte_task = identity)
  if (!is_failure(result)) {
    return(task_values(result, count))
  }
  c(job_outcomes(job, from, result$task - 1), list(result), job_outcomes(job, result$task + 1, to))
}

# A job in which each task gives its `item` to the program that is its `owner`, and returns the
# value in that program's field.
shared_job <- function(programs, owner, item) {
  list(programs, item)
  fields <- lapply(seq_along(programs), function(k) {
    bquote(if (owner[[task]] == .(k)) programs[[.(k)]](item[[task]]))
  })
  task_job(as.function(c(alist(task = ), as.call(c(quote(list), fields)))), length(owner))
}

# For each program, the outcomes of its tasks on the device. Building kernels takes most of the
# time, so the programs share one. If that is refused, as when the result has too many parts, each
# half tries again.
outcomes_on_device <- function(programs, expected) {
  if (length(programs) == 1) {
    job <- task_job(item_task(program_tasks, programs[[1]]), length(program_tasks))
    return(list(tryCatch(job_outcomes(job), error = function(e) list(e))))
  }
  # The tasks that should fail go last. The others then run together, and the kernel is built again
  # once for all the assumptions that they break.
  turns <- order(vapply(unlist(expected, recursive = FALSE), is_failure, NA))
  owner <- rep(seq_along(programs), each = length(program_tasks))
  job <- shared_job(programs, owner[turns], rep(program_tasks, length(programs))[turns])
  outcomes <- tryCatch(job_outcomes(job)[order(turns)], error = function(e) NULL)
  if (is.null(outcomes)) {
    first <- seq_len(length(programs) %/% 2)
    half <- function(which) outcomes_on_device(programs[which], expected[which])
    return(c(half(first), half(-first)))
  }
  own <- Map(function(outcome, k) if (is_failure(outcome)) outcome else outcome[[k]], outcomes, owner)
  unname(split(own, owner))
}

# All that must agree of a value. NaN counts as NA, and of row names only their number counts.
comparable <- function(x) {
  marks <- as.list(attributes(x))
  if (is.data.frame(x)) marks$row.names <- length(marks$row.names)
  attributes(x) <- NULL
  list(
    type = typeof(x),
    value = if (is.list(x)) lapply(x, comparable) else if (anyNA(x)) replace(x, is.na(x), NA) else x,
    attributes = if (length(marks) > 0) lapply(marks[sort(names(marks))], comparable)
  )
}

# Errors may be worded differently, unless the program's own stop() gave the words.
outcomes_agree <- function(expected, actual) {
  if (!is_failure(expected)) {
    same <- function(x, y) identical(x, y) || isTRUE(all.equal(x, y, tolerance = 1e-12))
    return(!is_failure(actual) && same(comparable(expected), comparable(actual)))
  }
  words <- conditionMessage(expected)
  inherits(actual, "clmonte_task") &&
    (!startsWith(words, "planted") || grepl(words, conditionMessage(actual), fixed = TRUE))
}

outcome_text <- function(outcome) {
  if (!is_failure(outcome)) {
    return(deparse1(outcome))
  }
  paste("Error:", gsub("\n", " ", conditionMessage(outcome)))
}

# `actual` may be one error for all tasks. A task that is refused doesn't excuse the others.
verdict <- function(expected, actual) {
  actual <- rep_len(actual, length(expected))
  refused <- vapply(actual, is_refusal, NA) | vapply(expected, is_refusal, NA)
  wrong <- which(!refused & !mapply(outcomes_agree, expected, actual))[1]
  if (!is.na(wrong)) {
    both <- c(expected[wrong], actual[wrong])
    why <- sprintf("Task %d %s: %s", wrong, c("in R", "on the device"), sapply(both, outcome_text))
    list(kind = "different", why = why, fails = vapply(both, is_failure, NA))
  } else if (any(refused)) {
    list(kind = "refused", why = outcome_text(Find(is_refusal, c(actual, expected))))
  } else {
    list(kind = if (any(vapply(expected, is_failure, NA))) "failing alike" else "agreeing")
  }
}

# A verdict for each program, with at most `batch` of them to a kernel.
program_verdicts <- function(programs, batch = 6) {
  expected <- lapply(programs, outcomes_in_r)
  actual <- lapply(programs, function(program) {
    list(tryCatch(explainGpu(program_tasks, program), error = identity))
  })
  compiling <- which(!vapply(actual, function(plan) is_failure(plan[[1]]), NA))
  for (group in split(compiling, (seq_along(compiling) - 1) %/% batch)) {
    actual[group] <- outcomes_on_device(programs[group], expected[group])
  }
  Map(verdict, expected, actual)
}
