# The likelihood of a stationary ARMA process whose innovations have variance 1, by the Kalman
# filter (Gardner, Harvey and Phillips 1980, doi:10.2307/2346910). A *process* has the coefficients
# `ar` of the lags 1 to r and `ma` of the lags 0 to r - 1, where r is the size of the state.

# The product of the polynomials 1 + a(B) and 1 + b(B^period), for the lags 0 to size - 1.
.lag_product <- function(a, b, period, size) {
  padded <- function(shift) c(numeric(shift), 1, a, numeric(size))[seq_len(size)]
  total <- padded(0L)
  for (k in .unrolled(length(b))) total <- total + b[[k]] * padded(k * period)
  total
}

.arma_process <- function(orders, coefficients) {
  part <- function(kind) coefficients[orders$at[[kind]]]
  size <- max(orders$p, orders$q + 1L)
  list(
    ar = .stored(-.lag_product(-part("ar"), -part("sar"), orders$period, size + 1L)[-1L]),
    ma = .stored(.lag_product(part("ma"), part("sma"), orders$period, size))
  )
}

# The autocovariances for the lags 0 to r, from those of the autoregression alone.
.arma_covariances <- function(process) {
  r <- .size(process$ar)
  partials <- .stored(.partials_of(process$ar))
  variance <- 1 / prod(1 - partials^2)
  plain <- .put(.zeros(2L * r), 1L, variance)
  ar <- .zeros(r)
  for (m in .positions(2L * r - 1L)) {
    k <- .select(m <= r, .at(partials, .pmin(m, r)), 0)
    plain <- .put(plain, m + 1L, .explained_covariance(ar, plain, m) + k * variance)
    if (m <= r) ar <- .raised_order(ar, m, k)
    variance <- variance * (1 - k^2)
  }
  covariances <- .zeros(r + 1L)
  for (gap in .positions(r) - 1L) {
    weight <- .overlap(process$ma, process$ma, gap) * .select(gap == 0L, 0.5, 1)
    lag <- .positions(r + 1L) - 1L
    both <- .at(plain, lag + gap + 1L) + .at(plain, abs(lag - gap) + 1L)
    covariances <- .put_run(covariances, 1L, covariances + weight * both)
  }
  covariances
}

# The sum of a[k + gap] b[k], over all of `a` that it reaches.
.overlap <- function(a, b, gap) {
  total <- 0
  for (k in .positions(.size(a) - gap)) total <- total + .at(a, k + gap) * .at(b, k)
  total
}

# The lower triangle of the covariance of the state, with a last row and column of zeros.
.stationary_covariance <- function(process) {
  ar <- process$ar
  ma <- process$ma
  r <- .size(ar)
  covariances <- .arma_covariances(process)
  later <- .stored(.at(covariances, .positions(r) + 1L))
  responses <- .stored(.fed_back(ma, ar, .cycle(0, r)))
  first <- .zeros(r + 1L)
  for (i in .positions(r)) {
    first <- .put(first, i, .overlap(ar, later, i - 1L) + .overlap(ma, responses, i - 1L))
  }
  p <- .identity(r + 1L, 0)
  for (step in .positions(r)) {
    j <- r + 1L - step
    for (i in .span(j, r)) {
      entry <- .entry(p, i + 1L, j + 1L) + .at(ma, i) * .at(ma, j) + .carried(ar, first, i, j)
      p <- .with_entry(p, i, j, entry)
    }
  }
  p
}

# What the state's first element, whose covariances are `first`, adds to the next covariance.
.carried <- function(ar, first, i, j) {
  .at(ar, i) * (.at(ar, j) * .at(first, 1L) + .at(first, j + 1L)) + .at(ar, j) * .at(first, i + 1L)
}

