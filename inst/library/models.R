# Linear models. A fit is marked as partial: a task may use its fields, and is refused one that is
# absent.

# An argument that is looked up among the columns of the data first.
.in_data <- function(code, data) .evaluate(.code(code), data, code)

declare(
  lm,
  effects = "calls", classes = c(frames, "formula"), lazy = c("subset", "weights"),
  options = c("contrasts", "na.action")
)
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

declare(
  coef, coefficients, residuals, resid, fitted, fitted.values, df.residual,
  effects = "none", classes = records
)
coef <- function(object) object$coefficients
coefficients <- coef
residuals <- function(object) object$residuals
resid <- residuals
fitted <- function(object) object$fitted.values
fitted.values <- fitted
df.residual <- function(object) object$df.residual

.fit_of <- function(object, classes = c("lm", "aov")) {
  if (.absent(.attr(object, "partial")) || !oldClass(object)[[1L]] %in% classes) {
    .refuse("It works only on a linear model that is fitted within the task.")
  }
  object$.fit
}

declare(nobs, deviance, sigma, vcov, confint, AIC, BIC, effects = "none", classes = fits)
nobs <- function(object) length(.fit_of(object)$residuals)
deviance <- function(object) sum(.fit_of(object)$residuals^2)
sigma <- function(object) sqrt(deviance(object) / object$df.residual)

vcov <- function(object) {
  covariance <- .bare(tcrossprod(.inverse_root(.fit_of(object)))) * sigma(object)^2
  kept <- object$.fit$kept
  labels <- names(object$coefficients)
  known <- .select(.bare(outer(kept, kept, "&")), covariance, NA_real_)
  .matrix(known, .size(kept), .size(kept), labels, labels)
}

confint <- function(object, parm, level = 0.95) {
  errors <- .standard_errors(.fit_of(object), sigma(object))
  reach <- qt((1 + level) / 2, object$df.residual) * errors
  beta <- object$.fit$beta
  limits <- .matrix(
    c(beta - reach, beta + reach), .size(beta), 2L,
    names(object$coefficients), if (.known(level)) .limit_names(level)
  )
  if (missing(parm)) limits else limits[parm, , drop = FALSE]
}

declare(summary, effects = "none", classes = c(numbers, fits), dims = 2)
summary <- function(object) {
  if (.type(object) != "list") {
    return(.vector_summary(object))
  }
  .fit_of(object, c("lm", "aov", "glm"))
  switch(oldClass(object)[[1L]],
    lm = .lm_summary(object),
    aov = .aov_summary(object),
    glm = .glm_summary(object)
  )
}

.lm_summary <- function(object) {
  fit <- object$.fit
  df <- object$df.residual
  labels <- names(object$coefficients)
  table <- .coefficient_table(fit, labels, sigma(object), "t", function(q) pt(q, df))
  explained <- sum(.select(object$.frame$assign > 0L, fit$effects^2, 0))
  terms <- object$rank - object$.frame$layout$intercept
  r_squared <- .select(terms == 0L, 0, explained / (explained + deviance(object)))
  result <- list(
    coefficients = table,
    residuals = .set(fit$residuals, names = names(object$residuals)),
    sigma = sigma(object),
    df = c(object$rank, df, length(labels)),
    r.squared = r_squared,
    adj.r.squared = 1 - (1 - r_squared) * (terms + df) / df,
    fstatistic = if (.holds(terms > 0L) || terms > 0L) {
      c(value = explained / terms / sigma(object)^2, numdf = terms, dendf = df)
    }
  )
  .set(result, class = "summary.lm", partial = TRUE)
}

# The variance of the fitted value at each row of `x`, over that of one observation.
.leverage <- function(fit, x) .bare(rowSums((x %*% .inverse_root(fit))^2))

declare(predict, effects = "none", classes = c(fits, frames), like = "lm")
predict <- function(object, newdata = NULL, interval = "none", level = 0.95, type = "link") {
  fit <- .fit_of(object, c("lm", "aov", if (missing(interval)) "glm"))
  frame <- object$.frame
  x <- if (.absent(newdata)) frame$x else .new_design(frame, newdata)
  labels <- frame$row_names
  if (!.absent(newdata)) labels <- .observation_names(newdata, NULL, seq_len(.nrow(x)))
  values <- .linear_predictor(fit, x)
  if (.choice(type, c("link", "response")) == "response" && inherits(object, "glm")) {
    values <- .glm_mean(values, object$.family)
  }
  interval <- .choice(interval, c("none", "confidence", "prediction"))
  if (interval == "none") {
    return(.set(values, names = labels))
  }
  for_one <- interval == "prediction"
  if (for_one && !.absent(frame$weights)) .refuse("The model must have no weights.")
  errors <- sigma(object) * sqrt(.leverage(fit, x) + for_one)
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
