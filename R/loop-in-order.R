# Runs a loop whose draws depend on earlier rounds as one task. The compiler may still share its
# rounds out, on a guess that it checks.

# Gives the refusal if rounds are left.
run_in_order <- function(loop) {
  if (has_call(loop$body, "return")) {
    return("its rounds depend on each other, and it calls `return()`")
  }
  start <- loop$done
  on.exit(if (loop$done > start) note_loop(loop$label, loop$done - start, "in order"))
  size <- if (has_exit(loop$body, "break")) 4096 else 2^20
  while (!is_over(loop)) {
    end <- min(loop$done + size, loop$total)
    size <- min(8 * size, 2^20)
    failure <- run_stretch(loop, end)
    if (is_failure(failure)) {
      # The task's variables are lost with it, so R finds the round and what it leaves.
      rounds_in_r(loop, end)
    } else if (!is.null(failure)) {
      return(failure)
    }
  }
}

# Runs the rounds up to `end`. If the device can't return some temporary, such as a fit, R runs the
# last of them, which assigns it again.
run_stretch <- function(loop, end) {
  outcome <- stretch_outcome(loop, end, NULL)
  spare <- setdiff(loop$flow$sure, c(loop$carried, names(loop$items)))
  may_spare <- all(length(spare) > 0, !has_exit(loop$body), end - loop$done > 1)
  if (inherits(outcome, "clmonte_unsupported") && may_spare) {
    outcome <- stretch_outcome(loop, end - 1, spare)
  }
  if (inherits(outcome, "condition")) {
    return(outcome)
  }
  outcome$release()
  add_notes(list(notes = loop$notes), packed_notes(outcome$notes))
  list2env(outcome$variables, loop$env)
  loop$drew <- loop$drew || outcome$drew
  loop$done <- loop$done + outcome$rounds
  loop$ended <- outcome$broke
  if (!loop$ended && loop$done < end) rounds_in_r(loop, end)
  NULL
}

stretch_outcome <- function(loop, end, spare) {
  task <- stretch_task(loop, end, spare)
  job <- loop_job(loop, task$fun, 1, FALSE)
  job$notes <- new_notes()
  held <- with_output_held(attempt(job_values(job)[[1]]))
  value <- held$value
  if (inherits(value, "condition")) {
    return(value)
  }
  names(value$variables) <- task$variables
  list(
    variables = value$variables[!task$variables %in% names(task$flags)[!value$assigned[-1]]],
    drew = value$drew, broke = value$stopped > 0,
    rounds = if (value$stopped > 0) value$stopped else end - loop$done,
    release = held$release, notes = job$notes
  )
}

# The task works on its own copies of the loop's variables, and returns them. One that it may leave
# alone has a flag.
stretch_task <- function(loop, end, spare) {
  env <- loop$env
  flow <- loop$flow
  outer <- Filter(
    function(name) has_variable(env, name), c(flow$outer, changed_by_helpers(loop$found))
  )
  variables <- setdiff(c(flow$assigned, outer), spare)
  exists_as_data <- function(name) exists(name, env) && !is_from_namespace(get(name, env))
  copied <- Filter(exists_as_data, intersect(variables, c(loop$carried, outer)))
  unsure <- setdiff(variables, c(copied, if (!has_exit(loop$body)) flow$sure))
  flags <- stats::setNames(sprintf(".has%d", seq_along(unsure)), unsure)
  variables <- union(variables, names(loop$items))
  count <- end - loop$done
  states <- consecutive_streams(later_stream(loop$seed, loop$done), count)$streams
  body <- before_exits(with_flags(loop$body, flags), quote(.stopped <- .step))
  is_sure <- loop$drew || surely_draws(loop$body, loop$found)
  round <- block_of(
    as.call(c(quote(.enter), lapply(1:6, function(k) bquote(.states[.step, .(k)])), FALSE)),
    item_statements(loop, quote(.first + .step), quote(.items)),
    if (is_sure) body else watched(body)
  )
  returned <- function(name) {
    if (name %in% unsure) call("if", as.name(flags[[name]]), as.name(name)) else as.name(name)
  }
  fun <- task_function(
    loop, unname(loop$helpers),
    lapply(copied, function(name) call("<-", as.name(name), as.name(name))),
    lapply(unname(flags), function(flag) call("<-", as.name(flag), FALSE)),
    bquote(.drew <- .(is_sure)), quote(.stopped <- 0L),
    call("for", quote(.step), quote(1L:.count), round),
    bquote(list(
      variables = list(..(lapply(variables, returned))),
      assigned = c(TRUE, ..(lapply(unname(flags), as.name))), drew = .drew, stopped = .stopped
    ), splice = TRUE),
    values = list(
      .enter = enter_stream, .mark = stream_mark, .states = states[, 1:6, drop = FALSE],
      .count = as.integer(count),
      .first = if (end <= .Machine$integer.max) as.integer(loop$done) else loop$done
    )
  )
  list(fun = fun, variables = variables, flags = flags)
}

# A round that notes in `.drew` whether it draws.
watched <- function(body) {
  note <- quote(.drew <- .drew || .mark() != .before)
  block_of(quote(.before <- .mark()), before_exits(body, note, c("break", "next")), note)
}
