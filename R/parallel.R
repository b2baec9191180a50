# Spreads tasks over the workers of the current future plan, one consecutive share for each. A job
# carries its seed and its total, so every worker builds the same kernel and makes the same draws.

# All that a worker needs. Making it starts no driver, so the caller may fork or have no device.
job_parcel <- function(job) {
  if (!requireNamespace("future", quietly = TRUE)) {
    abort("argument", "`.parallel = TRUE` needs the future package.")
  }
  read <- unique(c("clmonte.fp64", "digits", unlist(declared("options"))))
  list(
    job = pack_job(job), sender = process_identity(),
    options = lapply(stats::setNames(nm = read), getOption)
  )
}

# Where the shares of `count` things begin and end, from 0. A scheduler may offer any number.
share_ends <- function(count) {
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
  shares <- lapply(seq_along(sizes), function(k) {
    watch(k, start_share(list(parcel, work, ends[k], sizes[k], ...)))
  })
  while (!is_settled(shares, ends)) {
    for (k in which(vapply(shares, inherits, NA, "Future"))) {
      shares[[k]] <- watch(k, collect_share(shares[[k]]))
      if (is_settled(shares, ends)) {
        return(shares)
      }
    }
    Sys.sleep(0.005)
  }
  shares
}

# The value of a share, or the share itself while it runs. Each look at a batch job is a query to a
# scheduler that others use too, so batchtools waits for such a share, at its own slow pace.
collect_share <- function(share) {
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

# TRUE once all shares have their values. A failure is raised only when all earlier tasks are known
# to have succeeded, so it is the one that a single process would report.
is_settled <- function(shares, ends) {
  running <- vapply(shares, inherits, NA, "Future")
  lost <- vapply(shares, inherits, NA, "FutureError")
  first <- match(TRUE, running | vapply(shares, inherits, NA, "error"))
  if (is.na(first) || running[first] || lost[first] && any(running)) {
    return(is.na(first))
  }
  failure <- shares[[first]]
  if (lost[first]) {
    abort_lost(cbind(first = ends[which(lost)] + 1, last = ends[which(lost) + 1]), failure)
  }
  failure$call <- public_call()
  stop(failure)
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
  run_tasks(job, skipped, count, report = signal_progress)
}

parallel_values <- function(job, labels, simplify) {
  parcel <- job_parcel(job)
  ends <- share_ends(job$total)
  report <- task_progress(job$total, environment())
  results <- spread_tasks(parcel, ends, "share_results", report = report)
  joined <- if (!isFALSE(simplify)) joined_result(Map(uniform_values, results, diff(ends)))
  if (!is.null(joined)) {
    return(simplified_values(joined, job$total, labels, simplify))
  }
  values <- do.call(c, Map(task_values, results, diff(ends)))
  simplified_list(stats::setNames(values, labels), simplify)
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
