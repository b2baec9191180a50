# Factors, counts and groups.

.factor_of <- function(codes, levels, ordered = FALSE) {
  .set(codes, levels = as.character(levels), class = c(if (ordered) "ordered", "factor"))
}

# The distinct values of `x` in order, without NA or NaN.
.distinct <- function(x) {
  if (.known(x) || is.factor(x) || .type(x) == "character") {
    return(sort(unique(x)))
  }
  x <- .bare(x)
  if (.type(x) != "double" && .bounds(x)[[1L]] >= 0 && .bounds(x)[[2L]] < 64) {
    # Counting beats sorting for dice, cards and logicals.
    return(.keep(.as(0L:63L, .type(x)), tabulate(x + 1L, 64L) > 0L))
  }
  sorted <- sort(x)
  .keep(sorted, !.is_true(sorted == .take(sorted, .positions(.size(sorted)) - 1L)))
}

declare(factor, as.factor, droplevels, tabulate, effects = "none", classes = vectors, dims = Inf)
factor <- function(x, levels, labels, ordered = inherits(x, "ordered")) {
  if (missing(levels)) {
    levels <- .distinct(x)
    if (.type(x) == "double" && !.holds(!is.nan(x))) levels <- c(levels, if (any(is.nan(x))) NaN)
  } else {
    # R compares them as strings, so TRUE is not 1.
    if (is.logical(x) && is.numeric(levels) || is.numeric(x) && is.logical(levels)) {
      .refuse_task("of `x` and `levels`, one is logical and the other numeric")
    }
    if (!.holds(!is.na(levels))) levels <- levels[!is.na(levels)]
    if (anyDuplicated(levels) > 0L) {
      if (!missing(labels)) .refuse_task("the levels must be distinct")
      stop("a factor level is duplicated")
    }
  }
  codes <- match(x, levels)
  if (!missing(labels)) {
    if (.size(labels) == 1L && (anyNA(labels) || .size(levels) == 0L)) {
      .refuse_task("a single label can't be NA, and needs a level")
    }
    if (.is_single(labels) && .size(levels) != 1L) labels <- .prefixed(labels, seq_along(levels))
    if (.size(labels) != .size(levels)) {
      if (.size(labels) == 1L) .refuse_task("a prefix of labels must be one string in every task")
      stop("invalid 'labels'; there must be one for each level")
    }
    levels <- unique(labels)
    codes <- .take(match(labels, levels), codes)
  }
  .set(.factor_of(codes, levels, ordered), names = names(x))
}

as.factor <- function(x) if (is.factor(x)) x else factor(x)
droplevels <- function(x) if (is.factor(x)) factor(x) else .refuse("Only factors are supported.")

tabulate <- function(bin, nbins = max(1L, unname(bin), na.rm = TRUE)) {
  if (.type(bin) == "logical" || .type(bin) == "character") {
    stop("'bin' must be numeric or a factor")
  }
  bin <- .as(bin, "integer")
  n <- .size_argument(nbins, "nbins")
  counts <- .cycle(0L, n)
  if (!.is_short(bin)) {
    work <- 20L * .as(.size(bin), "index")
    counts <- .routine("count_bins", work, counts, list(bin), .size(bin), n)
    return(.between(counts, 0L, .size(bin)))
  }
  for (k in bin) {
    if (.is_true(k >= 1L & k <= n)) {
      counts <- .put(counts, k, .as(.as(.at(counts, k), "index") + 1L, "integer"))
    }
  }
  .between(counts, 0L, .size(bin))
}

.table_of <- function(counts, margins) {
  extents <- unlist(lapply(margins, length), use.names = FALSE)
  shape <- if (.size(margins) == 1L) length(counts) else extents
  .set(counts, dim = shape, dimnames = margins, class = "table")
}

# The cell of each observation in the table of the factors, and how many cells there are.
.cross <- function(factors) {
  cells <- .bare(.field(factors, 1L))
  size <- nlevels(.field(factors, 1L))
  for (one in factors[-1L]) {
    if (.size(one) != .size(cells)) stop("all arguments must have the same length")
    cells <- cells + (.cycle(one, .size(cells)) - 1L) * .count(size)
    size <- .extent(.product(size, nlevels(one)))
  }
  list(cells = cells, size = size)
}

