# `[` on vectors and matrices. Each general case is written after the common one that .holds()
# assumes, and is compiled only for code that turns out to need it. What a subscript means is in
# rules.R.

# The positions 1..n without those in `dropped`.
.excluding <- function(dropped, n) {
  if (.is_single(dropped) && .holds(dropped >= 1L & dropped <= n)) {
    kept <- .positions(n - 1L)
    return(kept + (kept >= .as(dropped, "index")))
  }
  wanted <- .cycle(TRUE, n)
  for (k in .as(dropped, "index")) {
    if (k >= 1L && k <= n) wanted <- .put(wanted, k, FALSE)
  }
  .keep(.positions(n), wanted)
}

.numeric_subscript <- function(i, n) {
  if (.holds(.selects(i))) {
    i
  } else if (.known(i) && .known(n) && (length(i) > 1L || n <= 4L)) {
    if (any(i <= -1, na.rm = TRUE)) seq_len(n)[i] else i[is.na(i) | i >= 1]
  } else if (.type(i) == "double" && !.holds(is.na(i) | i > -Inf) && any(i == -Inf, na.rm = TRUE)) {
    .refuse_task("a subscript can't be -Inf")
  } else if (.holds(.size(i) > 0L) && .holds(.excludes(i))) {
    .excluding(-i, n)
  } else if (any(.excludes(i), na.rm = TRUE)) {
    if (any(.selects(i))) stop("only 0's may be mixed with negative subscripts")
    # An index has no NA, so this must not make one of the subscript in the other branch.
    .as(.excluding(-i, n), .type(i))
  } else {
    .keep(i, .selects(i))
  }
}

# The elements of `x` that a mask of the same length selects, with NA for its NA.
.masked <- function(x, mask) {
  if (.proven(!is.na(mask))) {
    .keep(x, mask)
  } else {
    .retag(.keep(.select(is.na(mask), NA, x), mask | is.na(mask)), .tag(x))
  }
}

.name_positions <- function(i, labels) {
  all_named <- .known(labels) && !any(labels %in% c("", NA))
  all_named <- all_named || .known(i) && all(nzchar(i) & !is.na(i))
  if (all_named) match(i, labels) else .matched_names(i, labels)
}

# Any subscript into n elements, as positions that may be NA or beyond n.
.subscript <- function(i, n, labels = NULL) {
  if (.type(i) == "list") stop("invalid subscript type 'list'")
  i <- .bare(i)
  if (.type(i) == "character") {
    .name_positions(i, labels)
  } else if (.type(i) != "logical") {
    if (!.assume(.tag(i) != 1L)) .refuse("A subscript is logical in some tasks, numeric in others.")
    .numeric_subscript(i, n)
  } else if (.known(i) && .known(n)) {
    seq_len(max(n, length(i)))[i]
  } else {
    span <- if (.assume(.size(i) == n)) n else .mask_reach(.size(i), n)
    .masked(.as(.positions(span), "integer"), .cycle(i, span))
  }
}

.is_cell_list <- function(x, i) {
  !.absent(.attr(i, "dim")) && .type(i) != "logical" && is.matrix(i) &&
    .size(.attr(x, "dim")) > 1L && .ncol(i) == .size(.attr(x, "dim"))
}

# A matrix with a column for each margin names a cell in each row.
.cell_positions <- function(x, i) {
  margins <- .unrolled(.rank(x))
  if (.type(i) != "character" && !.holds(.selects(i))) {
    if (any(.excludes(i), na.rm = TRUE)) {
      stop("negative values are not allowed in a matrix subscript")
    }
    rest <- 1L
    for (k in rev(margins)) rest <- !.names_no_cell(.col(i, k), rest)
    i <- i[rest, , drop = FALSE]
  }
  cells <- 1
  for (k in margins) {
    at <- trunc(.real(.margin_subscript(.col(i, k), x, k)))
    cells <- cells + (at - 1) * .cell_count(.extents(x, seq_len(k - 1L)))
  }
  cells
}

