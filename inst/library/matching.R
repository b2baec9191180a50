# Strings as labels, and finding equal values.

# Numbers that are equal where the elements are.
.codes <- function(x) {
  if (.type(x) != "character") {
    .bare(x)
  } else {
    .as(x, if (.is_numeral(x) || .may_be_interval(x)) "double" else "integer")
  }
}

# The positions of labels in .strings().
.string_positions <- function(x) {
  codes <- .codes(x)
  if (.may_be_interval(x) && any(codes < 0, na.rm = TRUE)) {
    .refuse_task("the labels of cut() can only be compared and returned: give `labels`")
  }
  codes
}

# For each label, what `f`, which R runs, gives for its string.
.looked_up <- function(x, f, ...) {
  at <- .string_positions(x)
  .take(f(.strings(), ...), at)
}

.same <- function(a, b) .is_true(a == b) | (is.na(a) & is.na(b) & is.nan(a) == is.nan(b))

# The codes of two vectors, such that they can be compared.
.comparable <- function(x, y) {
  has_strings <- function(part) is.factor(part) || .type(part) == "character"
  if (!has_strings(x) && !has_strings(y)) {
    return(list(.bare(x), .bare(y)))
  }
  parts <- lapply(list(x, y), function(part) {
    if (is.factor(part) || .type(part) == "logical") as.character(part) else part
  })
  if (.is_label(parts[[1L]]) == .is_label(parts[[2L]])) {
    codes <- lapply(parts, .codes)
    if (.may_be_interval(parts[[1L]]) || .may_be_interval(parts[[2L]])) {
      spelled <- function(k) any(.take(.looks_like_interval(.strings()), codes[[k]]), na.rm = TRUE)
      made <- function(k) any(codes[[k]] < 0, na.rm = TRUE)
      if (spelled(1L) && made(2L) || spelled(2L) && made(1L)) {
        .refuse_task("labels that cut() makes in a task can't be compared with written ones")
      }
    }
    return(codes)
  }
  # A string equals a number only if it spells that number.
  lapply(parts, function(part) {
    if (.is_label(part)) .looked_up(part, .spelled_numbers) else .codes(part)
  })
}

# The compiler calls this for an elementwise operation on strings, factors or data frames.
.operate_on_objects <- function(name, operation, x, y, ...) {
  if (is.data.frame(x) || !missing(y) && is.data.frame(y)) {
    return(.operate_on_frames(name, operation, x, y))
  }
  if (name == "is.na" && .type(x) == "list") {
    is_gap <- function(item) .type(item) != "list" && .size(item) == 1L && isTRUE(anyNA(item))
    return(.inherit_attributes(vapply(x, is_gap, NA, USE.NAMES = FALSE), x))
  }
  if (name == "is.na") {
    return(.inherit_attributes(is.na(.codes(x)), x))
  }
  if (name %in% c("<", "<=", ">", ">=") && (is.ordered(x) || is.ordered(y))) {
    return(.compare_ordered(operation, x, y))
  }
  if (!name %in% c("==", "!=") || .type(x) == "list" || .type(y) == "list") {
    .refuse("Strings and factors can only be compared with `==` and `!=`, and lists not at all.")
  }
  for (part in list(x, y)) {
    if (.type(part) == "double" && any(is.nan(.bare(part)))) .refuse_task("NaN can't be a string")
  }
  .warn_if_recycled(list(x, y), "longer object length is not a multiple of shorter object length")
  codes <- .comparable(x, y)
  result <- operation(codes[[1L]], codes[[2L]])
  if (is.factor(x) || is.factor(y)) result else .with_operand_attributes(name, result, x, y)
}

.compare_ordered <- function(operation, x, y) {
  labels <- levels(if (is.ordered(x)) x else y)
  rank <- function(part) {
    if (!is.factor(part)) {
      return(match(part, labels))
    }
    if (!is.ordered(part)) .refuse("Both factors must be ordered.")
    if (!identical(levels(part), labels)) stop("level sets of factors are different")
    as.integer(part)
  }
  operation(rank(x), rank(y))
}

