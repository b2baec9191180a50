# Runs one `for` of a script. docs/scripts.md has the outline.
#
# A *loop* is an environment with the `env` where it runs, its `body`, and the `items` of each of its
# variables, of which a grid has several. Of its `total` rounds, `done` have run. It has `ended` once
# a round breaks. Each way to run rounds goes on from `done`, as far as it can.

run_for <- function(site) {
  env <- parent.frame()
  if (is.null(site$items_code)) site$items_code <- script_code(site$code[[3]])
  items <- evaluate(site$items_code, env)
  if (!is_moving() || !typeof(items) %in% vector_types || length(items) == 0) {
    run_plainly(site, items, env)
  } else {
    within_loop(move_loop(site, new_loop(site$code, items, env)))
  }
  invisible()
}

new_loop <- function(code, items, env) {
  name <- as.character(code[[2]])
  flow <- flow_of(code[[4]], name)
  list2env(parent = emptyenv(), list(
    env = env, body = code[[4]], items = stats::setNames(list(loop_items(items)), name),
    total = length(items), done = 0, ended = FALSE, drew = FALSE, label = loop_label(code),
    found = survey(code[[4]], env, c(flow$read, flow$called))
  ))
}

loop_label <- function(code) {
  sprintf("for (%s in %s)", deparse(code[[2]]), short_code(code[[3]], 30))
}

loop_items <- function(items) {
  if (is.factor(items)) {
    as.character(items)
  } else if (is.null(attributes(items))) {
    items
  } else {
    `attributes<-`(items, NULL)
  }
}

# The values of the loop's variables in round `k`.
round_items <- function(loop, k) Map(`[[`, loop$items, grid_places(loop, k))

# For each variable, the position of its item in the rounds `k`. The last one varies fastest.
grid_places <- function(loop, k) {
  sizes <- lengths(loop$items)
  if (length(sizes) == 1) {
    return(list(k))
  }
  Map(function(size, stride) (k - 1) %/% stride %% size + 1, sizes, grid_strides(sizes))
}

grid_strides <- function(sizes) rev(cumprod(rev(c(sizes[-1], 1))))

# Statements that set the loop's variables for the round whose number is the code `k`. `items` is
# code for the list of them.
item_statements <- function(loop, k, items) {
  sizes <- lengths(loop$items)
  lapply(seq_along(sizes), function(d) {
    own <- call("[[", items, d)
    place <- bquote(.(k) - 1L)
    for (inner in seq_along(sizes)[-seq_len(d)]) place <- bquote(
      .(place) %/% length(.(items)[[.(inner)]])
    )
    place <- if (length(sizes) == 1) k else bquote(.(place) %% length(.(own)) + 1L)
    call("<-", as.name(names(sizes)[d]), call("[[", own, place))
  })
}

note_round <- function(error, loop, k) {
  items <- if (!is.na(k)) Filter(function(x) is.atomic(x) && length(x) == 1, round_items(loop, k))
  note_failure(error, loop$label, k, sprintf("%s = %s", names(items), vapply(items, format, "")))
}

is_over <- function(loop) loop$ended || loop$done >= loop$total

move_loop <- function(site, loop) {
  generator <- globalenv()$.Random.seed
  loop$seed <- random_state()
  # A loop that proves to draw nothing gives its seed back.
  on.exit(if (!loop$drew && !is.null(loop$seed)) put_seed(generator))
  loop$draws <- may_draw(loop$found)
  if (!loop$draws) {
    run_undrawn(site, loop, generator)
  }
  if (is_over(loop)) {
    return()
  }
  if (loop$done == 0 || !loop$draws) widen_to_grid(loop)
  loop$notes <- new_notes()
  cause <- with_notes(list(notes = loop$notes), run_on_device(loop))
  if (is_over(loop)) {
    return()
  }
  if (loop$draws) {
    why <- reason_to_stay(loop$label, cause)
    noting_rounds(loop, "in R", why, rounds_in_r(loop, loop$total))
  } else {
    why <- if (inherits(cause, "condition")) refusal_reason(cause) else cause
    noting_rounds(loop, "in R", paste("as", why), finish_plainly(site, loop))
  }
}

put_seed <- function(seed) {
  if (is.null(seed)) drop_seed() else assign(".Random.seed", seed, globalenv())
}

# Adds to the summary the rounds that `code` runs, even if it fails. `why` is computed afterwards.
noting_rounds <- function(loop, how, why, code) {
  start <- loop$done
  on.exit(if (loop$done > start) note_loop(loop$label, loop$done - start, how, why))
  code
}

