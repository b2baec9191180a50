# The copies of code that withGpu() runs. docs/scripts.md has the outline.
#
# A loop statement, or a call that may lead to a loop, is replaced by a *site*: a call of one of
# the run_*() functions, which decides what to do once it can see the variables. A call keeps its
# own code, since R makes labels of that. It is evaluated in a *mask*, an environment in front of
# the real one, where a name such as `sapply` or `simulate` stands for a version that moves loops.

# The code in these is not run, or not in the environment of the call.
quoting_heads <- c("function", "quote", "bquote", "substitute", "expression", "alist", "~")
own_scope_heads <- c(
  quoting_heads, "replicate", "replicateGpu", "estimateGpu", "future_replicate", "pbreplicate",
  "rerun", "%do%", "%dopar%"
)

# These act on the frame that calls them, so a mask would come in their way.
frame_heads <- c(
  "<-", "=", "<<-", "for", "while", "repeat", "break", "next", "return", "assign", "delayedAssign",
  "rm", "remove", "ls", "exists", "load", "save", "on.exit", "missing", "nargs", "match.arg",
  "match.call", "sys.call", "sys.function", "parent.frame", "environment", "UseMethod",
  "NextMethod", "Recall", "browser"
)

# Whether the code calls one of `heads`, other than within a call of one of `apart`.
has_call <- function(code, heads, apart = own_scope_heads) {
  if (!is.call(code) || !any(heads %in% all.names(code))) {
    return(FALSE)
  }
  head <- head_name(code)
  head %in% heads || !head %in% apart && any(vapply(as.list(code), has_call, NA, heads, apart))
}

# The call, with `change` applied to those of its arguments that are calls.
with_arguments <- function(code, change, ..., positions = seq_along(code)[-1]) {
  for (k in positions) {
    if (is.call(code[[k]])) code[k] <- list(change(code[[k]], ...))
  }
  code
}

new_site <- function(run, code) as.call(list(run, list2env(list(code = code), parent = emptyenv())))

script_code <- function(code) {
  if (!is.call(code) || head_name(code) %in% quoting_heads) {
    return(code)
  }
  switch(head_name(code),
    "for" = new_site(run_for, code),
    "while" = ,
    "repeat" = new_site(run_while, code),
    "<-" = ,
    "=" = ,
    "<<-" = with_arguments(code, script_code, positions = 3),
    if (is_primitive_call(code)) {
      with_arguments(code, script_code)
    } else {
      new_site(if (has_call(code, frame_heads)) run_arguments else run_call, code)
    }
  )
}

is_primitive_call <- function(code) {
  is.name(code[[1]]) && is.primitive(baseenv()[[as.character(code[[1]])]])
}

# R compiles the loops of a function, and those at the top level, but none that eval() meets. As an
# argument, the loop can return() from its function.
compiled <- function(code, env) {
  if (compiler::enableJIT(-1) == 0 || "browser" %in% all.names(code)) {
    return(code)
  }
  if (has_call(code, c("return", "break", "next"))) code <- as.call(list(identity, code))
  compiler::compile(code, env, list(suppressAll = TRUE))
}

run_while <- function(site) {
  env <- parent.frame()
  if (is_moving() && has_drawing_loop(survey(site$code, env))) {
    if (is.null(site$moving)) site$moving <- with_arguments(site$code, script_code)
    evaluate(site$moving, env)
  } else {
    if (is.null(site$plain)) site$plain <- compiled(site$code, env)
    evaluate(site$plain, env)
  }
  invisible()
}

# For a call such as system.time() or tryCatch(), whose arguments are statements.
run_arguments <- function(site) {
  env <- parent.frame()
  code <- site$code
  if (!is_moving() || !any(loop_words() %in% all.names(code)) && !has_loop(survey(code, env))) {
    return(evaluate(code, env))
  }
  if (is.null(site$moving)) site$moving <- with_arguments(code, script_code)
  code <- site$moving
  if (is.name(code[[1]])) {
    own <- function_value(as.character(code[[1]]), env)
    stand_in <- if (is.function(own)) moving_version(own, as.character(code[[1]]))
    if (!is.null(stand_in) && !identical(stand_in, own)) code[[1]] <- stand_in
  }
  evaluate(code, env)
}

