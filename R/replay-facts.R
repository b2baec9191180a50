# What can be told from the code of one function.

# An environment with these fields, which are computed when first used:
#   words     all names and strings
#   calls     all calls, and `heads`, the names of their functions without any package
#   exports   the calls of `::` and `:::`
#   values    the variables that it may read from outside, and `called`, the same for functions
#   strings   the strings that it holds
#   assigned  the variables that it may change outside itself
code_facts <- function(f) {
  facts <- remembered("facts", body(f))
  if (is.null(facts) || !identical(facts$formals, formals(f))) {
    facts <- remembered("facts", body(f), new_facts(formals(f), body(f)))
  }
  facts
}

new_facts <- function(formals, body) {
  code <- call("function", formals, body)
  parts <- parts_of_code(code)
  words <- parts$words
  calls <- parts$calls
  delayedAssign("heads", vapply(calls, head_name, ""))
  with_head <- function(names) if (any(names %in% words)) calls[heads %in% names]
  delayedAssign("exports", unique(with_head(c("::", ":::"))))
  delayedAssign("outside", mentioned(code))
  delayedAssign("values", unique(unname(outside[names(outside) == "value"])))
  delayedAssign("called", unique(unname(outside[names(outside) == "function"])))
  delayedAssign("strings", intersect(words, unlist(lapply(calls, function(call) {
    Filter(is.character, c(as.list(call), if (is.pairlist(call[2][[1]])) as.list(call[2][[1]])))
  }))))
  delayedAssign("assigned", c(
    vapply(with_head("<<-"), function(call) assigned_name(call[[2]]), ""),
    if ("assign" %in% words) strings
  ))
  environment()
}

head_name <- function(call) {
  head <- call[[1]]
  if (is.call(head) && head_name(head) %in% c("::", ":::")) head <- head[[3]]
  if (is.name(head)) as.character(head) else ""
}

assigned_name <- function(target) {
  if (is.call(target) && length(target) > 1) assigned_name(target[[2]]) else as.character(target)[1]
}

# The calls that find a function or a variable by a name that only the run can tell. `known` are the
# names that are sure to be functions.
computed_lookups <- function(facts, known = character()) {
  is_computed <- function(call) {
    if (length(call) < 2) {
      return(FALSE)
    }
    if (is.call(call[[2]])) {
      !head_name(call[[2]]) %in% c("function", "::", ":::")
    } else {
      is.name(call[[2]]) && !as.character(call[[2]]) %in% known
    }
  }
  Filter(is_computed, facts$with_head(c("do.call", "match.fun", "get", "get0", "mget")))
}

evaluating_functions <- c("eval", "evalq", "eval.parent", "source", "sys.source")

looks_up_names <- function(node) {
  facts <- node$facts
  if (node$kind == "package") {
    is_argument <- function(call) any(all.names(call[[2]]) %in% names(facts$formals))
    return(any(vapply(computed_lookups(facts), is_argument, NA)))
  }
  home <- environment(node$value)
  lookups <- computed_lookups(facts)
  if (length(lookups) > 0) {
    known <- Filter(function(name) is.function(variable_value(name, home)), facts$values)
    lookups <- computed_lookups(facts, known)
  }
  length(lookups) > 0 || any(evaluating_functions %in% facts$called)
}
