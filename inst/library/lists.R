# Lists. Their fields are fixed when the task is compiled, except for those of open-lists.R.

# A loop over this is written out, so that its body knows the position.
.unrolled <- function(n) as.list(seq_len(n))

.append_field <- function(x, value) .set_field(x, .size(x) + 1L, value)

# Unlike .size(), this is known even for a list that may be NULL.
.field_count <- function(x) if (.known(.size(x))) .size(x) else .size(do.call(list, x))

.never_null <- function(x) if (.known(.size(x))) x else .copy_attributes(do.call(list, x), x)

.known_positions <- function(x, i) {
  if (!.known(i)) .refuse("The fields of a list must be the same in every task.")
  unname(setNames(seq_len(.field_count(x)), .attr(x, "names"))[i])
}

.list_subset <- function(x, i) {
  x <- .ready_for(x, i)
  if (.is_open(x) || !.known(i) && !is.data.frame(x)) {
    return(.like_one_way(.chosen_elements(x, .subscript(i, .size(x), names(x))), x))
  }
  at <- .known_positions(x, i)
  if (is.data.frame(x) && anyNA(at)) stop("undefined columns selected")
  fields <- .fields_at(x, at)
  if (is.data.frame(x)) .like_frame(fields, x) else .like_as_is(fields, x)
}

.chosen_elements <- function(x, at) {
  element <- function(k) {
    position <- .item(at, k)
    inside <- !is.na(position) & .is_true(position < .size(x) + 1L)
    if (.assume(inside) || inside) .element_at(x, position)
  }
  .set(.open_map(.size(at), element), names = if (!.absent(names(x))) .pick(names(x), at))
}

# x[[c(a, b)]] is x[[a]][[b]].
.is_path <- function(i) {
  if (.size(i) == 0L) stop("attempt to select less than one element")
  if (!.known(.size(i)) && .size(i) > 1L) {
    .refuse_task("a recursive subscript must have the same length in every task")
  }
  .known(.size(i)) && .size(i) > 1L
}

.first_level <- function(x, path) {
  inner <- .list_element(x, .item(.bare(path), 1L))
  if (is.null(inner)) stop("no such index in a recursive subscript")
  inner
}

.list_element <- function(x, i) {
  if (.is_path(i)) {
    inner <- .first_level(x, i)
    return((if (.type(inner) == "list") inner else unclass(inner))[[.bare(i)[-1L]]])
  }
  if (!.known(i) || !is.character(i)) x <- .ready_for(x, i)
  if (.known(i) && !.is_open(x)) {
    at <- .known_positions(x, if (is.logical(i)) as.integer(i) else i)
    if (length(at) != 1L) stop("invalid subscript")
    if (is.na(at) && is.numeric(i) && !is.na(i) && !is.null(x)) stop("subscript out of bounds")
    return(if (!is.na(at)) .field(x, at))
  }
  at <- .only_position(i, .size(x), names(x))
  if (!.holds(!is.na(at)) && is.na(at)) {
    return(NULL)
  }
  if (at >= .size(x) + 1L) stop("subscript out of bounds")
  .element_at(x, at)
}

.element_at <- function(x, at) {
  at <- .as(at, "index")
  if (.is_open(x)) {
    .open_element(x, at)
  } else if (.known(x) && length(x) > 0L) {
    .stacked_element(.stack(x), at)
  } else {
    .choose_field(x, at)
  }
}

# The field at a position that depends on the task. A list that was made with its full length may
# end in thousands of NULLs, which need no branch each.
.choose_field <- function(x, at) {
  last <- count <- 0L
  for (field in .own_fields(x)) {
    count <- count + 1L
    if (!.absent(field)) last <- count
  }
  present <- last > 0L && (last == count || .holds(at <= last) || at <= last)
  if (present) .field_among(x, at, 1L, last)
}

.field_among <- function(x, at, from, to) {
  middle <- (from + to) %/% 2L
  if (from == to) {
    .field(x, to)
  } else if (at <= middle) {
    .field_among(x, at, from, middle)
  } else {
    .field_among(x, at, middle + 1L, to)
  }
}

