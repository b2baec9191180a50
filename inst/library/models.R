# Linear models. A fit is marked as partial: a task may use its fields, and is refused one that is
# absent.

# Least squares by modified Gram-Schmidt on [x y], which is as stable as Householder's method
# (Bjorck 1967, doi:10.1007/BF01934122). A column that the earlier ones explain is left out.
.least_squares <- function(x, y) {
  n <- .nrow(x)
  p <- .ncol(x)
  q <- .matrix(.join(.bare(x), y), n, p + 1L)
  r <- .matrix(.cycle(0, p * (p + 1L)), p, p + 1L)
  kept <- .cycle(TRUE, p)
  for (k in .positions(p)) {
    remaining <- sum(.col(q, k)^2)
    # Each earlier step took the square of its overlap from the column's own sum of squares.
    keeps <- .is_true(remaining > 1e-14 * (remaining + sum(.col(r, k)^2)))
    size <- sqrt(remaining)
    kept <- .put(kept, k, keeps)
    r <- .with_entry(r, k, k, .select(keeps, size, 1))
    for (j in .span(k + 1L, (p + 1L) * keeps)) {
      slope <- sum(.col(q, k) * .col(q, j)) / remaining
      r <- .with_entry(r, k, j, slope * size)
      for (i in .positions(n)) q <- .with_entry(q, i, j, .entry(q, i, j) - slope * .entry(q, i, k))
    }
  }
  effects <- .col(r, p + 1L)
  beta <- .substitute(r, .matrix(effects, p, 1L), p)
  list(
    beta = .select(kept, .bare(beta), NA_real_), effects = effects, r = r, kept = kept,
    residuals = .select(sum(kept) == n, 0, .col(q, p + 1L))
  )
}

# An argument that is looked up among the columns of the data first.
.in_data <- function(code, data) .evaluate(.code(code), data, code)

lm <- function(formula, data = NULL, subset, weights) {
  force(data)
  frame <- .model_frame(
    formula, data,
    if (!missing(subset)) .in_data(.thunk(subset), data),
    if (!missing(weights)) .in_data(.thunk(weights), data)
  )
  y <- .cycle(.real(.numeric(frame$y)), .nrow(frame$x))
  roots <- if (missing(weights)) 1 else sqrt(frame$weights)
  if (!isTRUE(all(roots > 0))) stop("in a task, the weights must be positive")
  fit <- .least_squares(frame$x * roots, y * roots)
  if (!is.finite(sum(fit$r))) stop("NA/NaN/Inf in 'x' or 'y'")
  residuals <- fit$residuals / roots
  result <- list(
    coefficients = .set(fit$beta, names = colnames(frame$x)),
    residuals = .set(residuals, names = frame$row_names),
    fitted.values = .set(y - residuals, names = frame$row_names),
    rank = sum(fit$kept),
    df.residual = length(y) - sum(fit$kept),
    .fit = fit,
    .frame = frame
  )
  .set(result, class = "lm", partial = TRUE)
}

coef <- function(object) object$coefficients
coefficients <- coef
residuals <- function(object) object$residuals
resid <- residuals
fitted <- function(object) object$fitted.values
fitted.values <- fitted
df.residual <- function(object) object$df.residual

.fit_of <- function(object) {
  if (!inherits(object, "lm") || .absent(.attr(object, "partial"))) {
    .refuse("It works only on a linear model that is fitted within the task.")
  }
  object$.fit
}

nobs <- function(object) length(.fit_of(object)$residuals)
deviance <- function(object) sum(.fit_of(object)$residuals^2)
sigma <- function(object) sqrt(deviance(object) / object$df.residual)

# A root of the inverse of X'X, with zeros for the columns that were left out.
.inverse_root <- function(object) {
  fit <- .fit_of(object)
  p <- .size(fit$kept)
  .substitute(fit$r, diag(as.numeric(fit$kept), p), p)
}

