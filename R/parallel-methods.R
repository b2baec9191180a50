# The user's S3 methods, which a worker needs although no code mentions them by name.

# The names in `scope` that are those of a method for a generic that can be seen from there.
method_names <- function(scope) {
  is_generic <- function(name) {
    f <- get0(name, scope, mode = "function")
    name %in% names(generic_groups) || !is.null(f) && nzchar(generic_of(name, f)$name)
  }
  is_method <- function(name) {
    prefixes <- substring(name, 1, gregexpr(".", name, fixed = TRUE)[[1]] - 1)
    any(vapply(prefixes[nzchar(prefixes)], is_generic, NA))
  }
  # An attached package offers only the methods that it registers.
  if (startsWith(environmentName(scope), "package:")) {
    return(character())
  }
  Filter(is_method, grep(".[.].", names(scope), value = TRUE))
}

# Where R's own code finds methods: the workspace, and the tables of registered methods.
method_homes <- function() {
  packages <- c(base = "base", stats = "stats", utils = "utils")
  tables <- lapply(packages, function(name) asNamespace(name)[[".__S3MethodsTable__."]])
  c(list(workspace = globalenv()), tables)
}

# For each of method_homes(), a list of the user's methods there.
users_methods <- function() {
  lapply(method_homes(), function(home) {
    if (identical(home, globalenv())) {
      return(Filter(is.function, mget(method_names(home), home)))
    }
    # A package registers a promise, which substitute() leaves unforced.
    entries <- lapply(stats::setNames(nm = names(home)), as.name)
    entries <- do.call(substitute, list(as.call(c(quote(list), entries)), home))
    Filter(function(f) typeof(f) == "closure" && !isNamespace(environment(f)), as.list(entries)[-1])
  })
}

# The classes of `x`, and of its elements if it is a list.
classes_in <- function(x) c(oldClass(x), if (is.list(x)) unlist(lapply(unclass(x), oldClass)))

# The loaded packages that register methods for any of these classes.
packages_for <- function(classes) {
  has_method <- function(name) any(getNamespaceInfo(name, "S3methods")[, 2] %in% classes)
  Filter(has_method, setdiff(loadedNamespaces(), "base"))
}

# Runs `code` with the `methods` of users_methods() in place, and then puts back what was there.
with_methods <- function(methods, code) {
  homes <- method_homes()[names(methods)]
  replaced <- function(new, home) mget(as.character(intersect(names(new), names(home))), home)
  before <- Map(replaced, methods, homes)
  on.exit(for (k in seq_along(homes)) {
    rm(list = as.character(names(methods[[k]])), envir = homes[[k]])
    list2env(before[[k]], homes[[k]])
  })
  Map(list2env, methods, homes)
  code
}
