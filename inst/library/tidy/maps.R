# purrr's functions over lists. An error in the user's function is not wrapped in one of purrr's.

# The function that `f` stands for: itself, a formula, or the name or number of an element to take.
.mapper <- function(f) {
  is_code <- .type(f) == "other" || .type(f) == "closure" && !.known(f) && .name_of(f) == ""
  if (is_code && .is_lambda_code(.code(f))) {
    return(.evaluate(.lambda_code(.code(f)), NULL, f))
  }
  if (.type(f) == "closure") {
    return(match.fun(f))
  }
  if (!.known(f) || length(f) != 1L || !is.character(f) && !(is.numeric(f) && isTRUE(f >= 1))) {
    .refuse("It needs a function, a formula, or one fixed name or position.")
  }
  function(x) {
    if (.type(x) == "list" && is.character(f)) {
      x[[f]]
    } else if (if (is.character(f)) f %in% names(x) else length(x) >= f) {
      x[[f]]
    }
  }
}

# `f(item)` for each position of the `inputs`, where `item(j)` is the element of input j. The values
# make a list, or a vector of that `type`.
.mapped <- function(inputs, f, type = "list") {
  along <- .field(inputs, 1L)
  for (input in inputs) {
    if (.type(input) %in% c("closure", "other")) .refuse("It needs vectors or lists.")
    if (.is_single(along)) along <- input
  }
  n <- length(along)
  for (input in inputs) {
    if (!.is_single(input) && .size(input) != n) .refuse_task("the inputs must have one length")
  }
  one <- function(k) {
    f(function(j) {
      input <- .field(inputs, j)
      input[[if (.is_single(input)) 1L else k]]
    })
  }
  labels <- names(.field(inputs, 1L))
  if (!.absent(labels) && .is_single(.field(inputs, 1L))) labels <- rep(labels, n)
  if (type == "list") {
    return(.set(.map_along(along, one), names = labels))
  }
  typed <- function(k) .single_of_type(one(k), type)
  values <- if (.is_short_list(along) && n > 0L) {
    do.call(c, lapply(.unrolled(n), typed))
  } else {
    vapply(seq_len(n), typed, vector(type, 1L))
  }
  .set(values, names = labels)
}

.single_of_type <- function(value, type) {
  if (!.type(value) %in% c("logical", "integer", "double", "character") || is.factor(value)) {
    .refuse("The function must return a number or a string.")
  }
  if (.size(value) != 1L) .refuse_task("the function must return one value")
  value <- .item(.bare(value), 1L)
  if (.type(value) == "character" || type == "character") {
    if (!is.character(value) && !is.na(value) || type != "character") {
      .refuse_task("the function must return a value of type ", type)
    }
    return(as.character(value))
  }
  lossy <- switch(type,
    double = FALSE,
    integer = .type(value) == "double" && .is_true(value != trunc(value) | abs(value) >= 2^31),
    logical = .type(value) != "logical" && .is_true(value != 0 & value != 1)
  )
  if (lossy) .refuse_task("the function must return a value of type ", type)
  as.vector(value, type)
}

declare(.map1, .map2, .imap, .verdicts, lazy = "...")
.map1 <- function(.x, .f, .type, ...) {
  f <- .mapper(.f)
  .mapped(list(.x), function(item) f(item(1L), ...), .type)
}

.map2 <- function(.x, .y, .f, .type, ...) {
  f <- .mapper(.f)
  .mapped(list(.x, .y), function(item) f(item(1L), item(2L), ...), .type)
}

.imap <- function(.x, .f, .type, ...) .map2(.x, .either(names(.x), seq_along(.x)), .f, .type, ...)

.pmap <- function(.l, .f, .type, ...) {
  if (.type(.l) != "list" || .known(.size(.l)) && .size(.l) == 0L) .refuse("It needs a list.")
  f <- .mapper(.f)
  inputs <- .columns_of(.fixed(.l))
  more <- list(...)
  .mapped(inputs, function(item) {
    items <- .set(lapply(.unrolled(length(inputs)), item), names = names(inputs))
    do.call(f, if (length(more) == 0L) items else c(items, more))
  }, .type)
}

declare(
  `purrr::map`, `purrr::map_dbl`, `purrr::map_int`, `purrr::map_lgl`, `purrr::map_chr`,
  `purrr::map_dfr`, `purrr::map_df`, `purrr::walk`, `purrr::map2`, `purrr::map2_dbl`,
  `purrr::map2_int`, `purrr::map2_lgl`, `purrr::map2_chr`, `purrr::map2_dfr`, `purrr::map2_df`,
  `purrr::imap`, `purrr::imap_dbl`, `purrr::imap_int`, `purrr::imap_lgl`, `purrr::imap_chr`,
  `purrr::imap_dfr`, `purrr::pmap`, `purrr::pmap_dbl`, `purrr::pmap_int`, `purrr::pmap_lgl`,
  `purrr::pmap_chr`, `purrr::pmap_dfr`, `purrr::pmap_df`, `purrr::keep`, `purrr::discard`,
  `purrr::reduce`, `purrr::accumulate`,
  package = "purrr", effects = "calls", classes = c(objects, "formula"), dims = Inf, lazy = "..."
)
`purrr::map` <- function(.x, .f, ...) .map1(.x, .f, "list", ...)
`purrr::map_dbl` <- function(.x, .f, ...) .map1(.x, .f, "double", ...)
`purrr::map_int` <- function(.x, .f, ...) .map1(.x, .f, "integer", ...)
`purrr::map_lgl` <- function(.x, .f, ...) .map1(.x, .f, "logical", ...)
`purrr::map_chr` <- function(.x, .f, ...) .map1(.x, .f, "character", ...)
`purrr::map_dfr` <- function(.x, .f, ..., .id = NULL) .bound_rows(.map1(.x, .f, "list", ...), .id)
`purrr::map_df` <- `purrr::map_dfr`

