# Arrays of any number of dimensions. That number, the *rank*, is the same in every task, so margins
# are gone through in lists, while their extents may depend on the task.

.rank <- function(x) {
  rank <- .size(.attr(x, "dim"))
  if (.known(rank)) {
    rank
  } else if (.assume(rank == 2L)) {
    2L
  } else {
    .refuse("The number of dimensions must be the same in every task.")
  }
}

.extent_of <- function(x, margin) .extent(.item(.attr(x, "dim"), margin))
.extents <- function(x, margins = seq_len(.rank(x))) lapply(as.list(margins), .extent_of, x = x)

.cell_count <- function(extents) {
  total <- 1L
  for (n in extents) total <- .extent(.product(total, n))
  total
}

.shape <- function(extents) do.call(c, lapply(extents, .count))

# The labels of these margins, with their titles. NULL if `x` has no dimnames.
.labels_of <- function(x, margins) {
  all <- .attr(x, "dimnames")
  if (!is.null(all)) .titled(lapply(as.list(margins), .margin_names, x = x), names(all)[margins])
}

# A list of labels as dimnames, which stay known if all their parts are.
.titled <- function(labels, titles) {
  labels <- do.call(list, .set(labels, names = NULL))
  if (.known(labels) && .known(titles)) setNames(labels, titles) else .set(labels, names = titles)
}

.has_labels <- function(labels) {
  found <- FALSE
  for (one in labels) found <- found || !is.null(one)
  found
}

# The dimnames of an array whose m and n margins have the dimnames `first` and `second`.
.joined_labels <- function(first, m, second, n) {
  if (is.null(first) && is.null(second)) {
    return(NULL)
  }
  labels <- lapply(.unrolled(m + n), function(k) if (k <= m) first[[k]] else second[[k - m]])
  titles <- c(.either(names(first), character(m)), .either(names(second), character(n)))
  .titled(labels, if (!.absent(names(first)) || !.absent(names(second))) titles)
}

# How far from the first cell of `x` are those at the positions `at` along a margin.
.offsets <- function(x, margin, at = .positions(.extent_of(x, margin))) {
  (.as(at, "index") - 1L) * .cell_count(.extents(x, seq_len(margin - 1L)))
}

# Every sum of one element from each vector, the first varying fastest.
.all_sums <- function(vectors) {
  total <- .as(0L, "index")
  for (one in vectors) {
    total <- if (.is_single(total) || .is_single(one)) {
      total + one
    } else {
      grid <- .grid(.size(total), .size(one))
      .at(total, grid$row) + .at(one, grid$column)
    }
  }
  total
}

# The offsets of the cells that lie along these margins.
.offsets_along <- function(x, margins) .all_sums(lapply(as.list(margins), .offsets, x = x))

# For each cell of an array with these extents, its position along one margin.
.place_along <- function(extents, margin) {
  inner <- .cell_count(extents[seq_len(margin - 1L)])
  places <- .grid(inner, .field(extents, margin))$column
  .as(.cycle(places, .cell_count(extents)), "integer")
}

# The numbers of the margins that a `MARGIN` argument means.
.margins <- function(x, margins) {
  if (!.known(margins)) .refuse("The margins must be the same in every task.")
  if (is.character(margins)) {
    titles <- names(.attr(x, "dimnames"))
    if (!.known(titles)) .refuse("The names of the dimnames must be the same in every task.")
    if (is.null(titles)) stop("'X' must have named dimnames")
    margins <- match(margins, titles)
    if (anyNA(margins)) stop("not all elements of 'MARGIN' are names of dimensions")
  }
  margins <- seq_len(.rank(x))[margins]
  if (anyNA(margins)) stop("'MARGIN' does not match dim(X)")
  if (length(margins) == 0L || anyDuplicated(margins) > 0L) .refuse("The margins must be distinct.")
  margins
}

.argument_count <- function(...) nargs()

# The positions that each subscript selects along its margin, after those `.found` so far.
.subscripts <- function(.x, .found, .i, ...) {
  if (.given(.i)) {
    .subscripts(.x, .append_field(.found, .margin_subscript(.i, .x, .size(.found) + 1L)), ...)
  } else {
    if (.argument_count(...) > 0L) .refuse("Subscripts can't have names.")
    .found
  }
}

.array_cells <- function(x, at) {
  .all_sums(lapply(.unrolled(.size(at)), function(k) .offsets(x, k, .field(at, k)))) + 1L
}

.array_subset <- function(x, at, drop) {
  complete <- TRUE
  for (one in at) complete <- complete && .proven(!is.na(one))
  cells <- .array_cells(x, at)
  labels <- if (!is.null(.attr(x, "dimnames"))) {
    picked <- function(k) .margin_labels(.margin_names(x, k), .field(at, k))
    .titled(lapply(.unrolled(.size(at)), picked), names(dimnames(x)))
  }
  part <- .set(if (complete) .at(x, cells) else .take(x, cells),
    dim = .shape(lapply(at, .size)), dimnames = labels
  )
  if (!.known(drop)) .refuse("`drop` must be the same in every task.")
  if (drop) part <- .dropped(part)
  is_table <- inherits(x, "table") && !.absent(.attr(part, "dim"))
  .like_part_of(if (is_table) .set(part, class = "table") else part, x)
}

