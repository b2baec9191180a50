# Least squares. Both methods write x = basis r with orthonormal columns in `basis`, and give the
# triangle `r`, the `effects` t(basis) y and the `residuals`. A column is not `kept` if the earlier
# ones explain all but `tol` of its length: its row of r is that of the identity, and its effect and
# its column of the basis are 0. So a column of zeros leaves a term out of a model.

# Modified Gram-Schmidt on [x y], which is as stable as Householder's method (Bjorck 1967,
# doi:10.1007/BF01934122).
.gram_schmidt <- function(x, y, tol) {
  n <- .nrow(x)
  p <- .ncol(x)
  q <- .matrix(.join(.bare(x), y), n, p + 1L)
  r <- .matrix(.cycle(0, p * (p + 1L)), p, p + 1L)
  kept <- .cycle(TRUE, p)
  finite <- TRUE
  for (k in .positions(p)) {
    remaining <- sum(.col(q, k)^2)
    if (is.infinite(remaining) && all(is.finite(x))) {
      .refuse_task("the squares of a column of the design overflow")
    }
    finite <- finite & is.finite(remaining)
    # Each earlier step took the square of its overlap from the column's own sum of squares.
    keeps <- .is_true(remaining > tol^2 * (remaining + sum(.col(r, k)^2)))
    size <- sqrt(remaining)
    kept <- .put(kept, k, keeps)
    r <- .with_entry(r, k, k, .select(keeps, size, 1))
    for (j in .span(k + 1L, (p + 1L) * keeps)) {
      slope <- sum(.col(q, k) * .col(q, j)) / remaining
      r <- .with_entry(r, k, j, slope * size)
      q <- .with_entries(q, 1L, j, .col(q, j) - slope * .col(q, k))
    }
  }
  finite <- finite & is.finite(sum(.col(q, p + 1L)))
  if (!finite) stop("NA/NaN/Inf in 'x' or 'y'")
  column <- .grid(n, p)$column
  basis <- .select(.at(kept, column), .at(q, .positions(.size(x))) / .entry(r, column, column), 0)
  list(
    r = r, kept = kept, effects = .col(r, p + 1L), residuals = .col(q, p + 1L),
    basis = .matrix(basis, n, p)
  )
}

# A design that is the same in every task is factorised once, by R.
.projection <- function(x, y, tol) {
  basis <- .orthonormal_basis(x, tol)
  effects <- .bare(crossprod(basis$q, y))
  if (!is.finite(sum(effects))) stop("NA/NaN/Inf in 'y'")
  residuals <- y - .bare(basis$q %*% effects)
  list(r = basis$r, kept = basis$kept, effects = effects, residuals = residuals, basis = basis$q)
}

.least_squares <- function(x, y, tol = 1e-7) {
  fit <- if (.known(x)) .projection(x, y, tol) else .gram_schmidt(x, y, tol)
  p <- .ncol(x)
  beta <- .substitute(fit$r, .matrix(fit$effects, p, 1L), p)
  fit$beta <- .select(fit$kept, .bare(beta), NA_real_)
  fit$residuals <- .select(sum(fit$kept) == .nrow(x), 0, fit$residuals)
  fit
}

.linear_predictor <- function(fit, x) .bare(x %*% .select(fit$kept, fit$beta, 0))

# x %*% weights, in code that is the same for any number of columns.
.column_total <- function(x, weights) {
  total <- .cycle(0, .nrow(x))
  for (k in .positions(.ncol(x))) total <- .put_run(total, 1L, total + .col(x, k) * .at(weights, k))
  total
}

# `x` with zeros in the columns that are not `wanted`.
.only_columns <- function(x, wanted) {
  .matrix(.bare(x) * .at(wanted, .grid(.nrow(x), .ncol(x))$column), .nrow(x), .ncol(x))
}

# A root of the inverse of t(x) x, with zeros for the columns that were left out.
.inverse_root <- function(fit) {
  p <- .size(fit$kept)
  .substitute(fit$r, diag(as.numeric(fit$kept), p), p)
}

.standard_errors <- function(fit, sigma) {
  .select(fit$kept, sigma * sqrt(rowSums(.inverse_root(fit)^2)), NA_real_)
}

# The inverse of t(x) x times `scale`, with NA for the columns that were left out.
.covariance_of <- function(fit, scale, labels) {
  values <- .bare(tcrossprod(.inverse_root(fit))) * scale
  p <- .size(fit$kept)
  .matrix(.select(.bare(outer(fit$kept, fit$kept, "&")), values, NA_real_), p, p, labels, labels)
}

.kept_part <- function(square, kept) if (.holds(kept)) square else square[kept, kept, drop = FALSE]

# The table of a summary. `letter` names the statistic, whose distribution is `cdf`.
.coefficient_table <- function(fit, labels, sigma, letter, cdf) {
  errors <- .standard_errors(fit, sigma)
  ratios <- fit$beta / errors
  table <- .matrix(
    c(fit$beta, errors, ratios, 2 * cdf(-abs(ratios))), .size(ratios), 4L,
    labels, c("Estimate", "Std. Error", paste(letter, "value"), paste0("Pr(>|", letter, "|)"))
  )
  if (.holds(fit$kept)) table else table[fit$kept, , drop = FALSE]
}

declare(lm.fit, effects = "none", classes = numbers, dims = 2)
lm.fit <- function(x, y) {
  if (!is.matrix(x) || NCOL(y) != 1L) .refuse("It needs a matrix and a vector.")
  if (.size(y) != .nrow(x)) stop("incompatible dimensions")
  values <- .cycle(.real(.numeric(y)), .nrow(x))
  fit <- .least_squares(.real_matrix(x), values)
  labels <- .either(colnames(x), paste0("x", seq_len(ncol(x))))
  fields <- c("coefficients", "residuals", "effects", "rank", "fitted.values", "assign", "qr")
  .record(
    c(fields, "df.residual"),
    coefficients = .named(fit$beta, labels), residuals = .named(fit$residuals, names(y)),
    rank = sum(fit$kept), fitted.values = .named(values - fit$residuals, names(y)),
    df.residual = nrow(x) - sum(fit$kept)
  )
}

declare(lm.wfit, effects = "none", classes = numbers, dims = 2)
lm.wfit <- function(x, y, w) {
  if (!is.matrix(x) || NCOL(y) != 1L) .refuse("It needs a matrix and a vector.")
  if (.size(y) != .nrow(x) || .size(w) != .nrow(x)) stop("incompatible dimensions")
  if (!isTRUE(all(w >= 0))) stop("missing or negative weights not allowed")
  if (any(w == 0)) .refuse_task("the weights must be positive")
  roots <- sqrt(.bare(w))
  plain <- lm.fit(x * roots, y * roots)
  fields <- c("coefficients", "residuals", "fitted.values", "effects", "weights", "rank", "assign")
  .record(
    c(fields, "qr", "df.residual"),
    coefficients = plain$coefficients, residuals = plain$residuals / roots,
    fitted.values = plain$fitted.values / roots, weights = w, rank = plain$rank,
    df.residual = plain$df.residual
  )
}