declare(table, effects = "none", classes = c(vectors, frames), dims = Inf, labels = TRUE)
table <- function(..., exclude, useNA = "no", dnn, deparse.level) {
  if (!missing(exclude) || useNA != "no" || !missing(deparse.level)) {
    .refuse("`exclude`, `useNA` and `deparse.level` are not supported.")
  }
  parts <- list(...)
  if (.type(.field(parts, 1L)) == "list") parts <- as.list(.field(parts, 1L))
  factors <- lapply(parts, function(x) {
    if (is.factor(x)) {
      return(x)
    }
    levels <- .distinct(as.vector(x))
    .factor_of(match(x, levels), levels)
  })
  if (missing(dnn)) dnn <- .either(names(factors), character(length(factors)))
  crossed <- .cross(factors)
  .table_of(tabulate(crossed$cells, crossed$size), .set(lapply(factors, levels), names = dnn))
}

.grouping <- function(index, n) {
  factors <- lapply(if (.type(index) == "list") index else list(index), as.factor)
  crossed <- .cross(factors)
  if (.size(crossed$cells) != n) stop("arguments must have same length")
  list(cells = .cycle(crossed$cells, n), size = crossed$size, margins = lapply(factors, levels))
}

declare(tapply, ave, effects = "calls", classes = c(vectors, frames), dims = 2)
# Single values make a vector, and anything else a list.
tapply <- function(X, INDEX, FUN, ..., default = NA, simplify = TRUE) {
  if (missing(FUN) || .absent(FUN)) .refuse("It needs `FUN`.")
  FUN <- match.fun(FUN)
  if (!.known(simplify) || !.is_single(default)) .refuse("`simplify` and `default` must be fixed.")
  groups <- .grouping(INDEX, .size(X))
  values <- .cycle(default, groups$size)
  results <- .set(list(), .extra = .count(groups$size))
  all_single <- TRUE
  for (k in .rounds(groups$size)) {
    members <- X[.is_true(groups$cells == k)]
    if (.size(members) > 0L) {
      value <- FUN(members, ...)
      if (simplify && .type(value) != "list" && .holds(.size(value) == 1L)) {
        values <- .put(values, k, .at(value, 1L))
      } else {
        results <- .with_open_element(results, k, value)
        all_single <- all_single & .size(value) == 1L
      }
    }
  }
  if (!.absent(.attr(results, ".items"))) {
    if (simplify && all_single) .refuse_task("tapply() must give a list in every task, or in none")
    values <- results
  }
  .set(.table_of(values, groups$margins), class = NULL)
}

ave <- function(x, ..., FUN = mean) {
  FUN <- match.fun(FUN)
  if (.size(list(...)) == 0L) {
    x[] <- FUN(x)
    return(x)
  }
  for (group in list(...)) {
    if (.type(group) != "list" && .size(group) != .size(x)) .refuse_task("the lengths must agree")
  }
  groups <- .grouping(list(...), .size(x))
  result <- x
  for (k in .positions(groups$size)) {
    members <- which(groups$cells == k)
    # An empty group counts too, since its value may change the type.
    result[members] <- FUN(x[members])
  }
  result
}

declare(split, effects = "none", classes = c(vectors, frames), dims = 2)
split <- function(x, f) {
  if (is.null(x)) stop("first argument must be a vector")
  f <- as.factor(f)
  if (!.known(levels(f))) .refuse("Give the groups fixed levels, with `factor(f, levels = )`.")
  if (.size(f) == 0L && NROW(x) > 0L) stop("group length is 0 but data length > 0")
  codes <- .cycle(f, NROW(x))
  groups <- lapply(.unrolled(nlevels(f)), function(k) {
    members <- .is_true(codes == k)
    if (is.data.frame(x)) x[members, , drop = FALSE] else x[.cycle(members, .size(x))]
  })
  setNames(groups, levels(f))
}
