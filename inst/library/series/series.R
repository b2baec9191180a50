# Time series and interpolation.

.is_series <- function(x) "ts" %in% oldClass(x)

.like_series <- function(x, model) {
  if (.is_series(model)) .set(x, tsp = .attr(model, "tsp"), class = oldClass(model)) else x
}

# `x` as the series `model`, without its `first` and `last` few times.
.with_times <- function(x, model, first, last) {
  times <- .attr(model, "tsp")
  .set(x, tsp = times + c(first, -last, 0) / times[[3L]], class = oldClass(model))
}

# R would cut two series down to the times that they share, and rename their columns.
.check_times <- function(x, y, n) {
  for (series in list(x, y)) {
    if (!.absent(.attr(series, "tsp")) && .size(series) != n) {
      .refuse_task("a time series can only go with one of the same times, or a shorter vector")
    }
  }
  if (.is_series(y) && inherits(x, "table")) .refuse_task("a table can't go with a time series")
  if (.absent(.attr(x, "tsp")) || .absent(.attr(y, "tsp"))) {
    return(NULL)
  }
  if (!.absent(dim(x)) || !.absent(dim(y))) .refuse("Use `unclass()` on a matrix of series.")
  .check_same_times(x, y)
}

.check_same_times <- function(x, y) {
  if (any(abs(.attr(x, "tsp") - .attr(y, "tsp")) > 1e-9)) {
    .refuse_task("the time series must have the same times: use window() before the call")
  }
}

# cbind() where the part `model` is a series. The compiler names each part after its code,
# unless that is a constant.
.bind_series <- function(parts, model) {
  if (.size(parts) == 1L) {
    return(model)
  }
  tags <- .either(names(parts), character(length(parts)))
  for (k in .unrolled(length(parts))) {
    part <- .field(parts, k)
    if (tags[[k]] == "" && .known(part) && length(part) == 1L) tags[[k]] <- as.character(part)
    if (tags[[k]] == "" || .absent(part) || !.absent(dim(part))) {
      .refuse("Beside a time series, every column must be a vector with a name.")
    }
    if (.is_series(part)) .check_same_times(part, model)
    if (.size(part) != 1L && .size(part) != .size(model)) .refuse_task("the lengths must agree")
  }
  columns <- .bind_vectors(.set(lapply(parts, .bare), names = tags), 2L)
  .set(columns, tsp = .attr(model, "tsp"), class = .several_series_class())
}

# A series keeps its times if it keeps all its rows.
.series_columns <- function(columns, model) {
  several <- is.matrix(columns) && !.is_one(.ncol(columns))
  .set(columns, tsp = .attr(model, "tsp"), class = if (several) .several_series_class() else "ts")
}

# na.omit() can only shorten a series at its ends.
.trimmed_series <- function(x) {
  kept <- which(.complete_rows(list(.set(x, class = NULL, tsp = NULL))))
  n <- length(kept)
  if (n == 0L) stop("all times contain an NA")
  if (kept[[n]] - kept[[1L]] >= n) stop("time series contains internal NAs")
  rest <- if (is.matrix(x)) x[kept, , drop = FALSE] else x[kept]
  .with_times(rest, x, kept[[1L]] - 1L, NROW(x) - kept[[n]])
}

declare(filter, embed, approx, effects = "none", classes = numbers, dims = 2)
filter <- function(x, filter, method = "convolution", sides = 2L, circular = FALSE, init = NULL) {
  if (!.absent(dim(x))) .refuse("Only one series is supported.")
  if (.size(x) == 0L) stop("'ts' object must have one or more observations")
  times <- .either(.attr(x, "tsp"), c(1, length(x), 1))
  x <- .real(.numeric(x))
  weights <- .real(.numeric(filter))
  if (anyNA(weights)) stop("missing values in 'filter'")
  values <- if (.choice(method, c("convolution", "recursive")) == "recursive") {
    .fed_back(x, weights, .either(init, .cycle(0, .size(weights))))
  } else {
    .moving_sums(x, weights, sides, circular)
  }
  .set(values, tsp = times, class = "ts")
}

.moving_sums <- function(x, weights, sides, circular) {
  n <- .size(x)
  if (.size(weights) > n) stop("'filter' is longer than time series")
  if (sides != 1L && sides != 2L) stop("argument 'sides' must be 1 or 2")
  ahead <- (sides == 2L) * (.size(weights) %/% 2L)
  sums <- .cycle(0, n)
  for (k in .positions(.size(weights))) {
    at <- .positions(n) + (ahead + 1L - k)
    sums <- sums + .at(weights, k) * .take(x, if (circular) (at + n - 1L) %% n + 1L else at)
  }
  .select(is.na(sums), NA_real_, sums)
}

# `init` holds the values before the start, the latest first.
.fed_back <- function(x, weights, init) {
  lags <- .size(weights)
  if (lags == 0L) .refuse_task("a recursive filter needs a weight")
  if (.size(init) != lags) stop("length of 'init' must equal length of 'filter'")
  values <- .join(rev(.real(.numeric(init))), x)
  for (t in .positions(.size(x)) + lags) {
    total <- .at(values, t)
    for (k in .positions(lags)) total <- total + .at(values, t - k) * .at(weights, k)
    values <- .put(values, t, total)
  }
  .at(values, .positions(.size(x)) + lags)
}

embed <- function(x, dimension = 1) {
  if (!.absent(dim(x))) .refuse("Only one series is supported.")
  if (dimension < 1L || dimension > .size(x)) stop("wrong embedding dimension")
  if (dimension != trunc(dimension)) .refuse_task("`dimension` must be whole")
  columns <- .extent(dimension)
  rows <- .extent(.size(x) - columns + 1L)
  grid <- .grid(rows, columns)
  .matrix(.at(.bare(x), grid$row + columns - grid$column), rows, columns)
}

approx <- function(x, y, xout, rule = 1) {
  if (missing(y) || missing(xout)) .refuse("It needs `x`, `y` and `xout`.")
  if (is.null(y)) .refuse_task("approx() needs 'y'")
  if (.size(x) != .size(y)) stop("'x' and 'y' lengths differ")
  if (.size(x) < 2L) stop("need at least two non-NA values to interpolate")
  sorting <- order(.numeric(x))
  from <- .real(.at(.bare(x), sorting))
  to <- .real(.at(.numeric(y), sorting))
  if (anyNA(to) || !isTRUE(all(diff(from) > 0))) {
    .refuse_task("approx() needs distinct 'x', and no NA in 'x' or 'y'")
  }
  n <- .size(from)
  k <- pmin(pmax(findInterval(.numeric(xout), from), 1L), n - 1L)
  left <- .take(to, k)
  share <- (.bare(xout) - .take(from, k)) / (.take(from, k + 1L) - .take(from, k))
  values <- .select(share == 0, left, left + (.take(to, k + 1L) - left) * share)
  values <- .select(.is_true(.bare(xout) == .at(from, n)), .at(to, n), values)
  beyond <- function(side, end) .select(.cycle(rule, 2L)[[side]] == 1, NA_real_, .at(to, end))
  values <- .select(.is_true(.bare(xout) < .at(from, 1L)), beyond(1L, 1L), values)
  list(x = xout, y = .select(.is_true(.bare(xout) > .at(from, n)), beyond(2L, n), values))
}