.vector_subset <- function(x, i) {
  if (.is_cell_list(x, i)) i <- .cell_positions(x, i)
  labels <- names(x)
  if (.type(i) == "logical" && !.known(i) && .assume(.size(i) == .size(x))) {
    pick <- function(values) .masked(.bare(values), .bare(i))
  } else {
    at <- .subscript(i, .size(x), labels)
    pick <- function(values) .pick(.bare(values), at)
  }
  result <- pick(x)
  labels <- if (!is.null(labels)) pick(labels)
  is_summary <- .known(oldClass(x)) && inherits(x, "table") && .absent(.attr(x, "dim"))
  result <- .set(result, names = labels, class = if (is_summary) .class_of_part(oldClass(x)))
  .like_part_of(.like_one_way(result, x), x)
}

# A part of a one-dimensional array is another, unless it is a single element.
.like_one_way <- function(part, model) {
  if (!.may_be_1d(model) || !.assume(.size(part) > 1L)) {
    return(part)
  }
  margins <- dimnames(model)
  .set(part,
    names = if (!.is_1d(model)) names(part), dim = if (.is_1d(model)) length(part),
    class = if (inherits(model, "table")) "table",
    dimnames = if (!is.null(margins)) .set(list(names(part)), names = names(margins))
  )
}

# What `[` keeps of a factor, and of the result of I().
.like_part_of <- function(part, model) {
  if (is.factor(model)) {
    .set(.like_factor(part, model), contrasts = .attr(model, "contrasts"))
  } else {
    .like_as_is(part, model)
  }
}

.is_as_is <- function(x) "AsIs" %in% oldClass(x)
.like_as_is <- function(x, model) if (.is_as_is(model)) I(x) else x

.like_factor <- function(codes, model) {
  if (is.factor(model)) .set(codes, levels = levels(model), class = oldClass(model)) else codes
}

.margin_subscript <- function(i, x, margin) {
  n <- .extent_of(x, margin)
  if (missing(i)) {
    return(if (.known(n)) seq_len(n) else .positions(n))
  }
  if (.type(i) == "logical" && .size(i) > n) stop("(subscript) logical subscript too long")
  at <- .subscript(i, n, .margin_names(x, margin))
  inside <- if (.type(i) == "character") !is.na(at) else is.na(at) | at < n + 1L
  if (!.proven(inside) && !all(inside)) stop("subscript out of bounds")
  at
}

# The row and column of each cell of a matrix, in R's order.
.grid <- function(rows, columns) {
  if (.known(columns) && columns == 1L) {
    return(list(row = .positions(rows), column = .cycle(1L, rows)))
  }
  if (.known(rows) && rows == 1L) {
    return(list(row = .cycle(1L, columns), column = .positions(columns)))
  }
  offset <- .positions(.product(rows, columns)) - 1L
  list(
    row = .between(offset %% rows + 1L, 1L, rows),
    column = .between(offset %/% rows + 1L, 1L, columns)
  )
}

.product <- function(m, n) if (.known(m) && .known(n)) as.double(m) * n else m * n

.cell <- function(x, row, column) {
  .as(row, "index") + (.as(column, "index") - 1L) * .nrow(x)
}

.cells <- function(x, rows, columns) {
  grid <- .grid(.size(rows), .size(columns))
  .cell(x, .at(rows, grid$row), .at(columns, grid$column))
}

.margin_labels <- function(labels, at) if (!is.null(labels) && .size(at) > 0L) .pick(labels, at)

.matrix_subset <- function(x, i, j, drop) {
  if (!is.matrix(x)) stop("incorrect number of dimensions")
  rows <- .margin_subscript(i, x, 1L)
  columns <- .margin_subscript(j, x, 2L)
  cells <- .cells(x, rows, columns)
  data <- if (.proven(!is.na(rows)) && .proven(!is.na(columns))) .at(x, cells) else .take(x, cells)
  row_names <- .margin_labels(rownames(x), rows)
  column_names <- .margin_labels(colnames(x), columns)
  one_row <- drop && .is_one(.size(rows))
  one_column <- drop && .is_one(.size(columns))
  if (!one_row && !one_column) {
    labels <- .set(list(row_names, column_names), names = .attr(dimnames(x), "names"))
    return(.set(.matrix(data, .size(rows), .size(columns)),
      dimnames = if (!is.null(dimnames(x))) labels,
      class = if (inherits(x, "table")) "table"
    ))
  }
  .set(data, names = if (!one_row) {
    row_names
  } else if (!one_column) {
    column_names
  } else if (is.null(row_names) || is.null(column_names)) {
    .either(row_names, column_names)
  })
}

