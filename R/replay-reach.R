# Finds out which of the functions that a task can reach lead to a draw. R/replay.R runs copies of
# those, and leaves all others as they are.
#
# A *node* stands for a closure or an environment. Its *links* are the outside values that it names
# and that hold more of the same. A closure whose environment is a namespace is a package's, and any
# other is the user's.

new_reach <- function() {
  list2env(parent = emptyenv(), list(
    nodes = list(), index = utils::hashtab("address"), strings = character(), named = character(),
    watches_seed = FALSE
  ))
}

# Kept for the session, by address: what is known of each body of code, and of each function of a
# package that leads to no draw.
remembered <- function(table, key, value) {
  if (is.null(reach_memory[[table]]) || utils::numhash(reach_memory[[table]]) > 2e4) {
    reach_memory[[table]] <- utils::hashtab("address")
  }
  if (!missing(value)) utils::sethash(reach_memory[[table]], key, value)
  utils::gethash(reach_memory[[table]], key)
}
reach_memory <- new.env()

# The node of `value`, once all that it reaches is known.
explored <- function(reach, value) {
  done <- known <- length(reach$nodes)
  node <- node_of(reach, value)
  while (done < length(reach$nodes)) {
    follow_links(reach, reach$nodes[[done <- done + 1]])
  }
  if (done > known) settle(reach, reach$nodes[(known + 1):done])
  node
}

node_of <- function(reach, value) {
  node <- utils::gethash(reach$index, value)
  if (is.null(node)) {
    node <- list2env(parent = emptyenv(), list(
      value = value, id = length(reach$nodes) + 1L, kind = node_kind(value), links = list(),
      to = integer(), reads_seed = FALSE, draws = FALSE, copied = FALSE, open = FALSE
    ))
    reach$nodes[[node$id]] <- node
    utils::sethash(reach$index, value, node)
  }
  node
}

node_kind <- function(value) {
  if (isS4(value)) {
    "other"
  } else if (is.environment(value)) {
    if (is_top_level(value)) "other" else "environment"
  } else if (!isNamespace(environment(value))) {
    "user"
  } else if (!is.null(random_function_name(value))) {
    "random"
  } else {
    if (is_part_of_r(environment(value))) "other" else "package"
  }
}

is_top_level <- function(scope) {
  identical(scope, emptyenv()) || identical(scope, topenv(scope, NULL)) ||
    !is.null(attr(scope, "name"))
}

# The environments with the user's own variables that code in `scope` can see.
user_scopes <- function(scope) {
  found <- list()
  while (!identical(scope, emptyenv())) {
    if (identical(scope, globalenv()) || !is_top_level(scope)) found <- c(found, scope)
    scope <- parent.env(scope)
  }
  found
}

follow_links <- function(reach, node) {
  verdict <- if (node$kind == "package") remembered("verdicts", node$value)
  if (!is.null(verdict)) {
    list2env(verdict, node)
    return()
  }
  if (node$kind == "environment") {
    node$links <- environment_links(node$value)
  } else if (node$kind %in% c("user", "package")) {
    node$facts <- code_facts(node$value)
    node$links <- if (node$kind == "user") user_links(node, reach) else package_links(node)
    node$links <- c(node$links, qualified_links(node), method_links(node))
    node$reads_seed <- ".Random.seed" %in% node$facts$words
    node$open <- looks_up_names(node)
  }
  for (k in seq_along(node$links)) {
    node$links[[k]]$to <- vapply(node$links[[k]]$code, function(x) node_of(reach, x)$id, 0L)
  }
  node$to <- unique(unlist(lapply(node$links, `[[`, "to")))
}

# `mode` says how the name is used: as a "value", a "function", a "method" or a package's "export".
new_link <- function(name, mode, value, code = contents_of(value, FALSE)$code) {
  if (length(code) > 0) list(list(name = name, mode = mode, value = value, code = code))
}

links_for <- function(items, link) unlist(lapply(items, link), FALSE, FALSE)

# An argument that is missing, or that fails, is left for the task to meet.
value_or_null <- function(code, scope) tryCatch(eval(code, scope), error = function(e) NULL)

