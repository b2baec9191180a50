# `[<-` on vectors and matrices. .put() updates in place, and the planner copies first if anything
# still needs the old values.

# `value` in a form that can be stored with `x`.
.storable <- function(value, x) {
  if (is.factor(x)) {
    codes <- match(as.character(value), levels(x))
    .warn_if(is.na(codes) & !is.na(.codes(value)), "invalid factor level, NA generated")
    codes
  } else {
    .alike(list(.bare(x), .bare(value)))[[2L]]
  }
}

.extend <- function(x, n, filler) {
  old <- .size(x)
  x <- .grow(x, n)
  for (k in .positions(n - old)) x <- .put(x, old + k, filler)
  x
}

# R ignores the subscripts of some assignments of nothing to nothing.
.bad_assignment <- function(size, value, message) {
  if (size == 0L && .size(value) == 0L) .refuse_task("it assigns nothing to an empty vector")
  stop(message)
}

# `size` is the length that `x` had before it was stretched.
.replace_at <- function(x, at, value, warns = FALSE, size = .size(x)) {
  count <- .size(at)
  if (count != 0L && .size(value) == 0L) .bad_assignment(size, value, "replacement has length zero")
  if (.size(value) > 1L && anyNA(at)) stop("NAs are not allowed in subscripted assignments")
  if (warns && !.is_single(value)) {
    .warn_if(
      count > 0L & count %% .pmax(.size(value), 1L) != 0L,
      "number of items to replace is not a multiple of replacement length"
    )
  }
  # NULL stays NULL if it gets nothing.
  tag <- max(.tag(x), .tag(value) * (!is.null(x) | .size(value) > 0L))
  alike <- .is_single(value)
  value <- .cycle(value, count)
  replace_one <- function(k) {
    position <- .at(at, k)
    if (!is.na(position)) x <<- .put(x, position, .at(value, k))
  }
  if (alike) {
    for (k in .apart(count)) replace_one(k)
  } else {
    for (k in .positions(count)) replace_one(k)
  }
  .retag(if (.type(x) == .type(value)) x else .widen(x, value), tag)
}

# A value of another type converts the vector even if it replaces nothing.
.widen <- function(x, value) {
  if (.type(x) == "logical" || .type(value) == "double") .as(x, .type(value)) else x
}

# Whether assigning by name makes a one-way array a vector depends on the version of R.
.flattened_by_names <- function(x) {
  keeps_shape <- is.array(replace(array(1, 1L, list("a")), "a", 1))
  if (keeps_shape) x else .set(x, names = names(x), dim = NULL, dimnames = NULL)
}

.vector_assign <- function(x, i, value, warns) {
  if (!missing(i) && .type(i) == "character" && .is_1d(x)) x <- .flattened_by_names(x)
  n <- .size(x)
  data <- .alike(list(.bare(x), .bare(if (is.factor(x)) 0L else value)))[[1L]]
  value <- .storable(value, x)
  if (missing(i)) {
    return(.copy_attributes(.replace_at(data, .positions(n), value, warns), x))
  }
  if (.is_cell_list(x, i)) i <- .cell_positions(x, i)
  if (.type(i) == "logical" && .is_single(value) && .assume(.size(i) == n)) {
    return(.copy_attributes(.select(.cycle(i, n), value, data), x))
  }
  labels <- names(x)
  if (.type(i) == "character") {
    if (.holds(!is.na(.name_positions(i, labels)))) {
      return(.copy_attributes(.replace_at(data, match(i, labels), value, warns), x))
    }
    if (any(is.na(i) | i == "")) .refuse_task("a new element needs a name")
    if (.size(i) > 0L) labels <- c(.part_names(x, ""), setdiff(i, labels))
  }
  at <- .subscript(i, n, labels)
  # A logical subscript stretches `x` to its own length, even where it is FALSE.
  reach <- if (.type(i) == "logical") .size(i) else 0L
  # A vector whose length is already open is likely to be one that grows.
  stays <- .proven(n < 2000000000L) && .holds(reach <= n) && .holds(is.na(at) | at < n + 1L)
  if (stays && .type(i) != "character") {
    return(.copy_attributes(.replace_at(data, at, value, warns), x))
  }
  if (.type(at) == "double") at <- .select(at == Inf, NA, at)
  needed <- .pmax(.pmax(n, reach), .extent(max(at, 0L, na.rm = TRUE)))
  if (!is.null(labels) && .type(i) != "character") labels <- .extend(labels, needed, "")
  result <- .set(.replace_at(.extend(data, needed, NA), at, value, warns, n), names = labels)
  if (.is_series(x) && needed != n) stop("only replacement of elements is allowed")
  if (.absent(.attr(x, "dim"))) {
    return(.with_others(result, x))
  }
  .set(.with_others(result, x),
    names = if (needed != n || !.is_1d(x)) labels,
    dim = if (needed == n) dim(x), dimnames = if (needed == n) dimnames(x)
  )
}

