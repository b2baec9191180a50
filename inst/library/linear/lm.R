# Linear models. A fit is a record, as records.R describes. Its state has the `frame`, the `fit` of
# least-squares.R to the rows times the roots of their `weights`, and the `call`.

declare(
  lm,
  effects = "calls", classes = c(frames, "formula"), lazy = c("subset", "weights", "offset"),
  options = c("contrasts", "na.action")
)
lm <- function(formula, data = NULL, subset, weights, na.action, model = TRUE, x = FALSE, y = FALSE,
               singular.ok = TRUE, contrasts = NULL, offset) {
  frame <- .model_frame(formula, data, list(
    subset = if (!missing(subset)) .thunk(subset), weights = if (!missing(weights)) .thunk(weights),
    offset = if (!missing(offset)) .thunk(offset), contrasts = contrasts,
    na.action = if (!missing(na.action)) .action_name(na.action)
  ))
  result <- .linear_model(frame, .fitting_call("stats::lm"), "lm", .kept_fields(model, x, y))
  if (!singular.ok && result$rank < .ncol(frame$x)) stop("singular fit encountered")
  result
}

# Which of the model frame, the design and the response a fit keeps.
.kept_fields <- function(model = TRUE, x = FALSE, y = FALSE) {
  if (!.known(model) || !.known(x) || !.known(y)) {
    .refuse("`model`, `x` and `y` must be the same in every task.")
  }
  list(model = model, x = x, y = y)
}

.numeric_response <- function(frame) {
  if (NCOL(frame$y) != 1L) .refuse("The response must be one vector.")
  .cycle(.real(.numeric(frame$y)), frame$n)
}

.less_offset <- function(values, offset) if (.absent(offset)) values else values - offset
.plus_offset <- function(values, offset) if (.absent(offset)) values else values + offset

.linear_model <- function(frame, call, class, keeps = .kept_fields()) {
  y <- .numeric_response(frame)
  weighted <- !.absent(frame$weights)
  if (weighted && !isTRUE(all(frame$weights >= 0))) stop("missing or negative weights not allowed")
  roots <- if (weighted) sqrt(frame$weights) else 1
  target <- .less_offset(y, frame$offset)
  fit <- .least_squares(if (weighted) frame$x * roots else frame$x, target * roots)
  counted <- length(y)
  residuals <- fit$residuals / roots
  if (!.holds(roots > 0)) {
    counted <- sum(roots > 0)
    if (counted == 0L) .refuse_task("all the weights are 0")
    residuals <- .select(roots > 0, residuals, target - .linear_predictor(fit, frame$x))
  }
  empty <- length(frame$layout$terms) == 0L && !frame$layout$intercept
  early <- weighted || empty
  result <- .varying_record(
    list(
      c("coefficients", "residuals"),
      fitted.values = early, effects = !empty, weights = early, "rank", fitted.values = !early,
      assign = !empty, qr = !empty, "df.residual", na.action = frame$omits,
      offset = !.absent(frame$offset), contrasts = frame$has_factors,
      xlevels = frame$has_predictors, c("call", "terms"), model = keeps$model, x = keeps$x,
      y = keeps$y
    ),
    coefficients = .set(fit$beta, names = colnames(frame$x)),
    residuals = .set(residuals, names = frame$row_names),
    fitted.values = .set(y - residuals, names = frame$row_names),
    weights = frame$weights, offset = frame$offset, assign = frame$assign,
    x = if (keeps$x) .shown_design(frame, frame$model),
    y = if (keeps$y) .named(frame$y, frame$row_names), rank = sum(fit$kept),
    df.residual = counted - sum(fit$kept)
  )
  state <- list(fit = fit, frame = frame, weights = frame$weights, call = call)
  .set(result, class = class, .state = state)
}

.fit_of <- function(object) .state_of(object)$fit
.frame_of <- function(object) .state_of(object)$frame

# A value for each observation that has any weight, by name.
.by_weighted_observation <- function(object, values, blank = NA_real_) {
  frame <- .frame_of(object)
  weights <- .state_of(object)$weights
  if (.absent(weights) || .holds(weights > 0)) {
    return(.by_observation(frame, values, blank))
  }
  if (!.absent(frame$padding)) .refuse("`na.exclude()` can't go with weights of 0.")
  .named(values, frame$row_names)[weights > 0]
}

