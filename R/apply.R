#' Apply a function on the device
#'
#' These work like [sapply()], [lapply()], [vapply()], [mapply()] and [replicate()], but compile
#' the function and run its calls, the *tasks*, side by side on the current OpenCL device.
#' [gpu_language] says what the function may contain.
#'
#' Task `i` draws from its own stream of the MRG31k3p generator, which depends on [set.seed()] and
#' on `i`, and on nothing else. The numbers are not those of R's own generator.
#'
#' The first call with a new function takes the time to build its kernel, from a tenth of a second
#' to a few seconds. Later calls reuse that kernel, with new data, sizes and strings. These build
#' another, and each kernel is kept for the rest of the session:
#' * A new type, or a size that calls for another layout or method. That happens at 1, at a few
#'   hundred and at a few thousand elements, and where `sample()` takes under an eighth of a vector.
#' * A captured value that chooses other code, as `n` does in `if (n > 30)`. But one kernel serves
#'   an `if` or `switch()` on a string whose arms are short, call only R's functions, and give
#'   single numbers, as in `switch(method, mean = mean(x), median = median(x))`.
#' * A value that needs a check which the earlier ones didn't, such as a negative number under
#'   `sqrt()`, or a single number that is now `NA`.
#' * The first `NA` in a vector, if it reaches a subscript, `ifelse()`, a distribution of counts, or
#'   a function that drops it unasked, as `t.test()`, `lm()` and `sort()` do. Arithmetic,
#'   comparisons and summaries allow for `NA` from the start.
#'
#' @section Rounds within a task:
#' A task may call `replicateGpu(n, expr, simplify)` itself, to any depth. Each round then draws
#' from a stream of its own, so the device can run rounds side by side even if they draw unequally
#' many numbers, as games of ruin do. What the task draws afterwards does not depend on `n`, on
#' what the rounds drew, or on a `set.seed()` in them. The rounds of a plain [replicate()] draw from
#' the task's stream in turn.
#'
#' @section What is left to R:
#' Code that can't run on the device runs in R, and the result, the errors and the order of effects
#' are those of [sapply()]. A message of class `clmonte_fallback` names the calls that stayed in R
#' and their share of the time. It comes once a session for each function.
#'
#' [rnorm()] and its kin draw in R what they would draw on the device, also in your helpers and in
#' the R code of packages. Other draws, such as those of a package's C code or of [kmeans()], come
#' from R's default generator, seeded from the task's stream. Your own `.Random.seed` and
#' [RNGkind()] are put back afterwards. Only these other draws may change in a later release, when
#' their function moves to the device.
#'
#' With `.parallel = TRUE` the workers share that work too, unless your code changes variables
#' outside itself, writes files, plots, or looks variables up by name. Such tasks run in order in
#' your own process.
#'
#' @section Errors:
#' With `.fallback = FALSE`, code that can't run on the device is refused with an error of class
#' `clmonte_unsupported`. That is usually before anything runs, but a few cases show only when a
#' task meets them.
#'
#' Warnings that no task catches are given once each at the end, with the number of tasks that
#' raised them, which is also their field `tasks`.
#'
#' An error within a task has class `clmonte_task`, as has such a late refusal, and its field `task`
#' is the first task that failed. A `while` or `repeat` loop that is still running after
#' `getOption("clmonte.max_steps", 1e8)` rounds is such an error, of class `clmonte_step_limit` too.
#'
#' @param X A vector, a list or a device array.
#' @param FUN The function, or its name.
#' @param ... More arguments for `FUN`. For `mapplyGpu()`, the vectors to go along.
#' @param simplify,SIMPLIFY,USE.NAMES,FUN.VALUE,MoreArgs As in base R.
#' @param n The number of replicates.
#' @param expr The expression to evaluate in each.
#' @param .output `"device"` leaves the result on the device, as a `gvector` or `gmatrix`.
#' @param .type `"float"` computes in single precision, which is far quicker on consumer cards.
#'   A task is then refused if it needs every digit of a whole number of 2^24 or more, such as a
#'   seed or a counter, unless that is an integer.
#' @param .replay The numbers of some tasks. Only these run, in R's interpreter, with the draws
#'   that they get on the device after the same [set.seed()]. [print()] and [browser()] work there.
#' @param .parallel `TRUE` spreads the tasks over the workers of the current `future::plan()`.
#'   See `vignette("clusters", "clmonte")`.
#' @param .fallback Whether R runs what the device can't. `FALSE` refuses such code.
#' @return What the function of base R would return.
#' @seealso [estimateGpu()] for a mean without the array, [explainGpu()] for the plan.
#' @examplesIf nrow(listContexts()) > 0
#' aaa <- function(x) mean(rnorm(1000000))
#' set.seed(1)
#' sapplyGpu(1:10, aaa)
#' @export
sapplyGpu <- function(X, FUN, ..., simplify = TRUE, USE.NAMES = TRUE, .output = "host",
                      .type = NULL, .replay = NULL, .parallel = FALSE,
                      .fallback = getOption("clmonte.fallback", TRUE)) {
  check_simplify(simplify, "simplify")
  check_flag(USE.NAMES, "USE.NAMES")
  X <- task_items(X)
  FUN <- match.fun(FUN)
  apply_tasks(
    item_task(X, FUN, ...), FUN, length(X), task_labels(X, USE.NAMES), simplify,
    .output, .type, .replay, .parallel, .fallback, if (is_garray(X)) garray_context(X)
  )
}

