# The scopes of R/replay.R. The copies of all functions with one home share these environments:
#
#   `front`, whose parent is `names`, then `behind`, and then `home`
#
# `front` is empty, and leads straight home when the redirection is off. `behind` holds functions
# that are hidden by data of the same name, which R skips when it looks for a function. Copies that
# may take a function out of an environment start from `with_fields` instead.

scope_of <- function(home, redirection) {
  for (scope in redirection$scopes) {
    if (identical(scope$home, home)) {
      return(scope)
    }
  }
  scope <- list2env(parent = emptyenv(), list(home = home, behind = new.env(FALSE, home)))
  scope$names <- new.env(parent = scope$behind)
  scope$front <- new_front(scope$names, home, redirection)
  accessors <- list2env(field_accessors(redirection), parent = scope$names)
  scope$with_fields <- new_front(accessors, home, redirection)
  scope$exports <- new.env(parent = emptyenv())
  redirection$scopes <- c(redirection$scopes, scope)
  scope
}

new_front <- function(layer, home, redirection) {
  front <- new.env(FALSE, layer)
  utils::sethash(redirection$originals, front, home)
  redirection$switches <- c(redirection$switches, function(on) {
    parent.env(front) <- if (on) layer else home
  })
  front
}

bind_links <- function(node, scope, redirection) {
  reach <- redirection$reach
  links <- Filter(function(link) link_is(link, "copied", reach), node$links)
  methods <- unlist(lapply(links, function(link) if (link$mode == "method") link$name))
  for (link in links) bind_link(link, scope, redirection)
  for (link in if (length(methods) > 0) node$links) bind_generic(link, methods, scope, redirection)
  for (site in node$unordered) bind_ordered(site, scope, redirection)
  if (node$open) bind_all(scope, node$kind, redirection)
  bind_home_finders(node$facts$words, scope, redirection)
}

bind_home_finders <- function(words, scope, redirection) {
  for (own in intersect(c("environment", "parent.env"), words)) {
    if (identical(get0(own, scope$home), baseenv()[[own]])) {
      scope$names[[own]] <- home_finders(redirection)[[own]]
    }
  }
}

bind_link <- function(link, scope, redirection) {
  name <- link$name
  if (link$mode == "export") {
    return(bind_export(link$value, redirected(link$value, redirection), name, scope))
  }
  if (name == "...") {
    return(assign_dots(redirected(link$value, redirection), scope$names))
  }
  hidden <- link$mode != "value" && exists(name, scope$home) &&
    !identical(variable_value(name, scope$home), link$value)
  if (hidden) {
    scope$behind[[name]] <- redirected(link$value, redirection)
  }
  if (hidden || name %in% redirection$assigned) {
    forward(name, scope, redirection, keep = TRUE)
  } else if (!is.environment(link$value)) {
    set_name(name, redirected(link$value, redirection), scope)
  }
}

set_name <- function(name, value, scope) {
  force(value)
  if (exists(name, scope$names, inherits = FALSE)) rm(list = name, envir = scope$names)
  scope$names[[name]] <- value
}

# Makes `name` stand for the real variable, whatever that holds by the time it is read. Unless it is
# to `keep` its place, it drops out of the scope once it proves to be plain data.
forward <- function(name, scope, redirection, keep) {
  if (exists(name, scope$names, inherits = FALSE)) rm(list = name, envir = scope$names)
  last <- list(NULL, NULL)
  makeActiveBinding(name, env = scope$names, function(value) {
    if (!missing(value)) {
      below <- list2env(list(.value = restored(value, redirection)), parent = scope$home)
      return(eval(call("<<-", as.name(name), quote(.value)), below))
    }
    value <- get(name, scope$home)
    if (!keep && length(contents_of(value, FALSE)$code) == 0) rm(list = name, envir = scope$names)
    if (!identical(value, last[[1]])) last <<- list(value, redirected(value, redirection))
    last[[2]]
  })
}

