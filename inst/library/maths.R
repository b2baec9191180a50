# Elementwise functions that are more than a row of the operation table.

declare(bitwAnd, bitwOr, bitwXor, pmin, pmax, effects = "none", classes = numbers, dims = Inf)
declare(
  log, round, signif, cumsum, cumprod, cummax, cummin,
  effects = "none", classes = c(numbers, frames), dims = Inf
)
log <- function(x, base) {
  if (is.data.frame(x)) {
    if (missing(base)) .on_columns(x, log) else .on_columns(x, log, base)
  } else if (missing(base)) {
    .log(x)
  } else if (.known(base) && length(base) == 1L && base %in% c(2, 10)) {
    if (base == 2) log2(x) else log10(x)
  } else {
    .check_not_null(list(x, base))
    values <- .numeric(x)
    radix <- .numeric(base)
    general <- .log(values) / log(radix)
    exact <- .select(radix == 10, log10(values), .select(radix == 2, log2(values), general))
    .like_first_as_long(exact, list(x, base), TRUE)
  }
}

declare(logb, pmin.int, pmax.int, effects = "none", classes = numbers, dims = Inf)
logb <- function(x, base) if (missing(base)) log(x) else log(x, base)
pmin.int <- function(..., na.rm = FALSE) .bare(pmin(..., na.rm = na.rm))
pmax.int <- function(..., na.rm = FALSE) .bare(pmax(..., na.rm = na.rm))

declare(zapsmall, effects = "none", classes = numbers, dims = Inf, options = "digits")
.zapped <- function(x, digits = .printed_digits()) {
  if (!is.numeric(x) && !is.complex(x)) stop("invalid 'x' argument")
  if (!.holds(any(!is.na(x))) && all(is.na(x))) {
    return(x)
  }
  largest <- max(abs(x), 0, na.rm = TRUE)
  if (largest == Inf || .size(digits) != 1L) .refuse_task("it needs finite `x` and one `digits`")
  round(x, .select(largest > 0, pmax(0, digits - log10(largest)), digits))
}
zapsmall <- .zapped

# Whether rounding keeps integers depends on the version of R.
.rounded <- function(value, x, probe) {
  if (is.null(x)) stop("non-numeric argument to mathematical function")
  if (!is.integer(probe) || .known(.tag(x)) && is.double(x)) {
    return(value)
  }
  whole <- if (.type(x) == "double") .retag(value, max(.tag(x), 2L)) else .as(value, "integer")
  .copy_attributes(whole, value)
}

round <- function(x, digits = 0) {
  if (is.data.frame(x)) {
    return(.on_columns(x, round, digits))
  }
  whole <- .known(digits) && identical(as.double(digits), 0)
  .rounded(if (whole) .rint(x) else .round(x, digits), x, round(1L))
}

signif <- function(x, digits = 6) {
  if (is.data.frame(x)) {
    return(.on_columns(x, signif, digits))
  }
  .rounded(.signif(x, digits), x, signif(1L))
}

.bitwise <- function(operation, a, b) {
  if (.tag(a) < 2L || .tag(b) < 2L) stop("'a' and 'b' must be numbers")
  operation(as.integer(.numeric(a)), as.integer(.numeric(b)))
}
bitwAnd <- function(a, b) .bitwise(.bit_and, a, b)
bitwOr <- function(a, b) .bitwise(.bit_or, a, b)
bitwXor <- function(a, b) .bitwise(.bit_xor, a, b)

.parallel_extreme <- function(parts, pick, na.rm) {
  # Recycling two at a time would lose the place in the shorter of three vectors.
  vectors <- 0L
  for (part in parts) vectors <- vectors + !.is_single(part)
  recycled <- function(x) {
    if (vectors > 2L) .cycle(.numeric(x), .recycled_size(parts)) else .numeric(x)
  }
  result <- recycled(.field(parts, 1L))
  for (part in parts[-1L]) {
    part <- recycled(part)
    best <- pick(result, part)
    result <- if (na.rm) .select(is.na(result), part, .select(is.na(part), result, best)) else best
  }
  first <- .field(parts, 1L)
  .inherit_others(.inherit_attributes(result, first), first)
}

pmin <- function(..., na.rm = FALSE) .parallel_extreme(list(...), .pmin, na.rm)
pmax <- function(..., na.rm = FALSE) .parallel_extreme(list(...), .pmax, na.rm)

