#' Show how tasks would run
#'
#' Compiles `FUN` as [sapplyGpu()] would, and reports the plan, the memory and the generated
#' kernel. Nothing runs, and no number is drawn.
#'
#' There are three plans, and all draw the same numbers.
#'
#' * `"tasks"`: each work item runs whole tasks. This suits very many small ones.
#' * `"groups"`: a work-group runs each task, and shares its vector work. On a GPU, this suits up to
#'   many thousands of tasks over vectors of hundreds of elements or more.
#' * `"stages"`: each long loop is a stage that the whole device shares. It is either the elements
#'   of a vector, or the rounds of a `replicate()`, `sapply()` or `for` that don't depend on each
#'   other and each draw equally many numbers. This suits a few very large tasks.
#'
#' The planner estimates each from the number of tasks and the lengths of their vectors.
#' `options(clmonte.plan = )` with one of these names overrides its choice, and
#' `options(clmonte.group_size = )` the size of a group, which is a power of two up to 512. A device
#' may need a larger or a smaller one.
#'
#' @inheritParams sapplyGpu
#' @param ... More arguments for `FUN`.
#' @param x The result of `explainGpu()`.
#' @param kernel Whether to print the kernel's source.
#' @return A list of class `clmonte_plan`: `device`, `tasks`, `plan`, `reason` (why, in words),
#'   `estimates` (the time expected of each plan that was weighed, relative to the chosen one),
#'   `group_size` (the work items for each task), `shares` (`"elements"` or `"rounds"`, for each
#'   stage), `pieces` (how many parts of a task it runs at once), `scratch_bytes`, `local_bytes` and
#'   `result_bytes` (for one task; a first guess where lengths are known only at run time), and
#'   `kernel`.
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
  plan$estimates <- plan$estimates[is.finite(plan$estimates)] / plan$estimates[[plan$plan]]
  plan$reason <- plan_reason(plan)
  structure(plan, class = "clmonte_plan")
}

plan_reason <- function(plan) {
  others <- plan$estimates[names(plan$estimates) != plan$plan]
  if (wished_layout() != 0) {
    return("options(clmonte.plan) is set")
  }
  if (length(others) == 0) {
    return("sharing a task's loops would gain nothing on this device")
  }
  times <- vapply(signif(others, 2), format, "", big.mark = ",", scientific = FALSE)
  rivals <- paste0("\"", names(others), "\" to take ", times, " times as long", collapse = ", and ")
  paste("with this many tasks and these lengths, the planner expects", rivals)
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
    if (x$plan == "groups") sprintf("Plan: a group of %d work items runs each task", x$group_size),
    if (x$plan == "tasks") "Plan: each work item runs whole tasks",
    strwrap(paste("Why:", x$reason), exdent = 2),
    sprintf(
      "Memory for a task: %s bytes of scratch, %s bytes of result",
      format_count(x$scratch_bytes), format_count(x$result_bytes)
    ),
    if (x$local_bytes > 0) sprintf("  %s bytes of it are local", format_count(x$local_bytes)),
    if (kernel) c("Kernel:", x$kernel)
  ))
  invisible(x)
}
