# Gives code that runs in R the draws that it gets on the device.
#
# Nothing of the user's is changed. A function that leads to a draw is copied, and a *scope* is put
# between the copy and the function's environment, its *home*. The scope holds only the names that
# must mean something else: the stand-ins of R/replay-draws.R, and other copies. All other variables
# are read and assigned where they are.

# The `redirection` of the tasks that are running in R, if any.
running <- new.env()

# Calls `run(fun, start)`, where `fun` is now redirected, and `start(k)` begins the job's task
# number `k`. Afterwards both generators are as they were.
with_task_draws <- function(fun, job, run) {
  memo <- if (is.null(job$memo)) new.env() else job$memo
  if (is.null(memo$redirection)) memo$redirection <- new_redirection(job)
  redirection <- memo$redirection
  # The arguments that the function captures are computed here, with the user's generator.
  fun <- redirected(fun, redirection)
  if (is.null(redirection$is_fixed)) {
    redirection$is_fixed <- fixed_covariance_test(job, redirection$reach)
  }
  restore <- saved_generators()
  outer <- running$redirection
  on.exit(suspendInterrupts({
    running$redirection <- outer
    switch_redirection(redirection, FALSE)
    restore()
  }))
  running$redirection <- redirection
  switch_redirection(redirection, TRUE)
  seed <- job$seed
  reach <- redirection$reach
  run(fun, function(k) {
    .Call(`_clmonte_start_streams`, seed, k)
    if (reach$watches_seed && !is_seed_watched()) watch_seed()
  })
}

new_redirection <- function(job) {
  redirection <- list2env(parent = emptyenv(), list(
    reach = new_reach(), scopes = list(), switches = list(), assigned = character(),
    copies = utils::hashtab("address"), originals = utils::hashtab("address")
  ))
  # Only a task that draws needs to ask the device.
  delayedAssign("double", computes_in_double(job), assign.env = redirection)
  redirection
}

computes_in_double <- function(job) {
  on_device <- function() {
    deviceHasDouble(NULL, if (is.null(job$context)) currentContext() else job$context)
  }
  job$double && tryCatch(on_device(), clmonte_no_device = function(e) TRUE)
}

# When it is off, the copies and stand-ins act as the originals do. Some may outlive the tasks.
switch_redirection <- function(redirection, on) {
  for (switch in redirection$switches) switch(on)
}

# A public call within a task must see the functions as they are, until `frame` returns.
pause_redirection <- function(frame = parent.frame()) {
  if (!is.null(running$redirection)) {
    resume <- as.call(list(switch_redirection, running$redirection, TRUE))
    do.call(on.exit, list(resume, add = TRUE), envir = frame)
    switch_redirection(running$redirection, FALSE)
  }
}

# `x` with `change` applied to each closure that it is, or that it holds in lists.
with_closures <- function(x, change) {
  if (typeof(x) == "closure") {
    return(change(x))
  }
  if (typeof(x) != "list" || length(contents_of(x, FALSE)$code) == 0) {
    return(x)
  }
  parts <- unclass(x)
  parts[] <- lapply(parts, with_closures, change)
  `oldClass<-`(parts, oldClass(x))
}

redirected <- function(x, redirection) {
  with_closures(x, function(f) {
    copy <- utils::gethash(redirection$copies, f)
    if (!is.null(copy)) copy else if (is_redirected(f, redirection)) f else new_copy(f, redirection)
  })
}

# The user's own functions in place of their copies.
restored <- function(x, redirection = running$redirection) {
  if (length(redirection$switches) == 0) {
    return(x)
  }
  with_closures(x, function(f) utils::gethash(redirection$originals, f, f))
}

# Whether `f` is a stand-in or a copy, or was made by a copy.
is_redirected <- function(f, redirection) {
  scope <- environment(f)
  while (is.null(utils::gethash(redirection$originals, scope))) {
    if (is_top_level(scope)) {
      return(!is.null(utils::gethash(redirection$originals, f)))
    }
    scope <- parent.env(scope)
  }
  TRUE
}

new_copy <- function(f, redirection) {
  known <- length(redirection$reach$nodes)
  node <- explored(redirection$reach, f)
  if (length(redirection$reach$nodes) > known) note_assigned(redirection, known)
  if (!node$copied) {
    return(f)
  }
  if (node$kind == "random") {
    copy <- random_stand_in(f, redirection)
  } else {
    scope <- scope_of(environment(f), redirection)
    copy <- enclosed_copy(node, if (isTRUE(node$reads_fields)) scope$with_fields else scope$front)
  }
  utils::sethash(redirection$copies, f, copy)
  utils::sethash(redirection$originals, copy, f)
  if (node$kind != "random") bind_links(node, scope, redirection)
  copy
}

note_assigned <- function(redirection, known) {
  for (node in utils::tail(redirection$reach$nodes, length(redirection$reach$nodes) - known)) {
    if (node$kind == "user") redirection$assigned <- c(redirection$assigned, node$facts$assigned)
  }
}

enclosed_copy <- function(node, front) {
  f <- node$value
  facts <- node$facts
  if (isTRUE(node$reads_fields) || isdebugged(f)) {
    # Byte code would bypass the stand-ins for `$` and `[[`.
    environment(f) <- front
    if (isdebugged(node$value)) debug(f)
    return(f)
  }
  # R compiles a loop ahead only in a function of the workspace, or in one that it has run before.
  has_loop <- node$kind == "user" && any(c("for", "while", "repeat") %in% facts$words)
  is_hot <- identical(environment(f), globalenv()) || isTRUE(facts$copied_before)
  facts$copied_before <- TRUE
  enclosed_in(if (has_loop && is_hot) with_byte_code(f, facts) else f, front)
}

with_byte_code <- function(f, facts) {
  if (is.null(facts$compiled) && compiler::enableJIT(-1) > 0) {
    facts$compiled <- enclosed_in(compiler::cmpfun(f, list(suppressAll = TRUE)), baseenv())
  }
  if (is.null(facts$compiled)) f else `attributes<-`(facts$compiled, attributes(f))
}