# The environment where R finds `name` from `scope`, or NULL.
holder_of <- function(name, scope) {
  while (!identical(scope, emptyenv())) {
    if (exists(name, scope, inherits = FALSE)) {
      return(scope)
    }
    scope <- parent.env(scope)
  }
}

# Reading an active binding would run the user's code once too often.
variable_value <- function(name, scope) {
  holder <- holder_of(name, scope)
  if (!is.null(holder) && !bindingIsActive(name, holder)) {
    value_or_null(if (name == "...") quote(list(...)) else as.name(name), holder)
  }
}

function_value <- function(name, scope) {
  if (exists(name, scope)) value_or_null(call("get0", name, scope, "function"), baseenv())
}

environment_links <- function(scope) {
  links_for(setdiff(names(scope), "..."), function(name) {
    new_link(name, "value", variable_value(name, scope))
  })
}

# Like the compiler, this computes the arguments that a function captures before any task runs. A
# string in the code or in the data may name a function.
user_links <- function(node, reach) {
  home <- environment(node$value)
  strings <- node$facts$strings
  values <- links_for(node$facts$values, function(name) {
    value <- variable_value(name, home)
    contents <- contents_of(value, TRUE)
    strings <<- union(strings, contents$strings)
    new_link(name, "value", value, contents$code)
  })
  reach$strings <- union(reach$strings, strings)
  c(values, links_for(union(node$facts$called, strings), function(name) {
    new_link(name, "function", function_value(name, home))
  }))
}

package_links <- function(node) {
  found <- mget(node$facts$words, environment(node$value), "function", list(NULL), TRUE)
  links_for(names(Filter(is_from_namespace, found)), function(name) {
    new_link(name, "function", found[[name]], found[name])
  })
}

is_from_namespace <- function(f) typeof(f) == "closure" && isNamespace(environment(f))

# Within a package, `::` is followed only to the packages that it always loads.
qualified_links <- function(node) {
  home <- environment(node$value)
  loaded <- if (node$kind == "package") {
    c("base", "stats", getNamespaceName(home), names(getNamespaceImports(home)))
  }
  links_for(node$facts$exports, function(code) {
    if (is.null(loaded) || as.character(code[[2]]) %in% loaded) {
      value <- suppressMessages(value_or_null(code, baseenv()))
      if (is_from_namespace(value)) new_link(as.character(code[[3]]), "export", value)
    }
  })
}

# S3 methods are named by no code. R looks for them from the caller of the generic.
method_links <- function(node) {
  home <- environment(node$value)
  functions <- Filter(function(f) typeof(f) == "closure", lapply(node$links, `[[`, "value"))
  generics <- Filter(function(f) length(generic_name(f)) > 0, functions)
  registered <- links_for(unique(generics), function(f) registered_links(f, home, node$kind))
  if (node$kind == "package") {
    return(registered)
  }
  prefixes <- c(node$facts$called, vapply(generics, generic_name, ""), names(generic_groups))
  visible <- unique(unlist(lapply(user_scopes(home), ls, pattern = ".[.].", sorted = FALSE)))
  c(registered, links_for(with_prefix(visible, prefixes), function(name) {
    new_link(name, "method", function_value(name, home))
  }))
}

with_prefix <- function(names, generics) {
  names <- as.character(names)
  names[Reduce(`|`, lapply(paste0(generics, "."), startsWith, x = names), FALSE)]
}

generic_name <- function(f) {
  name <- if (!isS4(f)) remembered("generics", f)
  if (is.null(name)) name <- remembered("generics", f, as.character(dispatched_name(body(f))))
  name
}

# Of the methods for one of R's own generics, only the user's and the library's count. Otherwise
# the draws would depend on which packages happen to be loaded.
registered_links <- function(generic, home, kind) {
  package <- topenv(environment(generic), NULL)
  table <- package[[".__S3MethodsTable__."]]
  of_r <- isNamespace(package) && is_part_of_r(package)
  if (is.null(table) || of_r && kind == "package") {
    return(NULL)
  }
  links_for(with_prefix(names(table), generic_name(generic)), function(name) {
    method <- followed_method(name, table, package, of_r, kind)
    if (!is.null(method)) new_link(name, "method", c(get0(name, home, "function"), method)[[1]])
  })
}