declare(
  nobs.lm, deviance.lm, residuals.lm, weights.lm, vcov.lm, confint.lm, logLik.lm, extractAIC.lm,
  summary.lm,
  effects = "none", classes = fits
)
nobs.lm <- function(object) object$df.residual + sum(.fit_of(object)$kept)
deviance.lm <- function(object) sum(.fit_of(object)$residuals^2)

weights.lm <- function(object) {
  if (!.absent(object$weights)) .weights_by_observation(object, object$weights)
}

.weights_by_observation <- function(object, weights) {
  frame <- .frame_of(object)
  if (.absent(frame$padding)) weights else .bare(.by_observation(frame, weights))
}

residuals.lm <- function(object, type = "working") {
  type <- .choice(type, c("working", "response", "deviance", "pearson"), "partial")
  scaled <- type %in% c("deviance", "pearson")
  if (!scaled && !.has_state(object)) {
    return(.unpadded(object)$residuals)
  }
  .by_observation(.frame_of(object), if (scaled) .fit_of(object)$residuals else object$residuals)
}

.residual_variance <- function(object) deviance.lm(object) / object$df.residual

vcov.lm <- function(object, complete = !inherits(object, "aov")) {
  fit <- .fit_of(object)
  all <- .covariance_of(fit, .residual_variance(object), names(object$coefficients))
  if (complete) all else .kept_part(all, fit$kept)
}

confint.lm <- function(object, parm, level = 0.95) {
  fit <- .fit_of(object)
  errors <- .standard_errors(fit, sqrt(.residual_variance(object)))
  reach <- qt((1 + level) / 2, object$df.residual) * errors
  if (inherits(object, "aov") && !.holds(fit$kept)) .refuse("Use `lm()` for aliased terms.")
  .interval_table(fit$beta - reach, fit$beta + reach, names(object$coefficients), parm, level)
}

logLik.lm <- function(object, REML = FALSE) {
  fit <- .fit_of(object)
  counted <- nobs.lm(object)
  n <- if (REML) counted - object$rank else counted
  weights <- .either(.frame_of(object)$weights, 1)
  twice <- sum(.select(weights > 0, log(weights), 0)) - n * (1 + log(2 * pi * deviance(object) / n))
  if (REML) twice <- twice - sum(log(.at(fit$r, .diagonal_cells(fit$r))^2))
  .log_likelihood(twice / 2, nall = counted, nobs = n, df = object$rank + 1)
}

extractAIC.lm <- function(fit, k = 2) {
  n <- length(fit$residuals)
  used <- n - fit$df.residual
  c(used, n * log(deviance.lm(fit) / n) + k * used)
}

# The sum of squares that the terms explain.
.explained_squares <- function(object) {
  frame <- .frame_of(object)
  if (.absent(frame$offset) || !.r_squared_counts_offset()) {
    return(sum(.select(frame$assign > 0L, .fit_of(object)$effects^2, 0)))
  }
  weights <- .cycle(.either(frame$weights, 1), frame$n)
  values <- .bare(object$fitted.values)
  sum(weights * (values - frame$layout$intercept * sum(weights * values) / sum(weights))^2)
}

summary.lm <- function(object) {
  fit <- .fit_of(object)
  frame <- .frame_of(object)
  df <- object$df.residual
  labels <- names(object$coefficients)
  variance <- .residual_variance(object)
  if (.is_true(variance < 1e-30 * sum(fit$effects^2) / frame$n)) {
    warning("essentially perfect fit: summary may be unreliable")
  }
  table <- .coefficient_table(fit, labels, sqrt(variance), "t", function(q) pt(q, df))
  explained <- .explained_squares(object)
  terms <- object$rank - frame$layout$intercept
  r_squared <- .select(terms == 0L, 0, explained / (explained + deviance.lm(object)))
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
    aliased = .named(!fit$kept, labels),
    sigma = sqrt(variance),
    df = c(object$rank, df, length(labels)),
    r.squared = r_squared,
    adj.r.squared = 1 - (1 - r_squared) * (terms + df) / df,
    fstatistic = if (explains) c(value = explained / terms / variance, numdf = terms, dendf = df),
    cov.unscaled = .kept_part(.covariance_of(fit, 1, labels), fit$kept)
  )
  .set(result, class = "summary.lm")
}
