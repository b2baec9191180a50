# The rows of R/script-maps.R for purrr and furrr.

# For each ending of a name, a function of the list of values, which is purrr's own.
purrr_shapes <- function() {
  endings <- c("", "_lgl", "_int", "_dbl", "_chr", "_vec", "_dfr", "_dfc", "_df")
  stats::setNames(paste0("map", endings), endings)
}

purrr_rows <- function() {
  items <- list(
    map = function(.x, .f, ...) list(list(.x), .f, function() list(...)),
    map2 = function(.x, .y, .f, ...) list(list(.x, .y), .f, function() list(...)),
    pmap = function(.l, .f, ...) list(as.list(.l), .f, function() list(...)),
    imap = function(.x, .f, ...) {
      list(list(.x, if (is.null(names(.x))) seq_along(.x) else names(.x)), .f, function() list(...))
    }
  )
  readers <- unlist(lapply(names(items), function(name) {
    own <- lapply(purrr_shapes(), purrr_reader, items[[name]])
    stats::setNames(own, paste0(name, names(purrr_shapes())))
  }))
  rows <- function(package, prefix, dropped) {
    do.call(
      rows_of,
      c(package, stats::setNames(readers, paste0(prefix, names(readers))), dropped = dropped)
    )
  }
  c(
    rows("purrr", "", "^[.]progress$"),
    rows("furrr", "future_", "^[.](progress|options|env_globals)$")
  )
}

purrr_reader <- function(shaper, items) {
  list(shaper, items)
  function(..., .id = NULL, .ptype = NULL) {
    parts <- items(...)
    vectors <- parts[[1]]
    count <- max(lengths(vectors))
    labels <- if (length(vectors[[1]]) == count) names(vectors[[1]])
    options <- Filter(Negate(is.null), list(.id = .id, .ptype = .ptype))
    fun <- purrr_function(parts[[2]])
    if (all(lengths(vectors) %in% c(1, count)) && !is.null(fun)) {
      new_map(lapply(vectors, listed), fun, parts[[3]], function(result, count) {
        purrr_value(shaper, result, count, labels, options)
      })
    }
  }
}

purrr_value <- function(shaper, result, count, labels, options) {
  same <- if (length(result$tags) < 2) same_shape(result, count)
  type <- c(
    map_lgl = "logical", map_int = "integer", map_dbl = "double", map_chr = "character"
  )[shaper]
  if (isTRUE(same$length == 1 && typeof(same$data) == type)) {
    return(`names<-`(same$data, labels))
  }
  values <- stats::setNames(values_of(result, count), labels)
  if (shaper == "map") {
    return(values)
  }
  do.call(
    shaper, c(list(quote(values), quote(identity)), options),
    envir = list2env(list(values = values), parent = asNamespace("purrr"))
  )
}

# A formula becomes a function with the arguments that it uses, as ?purrr::as_mapper describes.
purrr_function <- function(f) {
  if (!inherits(f, "formula") || length(f) != 2) {
    return(if (is.function(f)) f)
  }
  aliases <- list(quote(.x <- ..1), quote(. <- ..1), quote(.y <- ..2))
  used <- vapply(aliases, plain_target, "") %in% all.names(f)
  as.function(c(formals(function(...) NULL), block_of(aliases[used], f[[2]])), environment(f))
}
