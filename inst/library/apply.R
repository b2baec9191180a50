# Functions that call functions.

# What sapply() makes of f(1), ..., f(n), which must all have one length.
.collect <- function(n, f, labels = NULL, keep_arrays = FALSE) {
  if (!.assume(n > 0L) && n == 0L) {
    return(logical())
  }
  all <- NULL
  value <- item_names <- width <- .nothing()
  for (k in .positions(n)) {
    item <- f(.count(k))
    if (.type(item) == "list") .refuse("Within a task, the function must return a vector.")
    if (k == 1L) {
      width <- .size(item)
      value <- item
    }
    if (!.known(.size(item)) && .size(item) != width) {
      stop("within a task, the function must always return the same number of values")
    }
    m <- .size(item)
    all <- .grow(all, .product(n, m))
    for (j in .positions(m)) all <- .put(all, (k - 1L) * m + j, .at(item, j))
    if (!.absent(names(item))) {
      if (k == 1L) item_names <- NULL
      item_names <- if (m == 1L) c(item_names, names(item)) else NULL
    }
  }
  all <- .at(all, .positions(.product(n, width)))
  if (.known(width) && width == 1L || !.known(width) && .assume(width == 1L)) {
    if (!.absent(names(value)) && !.absent(labels)) .refuse("Use `unname()` on the function's result.")
    return(.like_factor(.set(all, names = if (.absent(names(value))) labels else item_names), value))
  }
  if (keep_arrays && !.absent(.attr(value, "dim"))) .refuse("Arrays have at most two dimensions.")
  if (width == 1L) all else .matrix(all, width, n, names(value), labels)
}

lapply <- function(X, FUN, ...) {
  FUN <- match.fun(FUN)
  X <- as.list(X)
  results <- list()
  for (item in X) results <- .append_field(results, FUN(item, ...))
  .set(results, names = .attr(X, "names"))
}

.simplify <- function(results) {
  width <- .size(.field(results, 1L))
  for (result in results) {
    if (.type(result) == "list") {
      return(results)
    }
    if (.known(width) && .known(.size(result)) && .size(result) != width) {
      return(results)
    }
    if (.size(result) != width) stop("within a task, the results must all have one length")
  }
  if (.known(width) && width == 1L) {
    return(unlist(results))
  }
  data <- unlist(results, use.names = FALSE)
  .matrix(data, width, .size(results), names(.field(results, 1L)), names(results))
}

.item_labels <- function(X, USE.NAMES) {
  if (USE.NAMES) .either(names(X), if (.type(X) == "character") .bare(X))
}

sapply <- function(X, FUN, ..., simplify = TRUE, USE.NAMES = TRUE) {
  FUN <- match.fun(FUN)
  if (isFALSE(simplify)) {
    return(.set(lapply(X, FUN, ...), names = .either(names(X), .item_labels(X, USE.NAMES))))
  }
  if (.type(X) == "list" && (!.known(X) || length(X) <= 8L)) {
    return(if (.size(X) == 0L) list() else .simplify(lapply(X, FUN, ...)))
  }
  one <- function(k) {
    item <- X[[k]]
    FUN(item, ...)
  }
  .collect(.size(X), one, .either(names(X), .item_labels(X, USE.NAMES)), simplify == "array")
}

vapply <- function(X, FUN, FUN.VALUE, ..., USE.NAMES = TRUE) {
  FUN <- match.fun(FUN)
  if (.known(.size(X)) && .size(X) == 0L) {
    return(.bare(FUN.VALUE)[0L])
  }
  one <- function(k) {
    item <- X[[k]]
    value <- FUN(item, ...)
    if (.size(value) != .size(FUN.VALUE)) stop("values must be length ", length(FUN.VALUE))
    if (.tag(value) > .tag(FUN.VALUE)) stop("values must be type '", typeof(FUN.VALUE), "'")
    labels <- if (length(FUN.VALUE) != 1L && USE.NAMES) .either(names(FUN.VALUE), names(value))
    .set(.cycle(.as(value, typeof(FUN.VALUE)), .size(FUN.VALUE)), names = labels)
  }
  .as_type_of(.collect(.size(X), one, .item_labels(X, USE.NAMES)), FUN.VALUE)
}

.as_type_of <- function(x, model) .copy_attributes(.as(x, typeof(model)), x)

replicate <- function(n, expr, simplify = "array") {
  body <- .thunk(expr)
  count <- .size_argument(n, "length")
  if (isFALSE(simplify)) {
    lapply(seq_len(count), function(k) body())
  } else {
    .collect(count, function(k) body(), NULL, simplify == "array")
  }
}

mapply <- function(FUN, ..., MoreArgs = NULL, USE.NAMES = TRUE) {
  FUN <- match.fun(FUN)
  vectors <- list(...)
  n <- max(lengths(vectors))
  if (min(lengths(vectors)) == 0L && n > 0L) stop("zero-length inputs cannot be mixed with others")
  one <- function(k) {
    do.call(FUN, c(lapply(vectors, function(x) x[[(k - 1L) %% length(x) + 1L]]), MoreArgs))
  }
  .collect(.extent(n), one, .item_labels(.field(vectors, 1L), USE.NAMES))
}

apply <- function(X, MARGIN, FUN, ...) {
  FUN <- match.fun(FUN)
  X <- as.matrix(X)
  if (!.known(MARGIN)) .refuse("`MARGIN` must be the same in every task.")
  if (identical(as.integer(MARGIN), 1:2)) {
    return(.copy_attributes(.bare(sapply(.bare(X), FUN, ...)), X))
  }
  if (!isTRUE(MARGIN %in% 1:2)) .refuse("`MARGIN` must be 1, 2 or c(1, 2).")
  one <- function(k) {
    slice <- if (MARGIN == 1L) .row(X, k) else .col(X, k)
    value <- FUN(.set(slice, names = .margin_names(X, 3L - MARGIN)), ...)
    .set(.bare(value), names = if (!.is_single(value)) names(value))
  }
  .collect(if (MARGIN == 1L) .nrow(X) else .ncol(X), one, .margin_names(X, MARGIN))
}

Reduce <- function(f, x, init, accumulate = FALSE) {
  f <- match.fun(f)
  rest <- if (missing(init)) x[-1L] else x
  state <- if (missing(init)) x[[1L]] else init
  trail <- if (accumulate) state
  for (item in rest) {
    state <- f(state, item)
    if (accumulate) {
      if (.size(state) != 1L) stop("within a task, Reduce() accumulates single values only")
      trail[length(trail) + 1L] <- state
    }
  }
  if (accumulate) trail else state
}
