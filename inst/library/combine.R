# Making vectors: c(), sequences and repetition.

# Vectors in a form that can be stored together: all strings, or none.
.alike <- function(parts) {
  labels <- FALSE
  numerals <- FALSE
  for (part in parts) {
    numerals <- numerals || .is_numeral(part)
    labels <- labels || (.type(part) == "character" && !.is_numeral(part))
  }
  if (!labels && !numerals) {
    return(parts)
  }
  lapply(parts, function(part) {
    if (.type(part) == "logical" && .proven(is.na(part)) || .absent(part)) {
      part
    } else if (labels && (.is_numeral(part) || !.known(part) && .type(part) %in% c("integer", "double"))) {
      .refuse("Numbers that depend on the task can't be mixed with strings.")
    } else {
      if (labels) as.character(part) else .as(part, "numeral")
    }
  })
}

.part_names <- function(part, tag) {
  n <- .size(part)
  inner <- names(part)
  if (tag == "") {
    if (!is.null(inner)) inner else if (.known(n)) character(n) else .cycle("", n)
  } else if (.known(n) && .known(inner)) {
    .tagged_names(tag, inner, n)
  } else if (.is_numeral(inner)) {
    .refuse("Use `unname()` on the part that comes from a table.")
  } else if (.assume(n <= 1L)) {
    prefixed <- ifelse(.strings() == "", tag, paste(tag, .strings(), sep = "."))
    if (is.null(inner)) .cycle(tag, n) else .take(prefixed, .codes(inner))
  } else {
    stop("c() can't number the names of a part whose length depends on the task")
  }
}

.combined_names <- function(parts) {
  tags <- .either(names(parts), character(length(parts)))
  named <- any(tags != "")
  for (part in parts) named <- named || !is.null(names(part))
  if (named) {
    pieces <- list()
    for (k in as.list(seq_along(tags))) {
      pieces <- .append_field(pieces, .part_names(.field(parts, k), tags[[k]]))
    }
    do.call(c, pieces)
  }
}

c <- function(..., use.names = TRUE) {
  parts <- list(...)
  has_list <- FALSE
  for (part in parts) has_list <- has_list || .type(part) %in% c("list", "closure")
  labels <- if (use.names) .combined_names(parts)
  if (has_list) {
    fields <- list()
    for (part in parts) {
      for (field in if (.type(part) == "closure") list(part) else as.list(part)) {
        fields <- .append_field(fields, field)
      }
    }
    return(.set(fields, names = labels))
  }
  first <- .field(parts, 1L)
  if (is.factor(first)) {
    for (part in parts) {
      if (!identical(levels(part), levels(first))) stop("factors must have the same levels here")
    }
  }
  .like_factor(.set(do.call(.join, .alike(parts)), names = labels), first)
}

append <- function(x, values, after = length(x)) {
  if (missing(after)) c(x, values) else c(head(x, after), values, x[seq_along(x) > after])
}

seq_len <- function(length.out) .count(.positions(.size_argument(length.out, "length.out")))
seq_along <- function(along.with) {
  n <- .size(along.with)
  if (.known(n)) seq_len(n) else .count(.positions(n))
}

`:` <- function(from, to) {
  if (.size(from) == 0L || .size(to) == 0L) stop("argument of length 0")
  from <- .item(.bare(from), 1L)
  to <- .item(.bare(to), 1L)
  if (is.na(from) || is.na(to)) stop("NA/NaN argument")
  is_whole <- function(x) .type(x) != "double" || .holds(x == trunc(x))
  if (!is_whole(from) || !.holds(abs(from) <= 2147483647L & abs(to) <= 2147483647L)) {
    values <- from + sign(to - from) * (.positions(abs(to - from) + 1 + 1e-10) - 1L)
    small <- from == trunc(from) && abs(from) <= 2147483647L && abs(to) <= 2147483647L
    return(.retag(values, 3L - small))
  }
  first <- .as(from, "index")
  values <- if (!is_whole(to) || !.assume(from <= to)) {
    steps <- .positions(abs(.real(to) - from) + 1 + 1e-10) - 1L
    first + .select(from <= to, steps, -steps)
  } else if (.known(from) && from == 1L) {
    .positions(to)
  } else {
    .positions(.as(to, "index") - first + 1L) - 1L + first
  }
  .between(.as(values, "integer"), .as(min(from, to), "index"), .as(max(from, to), "index"))
}