# Tries the ways to run on the device, best first. Gives the cause if rounds are left.
run_on_device <- function(loop) {
  cause <- trace_variables(loop)
  if (!is.null(cause)) {
    return(cause)
  }
  split <- split_loop(loop)
  is_light <- isTRUE(split$is_light)
  if (!loop$draws) {
    # Which numbers are drawn must not depend on the time that the first rounds took.
    if (explored(new_reach(), as.function(list(loop$body), loop$env))$draws) {
      return("a package's function may draw in it")
    }
    return(
      if (is_light) run_side_by_side(loop, split, FALSE) else "its rounds depend on each other"
    )
  }
  ways <- c(
    if (is_light) function() run_side_by_side(loop, split, FALSE),
    function() run_in_order(loop),
    if (!is.null(split) && scripts$current$fallback) {
      function() {
        run_side_by_side(
          loop, split, !reads_outside(split, loop) && !has_effect(loop_task(loop, split))
        )
      }
    }
  )
  for (way in ways) {
    refusal <- if (!is_over(loop)) way()
    if (is.null(cause)) cause <- refusal
  }
  cause
}

# The job for some `task` of the loop, with R's `help` or without.
loop_job <- function(loop, task, total, help) {
  job <- task_job(task, total, scripts$current$type, loop$seed)
  job <- with_fallback(job, help, NULL)
  job$notes <- loop$notes
  job
}

# Takes in the loops within this one, for as long as they form a grid. That depends on the form of
# the code and not on what the device can run, since it decides which stream a round gets.
widen_to_grid <- function(loop) {
  noisy <- noisy_words(loop$found)
  assigned <- c(names(loop$items), flow_of(loop$body)$assigned)
  leading <- list()
  repeat {
    statements <- c(leading, statements_of(loop$body))
    inner <- if (length(statements) > 0) statements[[length(statements)]]
    leading <- statements[-length(statements)]
    items <- if (is_grid_level(inner, leading, loop, c(noisy, assigned))) {
      tryCatch(evaluate(inner[[3]], loop$env), condition = function(e) NULL)
    }
    if (!typeof(items) %in% vector_types || length(items) == 0) break
    loop$items[[as.character(inner[[2]])]] <- loop_items(items)
    loop$total <- as.double(loop$total) * length(items)
    loop$done <- loop$done * length(items)
    loop$label <- paste(loop$label, loop_label(inner))
    loop$body <- block_of(leading, statements_of(inner[[4]]))
    leading <- list()
  }
}

lookup_heads <- c("[", "[[", "$", "(", "+", "-", "*", "/", "^", "sqrt", "length", "nrow", "ncol")
sequence_heads <- c(lookup_heads, ":", "c", "seq", "seq_len", "seq_along", "names", "list", "dim")

is_grid_level <- function(inner, leading, loop, changing) {
  if (!is.call(inner) || head_name(inner) != "for" || has_exit(inner[[4]], "break")) {
    return(FALSE)
  }
  own <- flow_of(inner)
  set <- c(own$assigned, own$outer, changed_by_helpers(loop$found))
  is_fixed <- function(code, heads, changing) {
    flow <- flow_of(code)
    all(intersect(flow$called, all.names(code)) %in% heads) && !any(flow$read %in% changing)
  }
  targets <- vapply(leading, plain_target, "")
  is_lookup <- function(k) {
    is_fixed(leading[[k]][[3]], lookup_heads, c(set, targets[k:length(targets)]))
  }
  all(nzchar(targets)) && !any(c(targets, names(loop$items)) %in% set) &&
    !any(targets %in% names(loop$items)) && all(vapply(seq_along(leading), is_lookup, NA)) &&
    is_fixed(inner[[3]], sequence_heads, c(changing, set))
}

# The variable that a statement such as `x <- value` assigns, or "".
plain_target <- function(code) {
  is_plain <- is.call(code) && head_name(code) %in% c("<-", "=") && is.name(code[[2]])
  if (is_plain) as.character(code[[2]]) else ""
}

changed_by_helpers <- function(found) {
  unlist(lapply(found$parts[-1], function(part) function_flow(part$fun)$outer))
}