# The method of that `name` in the `table` of a generic's package, or NULL if it doesn't count.
followed_method <- function(name, table, package, of_r, kind) {
  if (name %in% random_names()) {
    return(table[[name]])
  }
  # A package registers a promise, which substitute() leaves unforced.
  method <- if (of_r) do.call(substitute, list(as.name(name), table)) else table[[name]]
  if (typeof(method) == "closure") {
    own <- identical(environment(method), package) && !of_r
    if (own || kind == "user" && !is_from_namespace(method)) method
  }
}

# Marks the `fresh` nodes: those that `draws`, and those that must be `copied`.
settle <- function(reach, fresh) {
  field <- function(name) unlist(lapply(reach$nodes, `[[`, name))
  kind <- field("kind")
  to <- lapply(reach$nodes, `[[`, "to")
  from <- rep(seq_along(to), lengths(to))
  to <- unlist(to)
  # A package that keeps `.Random.seed`, as boot() does, may repeat its draws from that after the
  # task has ended. So it gets R's generator.
  reads_seed <- with_callers(field("reads_seed"), from, to)
  reach$watches_seed <- any(reads_seed)
  opaque <- reads_seed & kind == "package"
  to <- to[!opaque[from]]
  from <- from[!opaque[from]]
  # A name that is looked up may be that of a random function. A package's function is taken to do
  # so only if the user's code names it.
  open <- field("open") & !opaque
  direct <- kind == "user" | seq_along(kind) %in% to[kind[from] != "package"]
  certain <- with_callers(kind == "random", from, to)
  inner <- kind[from] == "package"
  draws <- certain | open & direct
  draws <- with_callers(draws, from[!inner], to[!inner])
  for (node in fresh) {
    node$draws <- draws[[node$id]]
    node$reads_seed <- reads_seed[[node$id]]
    if (node$kind == "package" && !certain[[node$id]] && !open[[node$id]]) {
      remembered("verdicts", node$value, list(reads_seed = node$reads_seed))
    }
  }
  if (any(draws)) {
    needs <- special_needs(reach, fresh)
    copied <- with_callers(draws | field("copied") | needs, from[!inner], to[!inner])
    for (node in fresh) node$copied <- copied[[node$id]]
  }
}

# `marked`, and all that lead to one of those along the edges.
with_callers <- function(marked, from, to) {
  repeat {
    more <- from[marked[to] & !marked[from]]
    if (length(more) == 0) {
      return(marked)
    }
    marked[more] <- TRUE
  }
}

link_is <- function(link, mark, reach) any(vapply(reach$nodes[link$to], `[[`, NA, mark))

drawing_names <- function(node, reach) {
  vapply(Filter(function(link) link_is(link, "draws", reach), node$links), `[[`, "", "name")
}

# Which nodes need a copy although they name no draw. They may find one through a string or in an
# environment, compute drawing arguments, or ask for the environment of a copy.
special_needs <- function(reach, fresh) {
  of_kind <- function(nodes, kinds) Filter(function(node) node$kind %in% kinds, nodes)
  users <- of_kind(reach$nodes, "user")
  reach$named <- intersect(reach$strings, unlist(lapply(users, drawing_names, reach)))
  fields <- unlist(lapply(of_kind(reach$nodes, "environment"), drawing_names, reach))
  by_name <- if (length(reach$named) > 0) c("do.call", "match.fun", functions_with("calls"))
  by_field <- c(fields, if (any(fields %in% reach$strings)) "[[")
  lazy <- any(vapply(users, passes_draws, NA, reach))
  needs <- logical(length(reach$nodes))
  for (node in of_kind(fresh, "user")) {
    uses <- function(names) any(names %in% node$facts$words)
    node$open <- node$open | uses(by_name)
    node$reads_fields <- uses(by_field) & uses(c("$", "[["))
    node$unordered <- unordered_calls(node, reach, lazy)
    needs[node$id] <- any(
      node$open, node$reads_fields, length(node$unordered) > 0, uses(c("environment", "parent.env"))
    )
  }
  for (node in of_kind(fresh, "package")) {
    if (node$draws) node$unordered <- unordered_calls(node, reach, FALSE)
  }
  needs
}
