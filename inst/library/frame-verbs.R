# Functions that compute among the columns of a data frame, and merge().

# An argument's value, with the fields of `data` as variables. `thunk` is from .thunks().
.among_columns <- function(thunk, data) {
  if (.type(thunk) == "closure") .evaluate(.code(thunk), data, thunk) else thunk
}

declare(
  subset,
  effects = "calls", classes = c(vectors, frames), dims = 2, lazy = c("subset", "select"),
  like = "data.frame"
)
subset <- function(x, subset, select, drop = FALSE) {
  if (.size(dim(x)) != 2L) {
    return(x[.kept(subset, length(x))])
  }
  places <- as.list(setNames(seq_along(colnames(x)), colnames(x)))
  columns <- if (missing(select)) TRUE else .among_columns(.thunk(select), places)
  if (missing(subset)) {
    return(x[, columns, drop = drop])
  }
  mask <- if (is.data.frame(x)) .among_columns(.thunk(subset), x) else subset
  if (!is.logical(mask)) stop("'subset' must be logical")
  if (is.matrix(x) && ncol(x) == 0L) .refuse_task("the matrix has no columns")
  if (is.matrix(x) && .size(mask) > nrow(x)) stop("(subscript) logical subscript too long")
  rows <- .kept(mask, nrow(x))
  if (missing(select)) x[rows, , drop = drop] else x[rows, columns, drop = drop]
}

# Where `mask`, recycled to n, is TRUE.
.kept <- function(mask, n) {
  which(if (.holds(.size(mask) >= n)) mask else .cycle(mask, .pmax(.size(mask), n)))
}

declare(transform, effects = "calls", classes = c(numbers, frames), dims = 2, lazy = "...")
transform <- function(`_data`, ...) {
  data <- `_data`
  if (!is.data.frame(data)) {
    if (.needs_tag(data)) .refuse("It needs a data frame, a list or a matrix.")
    data <- data.frame(data)
  }
  values <- lapply(.thunks(...), .among_columns, data)
  tags <- .either(names(values), character(length(values)))
  if (any(tags == "")) .refuse("Name every column.")
  if (length(tags) == 0L) {
    return(data)
  }
  old <- tags %in% names(data)
  if (any(old)) data[tags[old]] <- values[old]
  .new_frame(do.call(list, c(list(data), values[!old])), TRUE)
}

declare(within, effects = "calls", classes = c(frames, "list"), lazy = "expr")
within <- function(data, expr) {
  if (.type(data) != "list") .refuse("It needs a data frame or a list.")
  thunk <- .thunk(expr)
  code <- .within_code(.code(thunk), names(data))
  if (.absent(code)) .refuse("It must make, or remove, the same variables on every path.")
  values <- .evaluate(code, .fixed(data), thunk)
  for (name in as.list(names(values))) {
    if (is.data.frame(data) || !.absent(values[[name]])) {
      data[[name]] <- values[[name]]
    } else {
      .refuse("It can't make a field of a list NULL.")
    }
  }
  data
}

declare(expand.grid, effects = "none", classes = vectors)
expand.grid <- function(..., KEEP.OUT.ATTRS = TRUE, stringsAsFactors = TRUE) {
  parts <- list(...)
  if (.size(parts) == 1L && .type(.field(parts, 1L)) == "list") parts <- .fixed(.field(parts, 1L))
  extents <- lapply(unname(parts), function(x) .size(x))
  columns <- lapply(.unrolled(.size(parts)), function(k) {
    x <- .field(parts, k)
    if (.type(x) == "list" || .absent(x) || !.absent(names(x))) {
      .refuse("It needs vectors without names.")
    }
    if (stringsAsFactors && .type(x) == "character") x <- factor(x, unique(x))
    .rows_of(x, .place_along(extents, k))
  })
  tags <- .either(names(parts), character(length(parts)))
  grid <- .frame(.set(columns, names = ifelse(tags == "", paste0("Var", seq_along(tags)), tags)))
  if (KEEP.OUT.ATTRS) .set(grid, out.attrs = .withheld("out.attrs")) else grid
}

declare(stack, effects = "none", classes = frames)
stack <- function(x) {
  parts <- as.list(.fixed(x))
  if (.type(x) != "list" || .absent(names(x))) .refuse("It needs a list with names.")
  for (part in parts) if (!is.vector(part) || is.list(part)) .refuse_task("it needs plain vectors")
  owners <- factor(names(parts), unique(names(parts)))
  .frame(list(values = unlist(parts, use.names = FALSE), ind = rep(owners, lengths(parts))))
}

