# The accessors of generalised linear models.

.family_of <- function(object) .state_of(object)$problem$family

.estimates_dispersion <- function(object) {
  !inherits(object, "negbin") && !.has_unit_dispersion(.family_of(object))
}

# Pearson's estimate, unless the family fixes it.
.dispersion <- function(object) {
  if (!.estimates_dispersion(object)) {
    return(1)
  }
  squares <- sum(.select(object$weights > 0, object$weights * object$residuals^2, 0))
  .select(object$df.residual > 0L, squares / object$df.residual, NaN)
}

.residuals_at <- function(problem, eta, mu, type) {
  switch(type,
    deviance = {
      parts <- .weighted(.unit_deviances(problem$y, mu, problem$family), problem$prior)
      .select(problem$y > mu, 1, -1) * sqrt(pmax(parts, 0))
    },
    pearson = {
      (problem$y - mu) * sqrt(.either(problem$prior, 1) / .glm_variance(mu, problem$family))
    },
    working = .working_model(problem, eta, mu)$residuals,
    problem$y - mu
  )
}

.glm_residuals <- function(object, type) {
  values <- .residuals_at(
    .state_of(object)$problem, .bare(object$linear.predictors), .bare(object$fitted.values), type
  )
  .select(type == "deviance" & object$df.residual == 0L, 0, values)
}

declare(
  deviance.glm, residuals.glm, weights.glm, vcov.glm, logLik.glm, extractAIC.glm, summary.glm,
  effects = "none", classes = fits
)
deviance.glm <- function(object) object$deviance

residuals.glm <- function(object, type = "deviance") {
  type <- .choice(type, c("deviance", "pearson", "working", "response"), "partial")
  .by_observation(.frame_of(object), .glm_residuals(object, type))
}

weights.glm <- function(object, type = "prior") {
  prior <- .choice(type, c("prior", "working")) == "prior"
  .by_observation(.frame_of(object), if (prior) object$prior.weights else object$weights)
}

vcov.glm <- function(object, complete = TRUE) {
  fit <- .fit_of(object)
  all <- .covariance_of(fit, .dispersion(object), names(object$coefficients))
  if (complete) all else .kept_part(all, fit$kept)
}

logLik.glm <- function(object) {
  df <- if (.has_scale(.family_of(object))) object$rank + 1 else object$rank
  if (inherits(object, "negbin")) df <- df + 1L
  .log_likelihood(df - object$aic / 2, nobs = length(object$residuals), df = df)
}

extractAIC.glm <- function(fit, k = 2) {
  used <- .state_of(fit)$frame$n - fit$df.residual
  c(used, fit$aic + (k - 2) * used)
}

summary.glm <- function(object, dispersion = NULL) {
  fit <- .fit_of(object)
  frame <- .frame_of(object)
  labels <- names(object$coefficients)
  df <- object$df.residual
  estimated <- .absent(dispersion) && .estimates_dispersion(object)
  if (estimated && !.absent(.state_of(object)$weights) && df > 0L && any(object$weights == 0)) {
    warning("observations with zero weight not used for calculating dispersion")
  }
  dispersion <- .either(dispersion, .dispersion(object))
  table <- .unit(.coefficient_table(
    fit, labels, sqrt(dispersion), if (estimated) "t" else "z",
    function(q) if (estimated) pt(q, df) else pnorm(q)
  ))
  unscaled <- .kept_part(.covariance_of(fit, 1, labels), fit$kept)
  negbin <- inherits(object, "negbin")
  own <- function(name) if (negbin) object[[name]]
  result <- .varying_record(
    list(
      c("call", "terms", "family", "deviance", "aic"),
      contrasts = !negbin || frame$has_factors,
      c("df.residual", "null.deviance", "df.null", "iter"), na.action = frame$omits,
      c(
        "deviance.resid", "coefficients", "aliased", "dispersion", "df", "cov.unscaled",
        "cov.scaled"
      ),
      theta = negbin, SE.theta = negbin, twologlik = negbin
    ),
    family = object$family, deviance = object$deviance, aic = object$aic, df.residual = df,
    null.deviance = object$null.deviance, df.null = object$df.null, iter = object$iter,
    deviance.resid = residuals.glm(object), coefficients = table,
    aliased = .named(!fit$kept, labels), dispersion = dispersion,
    df = c(object$rank, df, length(labels)), cov.unscaled = unscaled,
    cov.scaled = unscaled * dispersion, theta = own("theta"), SE.theta = own("SE.theta"),
    twologlik = own("twologlik")
  )
  .set(result, class = c(if (negbin) "summary.negbin", "summary.glm"))
}
