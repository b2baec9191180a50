# The functions that apply another to many items, and that withGpu() treats as loops.
#
# A row of the table has the `package`, and a function that `reads` a call. That has the arguments of
# the function that it stands for, and gives a *map*, or NULL if the call is not for the device:
#   vectors, fun, more  as for mapply(), whose rules for lengths have been checked
#   shape               a function of a result of R/task-results.R and its count, for the call's value

map_table <- local({
  table <- NULL
  function() {
    if (is.null(table)) table <<- c(base_rows(), purrr_rows(), other_rows())
    table
  }
})

# Rows for one package. Its arguments that say only how to share out the work are `dropped`.
rows_of <- function(package, ..., dropped = NULL) {
  lapply(list(...), function(reads) list(package = package, reads = reads, dropped = dropped))
}

base_rows <- function() {
  c(
    rows_of("base",
      lapply = read_lapply, sapply = read_sapply, vapply = read_vapply, mapply = read_mapply,
      Map = read_map, replicate = read_replicate
    ),
    rows_of("parallel",
      mclapply = read_lapply, mcmapply = read_mapply, mcMap = read_map,
      dropped = "^mc[.]|^affinity[.]list$"
    ),
    rows_of("parallel",
      parLapply = function(cl = NULL, X, fun, ...) read_lapply(X, fun, ...),
      parSapply = function(cl = NULL, ...) read_sapply(...),
      dropped = "^chunk[.]size$"
    ),
    rows_of("future.apply",
      future_lapply = read_lapply, future_sapply = read_sapply, future_vapply = read_vapply,
      future_mapply = read_mapply, future_Map = read_map, future_replicate = read_replicate,
      dropped = "^future[.]"
    ),
    rows_of("pbapply",
      pblapply = read_lapply, pbsapply = read_sapply, pbvapply = read_vapply,
      pbmapply = read_mapply, pbMap = read_map, pbreplicate = read_replicate,
      dropped = "^cl$"
    )
  )
}

other_rows <- function() {
  list(
    `%do%` = list(package = "foreach", run = run_foreach),
    `%dopar%` = list(package = "foreach", run = run_foreach),
    boot = list(package = "boot", run = run_boot)
  )
}

# The roxygen text of the list in ?withGpu.
map_section <- function() {
  names <- split(names(map_table()), vapply(map_table(), `[[`, "", "package"))
  listed <- function(x) toString(sprintf("`%s`", gsub("%", "\\%", x, fixed = TRUE)))
  names[c("purrr", "furrr")] <- list(
    names$purrr[!grepl("_", names$purrr)], names$furrr[!grepl("_.*_", names$furrr)]
  )
  c(
    "@section Functions that count as loops:",
    "Each returns its own class and shape. Arguments that say how to share out the work, such as",
    "`mc.cores`, have no effect on a loop that moves.",
    "",
    strwrap(sprintf("* %s: %s.", names(names), vapply(names, listed, "")), 100, exdent = 2),
    "",
    "The maps of purrr and furrr include their forms that end in",
    paste0(listed(names(purrr_shapes())[-1]), "."),
    "`future.seed` and `furrr_options(seed = )` may be a number, which then fixes the draws.",
    "",
    "`boot()` makes its own resamples, so `boot.ci()` and `boot.array()` can make them again. For a",
    "statistic that draws nothing, the result is that of `boot()` itself, to rounding."
  )
}

new_map <- function(vectors, fun, more, shape) {
  is_plain <- function(x) typeof(x) %in% vector_types && !isS4(x)
  if (all(vapply(vectors, is_plain, NA)) && length(vectors) > 0 && all(lengths(vectors) > 0)) {
    list(vectors = vectors, fun = original(fun), more = more, shape = shape)
  }
}

simplifier <- function(labels, simplify) {
  if (!isTRUE(simplify) && !isFALSE(simplify) && !identical(simplify, "array")) stop("not a flag")
  force(labels)
  function(result, count) {
    if (is.null(result[["values"]])) {
      simplified_values(result, count, labels, simplify)
    } else {
      simplified_list(stats::setNames(result$values, labels), simplify)
    }
  }
}

# The items that lapply() goes over.
listed <- function(X) {
  if (is.object(X) && !is.factor(X) || !is.vector(X) && is.list(X)) as.list(X) else X
}

# match.fun() would look from here.
function_named <- function(FUN) {
  if (is.function(FUN)) FUN else get(as.character(FUN), scripts$caller, mode = "function")
}

read_lapply <- function(X, FUN, ...) read_sapply(X, FUN, ..., simplify = FALSE, USE.NAMES = FALSE)

read_sapply <- function(X, FUN, ..., simplify = TRUE, USE.NAMES = TRUE) {
  X <- listed(X)
  new_map(
    list(X), function_named(FUN), function() list(...),
    simplifier(task_labels(X, USE.NAMES), simplify)
  )
}

read_vapply <- function(X, FUN, FUN.VALUE, ..., USE.NAMES = TRUE) {
  X <- listed(X)
  labels <- if (USE.NAMES) task_labels(X, TRUE)
  force(FUN.VALUE)
  new_map(list(X), function_named(FUN), function() list(...), function(result, count) {
    same <- if (length(result$tags) < 2) same_shape(result, count)
    if (length(FUN.VALUE) == 1 && isTRUE(same$length == 1) &&
      typeof(same$data) == typeof(FUN.VALUE)) {
      return(`names<-`(same$data, labels))
    }
    X <- stats::setNames(values_of(result, count), labels)
    vapply(X, identity, FUN.VALUE, USE.NAMES = USE.NAMES)
  })
}

read_mapply <- function(FUN, ..., MoreArgs = NULL, SIMPLIFY = TRUE, USE.NAMES = TRUE) {
  vectors <- list(...)
  count <- max(lengths(vectors))
  labels <- if (USE.NAMES) task_labels(vectors[[1]], TRUE)[seq_len(count)]
  if (isTRUE(all(count %% lengths(vectors) == 0))) {
    new_map(
      lapply(vectors, listed), function_named(FUN), function() as.list(MoreArgs),
      simplifier(labels, SIMPLIFY)
    )
  }
}

read_map <- function(f, ...) read_mapply(FUN = f, ..., SIMPLIFY = FALSE)

read_replicate <- function(n, expr, simplify = "array") {
  fun <- as.function(c(formals(function(...) NULL), list(substitute(expr))), scripts$caller)
  map <- if (length(n) == 1 && is_whole(trunc(n), 1)) {
    new_map(list(seq_len(n)), fun, list, simplifier(NULL, simplify))
  }
  # As replicate() needs its code, it is called again in the caller's terms.
  c(map, list(is_code = TRUE, first = list(n)))
}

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
  shows_draw <- may_draw(found)
  draws <- shows_draw || isTRUE(map$must_move)
  why <- if (!draws) probe_map(map, found, count)
  if (isTRUE(why == "draws")) draws <- TRUE
  if (!draws && !is.null(why)) {
    note_loop(label, count, "in R", why)
    return(plainly())
  }
  generator <- globalenv()$.Random.seed
  job <- task_job(
    map_task(map, count), count, scripts$current$type,
    if (is.null(map$seed)) random_state() else map$seed
  )
  job <- with_fallback(job, scripts$current$fallback && draws, NULL)
  if (!draws) put_seed(generator)
  result <- with_notes(job, map_result(job, label, draws))
  if (is.null(result)) {
    return(plainly())
  }
  if (draws && is.null(why) && !(shows_draw && map_drew(map, job))) put_seed(generator)
  map$shape(result, count)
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
