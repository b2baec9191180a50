# Functions that work along the margins of a matrix or array.

declare(apply, effects = "calls", classes = c(numbers, frames), dims = Inf)
apply <- function(X, MARGIN, FUN, ..., simplify = TRUE) {
  FUN <- match.fun(FUN)
  if (is.null(dim(X))) stop("dim(X) must have a positive length")
  if (is.data.frame(X)) X <- as.matrix(X)
  if (.type(X) == "list") .refuse("An array can't hold a list.")
  kept <- .margins(X, MARGIN)
  if (length(kept) != length(MARGIN)) .refuse("Give the margins to keep.")
  others <- setdiff(seq_len(.rank(X)), kept)
  starts <- .offsets_along(X, kept) + 1L
  n <- .size(starts)
  on_slice <- function(k) FUN(.slice(X, .at(starts, k), others), ...)
  labels <- if (length(kept) == 1L) .margin_names(X, kept)
  if (!simplify) {
    if (length(kept) > 1L) .refuse("`simplify = FALSE` takes one margin.")
    return(.set(.map_along(seq_len(n), on_slice), names = labels))
  }
  one <- function(k) {
    value <- on_slice(k)
    if (.type(value) == "list") .refuse("The function must return a vector, or `simplify = FALSE`.")
    plain <- .set(.bare(.re(value)), .im = .attr(value, ".im"))
    .like_factor(.set(plain, names = if (!.is_one(.size(value))) names(value)), value)
  }
  result <- .collect(n, one, labels, unanimous = TRUE)
  if (length(kept) == 1L && .absent(.attr(result, "dim"))) {
    return(result)
  }
  if (length(kept) == 1L && .absent(names(dimnames(X)))) {
    return(result)
  }
  .applied_array(result, X, kept, others)
}

declare(asplit, effects = "none", classes = numbers, dims = Inf)
asplit <- function(x, MARGIN) {
  if (!is.array(x)) stop("dim(x) must have a positive length")
  kept <- .margins(x, MARGIN)
  others <- setdiff(seq_len(.rank(x)), kept)
  if (length(kept) != 1L || length(others) == 0L) .refuse("It takes one of several margins.")
  starts <- .offsets(x, kept) + 1L
  slices <- .map_along(starts, function(k) {
    cells <- .at(x, .at(starts, k) + .offsets_along(x, others))
    .set(cells, dim = .shape(.extents(x, others)), dimnames = .labels_of(x, others))
  })
  .set(slices, dim = length(starts), dimnames = .labels_of(x, kept))
}

# What apply() gives its function: the cells along the margins `others`, from the cell `start` on.
.slice <- function(x, start, others) {
  at <- start + .offsets_along(x, others)
  cells <- .set(.at(.re(x), at), .im = if (is.complex(x)) .at(.attr(x, ".im"), at))
  if (length(others) > 1L) {
    .set(cells, dim = .shape(.extents(x, others)), dimnames = .labels_of(x, others))
  } else {
    .set(cells, names = if (length(others) == 1L) .margin_names(x, others))
  }
}

# Gives the results of apply(), a vector or a column each, the margins that were `kept`.
.applied_array <- function(result, x, kept, others) {
  shape <- .shape(.extents(x, kept))
  labels <- .labels_of(x, kept)
  if (!.holds(.size(result) > 0L) && .size(result) == 0L) {
    .refuse_task("apply() over several margins, or titled ones, needs a cell")
  }
  if (.absent(.attr(result, "dim"))) {
    return(.set(as.vector(result), dim = shape, dimnames = labels))
  }
  if (!.holds(is.matrix(result))) .unequal_results()
  rows <- list(rownames(result))
  title <- if (length(others) > 0L) names(dimnames(x))[[others[[1L]]]]
  # The rows keep their title if they may be those that the function was given.
  if (!.absent(title) && title != "") {
    own <- length(rownames(result)) == length(.margin_names(x, others[[1L]]))
    if (.holds(own)) {
      rows <- .titled(rows, title)
    } else if (own) {
      .refuse_task("apply() must name its rows in every task or in none: use unname()")
    }
  }
  labels <- .joined_labels(rows, 1L, labels, length(kept))
  named <- !.absent(names(labels)) || .has_labels(labels)
  .set(result, dim = c(nrow(result), shape), dimnames = if (named) labels)
}

