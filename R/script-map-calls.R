# Runs one call of a function of R/script-maps.R.

# What the mask has in place of a function of the table, or NULL.
map_stand_in <- function(own, name) {
  package <- environmentName(environment(own))
  rows <- map_table()[vapply(map_table(), `[[`, "", "package") == package]
  name <- Find(
    function(name) identical(own, environment(own)[[name]]),
    c(intersect(name, names(rows)), names(rows))
  )
  if (is.null(name)) {
    return(NULL)
  }
  row <- c(rows[[name]], list(own = own, name = name))
  run <- if (is.null(row$run)) run_map else row$run
  function(...) run(row, sys.call(), parent.frame(), environment())
}

# The call of R's own function, with the arguments of the stand-in whose `frame` this is.
call_own <- function(row, call, caller, frame) {
  scope <- new.env(parent = caller)
  scope[[row$name]] <- row$own
  scope[["..."]] <- frame[["..."]]
  if (is.null(scope[["..."]])) {
    eval(call(row$name), scope)
  } else {
    evaluate(call(row$name, quote(...)), scope)
  }
}

run_map <- function(row, call, caller, frame) {
  if (!is_moving()) {
    return(evaluate(`[[<-`(call, 1, row$own), caller))
  }
  map <- read_call(row, caller, frame)
  plainly <- function() {
    if (!isTRUE(map$is_code)) {
      return(call_own(row, call, caller, frame))
    }
    call <- match.call(row$own, call, envir = caller)
    evaluate(`[[<-`(`[[<-`(call, "n", map$first[[1]]), 1, row$own), caller)
  }
  if (is.null(map$vectors)) {
    return(plainly())
  }
  within_loop(move_map(map, short_code(call), plainly))
}

# The map for a call. One that its function would reject is left to that function.
read_call <- function(row, caller, frame) {
  codes <- as.list(eval(quote(substitute(list(...))), frame))[-1]
  dots <- dots_of(frame)
  given <- names(dots)
  kept <- which(!grepl(c(row$dropped, "^ $")[1], given))
  if (identical(row$reads, read_replicate)) {
    place <- as.list(match.call(read_replicate, as.call(c(quote(f), dots[kept]))))$expr
    lazy <- match(list(place), dots)
    dots[lazy] <- codes[lazy]
  } else {
    # Loops in the arguments may move too, and their errors are not the reader's.
    for (dot in utils::head(dots[kept], 2)) eval(dot, frame)
  }
  outer <- scripts$caller
  on.exit(scripts$caller <- outer)
  scripts$caller <- caller
  map <- tryCatch(eval(as.call(c(row$reads, dots[kept])), frame), error = function(e) NULL)
  seed <- if ("future.seed" %in% given) eval(dots$future.seed, frame)
  if (".options" %in% given) seed <- eval(dots$.options, frame)$seed
  if (is.numeric(seed) && !is.null(map)) {
    map$seed <- state_from_seed(as.integer(seed[[length(seed)]]))
  }
  map
}

# The symbols `..1`, `..2` and so on for the arguments in a stand-in's frame, with their names.
dots_of <- function(frame) {
  count <- eval(quote(...length()), frame)
  given <- c(eval(quote(...names()), frame), character(count))[seq_len(count)]
  stats::setNames(lapply(sprintf("..%d", seq_len(count)), as.name), given)
}

# Runs a map on the device if it draws or is long, and else calls `plainly()`.
move_map <- function(map, label, plainly) {
  count <- max(lengths(map$vectors))
  found <- survey_map(map)
  if (may_draw(found)) {
    return(run_as_tasks(map, label, TRUE, function(job) map_drew(map, job)))
  }
  why <- if (!isTRUE(map$must_move)) probe_map(map, found, count)
  if (is.null(why) || why == "draws") {
    must_move <- isTRUE(map$must_move) || !is.null(why)
    return(run_as_tasks(map, label, must_move, function(job) !is.null(why), plainly))
  }
  note_loop(label, count, "in R", why)
  plainly()
}

# Unless it `must_move`, a map that the device refuses is run `plainly()`. R's generator is put back
# unless `drew(job)`.
run_as_tasks <- function(map, label, must_move, drew, plainly = NULL) {
  count <- max(lengths(map$vectors))
  task <- map_task(map, count)
  generator <- globalenv()$.Random.seed
  seed <- if (is.null(map$seed)) random_state() else map$seed
  job <- task_job(task, count, scripts$current$type, seed)
  job <- with_fallback(job, scripts$current$fallback && must_move, NULL)
  result <- with_notes(job, map_result(job, label, must_move))
  if (!drew(job)) put_seed(generator)
  if (is.null(result)) plainly() else map$shape(result, count)
}