`purrr::map2` <- function(.x, .y, .f, ...) .map2(.x, .y, .f, "list", ...)
`purrr::map2_dbl` <- function(.x, .y, .f, ...) .map2(.x, .y, .f, "double", ...)
`purrr::map2_int` <- function(.x, .y, .f, ...) .map2(.x, .y, .f, "integer", ...)
`purrr::map2_lgl` <- function(.x, .y, .f, ...) .map2(.x, .y, .f, "logical", ...)
`purrr::map2_chr` <- function(.x, .y, .f, ...) .map2(.x, .y, .f, "character", ...)
`purrr::map2_dfr` <- function(.x, .y, .f, ..., .id = NULL) {
  .bound_rows(.map2(.x, .y, .f, "list", ...), .id)
}
`purrr::map2_df` <- `purrr::map2_dfr`

`purrr::imap` <- function(.x, .f, ...) .imap(.x, .f, "list", ...)
`purrr::imap_dbl` <- function(.x, .f, ...) .imap(.x, .f, "double", ...)
`purrr::imap_int` <- function(.x, .f, ...) .imap(.x, .f, "integer", ...)
`purrr::imap_lgl` <- function(.x, .f, ...) .imap(.x, .f, "logical", ...)
`purrr::imap_chr` <- function(.x, .f, ...) .imap(.x, .f, "character", ...)
`purrr::imap_dfr` <- function(.x, .f, ..., .id = NULL) .bound_rows(.imap(.x, .f, "list", ...), .id)

`purrr::pmap` <- function(.l, .f, ...) .pmap(.l, .f, "list", ...)
`purrr::pmap_dbl` <- function(.l, .f, ...) .pmap(.l, .f, "double", ...)
`purrr::pmap_int` <- function(.l, .f, ...) .pmap(.l, .f, "integer", ...)
`purrr::pmap_lgl` <- function(.l, .f, ...) .pmap(.l, .f, "logical", ...)
`purrr::pmap_chr` <- function(.l, .f, ...) .pmap(.l, .f, "character", ...)
`purrr::pmap_dfr` <- function(.l, .f, ..., .id = NULL) .bound_rows(.pmap(.l, .f, "list", ...), .id)
`purrr::pmap_df` <- `purrr::pmap_dfr`

`purrr::walk` <- function(.x, .f, ...) {
  f <- .mapper(.f)
  for (k in .indices(.x)) f(.x[[k]], ...)
  .x
}

`purrr::keep` <- function(.x, .p, ...) .x[.verdicts(.x, .p, ...)]
`purrr::discard` <- function(.x, .p, ...) .x[!.verdicts(.x, .p, ...)]

.verdicts <- function(.x, .p, ...) {
  f <- .mapper(.p)
  unname(.mapped(list(.x), type = "logical", function(item) {
    verdict <- f(item(1L), ...)
    if (!isTRUE(verdict) && !isFALSE(verdict)) .refuse_task("the test must give TRUE or FALSE")
    verdict
  }))
}

`purrr::reduce` <- function(.x, .f, ..., .init) {
  f <- .mapper(.f)
  if (missing(.init) && length(.x) == 0L) .refuse_task("it needs an element or `.init`")
  Reduce(function(a, b) f(a, b, ...), .x, .init)
}

`purrr::accumulate` <- function(.x, .f, ..., .init) {
  f <- .mapper(.f)
  if (!.absent(names(.x))) .refuse("Use `unname()`.")
  if (length(.x) == 0L) .refuse_task("it needs an element")
  Reduce(function(a, b) f(a, b, ...), .x, .init, accumulate = TRUE)
}

declare(`purrr::possibly`, package = "purrr", effects = "calls", classes = "any", dims = Inf)
`purrr::possibly` <- function(.f, otherwise = NULL) {
  f <- .mapper(.f)
  function(...) tryCatch(f(...), error = function(e) otherwise)
}

declare(`purrr::list_rbind`, package = "purrr", effects = "none")
`purrr::list_rbind` <- function(x) {
  if (!.is_bare_list(x) || length(x) == 0L) .refuse_task("it needs a list of data frames")
  for (part in if (.is_open(x)) list(.any_element(x)) else x) {
    if (!is.data.frame(part)) .refuse("It needs a list of data frames.")
  }
  .bound_rows(unname(x), NULL)
}

declare(`rlang::set_names`, package = "rlang", effects = "none", classes = objects)
`rlang::set_names` <- function(x, nm = x) {
  if (.type(nm) %in% c("closure", "list", "other")) .refuse("The names must be a vector.")
  if (!is.null(nm) && .size(nm) != .size(x)) .refuse_task("it needs a name for each element")
  `names<-`(x, nm)
}