# This uses only functions that R computes ahead where the arguments are known.
declare(sweep, effects = "calls", classes = c(numbers, frames), dims = Inf)
sweep <- function(x, MARGIN, STATS, FUN = "-", check.margin = TRUE, ...) {
  FUN <- match.fun(FUN)
  if (is.null(dim(x))) .refuse_task("sweep() needs an array or a data frame")
  if (is.data.frame(x) || !.known(MARGIN)) {
    if (.size(dim(x)) != 2L || !is.numeric(MARGIN) || .size(MARGIN) != 1L || !MARGIN %in% 1:2) {
      .refuse_task("`MARGIN` must be 1 or 2")
    }
    if (check.margin) .check_statistics(STATS, list(dim(x)[[MARGIN]]))
    return(FUN(x, matrix(as.vector(STATS), nrow(x), ncol(x), byrow = MARGIN == 2L), ...))
  }
  if (is.numeric(MARGIN) && !isTRUE(all(MARGIN >= 1))) .refuse("The margins must be positive.")
  swept <- .margins(x, MARGIN)
  if (check.margin) .check_statistics(STATS, .extents(x, swept))
  order <- c(swept, setdiff(seq_len(.rank(x)), swept))
  spread <- array(as.vector(STATS), .shape(.extents(x, order)))
  FUN(x, if (is.unsorted(order)) aperm(spread, match(seq_along(order), order)) else spread, ...)
}

.check_statistics <- function(statistics, extents) {
  n <- .size(statistics)
  if (n > .cell_count(extents)) {
    warning("STATS is longer than the extent of 'dim(x)[MARGIN]'")
  } else if (is.null(dim(statistics)) && n > 0L) {
    # They must fill some margins wholly, and a whole share of the next.
    inner <- 1L
    fits <- n == 1L
    for (extent in extents) {
      outer <- .extent(.product(inner, extent))
      fits <- fits | n %% inner == 0L & outer %% n == 0L
      inner <- outer
    }
    if (!fits) warning("STATS does not recycle exactly across MARGIN")
  }
}

# `margin` is 1 to keep the first `dims` dimensions, and 2 to keep the rest.
.margin_summary <- function(x, margin, reduction, na.rm, dims = 1L) {
  if (.size(dim(x)) < 2L) stop("'x' must be an array of at least two dimensions")
  if (is.data.frame(x)) x <- as.matrix(x)
  if (!.known(dims) || length(dims) != 1L) .refuse("`dims` must be one number, in every task.")
  if (dims < 1L || dims >= .rank(x)) stop("invalid 'dims'")
  sides <- list(seq_len(dims), setdiff(seq_len(.rank(x)), seq_len(dims)))
  side <- function(k) .cell_count(.extents(x, sides[[k]]))
  flat <- .matrix(.numeric(x), side(1L), side(2L))
  result <- .each(.positions(.extent_of(flat, margin)), 0, function(k) {
    .reduce(.without_na(if (margin == 1L) .row(flat, k) else .col(flat, k), na.rm), reduction)
  })
  kept <- sides[[margin]]
  if (length(kept) == 1L) {
    .set(result, names = .margin_names(x, kept))
  } else {
    .set(result, dim = .shape(.extents(x, kept)), dimnames = .labels_of(x, kept))
  }
}

declare(
  rowSums, colSums, rowMeans, colMeans,
  effects = "none", classes = c(vectors, frames), dims = Inf
)
rowSums <- function(x, na.rm = FALSE, dims = 1L) .margin_summary(x, 1L, "sum", na.rm, dims)
colSums <- function(x, na.rm = FALSE, dims = 1L) .margin_summary(x, 2L, "sum", na.rm, dims)
rowMeans <- function(x, na.rm = FALSE, dims = 1L) .margin_summary(x, 1L, "mean", na.rm, dims)
colMeans <- function(x, na.rm = FALSE, dims = 1L) .margin_summary(x, 2L, "mean", na.rm, dims)

declare(
  marginSums, margin.table, proportions, prop.table,
  effects = "none", classes = numbers, dims = Inf
)
marginSums <- function(x, margin = NULL) {
  if (!is.array(x)) {
    if (.absent(margin) || is.numeric(x)) .refuse_task("it needs an array")
    stop("'x' is not an array")
  }
  if (.known(margin) && length(margin) == 0L) {
    return(sum(x))
  }
  kept <- .margins(x, margin)
  starts <- .offsets_along(x, kept) + 1L
  rest <- .offsets_along(x, setdiff(seq_len(.rank(x)), kept))
  total <- function(k) sum(.at(x, .at(starts, k) + rest))
  sums <- .collect(.size(starts), total, empty = function() .cycle(sum(x), 0L))
  .set(sums, dim = .shape(.extents(x, kept)), dimnames = .labels_of(x, kept), class = oldClass(x))
}
margin.table <- marginSums