run_call <- function(site) {
  env <- parent.frame()
  stand_ins <- if (is_moving()) stand_ins_for(site, env)
  if (length(stand_ins) == 0) {
    return(evaluate(site$code, env))
  }
  run <- scripts$current
  mask <- list(home = env, names = list2env(stand_ins, parent = env), front = new.env(FALSE, env))
  attr(mask$front, "clmonte_home") <- env
  masks <- run$masks
  on.exit({
    run$masks <- masks
    switch_mask(mask, FALSE)
    attr(mask$front, "clmonte_home") <- NULL
    # What a function has assigned in its caller's frame belongs in the real one.
    list2env(as.list(mask$front, all.names = TRUE), env)
    rm(list = names(mask$front), envir = mask$front)
  })
  run$masks <- c(masks, list(mask))
  switch_mask(mask, TRUE)
  result <- withVisible(evaluate(site$code, mask$front))
  value <- if (utils::numhash(run$originals) > 0) original(result$value) else result$value
  if (result$visible) value else invisible(value)
}

switch_mask <- function(mask, on) `parent.env<-`(mask$front, if (on) mask$names else mask$home)

unmasked <- function(env) if (is.null(attr(env, "clmonte_home"))) env else attr(env, "clmonte_home")

# These compile the user's functions, and so must see them as they are.
family_names <- c(
  "sapplyGpu", "lapplyGpu", "vapplyGpu", "mapplyGpu", "replicateGpu", "estimateGpu", "explainGpu",
  "studyGpu"
)

# The variables of the mask for a call. Where no loop draws, only a function that is called once
# gets a stand-in, so that code with nothing to move keeps its speed.
stand_ins_for <- function(site, env) {
  found <- survey(site$code, env)
  own <- found$parts[[1]]
  if (!has_loop(found) || any(family_names %in% own$words)) {
    return(NULL)
  }
  names <- if (has_drawing_loop(found)) {
    c(own$words, own$methods)
  } else if ((site$visits <- sum(site$visits, 1)) <= 4) {
    called_once(site$code)
  }
  stand_in <- function(name) {
    value <- own$values[[name]]
    if (is.null(value) && name %in% loop_words()) value <- function_value(name, env)
    moving <- with_closures(value, function(f) moving_version(f, name))
    if (!identical(moving, value)) moving
  }
  stand_ins <- lapply(stats::setNames(nm = setdiff(as.character(names), "")), stand_in)
  has_export <- all("::" %in% own$words, any(names %in% loop_words()))
  c(Filter(Negate(is.null), stand_ins), if (has_export) list(`::` = moving_export))
}

called_once <- function(code) {
  literals <- Filter(function(call) head_name(call) %in% quoting_heads, parts_of_code(code)$calls)
  setdiff(vapply(parts_of_code(code)$calls, head_name, ""), unlist(lapply(literals, all.names)))
}

moving_export <- function(package, name) {
  name <- as.character(substitute(name))
  value <- getExportedValue(as.character(substitute(package)), name)
  if (is_from_namespace(value)) moving_version(value, name) else value
}

# A stand-in for one of the functions in R/script-maps.R, a copy of a user's function that leads to
# a loop, or else `f` itself.
moving_version <- function(f, name) {
  run <- scripts$current
  if (is.null(run) || typeof(f) != "closure" || !is.null(utils::gethash(run$originals, f))) {
    return(f)
  }
  copy <- utils::gethash(run$copies, f)
  if (is.null(copy)) copy <- if (is_from_namespace(f)) map_stand_in(f, name) else moving_copy(f)
  if (is.null(copy)) {
    return(f)
  }
  utils::sethash(run$originals, copy, f)
  utils::sethash(run$copies, f, copy)
}

moving_copy <- function(f) {
  if (!isS4(f) && !isdebugged(f) && has_loop(survey(f))) {
    copy <- as.function(c(formals(f), list(script_code(body(f)))), environment(f))
    `attributes<-`(copy, attributes(f))
  }
}

# The user's own functions in place of their copies.
original <- function(x) {
  originals <- scripts$current$originals
  if (is.null(originals)) x else with_closures(x, function(f) utils::gethash(originals, f, f))
}
