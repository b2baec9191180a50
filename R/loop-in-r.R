# The rounds of a script's loop that R runs, with the script's own variables.

# The loop as R runs it.
run_plainly <- function(site, items, env) {
  code <- site$code
  code[[3]] <- call("$", site, quote(items))
  code[4] <- list(before_exits(code[[4]], as.call(list(function() site$broke <- TRUE))))
  is_long <- identical(env, globalenv()) || length(items) > 200 || !is.null(site$items) ||
    has_call(code[[4]], c("for", "while", "repeat"))
  if (is.null(site$plain) && is_long) site$plain <- compiled(code, env)
  site$items <- items
  site$broke <- FALSE
  evaluate(if (is.null(site$plain)) code else site$plain, env)
}

# Runs the next rounds of a loop of one variable plainly, up to round `end`. Gives the time of one.
advance_plainly <- function(site, loop, end) {
  count <- end - loop$done
  if (count <= 0 || loop$ended) {
    return(0)
  }
  items <- loop$items[[1]]
  part <- if (count == length(items)) items else items_between(items, loop$done + 1, end)
  place <- function() {
    item <- loop$env[[names(loop$items)[1]]]
    found <- if (is.atomic(part) && is.atomic(item) && length(item) == 1) which(part == item)
    if (length(found) == 1) loop$done + found else NA
  }
  started <- seconds_now()
  withCallingHandlers(
    run_plainly(site, part, loop$env),
    error = function(e) note_round(e, loop, place())
  )
  loop$ended <- site$broke
  loop$done <- if (loop$ended) min(place(), end, na.rm = TRUE) else end
  (seconds_now() - started) / count
}

# A stretch of `m:n` stays one, and so takes no memory.
items_between <- function(items, first, last) {
  is_count <- is.integer(items) && !is.unsorted(items, strictly = FALSE) %in% c(TRUE, NA) &&
    items[length(items)] - as.double(items[1]) == length(items) - 1 && !anyDuplicated(items)
  if (is_count) items[first]:items[last] else items[first:last]
}

finish_plainly <- function(site, loop) {
  inner <- prod(lengths(loop$items)[-1])
  if (loop$done %% inner != 0) rounds_in_r(loop, ceiling(loop$done / inner) * inner)
  outer <- list2env(mget(c("env", "label", "ended"), loop))
  outer$items <- loop$items[1]
  outer$done <- loop$done / inner
  on.exit(loop$done <- outer$done * inner)
  advance_plainly(site, outer, length(loop$items[[1]]))
}

# A first call takes about this many seconds to build its kernel.
worth_moving <- function() getOption("clmonte.worth_moving", 2)

# Starts a loop in which no draw is to be seen. R finishes it, unless it proves to draw or to be
# long.
run_undrawn <- function(site, loop, generator) {
  words <- loop$found$words
  if (any(c(family_names, ".Random.seed", "RNGkind") %in% words)) {
    put_seed(generator)
    loop$seed <- NULL
    why <- "as it uses the device or R's generator itself"
    return(noting_rounds(loop, "in R", why, advance_plainly(site, loop, loop$total)))
  }
  why <- function() {
    if (loop$draws) "to find that it draws" else "as it draws nothing and is short"
  }
  noting_rounds(loop, "in R", why(), {
    pace <- first_round(site, loop)
    if (!loop$draws) {
      put_seed(generator)
      loop$drew <- TRUE
      # One stretch may be slow because R compiles a function in it.
      stretch <- min(loop$total %/% 50, 10000)
      for (k in if (stretch > 0) 1:2) {
        pace <- min(pace, advance_plainly(site, loop, loop$done + stretch))
      }
      if (!is_worth_moving(pace, loop$total - loop$done)) advance_plainly(site, loop, loop$total)
    }
  })
}

# R needs some time to store each round's result, and a device without doubles would lose digits.
is_worth_moving <- function(pace, rounds) {
  pace > 2e-6 && pace * rounds > worth_moving() && rounds > 1 &&
    (!is.null(scripts$current$type) || computes_in_double(list(double = TRUE)))
}

# The first round gets its stream, in case it draws in a way that its code doesn't show.
first_round <- function(site, loop) {
  restore <- saved_generators()
  start_streams(loop$seed, 1)
  before <- globalenv()$.Random.seed
  on.exit({
    loop$draws <- loop$drew <- !identical(globalenv()$.Random.seed, before)
    restore()
  })
  advance_plainly(site, loop, 1)
}

# Runs the next rounds up to `end`, each with its own stream. Statements run in the loop's own
# environment, and the calls in them that lead to a draw in a scope of R/replay.R.
rounds_in_r <- function(loop, end) {
  job <- loop_job(loop, as.function(list(loop$body), loop$env), loop$total, TRUE)
  job$memo$redirection <- new_redirection(job)
  job$memo$redirection$assigned <- c(names(loop$items), flow_of(loop$body)$assigned)
  with_task_draws(job$fun, job, function(fun, start) {
    scope <- environment(fun)
    body <- if (identical(scope, loop$env)) loop$body else in_scope(loop$body, scope)
    place <- NULL
    # Until a round has drawn, each is watched.
    watch <- function() loop$drew <- !is.null(place) && !identical(place, stream_places())
    on.exit(if (!loop$drew) watch())
    next_round <- function() {
      if (!loop$drew) watch()
      if (loop$ended <- loop$done < end) {
        start(loop$done <- loop$done + 1)
        if (!loop$drew) place <<- stream_places()
      }
      loop$ended
    }
    items <- item_statements(loop, call("$", loop, quote(done)), call("$", loop, quote(items)))
    code <- call("while", as.call(list(next_round)), block_of(items, list(body)))
    withCallingHandlers(
      evaluate(if (end - loop$done > 200) compiled(code, loop$env) else code, loop$env),
      error = function(e) note_round(e, loop, loop$done)
    )
  })
}

stream_places <- function() list(task_stream(), globalenv()$.Random.seed)

in_scope <- function(code, scope) {
  if (!any(parts_of_code(code)$words %in% scoped_names(scope))) {
    return(code)
  }
  if (!has_call(code, frame_heads)) {
    return(as.call(list(eval, call("quote", code), scope)))
  }
  parts_in_scope(code, scope)
}

parts_in_scope <- function(code, scope) {
  head <- head_name(code)
  if (is.call(code[2][[1]]) && head %in% c("<-", "=", "<<-")) {
    code[[2]] <- target_in_scope(code[[2]], scope)
  }
  first <- if (head %in% c("<-", "=", "<<-", "for")) 3 else 1
  for (k in if (head == "$") 2 else first:length(code)) {
    if (!is_empty(code, k) && is.language(code[[k]])) code[[k]] <- in_scope(code[[k]], scope)
  }
  code
}

target_in_scope <- function(target, scope) {
  if (is.call(target[[2]])) target[[2]] <- target_in_scope(target[[2]], scope)
  with_arguments(target, in_scope, scope, positions = seq_along(target)[-(1:2)])
}

# The names that mean something else in a scope of R/replay-scopes.R, and the generics of those.
scoped_names <- function(scope) {
  names <- character()
  home <- utils::gethash(running$redirection$originals, scope)
  while (!identical(scope <- parent.env(scope), home)) names <- c(names, names(scope))
  c(names, sub("[.][^.]*$", "", names), if (any(c("do.call", "get") %in% names)) "do.call")
}