# These read or write variables by names that the code doesn't show, or change the session.
opaque_words <- c(
  "assign", "delayedAssign", "makeActiveBinding", "get", "get0", "mget", "exists", "eval", "evalq",
  "eval.parent", "source", "load", "rm", "remove", "ls", "list2env", "attach", "detach", "options",
  "environment", "parent.frame", "sys.call", "sys.function", "sys.frame", "globalenv", "on.exit",
  "missing", "nargs", "match.call", "as.formula", "reformulate", "save", ":=", "browser", "library",
  "Sys.setenv", "RNGkind", "glue", "str_glue", "UseMethod"
)
# Within a helper, these concern its own frame.
own_frame_words <- c(
  "missing", "nargs", "match.call", "sys.call", "on.exit", "rm", "UseMethod", "environment",
  "as.formula", "reformulate", "library"
)

# Finds what the rounds hand on. Gives the cause if that can't be told. The loop gets:
#   helpers  definitions of the user's functions that use the loop's variables, to be put in a task
#   through  for each name that leads to a helper, the variables that it uses
#   flow     as flow_of() gives it
#   carried  variables that a round may get from an earlier one
#   states   variables that hold environments, which any call may change
trace_variables <- function(loop) {
  cause <- opaque_cause(loop$found)
  if (!is.null(cause)) {
    return(cause)
  }
  own <- flow_of(loop$body)
  changed <- c(names(loop$items), own$assigned, own$outer, changed_by_helpers(loop$found))
  is_state <- function(x) any(vapply(contents_of(x, FALSE)$code, is.environment, NA))
  loop$states <- unlist(
    lapply(loop$found$parts, function(part) names(Filter(is_state, part$values)))
  )
  loop$helpers <- loop$through <- list()
  values <- unlist(lapply(loop$found$parts, `[[`, "values"), FALSE)
  for (k in which(!duplicated(values) | !duplicated(names(values)))) {
    cause <- trace_helpers(loop, names(values)[k], values[[k]], changed)
    if (!is.null(cause)) {
      return(cause)
    }
  }
  loop$flow <- flow_of(loop$body, names(loop$items), loop$through)
  # A call passes over a variable that is no function, as in `sd <- sd(x)`.
  functions <- names(Filter(is.function, loop$found$parts[[1]]$values))
  used <- c(loop$flow$read, intersect(loop$flow$called, functions))
  loop$carried <- intersect(used, changed)
  NULL
}

opaque_cause <- function(found) {
  for (k in seq_along(found$parts)) {
    part <- found$parts[[k]]
    words <- intersect(
      part$words, if (k == 1) opaque_words else setdiff(opaque_words, own_frame_words)
    )
    words <- Filter(function(word) has_call(part$code, word, NULL), words)
    if (length(words) > 0 || any(c(".GlobalEnv", ".Random.seed") %in% part$words)) {
      return(
        if (length(words) > 0) sprintf("it calls `%s()`", words[1]) else "it uses the workspace"
      )
    }
  }
}

# A helper that is defined beside the loop sees its variables. In a task, only a local function does.
trace_helpers <- function(loop, name, value, changed) {
  helpers <- Filter(is_users_function, contents_of(value, FALSE)$code)
  parts <- unlist(lapply(helpers, function(f) survey(f)$parts), FALSE)
  seen <- unlist(lapply(parts, variables_seen, loop, changed))
  hidden <- unlist(lapply(parts, function(part) {
    c(function_flow(part$fun)$outer, intersect(names(part$values), loop$states))
  }))
  if (length(c(seen, hidden)) > 0) {
    loop$through[[name]] <- unique(c(seen, hidden, loop$through[[name]]))
  }
  if (length(seen) == 0) {
    return(NULL)
  }
  is_beside <- is.function(value) && identical(environment(value), loop$env) &&
    identical(loop$env[[name]], value) && !name %in% changed &&
    !name %in% unlist(lapply(loop$found$parts, `[[`, "methods"))
  if (!is_beside) {
    return(sprintf("`%s` uses the loop's variable `%s`", name, seen[1]))
  }
  loop$helpers[[name]] <- call("<-", as.name(name), call("function", formals(value), body(value)))
  NULL
}

# Those of the `changed` variables of the loop that a function may find there.
variables_seen <- function(part, loop, changed) {
  flow <- function_flow(part$fun)
  names <- c(flow$read, intersect(flow$called, names(part$values)))
  Filter(function(name) {
    scope <- part$home
    while (!identical(scope, loop$env) && !is_top_level(scope) && !has_variable(scope, name)) {
      scope <- parent.env(scope)
    }
    identical(scope, loop$env)
  }, intersect(names, changed))
}
