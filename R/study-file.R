# A study's file. docs/scripts.md describes its format.

study_format <- "clmonte study"
study_version <- 1L

check_study_path <- function(file) {
  if (!is.character(file) || length(file) != 1 || is.na(file) || !nzchar(file) ||
    dir.exists(file)) {
    abort_argument("file", "the path of a file", file)
  }
  if (!dir.exists(dirname(file))) {
    abort("file", sprintf("the folder `%s` does not exist.", dirname(file)))
  }
}

# The table of the whole study, of which only the replicates that the file lacks are run.
saved_table <- function(study, file) {
  file <- file.path(normalizePath(dirname(file)), basename(file))
  record <- study_record(study)
  if (file.exists(file)) {
    record <- extended_record(read_study(file), record, file)
  } else {
    write_study(record, file)
  }
  is_wanted <- function(table) table$row <= nrow(study$design) & table$replicate <= study$reps
  saved <- record$table
  is_done <- logical(study$job$total)
  is_done[((saved$row - 1) * study$reps + saved$replicate)[is_wanted(saved)]] <- TRUE
  table <- run_missing(study, record, file, rle(is_done))
  rows <- which(is_wanted(table))
  table_rows(table, rows[base::order(table$row[rows], table$replicate[rows])])
}

# Runs the stretches of tasks that are not done, in chunks that the clock sizes. They are saved as
# they end, except that writing may take only a part of the time.
run_missing <- function(study, record, file, stretches) {
  unsaved <- list()
  next_save <- 0
  save <- function() {
    started <- seconds_now()
    record$table <<- bound_tables(c(list(record$table), unsaved))
    unsaved <<- list()
    write_study(record, file)
    took <- seconds_now() - started
    next_save <<- if (took < 0.01) 0 else seconds_now() + 5 * took
  }
  on.exit(if (length(unsaved) > 0) suspendInterrupts(save()))
  total <- study$job$total
  size <- if (study$parallel) length(share_ends(total)) - 1 else 1
  ends <- cumsum(stretches$lengths)
  report <- task_progress(total, environment())
  for (k in which(!stretches$values)) {
    done <- ends[k] - stretches$lengths[k]
    while (done < ends[k]) {
      count <- min(size, ends[k] - done)
      started <- seconds_now()
      unsaved[[length(unsaved) + 1]] <- study_table(study, done, count)
      size <- next_chunk(size, count, seconds_now() - started, total, study$job$notes$whole > 0)
      report(done <- done + count)
      if (seconds_now() >= next_save) save()
    }
  }
  if (length(unsaved) > 0) save()
  record$table
}

# A chunk aims at a second. One that takes longer still grows for a while, since that time may be a
# kernel's build, or the same for many more tasks on a GPU.
next_chunk <- function(size, count, seconds, total, in_r) {
  fitting <- ceiling(count / max(seconds, 1e-3))
  if (in_r) {
    min(4 * size, fitting, ceiling(total / 16))
  } else if (count < size) {
    size
  } else {
    max(min(16 * size, fitting), if (seconds < 10) min(2 * size, ceiling(total / 16)))
  }
}

read_study <- function(file) {
  record <- tryCatch(readRDS(file), error = function(e) NULL, warning = function(w) NULL)
  if (!is.list(record) || is.object(record) || !identical(record[["format"]], study_format)) {
    abort_file(file, "format", "it is not the file of a study, or it is damaged")
  }
  if (!identical(record[["version"]], study_version)) {
    abort_file(file, "version", "another version of clmonte wrote it", "Update clmonte.")
  }
  record
}

# A kill leaves either the old file or the new one.
write_study <- function(record, file) {
  target <- if (file.exists(file)) normalizePath(file) else file
  partial <- paste0(target, ".partial")
  on.exit(unlink(partial))
  fail <- function(cause) {
    abort("file", sprintf("can't save the study in `%s`: %s", file, conditionMessage(cause)))
  }
  cause <- tryCatch(
    {
      saveRDS(record, partial, compress = FALSE, version = 3)
      file.rename(partial, target)
    },
    error = identity, warning = identity
  )
  if (inherits(cause, "condition")) fail(cause)
}

abort_file <- function(file, differs, why, hints = NULL) {
  hints <- c(hints, "The file is unchanged. To start afresh, remove it or choose another.")
  abort("file", sprintf("can't resume from `%s`: %s.", file, why), hints, differs = differs)
}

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
  if (is.function(x) || is.environment(x) || inherits(x, "formula")) {
    is_open <- any(vapply(open, identical, NA, x))
    return(if (is_open) "(itself)" else reference_essence(x, c(open, x)))
  }
  if (is_garray(x)) x <- h(x)
  if (is.language(x) || typeof(x) %in% c("externalptr", "weakref")) {
    return(if (is.language(x)) code_text(x) else typeof(x))
  }
  parts <- attributes(x)
  if (is.null(parts) && !is.list(x) || inherits(x, "connection")) {
    return(if (is.object(x)) "(connection)" else x)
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
