# Spreads tasks over the workers of the current future plan.

# The results of `work(skipped, count)` on consecutive shares of the tasks, one for each worker.
spread_tasks <- function(skipped, count, work) {
  if (!requireNamespace("future", quietly = TRUE)) {
    abort("argument", "`.parallel = TRUE` needs the future package.")
  }
  ends <- unique(round(seq(0, count, length.out = min(future::nbrOfWorkers(), count) + 1)))
  shares <- lapply(seq_along(ends[-1]), function(k) {
    from <- skipped + ends[k]
    size <- ends[k + 1] - ends[k]
    future::future(work(from, size), seed = NULL)
  })
  lapply(shares, future::value)
}

parallel_values <- function(job, labels, simplify) {
  shares <- spread_tasks(0, job$total, function(skipped, count) {
    task_values(run_tasks(job, skipped, count, progress = FALSE), count)
  })
  simplified_list(stats::setNames(do.call(c, shares), labels), simplify)
}
