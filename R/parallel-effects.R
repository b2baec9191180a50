# Which tasks in R must stay in the caller's process. What a worker changes is lost, and what
# several of them write comes in any order. R/parallel-packing.R reads the code as it packs it.

# Stops a worker that is about to run such tasks. The caller then runs its share, in turn.
check_worker_may_run <- function(job) {
  if (!is.null(job$stay)) {
    abort("stay", job$stay, refusal = job$memo$refusal)
  }
  for (scope in job$attached) fill_mirror(scope)
}

# Why a worker can't stand in for the caller where the tasks use this value, or NULL.
reason_in_value <- function(name, value) {
  is_state <- function(x) is.environment(x) && !is_everywhere(x)
  if (inherits(value, "connection")) {
    sprintf("they use the connection `%s`", name)
  } else if (any(vapply(contents_of(value, FALSE)$code, is_state, NA))) {
    sprintf("they may change an environment in `%s`", name)
  }
}

# The same for the user's function `f`.
reason_in_function <- function(f) {
  if (!is.function(f) || is_made_by_r(f)) {
    return(NULL)
  }
  facts <- code_facts(f)
  changed <- if ("<<-" %in% facts$words) outer_targets(facts$code)
  if (length(changed) > 0) {
    return(sprintf("they change `%s`", changed[[1]]))
  }
  found <- Position(isTRUE, Map(needs_caller, facts$calls, facts$heads))
  if (!is.na(found)) {
    sprintf("they call `%s()`", facts$heads[[found]])
  } else if (".GlobalEnv" %in% facts$words) {
    "they use `.GlobalEnv`"
  }
}

# Whether R itself made the closure, as ecdf() and binomial() do.
is_made_by_r <- function(f) {
  home <- topenv(environment(f), NULL)
  isNamespace(home) && is_part_of_r(home) && getNamespaceName(home) != "clmonte"
}

# These act on the session, the disk or a plot, or find things by names that only the run can tell.
session_functions <- c(
  "assign", "globalenv", "get", "get0", "mget", "exists", "parse", "str2lang", "str2expression",
  "source", "load", "library", "require", "attach", "options", "Sys.setenv", "setwd", ".Call", ".C",
  ".Fortran", "sink", "dump", "file", "gzfile", "file.append", "file.copy", "file.create",
  "file.remove", "file.rename", "dir.create", "unlink", "system", "system2", "fwrite", "ggsave",
  "plot", "lines", "points", "abline", "curve", "barplot", "image", "pdf", "png", "readline",
  "browser"
)

needs_caller <- function(call, name) {
  switch(name,
    cat = ,
    capture.output = "file" %in% names(call),
    dput = ,
    writeLines = length(call) > 2,
    hist = ,
    boxplot = !"plot" %in% names(call),
    do.call = ,
    match.fun = any(c("paste", "paste0", "sprintf") %in% all.names(call[2])),
    name %in% session_functions || startsWith(name, "write") || startsWith(name, "save")
  )
}

# The variables that `<<-` changes outside `code`. The function around it has the variables `own`,
# and those around that one have `outer`.
outer_targets <- function(code, outer = NULL, own = NULL) {
  if (!is.call(code)) {
    return(NULL)
  }
  if (head_name(code) == "function") {
    return(outer_targets(code[[3]], c(outer, own), c(names(code[[2]]), local_targets(code[[3]]))))
  }
  c(
    if (head_name(code) == "<<-") setdiff(assigned_name(code[[2]]), outer),
    unlist(lapply(as.list(code), outer_targets, outer, own))
  )
}

local_targets <- function(code) {
  if (is.call(code) && head_name(code) != "function") {
    c(
      if (head_name(code) %in% c("<-", "=", "for")) assigned_name(code[[2]]),
      unlist(lapply(as.list(code), local_targets))
    )
  }
}
