# boot::boot() under withGpu(). boot() itself makes the resamples and the result, around a statistic
# that only keeps its resample. The device then computes the real statistic of each.

run_boot <- function(row, call, caller, frame) {
  if (!is_moving()) {
    return(evaluate(`[[<-`(call, 1, row$own), caller))
  }
  arguments <- as.list(match.call(row$own, as.call(c(quote(boot), dots_of(frame)))))[-1]
  given <- lapply(arguments, function(dot) original(eval(dot, frame)))
  given[c("parallel", "ncpus", "cl")] <- NULL
  is_usual <- is.function(given[["statistic"]]) && is_whole(given[["R"]], 1) &&
    all(given[["m"]] == 0)
  label <- short_code(call)
  result <- within_loop(if (!is_usual) {
    plain <- call_own(row, call, caller, frame)
    note_loop(label, sum(plain$R), "in R", reason_to_stay(label, "it has the argument `m`"))
    plain
  } else if (identical(given[["sim"]], "parametric")) {
    parametric_boot(row$own, given, label)
  } else {
    resampled_boot(row$own, given, label)
  })
  result$statistic <- given[["statistic"]]
  result$call <- match.call(row$own, call, envir = caller)
  result
}

# Calls boot() with these arguments. The real statistic is computed only of the data, and each
# resample goes to `keep`.
empty_boot <- function(boot, given, keep) {
  statistic <- given[["statistic"]]
  first <- NULL
  given$statistic <- function(data, ...) {
    if (is.null(first)) first <<- list(statistic(data, ...)) else keep(...)
    first[[1]]
  }
  variables <- sprintf("argument%d", seq_along(given))
  code <- as.call(c(quote(boot), stats::setNames(lapply(variables, as.name), names(given))))
  eval(code, c(stats::setNames(given, variables), boot = boot))
}

resampled_boot <- function(boot, given, label) {
  resamples <- vector("list", sum(given[["R"]]))
  count <- 0
  result <- empty_boot(boot, given, function(...) resamples[[count <<- count + 1]] <<- ..1)
  resamples <- matrix(unlist(resamples, use.names = FALSE), ncol = count)
  task <- resample_task(given[["statistic"]], given[["data"]], resamples)
  result$t <- boot_values(task, given, boot, count, length(result$t0), label)
  result
}

resample_task <- function(statistic, data, resamples) {
  list(statistic, data, resamples)
  function(k, ...) statistic(data, resamples[, k], ...)
}

parametric_boot <- function(boot, given, label) {
  generate <- if (is.null(given[["ran.gen"]])) function(data, mle) data else given[["ran.gen"]]
  result <- empty_boot(
    boot, replace(given, c("R", "ran.gen"), list(1, function(data, mle) data)), function(...) NULL
  )
  result[c("R", "ran.gen")] <- list(given[["R"]], generate)
  task <- generated_task(given[["statistic"]], given[["data"]], generate, given[["mle"]])
  result$t <- boot_values(task, given, boot, given[["R"]], length(result$t0), label)
  result
}

generated_task <- function(statistic, data, generate, mle) {
  list(statistic, data, generate, mle)
  function(k, ...) statistic(generate(data, mle), ...)
}

# The matrix `t`, with a row for each task.
boot_values <- function(task, given, boot, count, width, label) {
  more <- given[!names(given) %in% names(formals(boot))]
  map <- new_map(list(seq_len(count)), task, function() more, function(result, count) {
    same <- same_shape(result, count)
    if (isTRUE(same$length == width)) {
      return(matrix(same$data, count, byrow = TRUE))
    }
    rows <- matrix(NA, count, width)
    values <- values_of(result, count)
    for (k in seq_len(count)) rows[k, ] <- values[[k]]
    rows
  })
  move_map(c(map, must_move = TRUE), label, NULL)
}
