# Strings as labels, and finding equal values.

# Numbers that are equal where the elements are.
.codes <- function(x) {
  if (.type(x) != "character") .bare(x) else .as(x, if (.is_numeral(x)) "double" else "integer")
}

.same <- function(a, b) .is_true(a == b) | (is.na(a) & is.na(b) & is.nan(a) == is.nan(b))

# The codes of two vectors, such that they can be compared.
.comparable <- function(x, y) {
  parts <- lapply(list(x, y), function(part) if (is.factor(part)) as.character(part) else part)
  labels <- lapply(parts, function(part) .type(part) == "character" && !.is_numeral(part))
  if (labels[[1L]] == labels[[2L]]) {
    return(lapply(parts, .codes))
  }
  # A string equals a number only if it spells that number.
  lapply(parts, function(part) {
    if (.type(part) != "character" || .is_numeral(part)) {
      return(.codes(if (.type(part) == "logical") NA * part else part))
    }
    codes <- .codes(part)
    .take(.spelled_numbers(.strings()), codes)
  })
}

# The compiler calls this for an elementwise operation on strings, factors or data frames.
.operate_on_objects <- function(name, operation, x, y, ...) {
  if (name == "is.na" && .type(x) != "list") {
    return(.inherit_attributes(is.na(.codes(x)), x))
  }
  if (!name %in% c("==", "!=") || .type(x) == "list" || .type(y) == "list") {
    .refuse("Strings and factors can only be compared with `==` and `!=`, and lists not at all.")
  }
  codes <- .comparable(x, y)
  result <- operation(codes[[1L]], codes[[2L]])
  if (is.factor(x) || is.factor(y)) result else .inherit_attributes(result, x, y)
}

# Searching one by one beats sorting up to about this many elements.
.is_short <- function(x) .proven(.size(x) <= 64L)

.search <- function(item, table, upto) {
  found <- NA_integer_
  for (k in .positions(upto)) {
    if (.same(.at(table, k), item)) {
      found <- .as(k, "integer")
      break
    }
  }
  found
}

.match_codes <- function(x, table) {
  n <- .size(table)
  if (.is_short(x) || .is_short(table)) {
    return(.each(x, 0L, function(item) .search(item, table, n)))
  }
  at <- .order_by(list(table))
  sorted <- .at(table, at)
  .each(x, 0L, function(item) {
    k <- .count_below(sorted, item, FALSE) + 1L
    if (is.na(item)) {
      .search(item, table, n)
    } else {
      .select(.take(sorted, k) == item, .take(at, k), NA_integer_)
    }
  })
}

match <- function(x, table, nomatch = NA_integer_) {
  if (.type(x) == "list" || .type(table) == "list") .refuse("Lists can't be matched.")
  codes <- .comparable(x, table)
  found <- if (.known(table) && identical(table, seq_along(table)) && .type(x) == "integer") {
    .select(codes[[1L]] >= 1L & codes[[1L]] <= length(table), codes[[1L]], NA_integer_)
  } else {
    .match_codes(codes[[1L]], codes[[2L]])
  }
  if (missing(nomatch)) found else .select(is.na(found), as.integer(nomatch), found)
}

`%in%` <- function(x, table) !is.na(match(x, table))
is.element <- function(el, table) el %in% table

duplicated <- function(x, fromLast = FALSE) {
  if (.size(dim(x)) == 2L) .refuse("Only the elements of a vector can be compared.")
  codes <- if (fromLast) rev(.codes(x)) else .codes(x)
  repeats <- .match_codes(codes, codes) != seq_along(codes)
  if (fromLast) rev(repeats) else repeats
}

anyDuplicated <- function(x) {
  at <- .first_position(duplicated(x))
  .as(.select(at > .size(x), 0L, at), "integer")
}

unique <- function(x) .like_factor(.keep(.bare(x), !duplicated(x)), x)

setdiff <- function(x, y) {
  x <- as.vector(x)
  .keep(x, !duplicated(x) & !x %in% y)
}
union <- function(x, y) unique(c(as.vector(x), as.vector(y)))
intersect <- function(x, y) {
  x <- as.vector(x)
  c(.keep(x, !duplicated(x) & x %in% y), as.vector(y)[0L])
}
setequal <- function(x, y) all(x %in% y) && all(y %in% x)

rle <- function(x) {
  if (is.factor(x)) stop("'x' must be a vector of an atomic type")
  k <- seq_along(x)
  codes <- .codes(x)
  ends <- .keep(k, !.is_true(codes == .take(codes, k + 1L)))
  before <- .take(ends, seq_along(ends) - 1L)
  labels <- if (!is.null(names(x))) .select(ends == length(x), "", .take(names(x), ends + 1L))
  runs <- list(lengths = .set(ends - .select(is.na(before), 0L, before), names = labels), values = x[ends])
  .set(runs, class = "rle")
}