# The running reduction `name` of `x`.
.accumulate <- function(x, name) {
  if (name != "prod" && .is_wide(x)) .running_in_blocks(x, name) else .running(x, name)
}

.as_summand <- function(x) {
  values <- if (.type(x) == "logical") .as(x, "integer") else .numeric(x)
  .set(if (.is_null(x)) numeric() else values, names = names(x))
}

# From the first NA or overflow on, the totals are NA.
.integer_totals <- function(x) {
  totals <- .accumulate(.as(.select(is.na(x), 0L, x), "index"), "index_sum")
  lost <- is.na(x) | abs(totals) > 2147483647L
  totals <- .as(totals, "integer")
  if (.proven(!lost)) totals else .select(.positions(.size(x)) < .first_position(lost), totals, NA)
}

cumsum <- function(x) {
  if (is.data.frame(x)) {
    return(.on_columns(x, cumsum))
  }
  x <- .as_summand(x)
  sums <- if (.type(x) == "double") .accumulate(x, "sum") else .integer_totals(.bare(x))
  .set(.retag(sums, max(.tag(x), 2L)), names = names(x))
}

cumprod <- function(x) {
  if (is.data.frame(x)) {
    return(.on_columns(x, cumprod))
  }
  .set(.accumulate(.real(.numeric(x)), "prod"), names = names(x))
}

.cumulative_extreme <- function(x, name) {
  if (is.data.frame(x)) {
    return(.on_columns(x, .cumulative_extreme, name))
  }
  x <- .as_summand(x)
  extremes <- .accumulate(x, if (.type(x) == "double") name else paste0("integer_", name))
  .set(.retag(extremes, max(.tag(x), 2L)), names = names(x))
}
cummax <- function(x) .cumulative_extreme(x, "max")
cummin <- function(x) .cumulative_extreme(x, "min")

declare(diff, findInterval, effects = "none", classes = numbers, dims = Inf)
diff <- function(x, lag = 1L, differences = 1L) {
  if (lag < 1L || differences < 1L) stop("'lag' and 'differences' must be integers >= 1")
  if (.type(lag) == "double" && lag != trunc(lag)) .refuse_task("`lag` must be whole")
  if (!.known(differences)) .refuse("`differences` must be the same in every task.")
  n <- if (is.matrix(x)) nrow(x) else length(x)
  earlier <- seq_len(max(n - lag, 0L))
  later <- .between(earlier + as.integer(lag), 1L, n)
  if (!.holds(n > lag * differences) && n <= lag * differences) {
    if (.is_series(x)) .refuse_task("the series is too short")
    return(x[0L])
  }
  result <- if (is.matrix(x)) {
    x[later, , drop = FALSE] - x[earlier, , drop = FALSE]
  } else {
    x[later] - .bare(x[earlier])
  }
  if (.is_series(x)) result <- .with_times(result, x, lag, 0L)
  if (.may_be_1d(x)) result <- .set(result, class = oldClass(x))
  if (differences > 1L) diff(result, lag, differences - 1L) else result
}

findInterval <- function(x, vec, rightmost.closed = FALSE, all.inside = FALSE, left.open = FALSE) {
  if (anyNA(vec) || is.unsorted(vec)) {
    if (.size(vec) == 1L) .refuse_task("'vec' can't be NA")
    stop("'vec' must be sorted non-decreasingly and not contain NAs")
  }
  n <- .size(vec)
  x <- .bare(x)
  found <- .counts_below(vec, x, !left.open)
  if (rightmost.closed && n > 0L) {
    at_end <- .is_true(x == .at(vec, if (left.open) 1L else n))
    found <- .select(at_end, if (left.open) 1L else .as(n - 1L, "integer"), found)
  }
  if (all.inside) {
    if (n < 2L) .refuse_task("`all.inside` needs an interval")
    found <- .as(.pmax(.pmin(found, n - 1L), 1L), "integer")
  }
  .select(is.na(x), NA_integer_, found)
}

# The vector of `f()` of each element, for functions that need a loop.
.each <- function(x, blank, f) {
  if (.is_single(x)) {
    return(f(x))
  }
  result <- .cycle(blank, .size(x))
  for (k in .rounds(.size(x))) result <- .put(result, k, f(.at(x, k)))
  result
}
