# Which variables some code reads before it has surely assigned them. A loop hands on to its next
# round those of them that it also assigns.

# An environment with these names:
#   read      variables that may be read from outside the code, and strings, which may name some
#   passed    those of them that are a whole argument or value, and so may be functions
#   called    functions that may come from outside
#   assigned  variables that the code may assign where it runs
#   outer     variables that it may change with `<<-`
#   sure      variables that are assigned by its end, with those that were `sure` at its start
# `through` lists the variables that are read by a use of some name, such as that of a helper.
flow_of <- function(code, sure = character(), through = list()) {
  known <- if (is.call(code)) remembered("flows", code)
  for (flow in known) {
    if (identical(flow$start, sure) && identical(flow$through, through)) {
      return(flow)
    }
  }
  flow <- list2env(
    list(code = code, start = sure, through = through, depth = 0), parent = emptyenv()
  )
  flow$sure <- follow(code, sure, flow)
  if (is.call(code)) remembered("flows", code, c(flow, utils::head(known, 3)))
  flow
}

function_flow <- function(f) {
  flow <- remembered("function flows", body(f))
  if (is.null(flow) || !identical(flow$code[[2]], formals(f))) {
    flow <- flow_of(call("function", formals(f), body(f)))
    remembered("function flows", body(f), flow)
  }
  flow
}

note_use <- function(name, sure, flow, field = "read") {
  if (!name %in% flow[[field]] && (field == "called" || !name %in% sure)) {
    flow[[field]] <- c(flow[[field]], name)
  }
  if (length(flow$through) > 0) flow$read <- union(flow$read, setdiff(flow$through[[name]], sure))
}

# Goes through the code in R's order, and gives the variables that are then sure.
follow <- function(code, sure, flow) { # nolint: cyclocomp_linter. One case for each form.
  if (!is.call(code)) {
    if (is.name(code) && nzchar(name <- as.character(code))) {
      note_use(if (startsWith(name, "..")) sub("^[.][.][0-9]+$", "...", name) else name, sure, flow)
    } else if (is_word(code)) {
      note_use(code, sure, flow, "called")
    }
    return(sure)
  }
  head <- head_name(code)
  if (is.name(code[[1]])) note_use(head, sure, flow, "called") else follow(code[[1]], sure, flow)
  switch(head,
    "{" = ,
    "(" = {
      for (k in seq_along(code)[-1]) sure <- follow(code[[k]], sure, flow)
      sure
    },
    "<-" = ,
    "=" = ,
    "<<-" = follow_assignment(code, sure, flow),
    "if" = follow_branches(code, sure, flow),
    "for" = ,
    "while" = ,
    "repeat" = follow_loop(code, sure, flow),
    "$" = ,
    "@" = follow(code[[2]], sure, flow),
    "::" = ,
    ":::" = sure,
    "function" = {
      follow_apart(c(as.list(code[[2]]), list(code[[3]])), c(sure, names(code[[2]])), flow)
      sure
    },
    {
      arguments <- as.list(code)[-1]
      note_passed(arguments, head, sure, flow)
      if (head %in% c(own_scope_heads, "local", "with", "within")) {
        follow_apart(arguments, sure, flow)
      } else {
        # An argument may never be computed, or only in part.
        for (k in seq_along(arguments)) follow(arguments[[k]], sure, flow)
      }
      sure
    }
  )
}

is_word <- function(x) is.character(x) && length(x) == 1 && isTRUE(nchar(x, "bytes") %in% 1:256)

note_passed <- function(arguments, head, sure, flow) {
  own <- if (nzchar(head)) baseenv()[[head]]
  if (!is.primitive(own) || head %in% c("list", "c", "switch", "return")) {
    names <- as.character(arguments[vapply(arguments, is.name, NA)])
    flow$passed <- c(flow$passed, names[!names %in% sure])
  }
}

# For code with variables of its own.
follow_apart <- function(parts, sure, flow) {
  flow$depth <- flow$depth + 1
  for (k in seq_along(parts)) follow(parts[[k]], sure, flow)
  flow$depth <- flow$depth - 1
}

