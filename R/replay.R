# Runs tasks in R's interpreter, with R's random functions redirected to those of replay-draws.R.

replay_tasks <- function(job, tasks) {
  stream <- new.env()
  # Only a task that draws needs to ask the device.
  delayedAssign("double", computes_in_double(job), assign.env = stream)
  redirects <- if (length(tasks) > 0) c(draw_redirects(stream), order_redirects())
  lapply(tasks, function(task) {
    stream$state <- later_stream(job$seed, task - 1)
    index <- if (task <= .Machine$integer.max) as.integer(task) else task
    redirected(job$fun, redirects)(index)
  })
}

computes_in_double <- function(job) {
  job$double && deviceHasDouble(NULL, if (is.null(job$context)) currentContext() else job$context)
}

draw_redirects <- function(stream) {
  samplers <- lapply(functions_with("draws"), function(name) {
    list(own = own_function(name), stand_in = host_random_function(name, stream))
  })
  c(samplers, list(list(own = replicateGpu, stand_in = host_replicate(stream))))
}

# A compiled task computes the arguments of R's functions from left to right. Some, like replace(),
# use them in another order, which would swap their draws.
order_redirects <- function() {
  table <- language()$table
  closures <- vapply(table$own, typeof, "") == "closure"
  strict <- table$name %in% functions_with("none") & lengths(declared("lazy")) == 0
  inlined <- closures & strict & lengths(table$definition) > 0
  lapply(table$own[inlined], function(own) {
    stand_in <- function(...) {
      for (k in seq_len(if (...length() > 1) ...length() else 0)) {
        if (!eval(call("missing", as.name(paste0("..", k))))) ...elt(k)
      }
      own(...)
    }
    list(own = own, stand_in = stand_in)
  })
}

# `x`, with R's functions replaced by their stand-ins wherever its code can reach them.
redirected <- function(x, redirects) {
  switch(typeof(x),
    list = redirected_list(x, redirects),
    environment = redirected_environment(x, redirects),
    closure = redirected_closure(x, redirects),
    x
  )
}

redirected_list <- function(x, redirects) {
  parts <- unclass(x)
  parts[] <- lapply(parts, redirected, redirects)
  `oldClass<-`(parts, oldClass(x))
}

redirected_environment <- function(x, redirects) {
  if (identical(x, emptyenv()) || identical(x, topenv(x))) {
    return(x)
  }
  copy <- new.env(parent = parent.env(x))
  for (name in setdiff(names(x), "...")) bind_redirected(name, x, copy, "any", redirects)
  `oldClass<-`(copy, oldClass(x))
}

# Lazy, as the variables may be promises, and the helpers may call each other.
bind_redirected <- function(name, home, scope, mode, redirects) {
  force(name)
  delayedAssign(name, redirected(get0(name, home, mode), redirects), assign.env = scope)
}

redirected_closure <- function(x, redirects) {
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

# R skips other values when it looks for a function, so functions get a layer of their own.
redirected_scope <- function(f, redirects) {
  home <- environment(f)
  used <- unique(c(words_in(formals(f)), words_in(body(f)), functions_with("draws")))
  functions <- new.env(parent = home)
  values <- new.env(parent = functions)
  for (name in setdiff(used[nchar(used, "bytes") <= 256], c("", "..."))) {
    if (exists(name, home)) {
      bind_redirected(name, home, functions, "function", redirects)
      bind_redirected(name, home, values, "any", redirects)
    }
  }
  values$`::` <- function(package, name) {
    package <- as.character(substitute(package))
    redirected(getExportedValue(package, as.character(substitute(name))), redirects)
  }
  if (any(startsWith(used, "..")) && exists("...", home)) {
    dots <- redirected(eval(quote(list(...)), home), redirects)
    with_dots <- function(...) environment()
    environment(with_dots) <- values
    return(do.call(with_dots, dots, quote = TRUE))
  }
  values
}

# The names in the code, and its strings, which may name functions too. Unlike all.names(), this
# looks at the defaults of functions within it.
words_in <- function(code) {
  if (is.call(code) || is.pairlist(code)) {
    unlist(lapply(code, words_in), use.names = FALSE)
  } else if (is.name(code) || is.character(code) && !anyNA(code)) {
    as.character(code)
  }
}
