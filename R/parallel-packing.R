# A job as bytes that another process can run.
#
# serialize() alone won't do. It leaves out the global environment, takes the whole of every other,
# and copies functions such as rnorm(), which the compiler knows by their address. So each
# environment is replaced by a *mirror* that holds only what the code mentions and the S3 methods,
# and each function of the language by its name.

pack_job <- function(job, mirrors = new_mirrors()) {
  job$fun <- portable(job$fun, mirrors)
  # A method that the code never calls, such as one that plots, is no reason to stay.
  mirror_methods(mirrors, function(names) {
    with_prefix(names, c(mirrors$strings, names(generic_groups)))
  })
  job$stay <- mirrors$reasons[1]
  job$methods <- portable(users_methods(), mirrors)
  mirror_methods(mirrors, identity)
  job$packages <- packages_for(mirrors$classes)
  job$attached <- Filter(function(copy) !is.null(attr(copy, "package")), mirrors$copies)
  job[c("context", "notes", "memo")] <- list(NULL)
  serialize(job, NULL, xdr = FALSE, refhook = function(x) attr(x, "clmonte_builtin"))
}

unpack_job <- function(bytes) {
  unserialize(bytes, refhook = function(key) {
    table <- language()$table
    table[[key[1]]][[match(key[2], table$name)]]
  })
}

# `methods` has the names of each original's S3 methods that are not yet copied. `strings` has the
# code's strings and the functions that it calls, and `reasons` are those of R/parallel-effects.R.
new_mirrors <- function() {
  list2env(parent = emptyenv(), list(
    originals = list(), copies = list(), methods = list(), classes = character(), reasons = NULL
  ))
}

portable <- function(x, mirrors) {
  if (typeof(x) == "list") {
    return(rapply(x, portable, c("function", "formula"), how = "replace", mirrors = mirrors))
  }
  if (typeof(x) != "closure" && !inherits(x, "formula")) {
    return(x)
  }
  key <- builtin_key(x)
  if (!is.null(key)) {
    return(structure(new.env(), clmonte_builtin = key))
  }
  home <- environment(x)
  if (!is.null(home) && !is_everywhere(home)) {
    code <- if (is.function(x)) call("function", formals(x), body(x)) else x
    wanted <- mentioned(code)
    strings <- unname(wanted[names(wanted) == "function"])
    mirrors$strings <- union(mirrors$strings, strings)
    mirrors$reasons <- c(mirrors$reasons, reason_in_function(x))
    mirror_names(c(wanted, mentioned_in_text(strings)), home, mirrors)
    environment(x) <- mirror_of(home, mirrors)
  }
  x
}

# The column and the name under which the language's table holds `f`, or NULL.
builtin_key <- function(f) {
  table <- language()$table
  for (column in c("own", "masking")) {
    row <- Position(function(known) identical(known, f), table[[column]])
    if (!is.na(row)) {
      return(c(column, table$name[row]))
    }
  }
}

is_everywhere <- function(scope) {
  isNamespace(scope) || identical(scope, baseenv()) || identical(scope, emptyenv())
}

mirror_of <- function(scope, mirrors) {
  if (is_everywhere(scope)) {
    return(scope)
  }
  known <- Position(function(original) identical(original, scope), mirrors$originals)
  if (!is.na(known)) {
    return(mirrors$copies[[known]])
  }
  copy <- new.env(parent = mirror_of(parent.env(scope), mirrors))
  name <- environmentName(scope)
  if (startsWith(name, "package:")) attr(copy, "package") <- sub("package:", "", name)
  mirrors$originals <- c(mirrors$originals, scope)
  mirrors$copies <- c(mirrors$copies, copy)
  mirrors$methods <- c(mirrors$methods, list(method_names(scope)))
  copy
}

# Copies the S3 methods that are `chosen(names)` in each mirrored scope, and what they lead to.
mirror_methods <- function(mirrors, chosen) {
  while (!is.na(k <- Position(function(names) length(chosen(names)) > 0, mirrors$methods))) {
    names <- chosen(mirrors$methods[[k]])
    mirrors$methods[[k]] <- setdiff(mirrors$methods[[k]], names)
    for (name in names) mirror_binding(name, mirrors$originals[[k]], TRUE, mirrors)
  }
}

# R's own code may look for any function of an attached package, as update() does. So for tasks in
# R, the mirror of such a package gets all of them.
fill_mirror <- function(copy) {
  package <- attr(copy, "package")
  if (!is.null(package) && requireNamespace(package, quietly = TRUE)) {
    attr(copy, "package") <- NULL
    offered <- c(getNamespaceExports(package), names(getNamespaceInfo(package, "lazydata")))
    lapply(setdiff(offered, names(copy)), function(name) {
      delayedAssign(name, getExportedValue(package, name), assign.env = copy)
    })
  }
}

# Copies the bindings that R would find from `home`. A search for a function passes other values.
mirror_names <- function(wanted, home, mirrors) {
  for (k in which(!duplicated(paste(names(wanted), wanted)))) {
    name <- wanted[[k]]
    needs_function <- names(wanted)[k] == "function"
    scope <- home
    while (!is_everywhere(scope)) {
      if (exists(name, scope, inherits = FALSE) &&
        mirror_binding(name, scope, needs_function, mirrors)) {
        break
      }
      scope <- parent.env(scope)
    }
  }
}

# FALSE if the search must go on.
mirror_binding <- function(name, scope, needs_function, mirrors) {
  copy <- mirror_of(scope, mirrors)
  code <- if (name == "...") quote(list(...)) else as.name(name)
  found <- tryCatch(list(suppressWarnings(eval(code, scope))), error = identity)
  if (needs_function && !is.function(found[[1]])) {
    return(FALSE)
  }
  if (exists(name, copy, inherits = FALSE)) {
    return(TRUE)
  }
  if (inherits(found, "error")) {
    # The task may never come to this argument, so it fails only when used.
    do.call(delayedAssign, list(name, call("stop", conditionMessage(found)), baseenv(), copy))
    return(TRUE)
  }
  # The name is taken first, as helpers may call each other.
  copy[[name]] <- NULL
  mirrors$reasons <- c(mirrors$reasons, reason_in_value(name, found[[1]]))
  value <- portable(found[[1]], mirrors)
  mirrors$classes <- union(mirrors$classes, classes_in(value))
  if (name == "...") assign_dots(value, copy) else copy[[name]] <- value
  for (item in if (name == "...") found[[1]] else found) {
    mirror_names(mentioned_by_value(item), scope, mirrors)
    mirror_names(mentioned_by_value(item), globalenv(), mirrors)
  }
  TRUE
}

assign_dots <- function(values, scope) {
  items <- lapply(seq_along(values), function(k) call("[[", quote(values), k))
  collect <- function(...) {
    list(...)
    mget("...", environment())
  }
  list2env(do.call(collect, stats::setNames(items, names(values))), scope)
}