proportions <- function(x, margin = NULL) {
  if (.absent(margin)) {
    return(x / sum(x))
  }
  if (.known(margin)) {
    return(sweep(x, margin, marginSums(x, margin), "/", check.margin = FALSE))
  }
  if (!is.matrix(x)) .refuse_task("`margin` must be the same in every task")
  sweep(x, margin, if (margin == 1L) rowSums(x) else colSums(x), "/")
}
prop.table <- proportions

declare(addmargins, effects = "calls", classes = numbers, dims = Inf)
addmargins <- function(A, margin = seq_along(dim(A))) {
  if (is.null(dim(A))) stop("'A' must be an array or table")
  if (!.holds(.size(A) > 0L) && .size(A) == 0L) .refuse_task("addmargins() needs a cell")
  rank <- .rank(A)
  result <- .set(.real(.numeric(A)), dim = dim(A))
  summed <- .margins(A, if (missing(margin)) seq_len(rank) else margin)
  for (k in as.list(summed)) {
    order <- c(setdiff(seq_len(rank), k), k)
    turned <- aperm(result, order)
    totals <- rowSums(.matrix(turned, .cell_count(.extents(turned, seq_len(rank - 1L))), dim(A)[k]))
    longer <- .set(.join(turned, totals), dim = dim(turned) + (seq_len(rank) == rank))
    result <- .stored_array(aperm(longer, match(seq_len(rank), order)))
  }
  labels <- lapply(.unrolled(rank), function(k) {
    own <- .margin_names(A, k)
    if (k %in% summed) c(.either(own, rep("", dim(A)[[k]])), "Sum") else own
  })
  .set(result,
    dimnames = .titled(labels, names(dimnames(A))),
    class = if (inherits(A, "table")) c("table", class(result))
  )
}

.stored_array <- function(x) .copy_attributes(.stored(x), x)

declare(outer, kronecker, effects = "calls", classes = vectors, dims = Inf)
# This uses only functions that R computes ahead where the arguments are known.
outer <- function(X, Y, FUN = "*", ...) {
  x <- rep(X, times = length(Y))
  y <- rep(Y, each = length(X))
  multiplies <- .type(FUN) == "character" && FUN == "*"
  if (multiplies && (is.null(X) || is.null(Y))) {
    stop("requires numeric/complex matrix/vector arguments")
  }
  values <- if (multiplies) .plain_numbers(x) * .plain_numbers(y) else match.fun(FUN)(x, y, ...)
  if (.size(values) != .size(x)) .stop_for_dims(.size(x), .size(values))
  if (.type(values) == "list") .refuse("An array can't hold a list.")
  margins <- function(part) {
    if (!.holds(.size(dim(part)) < 2L)) {
      list(shape = .shape(.extents(part)), labels = dimnames(part))
    } else if (!is.null(names(part))) {
      list(shape = length(part), labels = .titled(list(names(part)), names(dimnames(part))))
    } else {
      list(shape = length(part), labels = NULL)
    }
  }
  first <- margins(X)
  second <- margins(Y)
  labels <- .joined_labels(first$labels, length(first$shape), second$labels, length(second$shape))
  array(values, c(first$shape, second$shape), labels)
}

kronecker <- function(X, Y, FUN = "*", make.dimnames = FALSE, ...) {
  if (make.dimnames) .refuse("`make.dimnames` is not supported.")
  X <- unname(as.array(X))
  Y <- unname(as.array(Y))
  rank <- max(.rank(X), .rank(Y))
  padded <- function(x) array(x, c(.shape(.extents(x)), rep(1L, rank - .rank(x))))
  X <- padded(X)
  Y <- padded(Y)
  interleaved <- as.vector(rbind(seq_len(rank) + rank, seq_len(rank)))
  array(aperm(outer(X, Y, FUN, ...), interleaved), dim(X) * dim(Y))
}

declare(`%o%`, `%x%`, effects = "none", classes = numbers, dims = Inf)
`%o%` <- function(X, Y) outer(X, Y)
`%x%` <- function(X, Y) kronecker(X, Y)
