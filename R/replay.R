# Runs tasks in R's interpreter. Only their draws go to the device, one call at a time, through the
# code that makes them in a compiled task.

replay_tasks <- function(job, tasks) {
  lapply(tasks, function(task) {
    stream <- new.env()
    stream$state <- later_stream(job$seed, task - 1)
    index <- if (task <= .Machine$integer.max) as.integer(task) else task
    redirected(job$fun, draw_redirects(job, stream))(index)
  })
}

# For each random function, a stand-in that draws from `stream` and moves it on.
draw_redirects <- function(job, stream) {
  table <- language()$table
  draw <- table$definition[[match(".replayed_draw", table$name)]]
  lapply(table$own[match(random_functions, table$name)], function(own) {
    stand_in <- function(...) {
      args <- list(...)
      job[c("fun", "total", "seed")] <- list(function(i) draw(own, args), 1, stream$state)
      drawn <- task_values(run_tasks(job), 1)[[1]]
      stream$state <- drawn[[2]]
      drawn[[1]]
    }
    list(own = own, stand_in = stand_in)
  })
}

# `x`, with the random functions replaced wherever its code can reach them.
redirected <- function(x, redirects) {
  if (is.list(x) && !is.object(x)) {
    x[] <- lapply(x, redirected, redirects)
    return(x)
  }
  if (typeof(x) != "closure") {
    return(x)
  }
  for (redirect in redirects) {
    if (identical(x, redirect$own)) {
      return(redirect$stand_in)
    }
  }
  if (isNamespace(environment(x)) && is_part_of_r(environment(x))) {
    return(x)
  }
  debugged <- isdebugged(x)
  environment(x) <- redirected_scope(x, redirects)
  if (debugged) debug(x)
  x
}

# R skips other values when it looks for a function, so functions get a layer of their own. All is
# lazy, as the variables may be promises, and the helpers may call each other.
redirected_scope <- function(f, redirects) {
  home <- environment(f)
  used <- unique(c(all.names(as.call(c(quote(list), formals(f), body(f)))), nested_defaults(body(f)), random_functions))
  functions <- new.env(parent = home)
  values <- new.env(parent = functions)
  bind <- function(name, scope, mode) {
    force(name)
    delayedAssign(name, redirected(get0(name, home, mode), redirects), assign.env = scope)
  }
  for (name in setdiff(used, c("", "..."))) {
    if (exists(name, home)) {
      bind(name, functions, "function")
      bind(name, values, "any")
    }
  }
  values$`::` <- function(package, name) {
    redirected(getExportedValue(as.character(substitute(package)), as.character(substitute(name))), redirects)
  }
  if ("..." %in% used && exists("...", home)) {
    dots <- redirected(eval(quote(list(...)), home), redirects)
    return(do.call(as.function(alist(... = , environment()), values), dots, quote = TRUE))
  }
  values
}

# all.names() doesn't look at the formals of functions within the code.
nested_defaults <- function(code) {
  if (is.pairlist(code)) {
    unlist(lapply(code, function(part) c(all.names(part), nested_defaults(part))))
  } else if (is.call(code)) {
    unlist(lapply(code, nested_defaults))
  }
}