declare(`$`, effects = "none", classes = objects, dims = Inf)
`$` <- function(x, name) {
  if (.type(x) != "list") {
    if (!is.null(x)) stop("$ operator is invalid for atomic vectors")
    return(NULL)
  }
  labels <- if (.is_1d(x)) names(x) else .attr(x, "names")
  at <- match(name, labels)
  if (is.na(at)) at <- pmatch(name, labels)
  if (is.na(at)) NULL else if (.is_open(x)) x[[at]] else .field(x, at)
}

# Assignment by `[[` and `$`, where NULL removes the element.
.with_element <- function(x, i, value) {
  if (.type(x) == "other") .refuse("A task can't change an environment.")
  if (.is_path(i)) {
    inner <- .first_level(x, i)
    if (is.data.frame(x) || is.factor(inner)) .refuse("Use one `[[` for each level.")
    inner[[.bare(i)[-1L]]] <- value
    return(.with_field(x, .item(.bare(i), 1L), inner))
  }
  if (.absent(value)) {
    return(.without_elements(x, i))
  }
  if (.is_null(value)) .refuse_task("a list can't lose a field")
  if (.absent(x)) x <- list()
  if (is.data.frame(x)) value <- .column(value, .extent(nrow(x)))
  .with_field(x, i, value)
}

.without_elements <- function(x, i) {
  x <- .laid_out(x)
  rest <- if (.is_open(x) || !.known(i)) {
    x[!seq_along(x) %in% .subscript(i, .size(x), names(x))]
  } else {
    x[!seq_len(.field_count(x)) %in% .known_positions(x, i)]
  }
  .add_attributes(rest, x, "names", "dim", "dimnames", ".state", ".items", ".extra")
}

# As .with_element(), but NULL is a value like any other.
.with_field <- function(x, i, value) {
  is_new <- .has_order(x) && .known(i) && is.character(i) && !i %in% .attr(x, "names")
  x <- if (is_new) .set(x, .order = c(.attr(x, ".order"), .size(x) + 1L)) else .ready_for(x, i)
  if (.is_open(x) || !.known(i)) {
    return(.with_chosen_field(x, i, value))
  }
  n <- .field_count(x)
  labels <- .attr(x, "names")
  at <- if (is.character(i)) match(i, labels, n + 1L) else as.integer(i)
  if (at < 1L) at <- .only_position(i, n, NULL)
  if (at > n) x <- .after_adding(x, i)
  if (at > n && (is.character(i) || !is.null(labels))) {
    labels <- c(labels, rep("", at - 1L - length(labels)), if (is.character(i)) i else "")
  } else if (at > n && !.keeps_fields()) {
    return(.with_open_element(x, .as(at, "index"), value))
  }
  if (!.known(.size(x))) {
    # A list that was NULL so far gets all its fields at once.
    if (n > 1L && is.null(x)) .refuse_task("a list must get all its fields at once")
    x <- .never_null(x)
  }
  for (k in .unrolled(max(at - n - 1L, 0L))) x <- .append_field(x, NULL)
  .set(.set_field(x, at, value), names = labels)
}

.with_chosen_field <- function(x, i, value) {
  if (!.is_open(x)) .unroll()
  at <- .only_position(i, .size(x), names(x))
  if (!.holds(!is.na(at))) .refuse("The names of a list must be the same in every task.")
  at <- .as(at, "index")
  n <- .size(x)
  if (!.is_open(x) && .known(n) && n > 0L && n <= 12L && .holds(at <= n)) {
    for (k in .unrolled(n)) if (at == k) x <- .set_field(x, k, value)
    return(x)
  }
  if (!.absent(oldClass(x))) .refuse("The columns must be the same in every task.")
  .with_open_element(x, at, value)
}

# A list can hold an object of any class.
declare(`$<-`, `[[<-`, effects = "none", classes = "any", dims = Inf)
`$<-` <- function(x, name, value) {
  if (.type(x) != "list" && !.absent(x)) .refuse("`$<-` needs a list.")
  .with_element(x, name, value)
}