#' @rdname sapplyGpu
#' @export
lapplyGpu <- function(X, FUN, ..., .type = NULL, .replay = NULL, .parallel = FALSE,
                      .fallback = getOption("clmonte.fallback", TRUE)) {
  sapplyGpu(X, match.fun(FUN), ...,
    simplify = FALSE, USE.NAMES = FALSE, .type = .type, .replay = .replay, .parallel = .parallel,
    .fallback = .fallback
  )
}

#' @rdname sapplyGpu
#' @export
vapplyGpu <- function(X, FUN, FUN.VALUE, ..., USE.NAMES = TRUE, .output = "host", .type = NULL,
                      .replay = NULL, .parallel = FALSE,
                      .fallback = getOption("clmonte.fallback", TRUE)) {
  check_flag(USE.NAMES, "USE.NAMES")
  if (!typeof(FUN.VALUE) %in% setdiff(vector_types, "expression")) {
    abort_argument("FUN.VALUE", "a vector or a list", FUN.VALUE)
  }
  X <- task_items(X)
  if (length(X) == 0) {
    return(vapply(if (is_garray(X)) h(X) else X, FUN, FUN.VALUE, USE.NAMES = USE.NAMES))
  }
  FUN <- match.fun(FUN)
  task <- conforming_task(item_task(X, FUN, ...), FUN.VALUE, USE.NAMES)
  apply_tasks(
    task, FUN, length(X), if (USE.NAMES) task_labels(X, TRUE), "array",
    .output, .type, .replay, .parallel, .fallback, if (is_garray(X)) garray_context(X)
  )
}

#' @rdname sapplyGpu
#' @export
mapplyGpu <- function(FUN, ..., MoreArgs = NULL, SIMPLIFY = TRUE, USE.NAMES = TRUE,
                      .output = "host", .type = NULL, .replay = NULL, .parallel = FALSE,
                      .fallback = getOption("clmonte.fallback", TRUE)) {
  check_simplify(SIMPLIFY, "SIMPLIFY")
  check_flag(USE.NAMES, "USE.NAMES")
  vectors <- lapply(list(...), task_items, "...")
  sizes <- vapply(vectors, length, 0)
  count <- if (any(sizes == 0)) 0 else max(sizes, 0)
  if (any(count %% pmax(sizes, 1) != 0)) {
    warning("longer argument not a multiple of length of shorter")
  }
  labels <- if (USE.NAMES && count > 0) task_labels(vectors[[1]], TRUE)[seq_len(count)]
  FUN <- match.fun(FUN)
  apply_tasks(
    tuple_task(vectors, FUN, as.list(MoreArgs), count), FUN, count, labels, SIMPLIFY,
    .output, .type, .replay, .parallel, .fallback
  )
}

#' @rdname sapplyGpu
#' @export
replicateGpu <- function(n, expr, simplify = "array", .output = "host", .type = NULL,
                         .replay = NULL, .parallel = FALSE,
                         .fallback = getOption("clmonte.fallback", TRUE)) {
  check_count(n, "n", max = max_length)
  check_simplify(simplify, "simplify")
  code <- substitute(expr)
  task <- expression_task(code, parent.frame())
  apply_tasks(task, code, n, NULL, simplify, .output, .type, .replay, .parallel, .fallback)
}

check_simplify <- function(simplify, name) {
  if (!isTRUE(simplify) && !isFALSE(simplify) && !identical(simplify, "array")) {
    abort_argument(name, "`TRUE`, `FALSE` or \"array\"", simplify)
  }
}

task_labels <- function(X, from_strings) {
  if (from_strings && is.character(X) && is.null(names(X))) as.vector(X) else names(X)
}

# `subject` is the user's function or code, which `task` runs.
apply_tasks <- function(task, subject, count, labels, simplify, output, type, replay, parallel,
                        fallback, context = NULL) {
  if (!identical(output, "host") && !identical(output, "device")) {
    abort_argument(".output", "\"host\" or \"device\"", output)
  }
  check_flag(parallel, ".parallel")
  if (!is.null(replay) && !is_whole(replay, 1, count)) {
    abort_argument(".replay", paste("numbers of tasks, from 1 to", format_count(count)), replay)
  }
  job <- with_fallback(task_job(task, count, type, context = context), fallback, subject)
  values <- if (!is.null(replay) || count == 0) {
    simplified_list(stats::setNames(replay_tasks(job, replay), labels[replay]), simplify)
  } else {
    on_device <- output == "device" && !isFALSE(simplify)
    with_notes(job, simplified_result(job, labels, simplify, parallel, on_device))
  }
  if (output == "host" || is_garray(values)) values else device_values(values)
}

# What sapply() gives for all the tasks of the job, whose names are `labels`.
simplified_result <- function(job, labels, simplify, parallel = FALSE, on_device = FALSE) {
  result <- if (parallel) parallel_result(job) else run_anywhere(job, on_device = on_device)
  if (is.null(result[["values"]])) {
    simplified_values(result, job$total, labels, simplify)
  } else {
    simplified_list(stats::setNames(result$values, labels), simplify)
  }
}

device_values <- function(values) {
  if (length(values) > 0 && !is.numeric(values) && !is.logical(values) || length(dim(values)) > 2) {
    abort("argument", "`.output = \"device\"` needs the same number of numbers from every task.")
  }
  g(if (length(values) == 0) numeric() else values)
}