.standard_errors <- function(object) {
  errors <- sigma(object) * sqrt(rowSums(.inverse_root(object)^2))
  .select(object$.fit$kept, errors, NA_real_)
}

vcov <- function(object) {
  covariance <- .bare(tcrossprod(.inverse_root(object))) * sigma(object)^2
  kept <- object$.fit$kept
  labels <- names(object$coefficients)
  known <- .select(.bare(outer(kept, kept, "&")), covariance, NA_real_)
  .matrix(known, .size(kept), .size(kept), labels, labels)
}

confint <- function(object, parm, level = 0.95) {
  reach <- qt((1 + level) / 2, object$df.residual) * .standard_errors(object)
  beta <- object$.fit$beta
  limits <- .matrix(
    c(beta - reach, beta + reach), .size(beta), 2L,
    names(object$coefficients), if (.known(level)) .limit_names(level)
  )
  if (missing(parm)) limits else limits[parm, , drop = FALSE]
}

summary <- function(object) {
  if (inherits(object, "aov")) {
    return(.aov_summary(object))
  }
  fit <- .fit_of(object)
  df <- object$df.residual
  errors <- .standard_errors(object)
  t <- fit$beta / errors
  table <- .matrix(
    c(fit$beta, errors, t, 2 * pt(-abs(t), df)), .size(t), 4L,
    names(object$coefficients), c("Estimate", "Std. Error", "t value", "Pr(>|t|)")
  )
  if (!.holds(fit$kept)) table <- table[fit$kept, , drop = FALSE]
  explained <- sum(.select(object$.frame$assign > 0L, fit$effects^2, 0))
  terms <- object$rank - object$.frame$layout$intercept
  r_squared <- .select(terms == 0L, 0, explained / (explained + deviance(object)))
  result <- list(
    coefficients = table,
    residuals = .set(fit$residuals, names = names(object$residuals)),
    sigma = sigma(object),
    df = c(object$rank, df, length(t)),
    r.squared = r_squared,
    adj.r.squared = 1 - (1 - r_squared) * (terms + df) / df,
    fstatistic = if (.holds(terms > 0L) || terms > 0L) {
      c(value = explained / terms / sigma(object)^2, numdf = terms, dendf = df)
    }
  )
  .set(result, class = "summary.lm", partial = TRUE)
}

# The variance of the fitted value at each row of `x`, over that of one observation.
.leverage <- function(object, x) .bare(rowSums((x %*% .inverse_root(object))^2))

predict <- function(object, newdata = NULL, interval = "none", level = 0.95) {
  fit <- .fit_of(object)
  frame <- object$.frame
  x <- if (.absent(newdata)) frame$x else .new_design(frame, newdata)
  labels <- frame$row_names
  if (!.absent(newdata)) labels <- .observation_names(newdata, NULL, seq_len(.nrow(x)))
  values <- .bare(x %*% .select(fit$kept, fit$beta, 0))
  interval <- .choice(interval, c("none", "confidence", "prediction"))
  if (interval == "none") {
    return(.set(values, names = labels))
  }
  for_one <- interval == "prediction"
  if (for_one && !.absent(frame$weights)) .refuse("The model must have no weights.")
  errors <- sigma(object) * sqrt(.leverage(object, x) + for_one)
  reach <- qt((1 + level) / 2, object$df.residual) * errors
  .matrix(c(values, values - reach, values + reach), .nrow(x), 3L, labels, c("fit", "lwr", "upr"))
}

# Minus twice the log likelihood.
.misfit <- function(object) {
  n <- nobs(object)
  weights <- .either(object$.frame$weights, 1)
  n * (1 + log(2 * pi * deviance(object) / n)) - sum(log(weights))
}

AIC <- function(object) .misfit(object) + 2 * (object$rank + 1L)
BIC <- function(object) .misfit(object) + log(nobs(object)) * (object$rank + 1L)
