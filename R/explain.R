#' Show how tasks would run
#'
#' Compiles `FUN` as [sapplyGpu()] would, and reports the plan, the memory and the generated
#' kernel, and what is left to R. Nothing runs, and no number is drawn.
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
#'   `result_bytes` (for one task; a first guess where lengths are known only at run time),
#'   `kernel`, `in_r` (a data frame of the calls left to R, each with its `call`, `place` and
#'   `reason`), `waits` (how many of their results the device needs) and `may_refuse` (the same for
#'   refusals that only a running task can meet). Where whole tasks would run in R, it has only
#'   `tasks`, `reason`, and the `plan` `"R"`.
#' @examplesIf nrow(listContexts()) > 0
#' plan <- explainGpu(1:10, function(x) mean(rnorm(1000000)))
#' print(plan, kernel = FALSE)
#' @export
explainGpu <- function(X, FUN, ..., .type = NULL, .fallback = getOption("clmonte.fallback", TRUE)) {
  X <- task_items(X)
  job <- task_job(item_task(X, match.fun(FUN), ...), max(length(X), 1), .type,
    seed = NULL, context = if (is_garray(X)) garray_context(X)
  )
  job <- with_fallback(job, .fallback)
  forget_covariances()
  plan <- tryCatch(explain_task_job(job, language()$pointer), clmonte_unsupported = identity)
  if (inherits(plan, "condition")) {
    return(if (.fallback) plan_in_r(job, length(X)) else stop(plan))
  }
  plan[c("in_r", "may_refuse")] <- lapply(plan[c("in_r", "may_refuse")], obstacle_table)
  plan$tasks <- length(X)
  plan$plan <- if (length(plan$pieces) > 0) "stages" else "tasks"
  if (plan$group_size > 1) plan$plan <- "groups"
  plan$estimates <- plan$estimates[is.finite(plan$estimates)] / plan$estimates[[plan$plan]]
  plan$reason <- plan_reason(plan)
  structure(plan, class = "clmonte_plan")
}

# Without R's help, the compiler looks for all the obstacles.
plan_in_r <- function(job, count) {
  job$fallback <- FALSE
  refusal <- tryCatch(explain_task_job(job, language()$pointer), clmonte_unsupported = identity)
  lines <- strsplit(conditionMessage(refusal), "\n", fixed = TRUE)[[1]]
  reason <- lines[!grepl(".fallback = TRUE", lines, fixed = TRUE)]
  structure(list(tasks = count, plan = "R", reason = reason), class = "clmonte_plan")
}

obstacle_table <- function(obstacles) {
  column <- function(name) vapply(obstacles, `[[`, "", name)
  data.frame(
    call = column("call"), place = column("place"),
    reason = gsub("\001", "...", column("reason"), fixed = TRUE)
  )
}

obstacle_lines <- function(title, obstacles) {
  place <- ifelse(nzchar(obstacles$place), sprintf(" (%s)", obstacles$place), "")
  lines <- sprintf("  `%s`%s: %s", obstacles$call, place, obstacles$reason)
  if (nrow(obstacles) > 0) c(title, lines)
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
  if (x$plan == "R") {
    writeLines(c("Whole tasks run in R, as the compiler", x$reason))
    return(invisible(x))
  }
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
    obstacle_lines("R makes these calls, and the device runs the rest:", x$in_r),
    if (x$waits > 0) {
      "  The tasks run again once R has given a result that they need. The rest is compiled then."
    },
    obstacle_lines("These are known to be refused only when a task gets there:", x$may_refuse),
    if (kernel) c("Kernel:", x$kernel)
  ))
  invisible(x)
}
