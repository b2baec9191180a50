# Functions that call functions.

# The list of f(1), ..., f(n), where `x` has n elements.
.map_along <- function(x, f) {
  if (.type(.indices(x)) != "list") {
    return(.open_map(.size(x), f))
  }
  results <- list()
  for (k in .indices(x)) results <- .append_field(results, f(k))
  results
}

# What sapply() makes of f(1), ..., f(n), which must all have one length. The rows are named after
# the first, or with `unanimous` only if all have the same names.
.collect <- function(n, f, labels = NULL, keep_arrays = FALSE, empty = logical, unanimous = FALSE) {
  if (!.assume(n > 0L) && n == 0L) {
    return(empty())
  }
  all <- item_names <- imaginary <- NULL
  complex <- FALSE
  lists <- list()
  first <- .nothing()
  agree <- TRUE
  for (k in .rounds(n)) {
    item <- f(.count(k))
    if (.type(item) == "list") {
      lists <- .holding(lists, k, item)
      next
    }
    if (.may_be_complex(item)) {
      complex <- complex | is.complex(item)
      imaginary <- .with_room(imaginary, 0, .product(n, .size(item)))
      imaginary <- .put_run(imaginary, (k - 1L) * .size(item) + 1L, .im(item))
      item <- .re(item)
    }
    if (k == 1L) first <- item
    m <- .size(item)
    if (!.known(m) && m != .size(first) || m == 0L) .unequal_results()
    if (keep_arrays && !.known(.attr(item, "dim")) && !identical(dim(item), dim(first))) {
      .refuse_task("the function must always return arrays of one shape: use lapply()")
    }
    if (unanimous && !.known(names(item))) agree <- agree & identical(names(item), names(first))
    all <- .with_room(all, item, .product(n, m))
    for (j in .positions(m)) all <- .put(all, (k - 1L) * m + j, .at(item, j))
    if (!.absent(names(item)) && m == 1L) {
      name <- .part_names(item, "")
      item_names <- .put(.with_room(item_names, name, n), k, .at(name, 1L))
    }
  }
  if (.is_open(lists)) {
    return(.list_matrix(.attr(lists, ".items"), n, labels))
  }
  data <- .at(all, .positions(.product(n, .size(first))))
  result <- if (keep_arrays && !.absent(.attr(first, "dim")) && !.is_one(.size(first))) {
    .stacked_arrays(data, first, n, labels)
  } else {
    .simplified(data, .set(first, names = if (agree) .attr(first, "names")), n, labels, item_names)
  }
  if (.absent(imaginary) || !.holds(complex) && !complex) {
    return(result)
  }
  .complex(result, .at(imaginary, .positions(.size(data))))
}

# Gives n arrays like `first`, which are end to end in `data`, one more dimension.
.stacked_arrays <- function(data, first, n, labels) {
  if (is.factor(first)) .refuse("A factor can't be an array.")
  if (.known(.tag(first))) data <- .retag(data, .tag(first))
  if (!is.null(labels)) labels <- list(labels)
  .set(data,
    dim = c(.shape(.extents(first)), .count(n)),
    dimnames = .joined_labels(dimnames(first), .rank(first), labels, 1L)
  )
}

.unequal_results <- function() {
  .refuse_task("the function must always return the same number of values: use lapply()")
}

# `x`, which starts as NULL, with room for n elements like those of `model`.
.with_room <- function(x, model, n) if (.absent(x)) .unfilled(model, n) else .grow(x, n)

# Gives n values like `first`, which are end to end in `data`, their shape and names.
.simplified <- function(data, first, n, labels, item_names) {
  width <- .size(first)
  if (.known(.tag(first))) data <- .retag(data, .tag(first))
  data <- .like_factors(data, first)
  if (!.is_one(width)) {
    return(.matrix(as.vector(data), width, n, names(first), labels))
  }
  if (!.absent(item_names)) {
    own <- .at(item_names, .positions(n))
    if (!is.null(names(first)) || any(own != "")) {
      labels <- if (is.null(labels)) own else .dotted(labels, own)
    }
  }
  .set(data, names = labels)
}

