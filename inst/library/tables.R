# Factors and counts.

.factor_of <- function(codes, levels, ordered = FALSE) {
  .set(codes, levels = as.character(levels), class = c(if (ordered) "ordered", "factor"))
}

factor <- function(x, levels, labels, ordered = inherits(x, "ordered")) {
  if (missing(levels)) levels <- sort(unique(x))
  if (anyNA(levels)) levels <- levels[!is.na(levels)]
  if (missing(labels)) labels <- levels
  if (.size(labels) != .size(levels) || anyDuplicated(labels) > 0L) {
    stop("a factor needs one distinct label for each level")
  }
  .set(.factor_of(match(x, levels), labels, ordered), names = names(x))
}

as.factor <- function(x) if (is.factor(x)) x else factor(x)

tabulate <- function(bin, nbins = max(1L, bin, na.rm = TRUE)) {
  n <- .size_argument(nbins, "nbins")
  counts <- .cycle(0L, n)
  for (k in .as(bin, "index")) {
    if (k >= 1L && k <= n) counts <- .put(counts, k, .as(.as(.at(counts, k), "index") + 1L, "integer"))
  }
  .between(counts, 0L, .size(bin))
}

.table_of <- function(counts, margins) {
  shape <- if (.size(margins) == 1L) length(counts) else unname(lengths(margins))
  .set(counts, dim = shape, dimnames = margins, class = "table")
}

table <- function(...) {
  factors <- lapply(list(...), as.factor)
  if (.size(factors) > 2L) .refuse("Tables have at most two dimensions.")
  first <- .field(factors, 1L)
  cells <- .bare(first)
  size <- nlevels(first)
  if (.size(factors) == 2L) {
    second <- .field(factors, 2L)
    if (.size(second) != .size(first)) stop("all arguments must have the same length")
    cells <- cells + (.bare(second) - 1L) * size
    size <- size * nlevels(second)
  }
  margins <- .set(lapply(factors, levels), names = .either(names(factors), character(length(factors))))
  .table_of(tabulate(cells, size), margins)
}

proportions <- function(x) x / sum(x)
prop.table <- proportions

cut <- function(x, breaks, labels = NULL, include.lowest = FALSE, right = TRUE) {
  if (.is_single(breaks)) .refuse("Give the break points themselves.")
  breaks <- sort(breaks)
  bins <- findInterval(x, breaks, rightmost.closed = include.lowest, left.open = right)
  codes <- .select(bins >= 1L & bins < length(breaks), bins, NA_integer_)
  if (isFALSE(labels)) {
    return(codes)
  }
  if (is.null(labels)) {
    if (!.known(breaks)) .refuse("Give `labels` where the breaks depend on the task.")
    labels <- levels(cut(numeric(), breaks, include.lowest = include.lowest, right = right))
  }
  .factor_of(codes, labels)
}

tapply <- function(X, INDEX, FUN, ...) {
  FUN <- match.fun(FUN)
  groups <- as.factor(INDEX)
  if (.size(groups) != .size(X)) stop("arguments must have same length")
  values <- .collect(nlevels(groups), function(k) {
    members <- X[.is_true(.bare(groups) == k)]
    if (.size(members) == 0L) NA else .bare(FUN(members, ...))
  })
  if (.size(values) != nlevels(groups)) stop("tapply() needs one value for each group in a task")
  .set(.bare(values), dim = length(values), dimnames = list(levels(groups)))
}
