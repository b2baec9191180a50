#' Show how tasks would run
#'
#' Compiles `FUN` as [sapplyGpu()] would, and reports the plan, the memory and the generated
#' kernel. Nothing runs, and no number is drawn.
#'
#' There are two plans. With many tasks, each work item runs *whole tasks*. With few, each long
#' loop becomes a *stage* that the whole device shares: the elements of a vector, or the rounds of a
#' `replicate()`, `sapply()` or `for` that don't depend on each other and each draw equally many
#' numbers. Both plans draw the same numbers. `options(clmonte.plan = "tasks")` or `"stages"`
#' overrides the choice.
#'
#' @inheritParams sapplyGpu
#' @param ... More arguments for `FUN`.
#' @param x The result of `explainGpu()`.
#' @param kernel Whether to print the kernel's source.
#' @return A list of class `clmonte_plan`: `device`, `tasks`, `plan` (`"tasks"` or `"stages"`),
#'   `shares` (`"elements"` or `"rounds"`, for each stage), `pieces` (how many parts of a task it
#'   runs at once), `scratch_bytes` and `result_bytes` (for one task; a first guess where lengths
#'   are known only at run time), and `kernel`.
#' @examplesIf nrow(listContexts()) > 0
#' plan <- explainGpu(1:10, function(x) mean(rnorm(1000000)))
#' print(plan, kernel = FALSE)
#' @export
explainGpu <- function(X, FUN, ..., .type = NULL) {
  X <- task_items(X)
  job <- task_job(item_task(X, match.fun(FUN), ...), max(length(X), 1), .type,
    seed = NULL, context = if (is_garray(X)) garray_context(X)
  )
  plan <- explain_task_job(job, language()$pointer)
  plan$tasks <- length(X)
  plan$plan <- if (length(plan$pieces) > 0) "stages" else "tasks"
  if (plan$group_size > 1) plan$plan <- "groups"
  structure(plan, class = "clmonte_plan")
}

#' @rdname explainGpu
#' @export
print.clmonte_plan <- function(x, kernel = TRUE, ...) {
  stages <- sprintf(
    "  Stage %d: %s, in %s pieces a task", seq_along(x$pieces), x$shares, format_count(x$pieces)
  )
  precision <- if (x$double) "double" else "float"
  writeLines(c(
    sprintf("%s tasks on %s, in %s", format_count(x$tasks), x$device, precision),
    if (x$plan == "stages") c("Plan: long loops are shared by the device", stages),
    if (x$plan == "tasks") "Plan: each work item runs whole tasks",
    sprintf(
      "Memory for a task: %s bytes of scratch, %s bytes of result",
      format_count(x$scratch_bytes), format_count(x$result_bytes)
    ),
    if (kernel) c("Kernel:", x$kernel)
  ))
  invisible(x)
}