# Whether searching one by one beats sorting the table.
.is_quick_search <- function(x, table) {
  at_most <- function(part, n) .proven(.size(part) <= n)
  at_most(x, 64L) || at_most(table, 64L) || at_most(x, 200L) && at_most(table, 200L)
}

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
  x <- .exact(x)
  n <- .size(.exact(table))
  if (.known(n) && n <= 8L) {
    # Without a loop, `total %in% c(7, 11)` is as cheap as the comparisons that it stands for.
    found <- .cycle(NA_integer_, .size(x))
    for (k in rev(.unrolled(n))) found <- .select(.same(x, .item(table, k)), k, found)
    return(found)
  }
  if (.is_quick_search(x, table)) {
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

declare(
  match, `%in%`, is.element, setdiff, union, intersect, setequal,
  effects = "none", classes = vectors, dims = Inf
)
match <- function(x, table, nomatch = NA_integer_) {
  if (.type(x) == "list" || .type(table) == "list") .refuse("Lists can't be matched.")
  codes <- .comparable(x, table)
  counts_up <- .known(table) && identical(table, seq_along(table))
  found <- if (counts_up && .type(x) == "integer" && !is.factor(x)) {
    .select(codes[[1L]] >= 1L & codes[[1L]] <= length(table), codes[[1L]], NA_integer_)
  } else {
    .match_codes(codes[[1L]], codes[[2L]])
  }
  if (missing(nomatch)) found else .select(is.na(found), as.integer(nomatch), found)
}

`%in%` <- function(x, table) !is.na(match(x, table))
is.element <- function(el, table) el %in% table

# For each row of the columns, the first row that equals it.
.row_ids <- function(columns) {
  ids <- NULL
  for (column in columns) {
    codes <- .codes(.vector_column(column))
    own <- .match_codes(codes, codes)
    pairs <- if (!.absent(ids)) .real(ids) * .size(codes) + own
    ids <- if (.absent(ids)) own else .match_codes(pairs, pairs)
  }
  .between(ids, 1L, .size(ids))
}

# Numbers that are equal where the elements are, or the rows.
.item_codes <- function(x) {
  if (is.data.frame(x)) {
    return(.row_ids(x))
  }
  if (.type(x) == "list") .refuse("The elements of a list can't be compared.")
  if (!is.matrix(x)) {
    return(.codes(x))
  }
  if (!.known(.ncol(x)) || .ncol(x) == 0L) .refuse("The matrix must have fixed columns.")
  .row_ids(lapply(.unrolled(.ncol(x)), .col, x = x))
}

declare(duplicated, anyDuplicated, unique, effects = "none", classes = c(vectors, frames), dims = 2)
duplicated <- function(x, fromLast = FALSE) {
  if (is.matrix(x)) .refuse("Use `as.data.frame()` on the matrix.")
  .repeats(x, fromLast)
}

.repeats <- function(x, fromLast = FALSE) {
  codes <- if (fromLast) rev(.item_codes(x)) else .item_codes(x)
  repeats <- .match_codes(codes, codes) != seq_along(codes)
  if (fromLast) rev(repeats) else repeats
}

anyDuplicated <- function(x) {
  at <- .first_position(.repeats(x))
  .as(.select(at > NROW(x), 0L, at), "integer")
}

unique <- function(x, fromLast = FALSE) {
  first <- !.repeats(x, fromLast)
  if (.size(dim(x)) == 2L) x[first, , drop = FALSE] else .like_factor(.keep(.bare(x), first), x)
}

setdiff <- function(x, y) {
  x <- as.vector(x)
  .keep(x, !duplicated(x) & !x %in% y)
}
union <- function(x, y) unique(c(as.vector(x), as.vector(y)))
intersect <- function(x, y) {
  if (.is_null(x) || .is_null(y)) {
    return(NULL)
  }
  x <- as.vector(x)
  c(.keep(x, !duplicated(x) & x %in% y), as.vector(y)[0L])
}
setequal <- function(x, y) all(x %in% y) && all(y %in% x)

declare(rle, inverse.rle, effects = "none", classes = "rle")
rle <- function(x) {
  if (!is.vector(x)) stop("'x' must be a vector of an atomic type")
  k <- seq_along(x)
  codes <- .codes(x)
  ends <- .keep(k, !.is_true(codes == .take(codes, k + 1L)))
  before <- .take(ends, seq_along(ends) - 1L)
  # R names each length after the first element of the next run.
  labels <- if (!is.null(names(x)) && .size(x) > 0L) {
    .select(ends == length(x), "", .take(names(x), ends + 1L))
  }
  lengths <- .set(ends - .select(is.na(before), 0L, before), names = labels)
  .set(list(lengths = lengths, values = x[ends]), class = "rle")
}

inverse.rle <- function(x) {
  if (is.null(x$values) || is.null(x$lengths) || .size(x$values) != .size(x$lengths)) {
    stop("invalid 'rle' structure")
  }
  rep(x$values, x$lengths)
}

# paste0(prefix, labels), where the labels may depend on the task.
.prefixed <- function(prefix, labels) {
  if (.known(labels)) {
    return(paste0(prefix, labels))
  }
  codes <- .codes(labels)
  if (.is_label(labels)) {
    paste0(prefix, labels)
  } else if (.holds(codes == trunc(codes) & codes >= -1L & codes <= 100L)) {
    .take(paste0(prefix, -1L:100L), codes + 2L)
  } else {
    .refuse("Give the groups fixed levels, with `factor(x, levels = )`.")
  }
}