# The sum of the `squares` of the standardised `errors`, their `count`, and the sum of the `logs` of
# their variances. It ends with the next `state` and its `covariance`.
.kalman_filter <- function(process, y, keeps_errors = FALSE) {
  ar <- process$ar
  ma <- process$ma
  r <- .size(ar)
  p <- .stationary_covariance(process)
  state <- first <- gain <- .zeros(r + 1L)
  errors <- if (keeps_errors) .zeros(.size(y))
  squares <- logs <- count <- precision <- 0
  determinant <- 1
  steady <- FALSE
  # As in R, a value whose prediction has a variance of 1e4 or more is left out of the likelihood.
  is_vague <- function() .is_true(precision > 0 & precision <= 1e-4)
  for (t in .positions(.size(y))) {
    value <- .at(y, t)
    absent <- is.na(value)
    # Once the past tells the state, its covariance stays as it is until a value is missing.
    if (!steady || absent) {
      for (i in .positions(r)) first <- .put(first, i, .entry(p, i, 1L))
      precision <- 1 / .at(first, 1L)
      for (j in .positions(r)) {
        gain <- .put(gain, j, .at(first, j + 1L) * precision)
        for (i in .span(j, r)) {
          change <- .select(absent, .carried(ar, first, i, j), -.at(first, i + 1L) * .at(gain, j))
          p <- .with_entry(p, i, j, .entry(p, i + 1L, j + 1L) + .at(ma, i) * .at(ma, j) + change)
        }
      }
      determinant <- determinant * .select(absent | is_vague(), 1, .at(first, 1L))
      if (!.is_true(determinant > 0 & determinant < 1e25)) {
        logs <- logs + log(determinant)
        determinant <- 1
      }
      steady <- !absent & .is_true(.at(first, 1L) < 1 + 1e-12)
    }
    value <- .select(absent, .at(state, 1L), value)
    error <- value - .at(state, 1L)
    for (i in .positions(r)) {
      state <- .put(state, i, .at(ar, i) * value + .at(state, i + 1L) + .at(gain, i) * error)
    }
    squares <- squares + .select(is_vague(), 0, error^2 * precision)
    count <- count + !(absent | is_vague())
    if (keeps_errors) errors <- .put(errors, t, .select(absent, NA_real_, error * sqrt(precision)))
  }
  list(
    squares = squares, count = count, logs = logs + log(determinant), errors = errors,
    state = state, covariance = p
  )
}

# The same given the first `p` values, with errors of 0 up to there.
.conditional_filter <- function(process, y, p, q) {
  errors <- .zeros(.size(y))
  squares <- count <- 0
  for (t in .span(p + 1L, .size(y))) {
    error <- .at(y, t)
    for (k in .positions(p)) error <- error - .at(process$ar, k) * .at(y, t - k)
    for (k in .positions(.pmin(q, t - 1L))) {
      error <- error - .at(process$ma, k + 1L) * .at(errors, t - k)
    }
    errors <- .put(errors, t, error)
    squares <- squares + .select(is.na(error), 0, error^2)
    count <- count + !is.na(error)
  }
  list(squares = squares, count = count, logs = 0, errors = errors)
}

# The invertible moving average with the autocorrelations of `ma`, by Wilson's iteration (1969,
# doi:10.1137/0706001).
.invertible <- function(ma) {
  if (.is_stationary(-ma)) {
    return(ma)
  }
  n <- .size(ma) + 1L
  given <- .stored(c(1, ma))
  grid <- .grid(n, n)
  root <- .stored(.select(.positions(n) == 1L, sqrt(sum(given^2)), 0))
  for (round in .positions(60L)) {
    weight <- function(at) .select(at >= 1L & at <= n, .take(root, at), 0)
    slopes <- weight(grid$column + grid$row - 1L) + weight(grid$column - grid$row + 1L)
    wanted <- .each(.positions(n) - 1L, 0, function(gap) {
      .overlap(given, given, gap) + .overlap(root, root, gap)
    })
    reduced <- .eliminate(.matrix(.join(slopes, wanted), n, n + 1L), n)$reduced
    better <- .bare(.substitute(reduced, .matrix(.col(reduced, n + 1L), n, 1L), n))
    change <- max(abs(better - root))
    root <- better
    if (!.is_true(change > 1e-8 * .at(root, 1L))) break
  }
  .at(root, .positions(n - 1L) + 1L) / .at(root, 1L)
}
