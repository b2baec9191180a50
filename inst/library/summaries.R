# Functions of a whole vector that give one number.

.without_na <- function(x, na.rm) {
  if (!na.rm) x else if (.known(x)) x[!is.na(x)] else .keep(x, !is.na(x))
}

# The arguments of sum() and its kin as one vector.
.pooled <- function(parts, na.rm) {
  numbers <- function(x) .numeric(if (is.data.frame(x)) unlist(x, use.names = FALSE) else x)
  parts <- lapply(unname(parts), numbers)
  .without_na(if (.size(parts) == 1L) .field(parts, 1L) else do.call(c, parts), na.rm)
}

declare(
  sum, prod, min, max, range, any, all,
  effects = "none", classes = c(numbers, frames), dims = Inf
)
sum <- function(..., na.rm = FALSE) {
  x <- .pooled(list(...), FALSE)
  counts <- .type(x) == "logical" && .known(na.rm) && na.rm
  x <- if (counts) .is_true(x) else .without_na(x, na.rm)
  if (.type(x) == "logical" && .proven(!is.na(x))) {
    return(.count(.reduce(x, "count")))
  }
  if (.type(x) == "integer" && .proven(!is.na(x))) {
    # This total has every digit in single precision too.
    total <- .reduce(x, "exact_sum")
    if (.assume(abs(total) <= 2147483647L)) {
      return(.as(total, "integer"))
    }
  }
  total <- .reduce(x, if (.type(x) == "double") "sum" else "integer_sum")
  fits <- is.na(total) | abs(total) <= 2147483647
  if (.type(x) != "double" && (all(abs(unlist(.bounds(total))) < 2^31) || .assume(fits))) {
    .as(total, "integer")
  } else {
    .retag(total, 3L - (.tag(x) < 3L & fits))
  }
}

prod <- function(..., na.rm = FALSE) .reduce(.pooled(list(...), na.rm), "prod")

.extreme <- function(parts, na.rm, name, pick, warns) {
  scalars <- .known(na.rm) && !na.rm
  for (part in parts) scalars <- scalars && .is_single(part) && .type(part) != "list"
  if (scalars) {
    result <- .numeric(.field(parts, 1L))
    for (part in parts) result <- pick(result, .numeric(part))
    return(result)
  }
  x <- .pooled(parts, na.rm)
  if (.type(x) != "double" && .assume(.size(x) > 0L)) {
    .reduce(x, paste0("integer_", name))
  } else {
    if (warns) .warn_if_empty(x, name)
    .retag(.reduce(x, name), 3L - (.tag(x) < 3L & .size(x) > 0L))
  }
}

.warn_if_empty <- function(x, name) {
  limit <- if (name == "min") "Inf" else "-Inf"
  .warn_if(.size(x) == 0L, paste0("no non-missing arguments to ", name, "; returning ", limit))
}

min <- function(..., na.rm = FALSE) .extreme(list(...), na.rm, "min", .pmin, .is_users_call())
max <- function(..., na.rm = FALSE) .extreme(list(...), na.rm, "max", .pmax, .is_users_call())

range <- function(..., na.rm = FALSE, finite = FALSE) {
  x <- .pooled(list(unlist(list(...), use.names = FALSE)), na.rm)
  if (finite) x <- x[is.finite(x)]
  if (.is_users_call()) for (name in list("min", "max")) .warn_if_empty(x, name)
  c(min(x), max(x))
}

.verdict <- function(x, name) if (.is_single(x)) .as(x, "logical") else .reduce(x, name)
any <- function(..., na.rm = FALSE) .verdict(.truths(list(...), na.rm, FALSE), "any")
all <- function(..., na.rm = FALSE) .verdict(.truths(list(...), na.rm, TRUE), "all")

.truths <- function(parts, na.rm, neutral) {
  x <- .pooled(parts, FALSE)
  if (na.rm) .select(is.na(x), neutral, x) else x
}

declare(mean, weighted.mean, which.min, which.max, effects = "none", classes = numbers, dims = Inf)
mean <- function(x, trim = 0, na.rm = FALSE) {
  x <- .without_na(.numeric(x), na.rm)
  if (missing(trim) || .known(trim) && trim <= 0) {
    counts <- .type(x) == "logical" && .proven(!is.na(x))
    return(if (counts) .reduce(x, "count") / .size(x) else .reduce(x, "mean"))
  }
  n <- .size(x)
  if (anyNA(x)) {
    NA_real_
  } else if (trim >= 0.5 && n > 0L) {
    median(x)
  } else {
    cut <- .extent(floor(n * max(trim, 0)))
    .reduce(.at(.sorted(x), .positions(n - 2L * cut) + cut), "mean")
  }
}

weighted.mean <- function(x, w, na.rm = FALSE) {
  if (missing(w)) {
    return(mean(x, na.rm = na.rm))
  }
  if (.size(w) != .size(x)) stop("'x' and 'w' must have the same length")
  x <- .numeric(x)
  w <- .cycle(.numeric(w), .size(x))
  if (na.rm) w <- .select(is.na(x), 0L, w)
  # As in R, a product of integers may overflow.
  sum(.select(w == 0L, 0, .real(x * w))) / sum(.real(w))
}

.first_position <- function(mask) {
  .reduce(.select(mask, .positions(.size(mask)), .as(4503599627370496, "index")), "index_min")
}

declare(which, effects = "none", classes = numbers, dims = Inf)
which <- function(x, arr.ind = FALSE, useNames = TRUE) {
  if (!is.logical(x)) stop("argument to 'which' is not logical")
  mask <- .as(x, "logical")
  found <- .keep(seq_along(mask), mask)
  if (arr.ind && is.array(x)) {
    return(arrayInd(found, .shape(.extents(x)), dimnames(x), useNames))
  }
  .set(found, names = if (useNames && !is.null(names(x))) .keep(names(x), mask))
}

.which_extreme <- function(x, name) {
  values <- .exact(.real(.numeric(x)))
  at <- .first_position(values == .reduce(.without_na(values, TRUE), name))
  if (.assume(at <= .size(x)) || at <= .size(x)) {
    at <- .between(.as(at, "integer"), 1L, .size(x))
    .set(at, names = if (!is.null(names(x))) .at(names(x), at))
  } else {
    integer()
  }
}
which.min <- function(x) .which_extreme(x, "min")
which.max <- function(x) .which_extreme(x, "max")