declare(merge, effects = "none", classes = c(numbers, frames), dims = 2)
merge <- function(x, y, by = intersect(names(x), names(y)), by.x = by, by.y = by, all = FALSE,
                  all.x = all, all.y = all, sort = TRUE, suffixes = c(".x", ".y"), no.dups = TRUE) {
  if (!is.data.frame(x) || !is.data.frame(y)) .refuse("It needs two data frames.")
  if (!.known(list(by.x, by.y, all.x, all.y, sort, suffixes, no.dups))) {
    .refuse("Only the data frames may depend on the task.")
  }
  if (length(by.x) == 0L && length(by.y) == 0L) {
    by.x <- by.y <- integer()
  } else {
    if (any(c(by.x, by.y) %in% c("row.names", "0"))) .refuse("Row names can't be keys.")
    by.x <- .key_places(by.x, names(x))
    by.y <- .key_places(by.y, names(y))
    if (is.null(by.x) || is.null(by.y)) stop("'by' must specify a uniquely valid column")
  }
  labels <- .merged_names(names(x), names(y), by.x, by.y, suffixes, no.dups)
  columns_at <- function(frame, at) do.call(list, .set(.fields_at(frame, at), names = NULL))
  x_keys <- columns_at(x, by.x)
  y_keys <- columns_at(y, by.y)
  rows <- if (length(by.x) == 0L) {
    if (nrow(x) == 0L || nrow(y) == 0L) .refuse_task("a merge without keys needs rows")
    list(x = rep(seq_len(nrow(x)), nrow(y)), y = rep(seq_len(nrow(y)), each = nrow(x)))
  } else if (.known(x_keys) && .known(y_keys)) {
    .in_r_merged_rows(x_keys, y_keys, all.x, all.y, sort)
  } else {
    .merged_rows(x_keys, y_keys, all.x, all.y, sort)
  }
  others <- function(frame, by, at) {
    lapply(columns_at(frame, setdiff(seq_along(frame), by)), .rows_of, at)
  }
  columns <- c(.merged_keys(x_keys, y_keys, rows, all.y), others(x, by.x, rows$x))
  .frame(.set(c(columns, others(y, by.y, rows$y)), names = labels))
}

# The keys of the merged `rows`. They come from the second frame where the first has none.
.merged_keys <- function(x, y, rows, all_y) {
  lapply(.unrolled(length(x)), function(k) {
    own <- .vector_column(.field(x, k))
    if (!all_y || !anyNA(rows$x)) {
      return(.rows_of(own, rows$x))
    }
    at <- .select(is.na(rows$x), rows$y + length(own), rows$x)
    .rows_of(.longer_column(own, .field(y, k)), at)
  })
}

# The rows `x` and `y` that merge() joins, in R's order. One is NA where the other has no partner.
.merged_rows <- function(x, y, all_x, all_y, sort) {
  plain <- function(key) if (is.factor(key)) as.character(key) else .bare(key)
  n <- length(.field(x, 1L))
  ids <- .row_ids(lapply(.unrolled(length(x)), function(k) c(plain(x[[k]]), plain(y[[k]]))))
  # A key is numbered by its first row in `x`, and 0 if only one frame has it.
  y_ids <- .at(ids, .positions(length(.field(y, 1L))) + n)
  y_ids <- .stored(.select(y_ids <= n, y_ids, 0L))
  partners <- tabulate(y_ids, n)
  x_ids <- .at(ids, .positions(n))
  x_ids <- .stored(.select(.at(partners, x_ids) > 0L, x_ids, 0L))
  x_order <- .merge_order(x_ids)
  y_order <- .merge_order(y_ids)
  # Each row of `x` in turn gets all the rows of `y` with its key.
  before <- cumsum(partners) - partners + sum(y_ids == 0L)
  matched <- .keep(x_order, .at(x_ids, x_order) > 0L)
  runs <- .at(partners, .at(x_ids, matched))
  from_x <- .at(matched, .repeated_positions(runs))
  from_y <- .at(y_order, .at(before, .at(x_ids, from_x)) + sequence(runs))
  x_alone <- if (all_x) .keep(x_order, .at(x_ids, x_order) == 0L)
  y_alone <- if (all_y) .keep(y_order, .at(y_ids, y_order) == 0L)
  none <- function(rows) .cycle(NA_integer_, .size(rows))
  rows <- list(x = c(from_x, x_alone, none(y_alone)), y = c(from_y, none(x_alone), y_alone))
  if (!sort) {
    return(rows)
  }
  keys <- .merged_keys(x, y, rows, all_y)
  # Where no row is kept alone, R compares the keys as one string.
  if (!all_x && !all_y) {
    keys <- list(if (length(x) == 1L) plain(keys[[1L]]) else do.call(paste, c(keys, sep = "\r")))
  }
  at <- .ordering(keys, TRUE, FALSE)
  list(x = .at(rows$x, at), y = .at(rows$y, at))
}

# Rows with equal keys come in the order that Shell's sort with Knuth's gaps, 3h + 1, leaves them.
.merge_order <- function(ids) {
  gap <- .as(1L, "index")
  while (gap <= .size(ids) %/% 9L) gap <- 3L * gap + 1L
  at <- seq_along(ids)
  while (gap > 0L) {
    at <- .insertion_pass(at, gap, function(a, b) .at(ids, a) < .at(ids, b))
    gap <- gap %/% 3L
  }
  at
}