follow_assignment <- function(code, sure, flow) {
  if (is.name(code[[3]])) note_passed(list(code[[3]]), "", sure, flow)
  sure <- follow(code[[3]], sure, flow)
  target <- code[[2]]
  name <- assigned_name(target)
  if (is.call(target)) follow(target, sure, flow)
  while (is.call(target)) {
    note_use(paste0(head_name(target), "<-"), sure, flow, "called")
    target <- target[[2]]
  }
  if (head_name(code) == "<<-") {
    note_use(name, if (flow$depth > 0) sure, flow)
    if (flow$depth == 0 || !name %in% sure) flow$outer <- union(flow$outer, name)
    return(sure)
  }
  if (flow$depth == 0) flow$assigned <- union(flow$assigned, name)
  c(sure, name)
}

follow_branches <- function(code, sure, flow) {
  sure <- follow(code[[2]], sure, flow)
  yes <- follow(code[[3]], sure, flow)
  no <- if (length(code) > 3) follow(code[[4]], sure, flow) else sure
  if (leaves(code[[3]])) {
    no
  } else {
    if (length(code) > 3 && leaves(code[[4]])) yes else yes[yes %in% no]
  }
}

# Whether the code never comes to its end.
leaves <- function(code) {
  is.call(code) && (head_name(code) %in% c("next", "break", "return", "stop") ||
    head_name(code) == "{" && leaves(code[[length(code)]]))
}

follow_loop <- function(code, sure, flow) {
  head <- head_name(code)
  if (head != "repeat") sure <- follow(code[[length(code) - 1]], sure, flow)
  if (head == "for") {
    if (flow$depth == 0) flow$assigned <- union(flow$assigned, as.character(code[[2]]))
    sure <- c(sure, as.character(code[[2]]))
  }
  # The first round is sure to run, up to a way out of it.
  runs <- head == "repeat" || head == "for" && is.call(code[[3]]) && head_name(code[[3]]) == ":"
  within <- sure
  for (statement in statements_of(code[[length(code)]])) {
    within <- follow(statement, within, flow)
    runs <- runs && !has_exit(statement)
    if (runs) sure <- within
  }
  sure
}

statements_of <- function(code) {
  if (is.call(code) && identical(code[[1]], quote(`{`))) as.list(code)[-1] else list(code)
}

block_of <- function(...) as.call(c(quote(`{`), ...))

# Whether the body of a loop may end its round early.
has_exit <- function(code, exits = c("break", "next")) {
  has_call(code, exits, c(own_scope_heads, "for", "while", "repeat"))
}

# The code, which now also sets the variable `flags[[name]]` wherever it assigns `name`.
with_flags <- function(code, flags) {
  if (!is.call(code) || head_name(code) %in% c(own_scope_heads, "local", "with", "within") ||
    !any(names(flags) %in% all.names(code))) {
    return(code)
  }
  head <- head_name(code)
  code <- with_arguments(code, with_flags, flags)
  name <- if (head %in% c("<-", "=", "for") && !is.call(code[[2]])) as.character(code[[2]])
  if (!isTRUE(name %in% names(flags))) {
    return(code)
  }
  set <- call("<-", as.name(flags[[name]]), TRUE)
  if (head == "for") block_of(set, code) else block_of(code, set, as.name(name))
}

# The body of a loop, which now runs the statement `note` before it leaves by one of the `exits`.
before_exits <- function(code, note, exits = "break") {
  if (is.call(code) && head_name(code) %in% exits) {
    return(block_of(note, code))
  }
  if (has_exit(code, exits)) with_arguments(code, before_exits, note, exits) else code
}

# The variable that a statement such as `x <- value` assigns, or "".
plain_target <- function(code) {
  is_plain <- is.call(code) && head_name(code) %in% c("<-", "=") && is.name(code[[2]])
  if (is_plain) as.character(code[[2]]) else ""
}