# Assignment by `[`.
.list_assign <- function(x, i, value) {
  if (!is.data.frame(x)) x <- as.list(x)
  if (missing(i)) i <- seq_along(x)
  x <- .ready_for(x, i)
  if (.type(i) == "logical" && !.holds(.size(i) <= .size(x)) && .size(i) > .size(x)) {
    if (is.data.frame(x) || .absent(value)) .refuse_task("the mask is longer than the list")
    x <- .with_field(x, length(i), NULL)
  }
  if (.absent(value)) {
    return(.without_elements(x, i))
  }
  if (is.data.frame(x) && .type(value) != "list") {
    return(.frame_assign(x, , i, value))
  }
  at <- if (.type(i) == "character") i else .subscript(i, .size(x))
  value <- as.list(value)
  .warn_if(
    !is.data.frame(x) & .size(at) %% .pmax(.size(value), 1L) != 0L,
    "number of items to replace is not a multiple of replacement length"
  )
  for (k in .indices(at)) {
    item <- value[[(k - 1L) %% length(value) + 1L]]
    x <- if (is.data.frame(x)) .with_element(x, at[[k]], item) else .with_field(x, at[[k]], item)
  }
  x
}

# The positions of `x`, for a loop that is written out if there are few, or if they may be unlike.
.indices <- function(x) {
  n <- .size(x)
  if (.has_fields(x) || .known(n) && n <= 12L) .unrolled(n) else seq_len(n)
}

.has_fields <- function(x) {
  .type(x) == "list" && !.is_open(x) && .known(.size(x)) && (!.known(x) || length(x) <= 100L)
}

declare(as.list, lengths, unlist, modifyList, effects = "none", classes = objects, dims = Inf)
as.list <- function(x) {
  if (.type(x) == "list") {
    if (!.is_open(x) && !.absent(.attr(x, "names")) && .assume(!is.null(x))) x <- .never_null(x)
    return(if (is.data.frame(x)) .set(x, class = NULL, row.names = NULL, .rows = NULL) else x)
  }
  if (!.known(.size(x)) || .size(x) > 100L || !.known(names(x))) {
    return(.set(.open_map(.size(x), function(k) x[[k]]), names = names(x)))
  }
  items <- list()
  for (k in .unrolled(.size(x))) items <- .append_field(items, x[[k]])
  .set(items, names = names(x))
}

lengths <- function(x, use.names = TRUE) {
  x <- .laid_out(x)
  size <- function(item) length(.of_known_class(item))
  sizes <- if (.has_fields(x)) do.call(c, lapply(unname(x), size)) else vapply(x, size, 0L)
  sizes <- .set(as.integer(sizes), dim = .attr(x, "dim"))
  if (use.names) .set(sizes, names = .attr(x, "names"), dimnames = .attr(x, "dimnames")) else sizes
}

unlist <- function(x, recursive = TRUE, use.names = TRUE) {
  if (.type(x) != "list") {
    x
  } else if (.is_open(x) && (recursive || .type(.any_element(x)) != "list")) {
    .unlist_open(x, use.names)
  } else {
    .unlist_fields(do.call(list, .fixed(x)), recursive, use.names)
  }
}

.unlist_fields <- function(parts, recursive, use_names) {
  if (.known(parts)) {
    return(unlist(parts, recursive, use_names))
  }
  tagged <- use_names && !is.null(names(parts))
  for (part in parts) {
    if (recursive && tagged && .has_fields(part) && "" %in% names(part)) {
      .refuse("Name all the fields of the inner list, or none.")
    }
  }
  if (recursive) parts <- lapply(parts, unlist, use.names = use_names)
  flat <- .combine(parts, use_names)
  if (tagged && .size(flat) > 0L) .set(flat, names = .part_names(flat, "")) else flat
}

modifyList <- function(x, val) {
  if (!is.list(x) || !is.list(val)) stop("'x' and 'val' must be lists")
  for (name in as.list(names(val))) {
    nested <- .type(x[[name]]) == "list" && .type(val[[name]]) == "list"
    x[[name]] <- if (nested) modifyList(x[[name]], val[[name]]) else val[[name]]
  }
  x
}

declare(with, local, effects = "calls", classes = objects, lazy = "expr")
with <- function(data, expr) {
  code <- .thunk(expr)
  .evaluate(.code(code), .fixed(data), code)
}

local <- function(expr) .thunk(expr)()