declare(
  lapply, sapply, vapply, mapply, Map, Reduce, Filter, Position, Find,
  effects = "calls", classes = objects, dims = Inf, not_flags = c("simplify", "SIMPLIFY")
)
lapply <- function(X, FUN, ...) {
  FUN <- match.fun(FUN)
  if (!.has_fields(X)) {
    return(.set(.map_along(X, function(k) FUN(X[[k]], ...)), names = names(X)))
  }
  results <- list()
  for (item in X) results <- .append_field(results, FUN(item, ...))
  .set(results, names = if (.may_be_1d(X)) names(X) else .attr(X, "names"))
}

# What sapply() makes of a list with fixed fields.
.simplify <- function(results) {
  first <- .field(results, 1L)
  for (result in results) {
    if (.known(.size(first)) && .known(.size(result)) && .size(result) != .size(first)) {
      return(results)
    }
  }
  if (.known(.size(first)) && .size(first) == 0L) {
    return(results)
  }
  for (result in results) {
    if (.type(result) %in% c("list", "closure")) {
      return(.collect(.size(results), function(k) results[[k]], names(results)))
    }
    if (.size(result) != .size(first) || .size(first) == 0L) .unequal_results()
  }
  if (.is_one(.size(first))) {
    return(unlist(results))
  }
  data <- as.vector(unlist(results, use.names = FALSE))
  .matrix(data, .size(first), .size(results), names(first), names(results))
}

.item_labels <- function(X, USE.NAMES) {
  .either(names(X), if (USE.NAMES && .type(X) == "character") .bare(X))
}

# The elements of a short list may be of any kinds, so `f` is compiled for each.
.is_short_list <- function(X) .has_fields(X) && (!.known(X) || length(X) <= 8L)

sapply <- function(X, FUN, ..., simplify = TRUE, USE.NAMES = TRUE) {
  FUN <- match.fun(FUN)
  labels <- .item_labels(X, USE.NAMES)
  if (isFALSE(simplify) || .known(.size(X)) && .size(X) == 0L) {
    .set(lapply(X, FUN, ...), names = labels)
  } else if (.is_short_list(X) && !identical(simplify, "array")) {
    .simplify(lapply(X, FUN, ...))
  } else {
    .collect(.size(X), function(k) FUN(X[[k]], ...), labels, identical(simplify, "array"))
  }
}

vapply <- function(X, FUN, FUN.VALUE, ..., USE.NAMES = TRUE) {
  FUN <- match.fun(FUN)
  if (!.known(.tag(FUN.VALUE)) || .type(FUN.VALUE) == "list") {
    .refuse("`FUN.VALUE` must be a vector of one type.")
  }
  type <- typeof(FUN.VALUE)
  width <- length(FUN.VALUE)
  row_names <- if (USE.NAMES && width != 1L) names(FUN.VALUE)
  is_array <- !.absent(dim(FUN.VALUE)) && width != 1L
  one <- function(k) {
    value <- FUN(X[[k]], ...)
    if (.size(value) != width) stop("values must be length ", width)
    if (.tag(value) > .tag(FUN.VALUE) || type == "character" && !is.character(value)) {
      stop("values must be type '", type, "'")
    }
    data <- if (type == "complex") {
      rep_len(as.complex(value), width)
    } else {
      .cycle(if (type == "character") value else .as(value, type), width)
    }
    if (is_array) {
      own <- if (.size(dim(value)) == .rank(FUN.VALUE)) dimnames(value)
      margins <- if (USE.NAMES) .either(dimnames(FUN.VALUE), own)
      return(.set(data, dim = dim(FUN.VALUE), dimnames = margins))
    }
    .set(data, names = if (USE.NAMES && width != 1L) .either(row_names, names(value)))
  }
  labels <- if (USE.NAMES) .item_labels(X, TRUE)
  empty <- function() {
    none <- .cycle(FUN.VALUE, 0L)
    if (is_array) {
      return(.stacked_arrays(none, FUN.VALUE, 0L, NULL))
    }
    if (width == 1L) .set(none, names = labels) else .matrix(none, width, 0L, row_names)
  }
  if (.known(.size(X)) && .size(X) == 0L) empty() else .collect(.size(X), one, labels, TRUE, empty)
}

declare(replicate, replicateGpu, effects = "calls", lazy = "expr")
replicate <- function(n, expr, simplify = "array") {
  body <- .thunk(expr)
  .replicated(.size_argument(n, "length"), function(k) body(), simplify)
}