# The margins from the k-th on whose extent is not 1. Each call has assumptions of its own.
.long_margins <- function(x, k = 1L) {
  if (k > .rank(x)) {
    return(integer())
  }
  n <- .extent_of(x, k)
  rest <- .long_margins(x, k + 1L)
  if (.assume(n != 1L) || !.assume(n == 1L) && n != 1L) c(k, rest) else rest
}

# The array without its margins of extent 1.
.dropped <- function(x) {
  kept <- .long_margins(x)
  labels <- .attr(x, "dimnames")
  if (.absent(labels)) {
    return(.set(x, dim = if (.size(kept) > 1L) .pick(.attr(x, "dim"), kept)))
  }
  if (!.known(kept)) .refuse("The dimensions that it drops depend on the task. Use `drop = FALSE`.")
  if (length(kept) > 1L) {
    labels <- .labels_of(x, kept)
    return(.set(x, dim = .shape(.extents(x, kept)), dimnames = if (.has_labels(labels)) labels))
  }
  .set(x,
    dim = NULL, dimnames = NULL,
    names = if (length(kept) == 1L) .margin_names(x, kept) else .only_labels(labels)
  )
}

# A single cell keeps a name if just one margin gives it one.
.only_labels <- function(labels) {
  found <- NULL
  count <- 0L
  for (one in labels) {
    found <- .either(one, found)
    count <- count + !is.null(one)
  }
  if (count == 1L) found
}

declare(array, as.array, aperm, slice.index, effects = "none", classes = vectors, dims = Inf)
array <- function(data = NA, dim = length(data), dimnames = NULL) {
  if (!.known(.size(dim))) .refuse("The number of dimensions must be the same in every task.")
  if (.size(dim) == 0L) stop("'dim' cannot be of length 0")
  data <- .cells_from(data)
  if (.type(data) == "list") .refuse("An array can't hold a list.")
  extents <- lapply(.unrolled(.size(dim)), function(k) .size_argument(.item(.bare(dim), k), "dim"))
  `dimnames<-`(.set(.cycle(data, .cell_count(extents)), dim = .shape(extents)), dimnames)
}

as.array <- function(x) {
  if (is.array(x)) {
    return(x)
  }
  labels <- if (!is.null(names(x))) list(names(x))
  .set(.set(x, names = NULL), dim = length(.cells_from(x)), dimnames = labels)
}

aperm <- function(a, perm = NULL) {
  if (!is.array(a)) stop("invalid first argument, must be an array")
  if (.type(a) == "list") .refuse("An array can't hold a list.")
  if (!.known(perm)) .refuse("`perm` must be the same in every task.")
  rank <- .rank(a)
  if (length(perm) == 0L) perm <- rev(seq_len(rank))
  if (length(perm) != rank) stop("'perm' is of wrong length ", length(perm), " (!= ", rank, ")")
  if (is.character(perm)) perm <- .margins(a, perm)
  if (!setequal(as.integer(perm), seq_len(rank))) stop("invalid 'perm' argument")
  .set(.at(a, .offsets_along(a, perm) + 1L),
    dim = .shape(.extents(a, perm)), dimnames = .labels_of(a, perm),
    class = if (inherits(a, "table")) oldClass(a)
  )
}

slice.index <- function(x, MARGIN) {
  x <- as.array(x)
  if (.known(MARGIN) && any(MARGIN < 1L)) stop("incorrect value for 'MARGIN'")
  extents <- .extents(x)
  slices <- 1L
  step <- 1L
  for (k in as.list(.margins(x, MARGIN))) {
    slices <- slices + (.place_along(extents, k) - 1L) * step
    step <- step * .count(.field(extents, k))
  }
  .set(slices, dim = .attr(x, "dim"))
}

declare(arrayInd, effects = "none", classes = numbers, dims = Inf)
arrayInd <- function(ind, .dim, .dimnames = NULL, useNames = FALSE) {
  if (!.known(.size(.dim)) || .size(.dim) == 0L) {
    if (.size(.dim) != 2L) .refuse_task("the number of dimensions must be the same in every task")
    .dim <- .cycle(.dim, 2L)
  }
  if (any(.numeric(ind) != as.integer(ind), .dim < 0L, na.rm = TRUE)) {
    .refuse_task("the positions must be whole, and the dimensions not negative")
  }
  rank <- length(.dim)
  rest <- as.integer(ind) - 1L
  places <- list()
  for (n in as.list(as.integer(.dim))) {
    places <- .append_field(places, rest %% n + 1L)
    rest <- rest %/% n
  }
  cells <- .matrix(do.call(.join, places), .size(ind), rank)
  if (!useNames) {
    return(cells)
  }
  plain <- if (rank == 2L) c("row", "col") else paste0("dim", seq_len(rank))
  titles <- if (any(nzchar(names(.dimnames)))) names(.dimnames) else plain
  `dimnames<-`(cells, list(.dimnames[[1L]][.field(places, 1L)], titles))
}

declare(simplify2array, effects = "none", classes = objects, dims = Inf)
simplify2array <- function(x, higher = TRUE) {
  if (.size(x) == 0L) .refuse_task("there is nothing to simplify")
  sapply(x, identity, simplify = if (higher) "array" else TRUE, USE.NAMES = FALSE)
}