# For code that looks names up as it runs.
bind_all <- function(scope, kind, redirection) {
  if (isTRUE(scope$is_open)) {
    return()
  }
  scope$is_open <- TRUE
  own <- if (kind == "user") unlist(lapply(user_scopes(scope$home), ls, sorted = FALSE))
  for (name in setdiff(c(random_names(), redirection$reach$named, own), names(scope$names))) {
    if (exists(name, scope$home)) forward(name, scope, redirection, keep = FALSE)
  }
}

# A generic that is handed to sapply() or the like must still be called from within the scope, or it
# would not find the copies of its `methods`.
bind_generic <- function(link, methods, scope, redirection) {
  is_handed_on <- link$mode == "value" && typeof(link$value) == "closure"
  if (is_handed_on && length(with_prefix(methods, generic_name(link$value))) > 0) {
    call <- as.call(list(redirected(link$value, redirection), quote(...)))
    caller <- as.function(c(formals(function(...) NULL), call), scope$front)
    utils::sethash(redirection$originals, caller, link$value)
    set_name(link$name, caller, scope)
  }
}

bind_ordered <- function(site, scope, redirection) {
  name <- site$name
  is_masked <- is.name(site$call[[1]]) && name %in% names(masks) &&
    identical(function_value(name, scope$home), masks[[name]])
  own <- if (is_masked) masks[[name]] else own_function(name)
  scope$sites[[name]] <- c(scope$sites[[name]], list(site))
  ordered <- in_order(own, scope$sites[[name]])
  utils::sethash(redirection$originals, ordered, own)
  if (is.call(site$call[[1]])) {
    bind_export(own, ordered, name, scope)
  } else if (identical(function_value(name, scope$home), own)) {
    bind_link(list(name = name, mode = "function", value = own), scope, redirection)
    hidden <- exists(name, scope$behind, inherits = FALSE)
    if (hidden) scope$behind[[name]] <- ordered else set_name(name, ordered, scope)
  }
}

# Has `package::name` give `copy` where it would give `own`.
bind_export <- function(own, copy, name, scope) {
  exports <- scope$exports
  exports[[name]] <- c(list(list(own, copy)), exports[[name]])
  with_copies <- function(find) {
    function(package, name) {
      name <- as.character(substitute(name))
      value <- find(as.character(substitute(package)), name)
      for (pair in exports[[name]]) {
        if (identical(pair[[1L]], value)) {
          return(pair[[2L]])
        }
      }
      value
    }
  }
  scope$names$`::` <- with_copies(getExportedValue)
  scope$names$`:::` <- with_copies(function(package, name) {
    get(name, asNamespace(package), inherits = FALSE)
  })
}

# Stand-ins for R's functions that would otherwise show the scope in place of the home.
home_finders <- function(redirection) {
  home <- function(scope) utils::gethash(redirection$originals, scope, scope)
  list(
    environment = function(fun = NULL) {
      if (is.null(fun)) parent.frame() else home(environment(restored(fun, redirection)))
    },
    parent.env = function(env) home(parent.env(env))
  )
}

# An environment must stay the user's own, so a function in it is redirected as it is taken out.
field_accessors <- function(redirection) {
  taken <- function(x, value, source) {
    is_read <- is.environment(x) && !identical(source, quote(`*tmp*`))
    if (is_read && is.recursive(value)) redirected(value, redirection) else value
  }
  list(
    `$` = function(x, name) {
      code <- as.call(list(`$`, quote(x), substitute(name)))
      taken(x, eval(code, list(x = x), parent.frame()), substitute(x))
    },
    `[[` = function(x, ...) {
      if (is.object(x)) {
        # The call is made from the caller's scope, where its methods are.
        code <- as.call(c(`[[`, alist(x, ...)))
        pick <- as.function(c(formals(function(x, ...) NULL), code), parent.frame())
        return(taken(x, pick(x, ...), substitute(x)))
      }
      taken(x, x[[...]], substitute(x))
    }
  )
}
