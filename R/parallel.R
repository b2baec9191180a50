# Spreads tasks over the workers of the current future plan, one consecutive share for each. A job
# carries its seed and its total, so every worker builds the same kernel and makes the same draws.

# All that a worker needs, and the job for use at `home`, which is not sent. Making it starts no
# driver, so the caller may fork or have no device.
job_parcel <- function(job) {
  mirrors <- new_mirrors()
  packed <- pack_job(job, mirrors)
  read <- c("clmonte.fp64", "digits", "scipen", "OutDec", "warn", unlist(declared("options")))
  named <- intersect(names(Filter(is.atomic, options())), mirrors$strings)
  list(
    job = packed, sender = process_identity(), home = job,
    options = lapply(stats::setNames(nm = union(read, named)), getOption)
  )
}

# Where the shares of `count` things begin and end, from 0. A scheduler may offer any number.
share_ends <- function(count) {
  if (!requireNamespace("future", quietly = TRUE)) {
    abort("argument", "`.parallel = TRUE` needs the future package.")
  }
  workers <- future::nbrOfWorkers()
  round(seq(0, count, length.out = min(count, if (is.finite(workers)) workers else 100) + 1))
}

# The results of the package's function named `work`, called as `work(job, skipped, count, ...)`
# for the tasks between each two `ends`. `report` is told how many of them are done.
spread_tasks <- function(parcel, ends, work, ..., report = function(done) NULL) {
  # batchtools draws from R's generator while it waits, which would change the caller's later draws.
  seed <- globalenv()$.Random.seed
  on.exit(assign(".Random.seed", seed, globalenv()))
  sizes <- diff(ends)
  done <- numeric(length(sizes))
  watch <- function(k, code) {
    note <- function(progress) report(sum(done <<- replace(done, k, max(done[k], progress$done))))
    tryCatch(withCallingHandlers(code, clmonte_progress = note), FutureError = identity)
  }
  job <- parcel$home
  parcel$home <- NULL
  shares <- lapply(seq_along(sizes), function(k) {
    watch(k, start_share(list(parcel, work, ends[k], sizes[k], ...)))
  })
  # Shares are collected in order, so that what they print is, and so that a failure is the one
  # that a single process would report.
  values <- vector("list", length(sizes))
  for (k in seq_along(shares)) {
    while (inherits(shares[[k]] <- watch(k, collect_share(shares[[k]])), "Future")) {
      for (later in seq_along(shares)[-seq_len(k)]) watch(later, poll_share(shares[[later]]))
      Sys.sleep(0.005)
    }
    if (!any(vapply(shares, inherits, NA, "FutureError")[seq_len(k)])) {
      at_home <- function() watch(k, get(work)(job, ends[k], sizes[k], ...))
      values[k] <- list(share_value(shares[[k]], job, at_home))
    }
  }
  lost <- which(vapply(shares, inherits, NA, "FutureError"))
  if (length(lost) > 0) {
    abort_lost(cbind(first = ends[lost] + 1, last = ends[lost + 1]), shares[[lost[1]]])
  }
  values
}

# The value in a worker's `reply`. Where the tasks can't run on a worker, `at_home()` gives it.
share_value <- function(reply, job, at_home) {
  value <- reply$value
  if (!is.null(job$notes)) add_notes(job, reply$notes)
  if (inherits(value, "clmonte_stay")) {
    assign("stay", conditionMessage(value), job$notes)
    assign("refusal", value$refusal, job$memo)
    return(at_home())
  }
  if (inherits(value, "error")) {
    if (!isTRUE(value[["in_r"]])) value$call <- public_call()
    stop(value)
  }
  value
}

# A look at a share passes its progress on.
poll_share <- function(share) {
  if (inherits(share, "Future") && !inherits(share, "BatchtoolsFuture")) future::resolved(share)
}

# The reply of a share, or the share itself while it runs. Each look at a batch job is a query to a
# scheduler that others use too, so batchtools waits for such a share, at its own slow pace.
collect_share <- function(share) {
  if (!inherits(share, "Future")) {
    return(share)
  }
  if (!inherits(share, "BatchtoolsFuture")) {
    return(if (future::resolved(share)) future::value(share) else share)
  }
  # A job that is cancelled in the queue leaves no log, which batchtools reports as a plain error.
  tryCatch(future::value(share), error = function(cause) {
    # Left without a result, the job would keep its place and raise its error again in later calls.
    share$result <- future::FutureResult()
    share$state <- "failed"
    future::FutureError(conditionMessage(cause))
  })
}

start_share <- function(args) {
  future::future(
    quote(do.call(asNamespace("clmonte")$run_share, args)),
    substitute = FALSE, envir = baseenv(), globals = list(args = args), seed = NULL
  )
}

abort_lost <- function(missing, cause) {
  ranges <- paste(format_count(missing[, "first"]), "to", format_count(missing[, "last"]))
  abort(
    "worker", sprintf("a worker was lost, so tasks %s are missing.", toString(ranges)),
    c(
      "Start new workers with `future::plan()`, and call again after the same `set.seed()`.",
      paste("future reported:", conditionMessage(cause))
    ),
    missing = missing
  )
}

share_results <- function(job, skipped, count) {
  run_anywhere(job, skipped, count, report = signal_progress)
}

# The result of run_anywhere() for the tasks between each two `ends`.
parallel_results <- function(job, ends) {
  parcel <- job_parcel(job)
  report <- task_progress(max(ends) - ends[1], environment())
  spread_tasks(parcel, ends, "share_results", report = report)
}

# One such result for all the tasks.
parallel_result <- function(job) {
  ends <- share_ends(job$total)
  results <- parallel_results(job, ends)
  in_r <- vapply(results, function(result) !is.null(result[["values"]]), NA)
  joined <- if (!any(in_r)) joined_result(Map(uniform_values, results, diff(ends)))
  if (is.null(joined)) list(values = do.call(c, Map(values_of, results, diff(ends)))) else joined
}

# One result from the uniform values of all shares, or NULL unless they are alike.
joined_result <- function(parts) {
  forms <- lapply(parts, function(part) list(typeof(part$data), part$length, part$attributes))
  first <- parts[[1]]
  if (length(unique(forms)) == 1 && isTRUE(first$length > 0) && typeof(first$data) %in% tag_modes) {
    list(
      data = unlist(lapply(parts, `[[`, "data")), lengths = first$length,
      tags = match(typeof(first$data), tag_modes) - 1L,
      attributes = lapply(first$attributes, function(value) list(constant = list(value)))
    )
  }
}