.matrix_assign <- function(x, i, j, value) {
  if (!is.matrix(x)) .bad_assignment(.size(x), value, "incorrect number of subscripts on matrix")
  rows <- .margin_subscript(i, x, 1L)
  columns <- .margin_subscript(j, x, 2L)
  .assign_cells(x, .cells(x, rows, columns), .holds(!is.na(rows)) && .holds(!is.na(columns)), value)
}

.array_assign <- function(x, count, value, ...) {
  if (.size(dim(x)) != count) .bad_assignment(.size(x), value, "incorrect number of subscripts")
  at <- .subscripts(x, list(), ...)
  complete <- TRUE
  for (one in at) complete <- complete && .holds(!is.na(one))
  .assign_cells(x, .array_cells(x, at), complete, value)
}

# Unless they are `complete`, the cells below 1 stand for NA.
.assign_cells <- function(x, cells, complete, value) {
  if (.size(value) > 1L && .size(cells) %% .size(value) != 0L) {
    stop("number of items to replace is not a multiple of replacement length")
  }
  if (!complete) cells <- .select(cells < 1L, NA, .as(cells, "double"))
  parts <- .alike(list(.bare(x), .bare(value)))
  .copy_attributes(.replace_at(parts[[1L]], cells, parts[[2L]]), x)
}

declare(`[<-`, replace, effects = "none", classes = objects, dims = Inf)
`[<-` <- function(x, i, j, ..., value) {
  if (!.given(value)) {
    # Called by its name, it takes the last argument as the value.
    if (.argument_count(...) == 1L) {
      return(`[<-`(x, i, j, value = ..1))
    }
    if (is.data.frame(x) || .argument_count(...) > 1L) .refuse("Name the argument `value`.")
    if (.given(j)) `[<-`(x, i, value = j) else `[<-`(x, value = i)
  } else if (.argument_count(...) > 0L) {
    if (.type(x) == "list" || .type(value) == "list") .refuse("An array can't hold a list.")
    .array_assign(x, .argument_count(i, j, ...), value, i, j, ...)
  } else if (is.data.frame(x) && .given(j)) {
    .frame_assign(x, i, j, value)
  } else if (is.data.frame(x) && !missing(i) && !.absent(.attr(i, "dim"))) {
    .assign_masked_cells(x, i, value)
  } else if (.type(x) == "list" || .type(value) == "list") {
    if (.given(j) || !.absent(.attr(x, "dim"))) .refuse("A matrix can't hold a list.")
    if (!missing(i) && !.absent(.attr(i, "dim"))) .refuse("Use `as.matrix()` first.")
    .list_assign(x, i, value)
  } else if (.given(j)) {
    .matrix_assign(x, i, j, value)
  } else {
    .vector_assign(x, i, value, .is_users_call())
  }
}

`[[<-` <- function(x, i, j, ..., value) {
  if (!.given(value) && .argument_count(...) > 0L) {
    if (.argument_count(...) > 1L) .refuse("Name the argument `value`.")
    return(`[[<-`(x, i, j, value = ..1))
  }
  if (!.given(value) && .given(j)) {
    if (is.data.frame(x)) .refuse("Name the argument `value`.")
    return(`[[<-`(x, i, value = j))
  }
  if (!.given(j) && (.type(x) %in% c("list", "other") || .absent(x))) {
    return(.with_element(x, i, value))
  }
  if (.size(value) != 1L) stop("more elements supplied than there are to replace")
  if (.size(i) != 1L) stop("attempt to select other than one element")
  if (.given(j)) .check_cell(i, j, ...)
  if (.given(j)) x[i, j, ...] <- value else x[i] <- value
  x
}

replace <- function(x, list, values) {
  if (.type(x) == "list" || .type(values) == "list" || !.is_users_call()) {
    return(`[<-`(x, list, value = values))
  }
  .vector_assign(x, list, values, TRUE)
}

declare(`length<-`, effects = "none", classes = vectors, dims = 2)
`length<-` <- function(x, value) {
  n <- .size_argument(value, "length")
  has_more <- !is.factor(x) && .size(.attributes(.set(x, names = NULL))) > 0L
  if (has_more && !.assume(n != .size(x)) && n == .size(x)) {
    return(x)
  }
  kept <- .positions(n)
  labels <- if (!is.null(names(x))) .select(kept <= .size(x), .take(names(x), kept), "")
  .like_factor(.set(.take(x, kept), names = labels), x)
}
