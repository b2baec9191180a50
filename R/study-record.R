# What a study's file holds beside the results, to tell whether a call is the same study.

# What a file holds before any replicate has run.
study_record <- function(study) {
  design <- lapply(study$design, function(column) {
    if (is.factor(column)) column <- as.character(column)
    if (is.integer(column) && !is.object(column)) column <- as.double(column)
    if (is.list(column)) lapply(unname(unclass(column)), essence) else unname(column)
  })
  strings <- unique(unlist(Filter(is.character, c(design, study$more))))
  home <- if (is.null(environment(study$fun))) globalenv() else environment(study$fun)
  named <- lapply(
    stats::setNames(nm = Filter(is_word, strings[!is.na(strings)])), function_value, home
  )
  list(
    format = study_format, version = study_version, seed = study$job$seed,
    type = if (study$job$double) "double" else "float", fun = essence(study$fun),
    more = lapply(study$more, essence), named = lapply(Filter(is_users_function, named), essence),
    design = design, rows = nrow(study$design),
    table = new_table(study, integer(), list(), character(), character())
  )
}

# A value as plain data, which is identical in another session if it means the same. A function of
# the user's has its `code`, and the `helpers` and `values` that it uses. `open` are the functions
# and environments that this one is part of.
essence <- function(x, open = list()) {
  if (any(is.function(x), is.environment(x), inherits(x, "formula"))) {
    is_open <- any(vapply(open, identical, NA, x))
    if (is_open) "(itself)" else reference_essence(x, c(open, x))
  } else if (is.language(x)) {
    code_text(x)
  } else if (any(typeof(x) %in% c("externalptr", "weakref"), inherits(x, "connection"))) {
    class(x)
  } else {
    data_essence(if (is_garray(x)) h(x) else x, open)
  }
}

data_essence <- function(x, open) {
  parts <- attributes(x)
  if (is.null(parts) && !is.list(x)) {
    return(x)
  }
  data <- if (typeof(x) != "S4") `attributes<-`(x, NULL)
  if (is.list(data)) data <- lapply(data, essence, open)
  list(data, lapply(parts[sort(as.character(names(parts)), method = "radix")], essence, open))
}

code_text <- function(code) {
  paste(
    trimws(
      deparse(code, 500L, control = c("keepInteger", "keepNA", "showAttributes", "hexNumeric"))
    ),
    collapse = "\n"
  )
}

reference_essence <- function(x, open) {
  if (is.environment(x)) {
    names <- if (!is_top_level(x)) sort(names(x), method = "radix")
    return(c(
      list(environmentName(x)),
      lapply(stats::setNames(nm = names), function(name) essence(variable_value(name, x), open))
    ))
  }
  if (is.function(x) && !is_users_function(x)) {
    home <- if (is.primitive(x)) baseenv() else environment(x)
    name <- Find(function(name) identical(home[[name]], x), sort(names(home), method = "radix"))
    return(
      list(code = if (is.null(name)) code_text(x) else paste0(environmentName(home), "::", name))
    )
  }
  code <- if (is.function(x)) call("function", formals(x), body(x)) else `attributes<-`(x, NULL)
  c(
    list(
      code = code_text(if (is.function(x)) utils::removeSource(`attributes<-`(x, NULL)) else code)
    ),
    uses_of(code, environment(x), open)
  )
}

uses_of <- function(code, home, open) {
  flow <- flow_of(code)
  scopes <- if (!is.null(home)) user_scopes(home)
  held <- sort(unique(as.character(unlist(lapply(scopes, names)))), method = "radix")
  by_name <- if (any(c("get", "get0", "mget") %in% flow$called)) flow$called
  methods <- with_prefix(held, c(flow$called, names(generic_groups)))
  found <- function(names, find) lapply(stats::setNames(nm = intersect(held, names)), find, home)
  helpers <- Filter(is.function, found(c(flow$called, methods), function_value))
  is_own <- function(name) {
    !is.null(Find(
      function(scope) is.function(scope[[name]]),
      Filter(function(scope) has_variable(scope, name), scopes)
    ))
  }
  helpers <- helpers[vapply(names(helpers), is_own, NA)]
  list(
    helpers = lapply(helpers, essence, open),
    values = lapply(
      found(setdiff(c(flow$read, by_name), ".Random.seed"), variable_value), essence, open
    )
  )
}

# The saved record, with any new rows of the design. It is an error if the call differs otherwise.
extended_record <- function(saved, record, file) {
  refuse <- function(differs, what, ...) abort_file(file, differs, paste(what, "differs"), ...)
  if (!identical(saved$fun$code, record$fun$code)) refuse("function", "the function `FUN`")
  changed <- changed_use(saved$fun, record$fun)
  if (!is.null(changed)) refuse(changed[1], sprintf("the %s `%s`", changed[1], changed[2]))
  if (!identical(saved$more, record$more)) refuse("...", "an argument in `...`")
  if (!identical(saved$type, record$type)) {
    refuse(".type", "`.type`", sprintf("It was \"%s\".", saved$type))
  }
  row <- changed_row(saved, record)
  if (!is.null(row)) refuse("row", row, "New rows go at the end.")
  for (name in intersect(names(saved$named), names(record$named))) {
    if (!identical(saved$named[[name]], record$named[[name]])) {
      refuse("helper", sprintf("the helper `%s`", name))
    }
  }
  if (!identical(saved$seed, record$seed)) {
    refuse(
      "seed", "the seed",
      "Call `set.seed()` just before `studyGpu()`, with the same number each time."
    )
  }
  if (record$rows > saved$rows) {
    saved[c("design", "rows", "named")] <- record[c("design", "rows", "named")]
  }
  saved
}

# The kind and the name of the first thing that two functions with the same code use differently.
changed_use <- function(saved, now) {
  for (field in c("helpers", "values")) {
    for (name in union(names(saved[[field]]), names(now[[field]]))) {
      pair <- list(saved[[field]][[name]], now[[field]][[name]])
      if (identical(pair[[1]], pair[[2]])) next
      codes <- lapply(pair, function(x) if (is.list(x)) x[["code"]])
      if (!is.null(codes[[1]]) && identical(codes[[1]], codes[[2]])) {
        return(changed_use(pair[[1]], pair[[2]]))
      }
      is_helper <- field == "helpers" || isTRUE(startsWith(c(codes[[1]], "")[1], "function"))
      return(c(if (is_helper) "helper" else "captured value", name))
    }
  }
}

changed_row <- function(saved, record) {
  if (!setequal(names(saved$design), names(record$design))) {
    return("the set of columns in the rows of `design`")
  }
  rows <- seq_len(min(saved$rows, record$rows))
  part <- function(design, rows) lapply(design[names(saved$design)], `[`, rows)
  differs <- function(rows) !identical(part(saved$design, rows), part(record$design, rows))
  if (differs(rows)) sprintf("row %d of `design`", Position(differs, rows))
}
