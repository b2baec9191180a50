# A compiled task computes the arguments of R's functions from left to right. Some, like replace(),
# use them in another order, which would swap their draws. So where two arguments of such a call may
# draw, a task in R gets a version of the function that computes those first.

# The names whose use within the closure of `node` may draw. Its local functions may.
noisy_names <- function(node, reach) {
  facts <- node$facts
  heads <- setdiff(facts$heads, c("", vapply(facts$exports, function(x) deparse(x[[3]]), "")))
  local <- c(names(facts$formals), local_functions(facts))
  unknown <- heads[heads %in% local | !vapply(heads, exists, NA, environment(node$value))]
  c(drawing_names(node, reach), unknown)
}

local_functions <- function(facts) {
  defines <- function(call) is.call(call[[3]]) && identical(call[[3]][[1]], quote(`function`))
  vapply(Filter(defines, facts$with_head(c("<-", "="))), function(x) assigned_name(x[[2]]), "")
}

# Which arguments of the call hold one of these names.
noisy_arguments <- function(call, noisy) {
  which(vapply(as.list(call)[-1], function(code) any(all.names(code) %in% noisy), NA))
}

# Whether the closure gives an argument that may draw to a function that computes it lazily.
passes_draws <- function(node, reach) {
  if (!node$draws) {
    return(FALSE)
  }
  noisy <- noisy_names(node, reach)
  is_of_r <- function(link) reach$nodes[[link$to[1]]]$kind %in% c("other", "random")
  of_r <- Filter(is_of_r, node$links)
  heads <- node$facts$heads
  lazy <- !heads %in% c(vapply(of_r, `[[`, "", "name"), primitive_names())
  any(lengths(lapply(node$facts$calls[lazy], noisy_arguments, noisy)) > 0)
}

primitive_names <- function() {
  if (is.null(reach_memory$primitives)) {
    reach_memory$primitives <- names(Filter(is.primitive, as.list(baseenv())))
  }
  reach_memory$primitives
}

# The definitions of the closures that compute all their arguments first, by name. The stand-ins of
# the random functions see to that themselves.
strict_definitions <- function() {
  if (is.null(reach_memory$strict)) {
    table <- language()$table
    # The compiler has these built in, with all of R's arguments.
    is_native <- table$name %in% masked_elementwise & lengths(table$definition) == 0
    definitions <- replace(table$definition, is_native, table$own[is_native])
    strict <- table$name %in% functions_with("none") & lengths(declared("lazy")) == 0 &
      vapply(table$own, typeof, "") == "closure" & lengths(definitions) > 0
    reach_memory$strict <- stats::setNames(definitions[strict], table$name[strict])
  }
  reach_memory$strict
}

# The `call`, the `name` of its function and the `positions` of its arguments that may draw, for
# each call that has several. With `lazy`, the arguments of the user's functions may draw too.
unordered_calls <- function(node, reach, lazy) {
  facts <- node$facts
  if (!node$draws && !lazy) {
    return(list())
  }
  definitions <- strict_definitions()
  inner <- lapply(facts$with_head("function"), function(call) names(call[[2]]))
  noisy <- c(noisy_names(node, reach), if (lazy) unlist(inner))
  links_for(which(facts$heads %in% names(definitions) & lengths(facts$calls) > 2), function(k) {
    call <- facts$calls[[k]]
    name <- facts$heads[[k]]
    positions <- noisy_arguments(call, noisy)
    if (length(positions) > 1 && is_accepted(call, definitions[[name]])) {
      list(list(call = call, name = name, positions = positions))
    }
  })
}

# R may mean any other argument, or one beside a formula, to be computed somewhere else.
is_accepted <- function(call, definition) {
  !any(c("...", "~") %in% all.names(call)) &&
    !is.null(tryCatch(match.call(definition, call), error = function(e) NULL))
}

# `own`, after some code that computes the drawing arguments of these calls.
in_order <- function(own, sites) {
  if (!identical(environment(own), topenv(environment(own), NULL))) {
    return(own)
  }
  steps <- lapply(sites, function(site) {
    first <- lapply(formal_names(own, site$call)[site$positions], function(name) {
      bquote(if (!missing(.(as.name(name)))) .(as.name(name)))
    })
    # c() drops the reference to the source that R may have put on the call.
    called <- quote(base::c(base::as.list(base::sys.call())))
    is_site <- bquote(base::identical(.(called), .(as.list(site$call))))
    call("if", is_site, as.call(c(quote(`{`), first)))
  })
  body(own, environment(own)) <- as.call(c(quote(`{`), steps, body(own)))
  own
}

# The name by which `f` knows each argument of the call.
formal_names <- function(f, call) {
  call[-1] <- as.list(seq_len(length(call) - 1))
  matched <- as.list(match.call(f, call, expand.dots = FALSE))[-1]
  dots <- matched[["..."]]
  matched[["..."]] <- NULL
  c(names(matched), sprintf("..%d", seq_along(dots)))[order(unlist(c(matched, dots)))]
}