.seq_by <- function(from, to, by) {
  steps <- (.real(to) - from) / by
  if (from == to) steps <- 0
  if (!is.finite(steps)) stop("invalid '(to - from)/by' in seq(.)")
  if (steps < 0) stop("wrong sign in 'by' argument")
  values <- from + (seq_len(floor(steps + 1e-10) + 1) - 1L) * by
  if (.type(values) == "double") .select(by > 0, pmin(values, to), pmax(values, to)) else values
}

# R's result is an integer vector whenever its values are whole.
.seq_length <- function(from, to, n) {
  k <- seq_len(n)
  by <- (.real(to) - from) / pmax(n - 1L, 1L)
  values <- .select(k == n & n > 1L, to, from + (k - 1L) * by)
  .retag(values, 3L - (from == trunc(from) && by == trunc(by) && abs(from) + abs(to) < 2e9))
}

seq <- function(from = 1L, to, by, length.out = NULL, along.with = NULL) {
  if (!missing(along.with)) length.out <- length(along.with)
  if (is.null(length.out)) {
    if (!missing(by)) {
      .seq_by(.bare(from), .bare(to), .bare(by))
    } else if (!missing(to)) {
      from:to
    } else if (.is_one(.size(from)) && is.numeric(from)) {
      1L:from
    } else {
      seq_along(from)
    }
  } else {
    n <- .size_argument(ceiling(length.out), "length.out")
    if (!missing(from) && !missing(to)) {
      if (!missing(by)) stop("too many arguments")
      .seq_length(.bare(from), .bare(to), .count(n))
    } else if (missing(from) && missing(to) && missing(by)) {
      seq_len(n)
    } else {
      step <- if (missing(by)) 1L else .bare(by)
      if (missing(to)) .bare(from) + (seq_len(n) - 1L) * step else .bare(to) - (.count(n) - seq_len(n)) * step
    }
  }
}
seq.int <- seq

# Each of the positions 1..n, as many times as `times` says.
.repeated_positions <- function(times) {
  if (anyNA(times) || any(times < 0L)) stop("invalid 'times' argument")
  times <- .as(times, "index")
  at <- .cycle(1L, sum(.as(times, "double")))
  filled <- 0L
  for (k in .positions(.size(times))) {
    for (copy in .positions(.at(times, k))) at <- .put(at, filled + copy, k)
    filled <- filled + .at(times, k)
  }
  at
}

rep <- function(x, times = 1L, length.out = NA, each = 1L) {
  if (.type(x) == "list") {
    return(x[rep(seq_along(x), times, length.out, each)])
  }
  n <- .size(x)
  repeated <- function(values) {
    if (!missing(each)) {
      copies <- .size_argument(each, "each")
      values <- .at(values, .grid(copies, n)$column)
    }
    if (!missing(length.out)) {
      .cycle(values, .size_argument(length.out, "length.out"))
    } else if (.is_one(.size(times))) {
      .cycle(values, .product(.size(values), .size_argument(times, "times")))
    } else {
      if (.size(times) != .size(values)) stop("invalid 'times' argument")
      .at(values, .repeated_positions(times))
    }
  }
  .like_factor(.set(repeated(.bare(x)), names = if (!is.null(names(x))) repeated(names(x))), x)
}

rep_len <- function(x, length.out) rep(unname(x), length.out = length.out)
rep.int <- function(x, times) rep(unname(x), times)
