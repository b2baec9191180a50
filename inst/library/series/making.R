# Making a time series, and drawing one.

.series_of <- function(values, start = 1, frequency = 1) {
  end <- start + (length(values) - 1) / frequency
  .set(.bare(values), tsp = c(start, end, frequency), class = "ts")
}

.frequency_of <- function(x) .either(.attr(x, "tsp")[3L], 1)

# The `values` at the times of `x`, which need not be a series.
.at_times_of <- function(values, x) {
  .set(.bare(values), tsp = .either(.attr(x, "tsp"), c(1, length(values), 1)), class = "ts")
}

.one_series <- function(x) {
  if (!.absent(dim(x))) .refuse("Only one series is supported.")
  if (!is.numeric(x) && !is.logical(x)) .refuse("The series must be numeric.")
  if (.size(x) == 0L) stop("'ts' object must have one or more observations")
  x
}

declare(ts, as.ts, frequency, diffinv, effects = "none", classes = series, dims = 2)
ts <- function(data = NA, start = 1, frequency = 1) {
  if (.size(frequency) != 1L || !isTRUE(frequency > 0) || !.size(start) %in% 1:2) {
    .refuse_task("`start` and `frequency` must be a time and a positive number")
  }
  frequency <- .real(.numeric(frequency))
  whole <- frequency > 1 & abs(frequency - round(frequency)) < 1e-5
  frequency <- .select(whole, round(frequency), frequency)
  start <- .real(.numeric(start))
  if (!all(is.finite(start))) .refuse_task("`start` must be finite")
  first <- .at(start, 1L) + .select(.size(start) == 2L, (.take(start, 2L) - 1) / frequency, 0)
  .set(.series_of(.one_series(data), first, frequency), names = names(data))
}

as.ts <- function(x) if (.is_series(x)) x else ts(x)
frequency <- function(x) .frequency_of(x)

diffinv <- function(x, xi = 0) {
  if (.size(xi) != 1L) stop("'xi' does not have the right length")
  values <- cumsum(c(.real(.numeric(xi)), .real(.numeric(.one_series(x)))))
  if (.is_series(x)) .with_times(values, x, -1, 0) else values
}

# The partial autocorrelations of the autoregression with these coefficients, by the recursion of
# Levinson and Durbin run backwards (Barndorff-Nielsen and Schou 1973,
# doi:10.1016/0047-259X(73)90030-4).
.partials_of <- function(ar) {
  j <- .positions(.size(ar))
  for (step in .positions(.size(ar) - 1L)) {
    m <- .size(ar) + 1L - step
    k <- .at(ar, m)
    ar <- .select(j < m, (ar + k * .at(ar, .select(j < m, m - j, 1L))) / (1 - k^2), ar)
  }
  ar
}

.is_stationary <- function(ar) .size(ar) == 0L || .is_true(all(abs(.partials_of(ar)) < 1))

# The steps in which a stationary autoregression forgets all but exp(-6) of its start.
.settling_time <- function(ar) {
  if (.known(ar) && any(ar != 0)) {
    return(ceiling(6 / log(min(Mod(polyroot(c(1, -ar)))))))
  }
  if (.holds(.size(ar) == 1L)) {
    return(ceiling(-6 / log(abs(.at(ar, 1L)))))
  }
  enough <- function(steps) .is_stationary(ar * exp(6 * seq_along(ar) / steps))
  high <- 1
  while (high < 1e9 && !enough(high)) high <- 2 * high
  low <- floor(high / 2)
  while (high - low > 1) {
    middle <- floor((low + high) / 2)
    if (enough(middle)) high <- middle else low <- middle
  }
  high * any(ar != 0)
}

.checked_differences <- function(model) {
  order <- model$order
  if (is.null(order)) {
    return(0L)
  }
  if (length(order) != 3L) stop("'model$order' must be of length 3")
  if (length(model$ar) != order[[1L]]) stop("inconsistent specification of 'ar' order")
  if (length(model$ma) != order[[3L]]) stop("inconsistent specification of 'ma' order")
  if (order[[2L]] != round(order[[2L]]) || order[[2L]] < 0) {
    stop("number of differences must be a positive integer")
  }
  order[[2L]]
}

declare(arima.sim, effects = "draws", classes = series)
arima.sim <- function(model, n, rand.gen = rnorm, innov = NULL, n.start = NA, start.innov = NULL,
                      ...) {
  # A replay must compute the arguments in this order too.
  list(model, n, innov, n.start, start.innov, ...)
  if (.type(model) != "list") stop("'model' must be list")
  if (n <= 0) stop("'n' must be strictly positive")
  n <- .size_argument(n, "n")
  ar <- as.numeric(model$ar)
  ma <- as.numeric(model$ma)
  if (!all(is.finite(ar))) .refuse_task("the coefficients must be finite")
  if (!.is_stationary(ar)) stop("'ar' part of model is not stationary")
  lags <- length(ar) + length(ma)
  if (is.na(n.start)) n.start <- lags + if (length(ar) > 0L) .settling_time(ar) else 0
  if (n.start < lags) stop("burn-in 'n.start' must be as long as 'ar + ma'")
  differences <- .checked_differences(model)
  if (!is.null(start.innov) && length(start.innov) < n.start) {
    stop("'start.innov' is too short: need ", n.start, if (n.start == 1) " point" else " points")
  }
  before <- as.numeric(if (is.null(start.innov)) rand.gen(n.start, ...) else start.innov)
  during <- as.numeric(if (is.null(innov)) rand.gen(n, ...) else innov)
  x <- c(before[seq_len(n.start)], during[seq_len(n)])
  if (length(ma) > 0L) {
    x <- .select(seq_along(x) > length(ma), as.numeric(filter(x, c(1, ma), sides = 1L)), 0)
  }
  if (length(ar) > 0L) x <- as.numeric(filter(x, ar, "recursive"))
  x <- x[n.start + seq_len(n)]
  for (k in seq_len(differences)) x <- cumsum(c(0, x))
  .series_of(x)
}
