# Making factors, and changing their levels.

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

declare(
  factor, as.factor, ordered, as.ordered, addNA, relevel, gl,
  effects = "none", classes = vectors, dims = Inf
)
factor <- function(x, levels, labels, exclude = NA, ordered = inherits(x, "ordered")) {
  if (!.known(exclude) || length(exclude) > 0L && !identical(exclude, NA)) {
    .refuse("`exclude` must be NA or NULL.")
  }
  keeps_na <- length(exclude) == 0L
  if (missing(levels)) {
    levels <- .distinct(x)
    if (is.factor(x) && (keeps_na || !.holds(!is.na(.attr(x, "levels"))))) {
      levels <- as.character(levels)
      levels <- if (keeps_na) unique(c(levels, if (anyNA(x)) NA)) else levels[!is.na(levels)]
    } else if (.type(x) == "double" && !.holds(!is.nan(x))) {
      if (keeps_na) .refuse("With `exclude = NULL` there must be no NaN.")
      levels <- c(levels, if (any(is.nan(x))) NaN)
    } else if (keeps_na) {
      levels <- .take(levels, .positions(.size(levels) + anyNA(x)))
    }
  } else {
    # R compares them as strings, so TRUE is not 1.
    if (is.logical(x) && is.numeric(levels) || is.numeric(x) && is.logical(levels)) {
      .refuse_task("of `x` and `levels`, one is logical and the other numeric")
    }
    if (!keeps_na && !.holds(!is.na(levels))) levels <- levels[!is.na(levels)]
    if (anyDuplicated(levels) > 0L) {
      if (!missing(labels)) .refuse_task("the levels must be distinct")
      stop("factor level [", anyDuplicated(levels), "] is duplicated")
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
      stop("invalid 'labels'; length ", length(labels), " should be 1 or ", length(levels))
    }
    levels <- unique(labels)
    codes <- .take(match(labels, levels), codes)
  }
  .set(.factor_of(codes, levels, ordered), names = names(x))
}

as.factor <- function(x) if (is.factor(x)) x else factor(x)
ordered <- function(x, ...) factor(x, ..., ordered = TRUE)
as.ordered <- function(x) if (is.ordered(x)) x else factor(x, ordered = TRUE)

addNA <- function(x, ifany = FALSE) {
  x <- as.factor(x)
  if (.is_numeral(levels(x)) && any(is.nan(.codes(levels(x))))) .refuse_task("it takes no NaN")
  adds <- !anyNA(levels(x)) && (!ifany || anyNA(x))
  labels <- .pick(levels(x), seq_len(nlevels(x) + adds))
  codes <- .select(is.na(x), match(NA, labels), .bare(x))
  .set(.factor_of(codes, labels, is.ordered(x)), names = names(x))
}

# The factor with the levels at the positions `at`, which are all of them in another order.
.with_level_order <- function(x, at) {
  codes <- .take(match(seq_len(nlevels(x)), at), .bare(x))
  .set(.factor_of(codes, .pick(levels(x), at), is.ordered(x)), names = names(x))
}

relevel <- function(x, ref) {
  if (!is.factor(x) || is.ordered(x)) stop("'relevel' only for (unordered) factors")
  if (.size(ref) != 1L) stop("'ref' must be of length one")
  first <- if (.type(ref) == "character") match(ref, levels(x)) else as.integer(ref)
  if (is.na(first)) stop("'", ref, "' must be an existing level")
  if (first < 1L || first > nlevels(x)) stop("ref = ", first, " must be in 1L:", nlevels(x))
  k <- seq_len(nlevels(x))
  .with_level_order(x, (k == 1L) * first + (k > 1L) * (k - (k <= first)))
}

declare(reorder, effects = "calls", classes = vectors)
reorder <- function(x, X, FUN = mean, ..., decreasing = FALSE) {
  if ("order" %in% names(list(...))) .refuse("Its argument `order` is not supported.")
  x <- as.factor(x)
  scores <- tapply(X, x, FUN, ...)
  .set(.with_level_order(x, order(as.vector(scores), decreasing = decreasing)), scores = scores)
}

gl <- function(n, k, length = n * k, labels = seq_len(n), ordered = FALSE) {
  .factor_of(rep_len(rep(seq_len(n), each = k), length), labels, ordered)
}

declare(droplevels, interaction, effects = "none", classes = c(vectors, frames), dims = Inf)
droplevels <- function(x) {
  if (is.data.frame(x)) {
    return(.like_frame(lapply(x, function(x) if (is.factor(x)) droplevels(x) else x), x))
  }
  if (!is.factor(x)) .refuse("It needs a factor or a data frame.")
  if (.holds(!is.na(levels(x)))) factor(x) else .refuse("It takes no level that is NA.")
}

interaction <- function(..., drop = FALSE, sep = ".") {
  parts <- list(...)
  if (.size(parts) == 1L && .type(.field(parts, 1L)) == "list") parts <- .fixed(.field(parts, 1L))
  factors <- lapply(unname(as.list(parts)), as.factor)
  for (one in factors) {
    if (.size(one) != .size(.field(factors, 1L))) .refuse_task("the factors must have one length")
  }
  cross <- function(a, b) paste(rep(a, length(b)), rep(b, each = length(a)), sep = sep)
  labels <- Reduce(cross, lapply(factors, levels))
  if (anyDuplicated(labels) > 0L) .refuse_task("two of its levels would have one label")
  crossed <- .factor_of(.cross(factors)$cells, labels)
  if (drop) factor(crossed) else crossed
}

declare(summary.factor, effects = "none", classes = factors)
summary.factor <- function(object) {
  if (!is.factor(object)) .refuse("It needs a factor.")
  if (nlevels(object) > 99L) .refuse_task("use table() on a factor with so many levels")
  counts <- .set(tabulate(object, nlevels(object)), names = levels(object))
  if (.holds(!is.na(object)) || !anyNA(object)) {
    return(counts)
  }
  c(counts, setNames(sum(is.na(object)), .missing_label()))
}
