# What R itself works out for models of time series.

# The numbers of coefficients in arima(), their `labels`, and the polynomial of the `differences`.
# NULL if a part is not supported.
.arima_orders <- function(order, seasonal, frequency) {
  if (!is.numeric(order) || length(order) != 3 || any(order < 0)) {
    stop("'order' must be a non-negative numeric vector of length 3")
  }
  if (!is.list(seasonal)) seasonal <- list(order = seasonal)
  period <- c(seasonal$period[!seasonal$period %in% c(NA, 0)], frequency)[[1]]
  all <- c(order, seasonal$order, period)
  if (length(all) != 7 || !isTRUE(all(all >= 0 & all == trunc(all)))) {
    return(NULL)
  }
  all <- as.integer(all)
  differences <- 1
  for (lag in rep(c(1, period), all[c(2, 5)])) {
    differences <- c(differences, numeric(lag)) - c(numeric(lag), differences)
  }
  counts <- c(ar = all[[1]], ma = all[[3]], sar = all[[4]], sma = all[[6]])
  kinds <- rep(names(counts), counts)
  list(
    at = split(seq_along(kinds), factor(kinds, names(counts))), period = all[[7]],
    labels = paste0(kinds, sequence(counts)), differences = differences,
    arma = c(unname(counts), all[c(7, 2, 5)]), p = all[[1]] + all[[4]] * all[[7]],
    q = all[[3]] + all[[6]] * all[[7]]
  )
}

# The values before a differenced series starts have a variance of 1e6. This matrix turns the first
# values of the series into their standardised errors of prediction.
.diffuse_whitener <- function(differences) {
  m <- length(differences) - 1
  weights <- apply(diag(m), 2, function(start) {
    stats::filter(numeric(m), -differences[-1], "recursive", init = start)
  })
  solve(t(chol(1e6 * tcrossprod(weights))))
}