declare(`[`, `[[`, rev, effects = "none", classes = objects, dims = Inf)
`[` <- function(x, i, j, ..., drop = TRUE) {
  if (.is_null(x)) {
    NULL
  } else if (.argument_count(...) > 0L) {
    if (is.data.frame(x) || .type(x) == "list") .refuse("A list takes at most two subscripts.")
    if (.size(dim(x)) != .argument_count(i, j, ...)) stop("incorrect number of dimensions")
    .array_subset(x, .subscripts(x, list(), i, j, ...), drop)
  } else if (is.data.frame(x) && .given(j)) {
    part <- .frame_subset(x, i, j, drop && (.given(drop) || !inherits(x, "tbl_df")))
    if (.given(drop) && is.data.frame(part) && drop && .is_one(nrow(part))) as.list(part) else part
  } else if (.given(j) && .type(x) == "list") {
    .list_matrix_subset(x, i, j, drop)
  } else if (.given(j)) {
    part <- .like_as_is(.matrix_subset(x, i, j, drop), x)
    if (.is_series(x) && missing(i)) .series_columns(part, x) else part
  } else if (.given(drop) && is.factor(x)) {
    if (drop) factor(x[i]) else x[i]
  } else if (missing(i)) {
    x
  } else if (.type(x) == "list") {
    if (is.data.frame(x) && !.absent(.attr(i, "dim"))) as.matrix(x)[i] else .list_subset(x, i)
  } else {
    .vector_subset(x, i)
  }
}

# The one position that `[[` names.
.only_position <- function(i, n, labels) {
  at <- .subscript(if (.type(i) == "logical") as.integer(i) else i, n, labels)
  if (.size(at) != 1L) stop("attempt to select other than one element")
  .item(at, 1L)
}

# Unlike `[`, `[[` takes no NA for a row or column, and a negative one only at times.
.check_cell <- function(...) {
  for (k in list(...)) {
    if (.size(k) != 1L) stop("attempt to select other than one element")
    if (.type(k) != "character" && !.is_true(.bare(k) >= 1L)) {
      .refuse_task("the row and column in `[[` must be positive")
    }
  }
}

`[[` <- function(x, i, j, ..., exact = TRUE) {
  if (!isTRUE(exact)) .refuse("Use `$` for partial matching.")
  if (.absent(x) || .type(x) != "list" && .is_null(x)) {
    NULL
  } else if (.given(j)) {
    .check_cell(i, j, ...)
    x[i, j, ...][[1L]]
  } else if (.type(x) == "list") {
    .list_element(x, i)
  } else {
    if (.size(i) > 1L) stop("attempt to select more than one element")
    at <- .only_position(i, .size(x), names(x))
    if (is.na(at) || at >= .size(x) + 1L) {
      # R documents the result as NA, but some versions fail.
      if (.type(i) != "character" && is.na(at)) .refuse_task("the subscript of `[[` is NA")
      stop("subscript out of bounds")
    }
    element <- .at(x, at)
    if (is.factor(x)) .like_part_of(element, x) else element
  }
}

declare(head, tail, effects = "none", classes = objects, dims = 2)
head <- function(x, n = 6L) {
  total <- NROW(x)
  kept <- seq_len(if (n < 0L) max(total + n, 0L) else min(n, total))
  if (.size(dim(x)) == 2L) x[kept, , drop = FALSE] else x[kept]
}

tail <- function(x, n = 6L, keepnums = TRUE) {
  total <- NROW(x)
  count <- as.integer(if (n < 0L) max(total + n, 0L) else min(n, total))
  kept <- .between(seq_len(count) + (total - count), 1L, total)
  if (.size(dim(x)) != 2L) {
    return(x[kept])
  }
  last <- x[kept, , drop = FALSE]
  if (keepnums && is.matrix(x) && is.null(rownames(x))) {
    rownames(last) <- .row_labels(kept, total)
  }
  last
}

.row_labels <- function(rows, total) {
  if (!.known(rows)) .refuse("Use `keepnums = FALSE` where the rows depend on the task.")
  format(paste0("[", rows, ",]"), justify = "right")
}

rev <- function(x) {
  x <- .laid_out(x)
  n <- .size(x)
  x[if (.known(n)) rev(seq_len(n)) else .between(n + 1L - .positions(n), 1L, n)]
}
