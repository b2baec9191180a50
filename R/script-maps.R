# The functions that apply another to many items, and that withGpu() treats as loops.
#
# A row of the table has the `package`, and a function that `reads` a call. That has the arguments
# of the function that it stands for, and gives a *map*, or NULL if the call is not for the device:
#   vectors, fun, more  as for mapply(), whose rules for lengths have been checked
#   shape               gives the call's value, from a result of R/task-results.R and its count

map_table <- local({
  table <- NULL
  function() {
    if (is.null(table)) table <<- c(base_rows(), purrr_rows(), other_rows())
    table
  }
})

# Rows for one package. Its arguments that say only how to share out the work are `dropped`.
rows_of <- function(package, ..., dropped = NULL) {
  lapply(list(...), function(reads) list(package = package, reads = reads, dropped = dropped))
}

base_rows <- function() {
  c(
    rows_of("base",
      lapply = read_lapply, sapply = read_sapply, vapply = read_vapply, mapply = read_mapply,
      Map = read_map, replicate = read_replicate
    ),
    rows_of("parallel",
      mclapply = read_lapply, mcmapply = read_mapply, mcMap = read_map,
      dropped = "^mc[.]|^affinity[.]list$"
    ),
    rows_of("parallel",
      parLapply = function(cl = NULL, X, fun, ...) read_lapply(X, fun, ...),
      parSapply = function(cl = NULL, ...) read_sapply(...),
      dropped = "^chunk[.]size$"
    ),
    rows_of("future.apply",
      future_lapply = read_lapply, future_sapply = read_sapply, future_vapply = read_vapply,
      future_mapply = read_mapply, future_Map = read_map, future_replicate = read_replicate,
      dropped = "^future[.]"
    ),
    rows_of("pbapply",
      pblapply = read_lapply, pbsapply = read_sapply, pbvapply = read_vapply,
      pbmapply = read_mapply, pbMap = read_map, pbreplicate = read_replicate,
      dropped = "^cl$"
    )
  )
}

other_rows <- function() {
  list(
    `%do%` = list(package = "foreach", run = run_foreach),
    `%dopar%` = list(package = "foreach", run = run_foreach),
    boot = list(package = "boot", run = run_boot)
  )
}

# The roxygen text of the list in ?withGpu.
map_section <- function() {
  names <- split(names(map_table()), vapply(map_table(), `[[`, "", "package"))
  listed <- function(x) toString(sprintf("`%s`", x))
  names[c("purrr", "furrr")] <- list(
    names$purrr[!grepl("_", names$purrr)], names$furrr[!grepl("_.*_", names$furrr)]
  )
  c(
    "@section Functions that count as loops:",
    "Each returns its own class and shape. Arguments that say how to share out the work, such as",
    "`mc.cores`, have no effect on a loop that moves.",
    "",
    strwrap(sprintf("* %s: %s.", names(names), vapply(names, listed, "")), 100, exdent = 2),
    "",
    "The maps of purrr and furrr include their forms that end in",
    paste0(listed(names(purrr_shapes())[-1]), "."),
    "`future.seed` and `furrr_options(seed = )` may be a number, which then fixes the draws.",
    "",
    "`boot()` makes its own resamples, so `boot.ci()` and `boot.array()` can make them again. For",
    "a statistic that draws nothing, the result is that of `boot()` itself, to rounding."
  )
}

new_map <- function(vectors, fun, more, shape) {
  is_plain <- function(x) typeof(x) %in% vector_types && !isS4(x)
  if (all(vapply(vectors, is_plain, NA)) && length(vectors) > 0 && all(lengths(vectors) > 0)) {
    list(vectors = vectors, fun = original(fun), more = more, shape = shape)
  }
}

simplifier <- function(labels, simplify) {
  if (!isTRUE(simplify) && !isFALSE(simplify) && !identical(simplify, "array")) stop("not a flag")
  force(labels)
  function(result, count) {
    if (is.null(result[["values"]])) {
      simplified_values(result, count, labels, simplify)
    } else {
      simplified_list(stats::setNames(result$values, labels), simplify)
    }
  }
}

# The items that lapply() goes over.
listed <- function(X) {
  if (is.object(X) && !is.factor(X) || !is.vector(X) && is.list(X)) as.list(X) else X
}

# match.fun() would look from here.
function_named <- function(FUN) {
  if (is.function(FUN)) FUN else get(as.character(FUN), scripts$caller, mode = "function")
}

read_lapply <- function(X, FUN, ...) read_sapply(X, FUN, ..., simplify = FALSE, USE.NAMES = FALSE)

read_sapply <- function(X, FUN, ..., simplify = TRUE, USE.NAMES = TRUE) {
  X <- listed(X)
  new_map(
    list(X), function_named(FUN), function() list(...),
    simplifier(task_labels(X, USE.NAMES), simplify)
  )
}

read_vapply <- function(X, FUN, FUN.VALUE, ..., USE.NAMES = TRUE) {
  X <- listed(X)
  labels <- if (USE.NAMES) task_labels(X, TRUE)
  force(FUN.VALUE)
  new_map(list(X), function_named(FUN), function() list(...), function(result, count) {
    same <- if (length(result$tags) < 2) same_shape(result, count)
    if (length(FUN.VALUE) == 1 && isTRUE(same$length == 1) &&
      typeof(same$data) == typeof(FUN.VALUE)) {
      return(`names<-`(same$data, labels))
    }
    X <- stats::setNames(values_of(result, count), labels)
    vapply(X, identity, FUN.VALUE, USE.NAMES = USE.NAMES)
  })
}

read_mapply <- function(FUN, ..., MoreArgs = NULL, SIMPLIFY = TRUE, USE.NAMES = TRUE) {
  vectors <- list(...)
  count <- max(lengths(vectors))
  labels <- if (USE.NAMES) task_labels(vectors[[1]], TRUE)[seq_len(count)]
  if (isTRUE(all(count %% lengths(vectors) == 0))) {
    new_map(
      lapply(vectors, listed), function_named(FUN), function() as.list(MoreArgs),
      simplifier(labels, SIMPLIFY)
    )
  }
}

read_map <- function(f, ...) read_mapply(FUN = f, ..., SIMPLIFY = FALSE)

read_replicate <- function(n, expr, simplify = "array") {
  fun <- as.function(c(formals(function(...) NULL), list(substitute(expr))), scripts$caller)
  map <- if (length(n) == 1 && is_whole(trunc(n), 1)) {
    new_map(list(seq_len(n)), fun, list, simplifier(NULL, simplify))
  }
  # As replicate() needs its code, it is called again in the caller's terms.
  c(map, list(is_code = TRUE, first = list(n)))
}
