# Linear models. A fit is a record, as records.R describes.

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
  if (any(frame$weights < 0)) stop("missing or negative weights not allowed")
  if (!isTRUE(all(roots > 0))) .refuse_task("the weights must be positive")
  fit <- .least_squares(frame$x * roots, y * roots)
  residuals <- fit$residuals / roots
  empty <- length(frame$layout$terms) == 0L && !frame$layout$intercept
  early <- !.absent(frame$weights) || empty
  result <- .varying_record(
    list(
      c("coefficients", "residuals"),
      fitted.values = early, effects = !empty, weights = early, "rank", fitted.values = !early,
      assign = !empty, qr = !empty, "df.residual", na.action = frame$omits,
      contrasts = frame$has_factors, xlevels = frame$has_predictors, c("call", "terms", "model")
    ),
    coefficients = .set(fit$beta, names = colnames(frame$x)),
    residuals = .set(residuals, names = frame$row_names),
    fitted.values = .set(y - residuals, names = frame$row_names),
    weights = frame$weights,
    rank = sum(fit$kept),
    df.residual = length(y) - sum(fit$kept)
  )
  .set(result, class = "lm", .state = list(fit = fit, frame = frame))
}

declare(
  coef, coefficients, residuals, resid, fitted, fitted.values, df.residual,
  effects = "none", classes = records
)
coef <- function(object) {
  beta <- object$coefficients
  if (inherits(object, "aov") && !.holds(!is.na(beta))) beta[!is.na(beta)] else beta
}
coefficients <- coef
residuals <- function(object) {
  if (inherits(object, "glm")) .refuse("The residuals of `glm()` are not computed in a task.")
  .unpadded(object)$residuals
}
resid <- residuals
fitted <- function(object) .unpadded(object)$fitted.values
fitted.values <- fitted
df.residual <- function(object) object$df.residual

# R would put NA back for what na.exclude() left out of a fit that was made outside the task.
.unpadded <- function(object) {
  at <- match("na.action", .attr(object, "names"))
  if (!is.na(at) && !.has_order(object) && !.is_withheld(object, at)) {
    if (inherits(.field(object, at), "exclude")) .refuse("`na.exclude()` is not supported.")
  }
  object
}

.state_of <- function(object, classes = c("lm", "aov")) {
  state <- .attr(object, ".state")
  if (.absent(state) || !.holds(!is.null(state)) || !oldClass(object)[[1L]] %in% classes) {
    .refuse("It works only on a linear model that is fitted within the task, and not changed.")
  }
  state
}
.fit_of <- function(object) .state_of(object)$fit
.frame_of <- function(object) .state_of(object)$frame

declare(nobs, deviance, sigma, vcov, confint, AIC, BIC, effects = "none", classes = fits)
nobs <- function(object) length(.fit_of(object)$residuals)
deviance <- function(object) sum(.fit_of(object)$residuals^2)
sigma <- function(object) sqrt(deviance(object) / object$df.residual)

vcov <- function(object) {
  covariance <- .bare(tcrossprod(.inverse_root(.fit_of(object)))) * sigma(object)^2
  kept <- .fit_of(object)$kept
  labels <- names(object$coefficients)
  known <- .select(.bare(outer(kept, kept, "&")), covariance, NA_real_)
  .matrix(known, .size(kept), .size(kept), labels, labels)
}

confint <- function(object, parm, level = 0.95) {
  errors <- .standard_errors(.fit_of(object), sigma(object))
  reach <- qt((1 + level) / 2, object$df.residual) * errors
  beta <- .fit_of(object)$beta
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
  .state_of(object, c("lm", "aov", "glm"))
  switch(oldClass(object)[[1L]],
    lm = .lm_summary(object),
    aov = .aov_summary(object),
    glm = .glm_summary(object)
  )
}

.lm_summary <- function(object) {
  fit <- .fit_of(object)
  frame <- .frame_of(object)
  df <- object$df.residual
  labels <- names(object$coefficients)
  table <- .coefficient_table(fit, labels, sigma(object), "t", function(q) pt(q, df))
  explained <- sum(.select(frame$assign > 0L, fit$effects^2, 0))
  terms <- object$rank - frame$layout$intercept
  r_squared <- .select(terms == 0L, 0, explained / (explained + deviance(object)))
  explains <- .holds(terms > 0L) || terms > 0L
  empty <- !explains && object$rank == 0L
  result <- .varying_record(
    list(
      c("call", "terms"),
      weights = !.absent(frame$weights), aliased = empty, "residuals", df = empty, "coefficients",
      aliased = !empty, "sigma", df = !empty, adj.r.squared = !explains, "r.squared",
      adj.r.squared = explains, fstatistic = explains, "cov.unscaled",
      na.action = !empty && frame$omits
    ),
    weights = frame$weights,
    coefficients = table,
    residuals = .set(fit$residuals, names = names(object$residuals)),
    sigma = sigma(object),
    df = c(object$rank, df, length(labels)),
    r.squared = r_squared,
    adj.r.squared = 1 - (1 - r_squared) * (terms + df) / df,
    fstatistic = if (explains) {
      c(value = explained / terms / sigma(object)^2, numdf = terms, dendf = df)
    }
  )
  .set(result, class = "summary.lm")
}

# The variance of the fitted value at each row of `x`, over that of one observation.
.leverage <- function(fit, x) .bare(rowSums((x %*% .inverse_root(fit))^2))

declare(predict, effects = "none", classes = c(fits, frames), like = "lm")
predict <- function(object, newdata = NULL, interval = "none", level = 0.95, type = "link") {
  state <- .state_of(object, c("lm", "aov", if (missing(interval)) "glm"))
  fit <- state$fit
  frame <- state$frame
  x <- if (.absent(newdata)) frame$x else .new_design(frame, newdata)
  labels <- frame$row_names
  if (!.absent(newdata)) labels <- .observation_names(newdata, NULL, seq_len(.nrow(x)))
  values <- .linear_predictor(fit, x)
  if (.choice(type, c("link", "response"), "terms") == "response" && inherits(object, "glm")) {
    values <- .glm_mean(values, state$family)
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
  weights <- .either(.frame_of(object)$weights, 1)
  n * (1 + log(2 * pi * deviance(object) / n)) - sum(log(weights))
}

AIC <- function(object) .misfit(object) + 2 * (object$rank + 1L)
BIC <- function(object) .misfit(object) + log(nobs(object)) * (object$rank + 1L)
