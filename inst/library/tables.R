# Counts and tables.

declare(tabulate, effects = "none", classes = vectors, dims = Inf)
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
  cells <- as.integer(.field(factors, 1L))
  size <- nlevels(.field(factors, 1L))
  for (one in factors[-1L]) {
    if (.size(one) != .size(cells)) stop("all arguments must have the same length")
    codes <- if (.known(one)) as.integer(one) else .cycle(one, .size(cells))
    cells <- cells + (codes - 1L) * .count(size)
    size <- .extent(.product(size, nlevels(one)))
    if (size > 2147483647L) .refuse_task("the factors have too many combinations of levels")
  }
  list(cells = cells, size = size)
}

declare(table, effects = "none", classes = c(vectors, frames), dims = Inf, labels = TRUE)
table <- function(..., exclude, useNA = "no", dnn, deparse.level) {
  if (!missing(exclude) && !.absent(exclude) || !missing(deparse.level)) {
    .refuse("`deparse.level` is not supported, and `exclude` can only be NULL.")
  }
  missing_values <- if (missing(useNA) && !missing(exclude)) "ifany" else useNA
  missing_values <- .choice(missing_values, c("no", "ifany", "always"))
  if (!missing(exclude) && missing_values == "no") .refuse("Leave `exclude` out.")
  parts <- list(...)
  if (.type(.field(parts, 1L)) == "list") parts <- as.list(.field(parts, 1L))
  factors <- lapply(parts, function(x) {
    if (missing_values != "no" && .type(x) == "double" && any(is.nan(x))) {
      .refuse_task("table() can't count NaN")
    }
    if (!is.factor(x)) {
      levels <- .distinct(as.vector(x))
      x <- .factor_of(match(x, levels), levels)
    }
    if (missing_values == "no") x else addNA(x, missing_values == "ifany")
  })
  if (missing(dnn)) dnn <- .either(names(factors), character(length(factors)))
  crossed <- .cross(factors)
  .table_of(tabulate(crossed$cells, crossed$size), .set(lapply(factors, levels), names = dnn))
}

declare(as.table, effects = "none", classes = numbers, dims = Inf)
as.table <- function(x) {
  if (!is.array(x) && !is.numeric(x)) stop("cannot coerce to a table")
  x <- as.array(x)
  if (!.absent(oldClass(x))) {
    return(if (inherits(x, "table")) x else .refuse("It needs a plain vector or array."))
  }
  labels <- lapply(.unrolled(.rank(x)), function(k) {
    n <- .extent_of(x, k)
    if (is.null(.margin_names(x, k)) && !n %in% 1:26) .refuse_task("the table needs dimnames")
    .either(.margin_names(x, k), .pick(LETTERS, seq_len(n)))
  })
  .set(x, dimnames = .titled(labels, names(dimnames(x))), class = "table")
}