# The function, and those among the items and the further arguments.
survey_map <- function(map) {
  more <- tryCatch(map$more(), error = function(e) NULL)
  functions <- contents_of(list(map$vectors, more), FALSE)$code
  survey(
    quote(.fun(.others)), list2env(list(.fun = map$fun, .others = functions), parent = baseenv())
  )
}

map_task <- function(map, count) {
  more <- lapply(map$more(), original)
  vectors <- lapply(map$vectors, original)
  if (isTRUE(map$is_code)) {
    expression_task(body(map$fun), environment(map$fun))
  } else {
    tuple_task(vectors, map$fun, more, count)
  }
}

# Tries a few items of a map in which no draw is to be seen. Gives "draws" if they do, NULL if it is
# worth moving, and else why it stays.
probe_map <- function(map, found, count) {
  short <- "as it draws nothing and is short"
  stretch <- min(count %/% 50, 10000)
  if (stretch == 0 || !is_surely_pure(found)) {
    return(if (stretch == 0) short else "as it draws nothing, and may have effects")
  }
  generator <- globalenv()$.Random.seed
  on.exit(put_seed(generator))
  time_of <- function(items) {
    started <- seconds_now()
    lapply(items, task)
    (seconds_now() - started) / length(items)
  }
  pace <- tryCatch(quietly({
    task <- map_task(map, count)
    pace <- time_of(seq_len(stretch))
    if (is_worth_moving(pace, count)) time_of(seq_len(stretch)) else pace
  }), error = function(e) 0)
  if (!identical(generator, globalenv()$.Random.seed)) {
    "draws"
  } else if (!is_worth_moving(pace, count) || explored(new_reach(), task)$draws) {
    short
  }
}

# Whether running the code once more can do no harm. It may print, which can be hidden.
is_surely_pure <- function(found) {
  harmful <- c(
    "<<-", "file", "con", session_functions, opaque_words, family_names, "Sys.sleep", "readLines",
    "scan", "readBin", "hist", "boxplot"
  )
  is_foreign <- function(x) {
    is.environment(x) || is_from_namespace(x) && !is_part_of_r(environment(x))
  }
  in_part <- function(part) {
    called <- mget(setdiff(part$words, ""), parent.env(globalenv()), "function", list(NULL), TRUE)
    homes <- vapply(
      Filter(is_from_namespace, c(called, contents_of(part$values, FALSE)$code)),
      function(f) environmentName(environment(f)), ""
    )
    any(!homes %in% c("base", "stats", "clmonte")) ||
      any(vapply(contents_of(part$values, FALSE)$code, is_foreign, NA)) ||
      any(vapply(part$values, inherits, NA, "connection"))
  }
  !any(found$words %in% c(harmful, "::"), grepl("^(write|save|file[.]|dir[.])", found$words)) &&
    is.null(Find(in_part, found$parts)) &&
    is_users_function(found$parts[[1]]$values$.fun)
}

# The result of all tasks, or NULL if a map that draws nothing can't move.
map_result <- function(job, label, draws) {
  result <- attempt(if (scripts$current$parallel) parallel_result(job) else run_anywhere(job))
  if (inherits(result, "clmonte_no_device") && job$fallback) {
    result <- attempt(list(values = left_to_r(job, seq_len(job$total), "it, as there is none")))
  }
  if (!inherits(result, "condition")) {
    note_tasks(label, job$total, job$notes)
    return(result)
  }
  if (!draws) {
    note_loop(label, job$total, "in R", paste("as", refusal_reason(result)))
    return(NULL)
  }
  if (!is_failure(result)) reason_to_stay(label, result)
  stop_in_round(result, job, label)
}

# Raises R's own error for a task that failed.
stop_in_round <- function(failure, job, label) {
  round <- failure$task
  note_tasks(label, round, job$notes)
  if (!isTRUE(failure[["in_r"]]) && !inherits(failure, "clmonte_step_limit")) {
    error <- quietly(tryCatch(replay_tasks(job, round), error = identity))
    if (inherits(error, "error")) failure <- error
  }
  note_failure(failure, label, round)
  stop(failure)
}

# Tasks with effects can't be run again to see, and count as drawing.
map_drew <- function(map, job) {
  !is_users_function(map$fun) || surely_draws(body(map$fun), survey(map$fun)) ||
    job$notes$whole > 0 && has_effect(job$fun) || tasks_draw(job, job$total)
}
