# What the compiler calls to write a task's journal, and to read R's answers. See journal.h and
# host_calls.h in src/compiler.

.logged <- function(log, values) {
  n <- .size(log)
  log <- .grow(log, n + .as(.size(values), "index"))
  if (.is_single(values)) .put(log, n + 1L, values) else .put_run(log, n + 1L, values)
}

# Where the table has the result of that call of that task, or 0.
.answer_at <- function(table, task, number) {
  cell <- (.as(number, "index") - 1L) * .as(table$count, "index") + task - .as(table$first, "index")
  at <- .take(table$index, cell)
  .select(is.na(at), 0L, at)
}

.answer <- function(table, at) table$values[[at]]