# The call takes one step of the task's stream, whatever its rounds draw from theirs.
replicateGpu <- function(n, expr, simplify = "array") {
  body <- .thunk(expr)
  if (!is.numeric(n) || .size(n) != 1L || !is.finite(n) || n < 0L || n != trunc(n)) {
    stop("`n` must be a whole number, and not negative")
  }
  if (!isTRUE(simplify) && !isFALSE(simplify) && !identical(simplify, "array")) {
    stop("`simplify` must be TRUE, FALSE or \"array\"")
  }
  .draw("unif", 1L)
  parent <- .stream()
  one <- function(k) {
    .set_stream(parent, k)
    body()
  }
  results <- .replicated(.extent(n), one, simplify)
  .set_stream(parent)
  results
}

.replicated <- function(count, f, simplify) {
  if (isFALSE(simplify) || .known(count) && count == 0L) {
    .map_along(seq_len(count), f)
  } else {
    .collect(count, f, NULL, identical(simplify, "array"))
  }
}

mapply <- function(FUN, ..., MoreArgs = NULL, SIMPLIFY = TRUE, USE.NAMES = TRUE) {
  FUN <- match.fun(FUN)
  vectors <- list(...)
  if (.size(vectors) == 0L) .refuse("It needs a vector to go over.")
  if (!is.null(MoreArgs) && !is.list(MoreArgs)) stop("argument 'MoreArgs' is not a list")
  sizes <- lapply(unname(vectors), length)
  n <- .extent(do.call(max, sizes) * (do.call(min, sizes) > 0L))
  for (size in if (.is_users_call()) sizes) {
    .warn_if(n %% .pmax(size, 1L) != 0L, "longer argument not a multiple of length of shorter")
  }
  element <- function(x, k) x[[if (.proven(.size(x) == n)) k else (k - 1L) %% length(x) + 1L]]
  one <- function(k) do.call(FUN, c(lapply(vectors, element, k), MoreArgs))
  labels <- if (USE.NAMES) .item_labels(.field(vectors, 1L), TRUE)[seq_len(n)]
  if (isFALSE(SIMPLIFY) || .known(n) && n == 0L) {
    .set(.map_along(seq_len(n), one), names = labels)
  } else {
    .collect(n, one, labels, identical(SIMPLIFY, "array"))
  }
}

Map <- function(f, ...) mapply(FUN = f, ..., SIMPLIFY = FALSE)

Reduce <- function(f, x, init, right = FALSE, accumulate = FALSE) {
  f <- match.fun(f)
  seeded <- !missing(init)
  n <- length(x)
  if (!seeded && !.holds(n > 0L) && n == 0L) {
    return(if (accumulate) logical())
  }
  item <- function(k) x[[if (right) n + 1L - k else k]]
  state <- if (seeded) init else item(1L)
  step <- function(k) state <<- if (right) f(item(k), state) else f(state, item(k))
  rest <- if (.has_fields(x)) .unrolled(n - !seeded) else seq_len(n - !seeded)
  if (!accumulate) {
    for (k in rest) step(k + !seeded)
    return(state)
  }
  trail <- .open_map(.extent(n + seeded), function(k) if (k > 1L) step(k - seeded) else state)
  if (right) trail <- rev(trail)
  if (.type(state) != "list" && .holds(lengths(trail) == 1L)) unlist(trail) else trail
}

Filter <- function(f, x) {
  kept <- if (.has_fields(x)) unlist(lapply(x, f)) else sapply(x, f)
  x[which(as.logical(kept))]
}

Position <- function(f, x, right = FALSE, nomatch = NA_integer_) {
  f <- match.fun(f)
  for (k in .indices(x)) {
    at <- if (right) length(x) + 1L - k else k
    if (f(x[[at]])) {
      return(at)
    }
  }
  nomatch
}

Find <- function(f, x, right = FALSE, nomatch = NULL) {
  at <- Position(f, x, right, 0L)
  if (at > 0L) x[[at]] else nomatch
}

declare(Vectorize, Negate, effects = "calls")
Vectorize <- function(FUN) {
  if (.known(FUN) && !.names_first_argument(FUN)) .refuse("Use a function with named arguments.")
  FUN <- match.fun(FUN)
  function(...) mapply(FUN, ...)
}

Negate <- function(f) {
  f <- match.fun(f)
  function(...) !f(...)
}
