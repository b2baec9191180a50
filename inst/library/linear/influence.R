# How much each observation sways a fit (Cook and Weisberg 1982, Residuals and Influence in
# Regression; for generalised linear models Williams 1987, doi:10.2307/2347550).

# One that is 1 but for rounding is 1, so that its residual can't be standardised.
.leverages <- function(object) {
  basis <- .fit_of(object)$basis
  hat <- if (.known(basis)) rowSums(basis^2) else .column_total(basis^2, .cycle(1, .ncol(basis)))
  .select(hat > 1 - 10 * .Machine$double.eps, 1, hat)
}

.scaled_residuals <- function(object, type) {
  if (inherits(object, "glm")) .glm_residuals(object, type) else .fit_of(object)$residuals
}

.scale_of <- function(object) {
  if (inherits(object, "glm")) .dispersion(object) else .residual_variance(object)
}

# The residual standard deviation without each observation in turn.
.deleted_sigmas <- function(object, hat) {
  squares <- .scaled_residuals(object, "deviance")^2
  sqrt((sum(squares) - .select(hat < 1, squares / (1 - hat), 0)) / (object$df.residual - 1L))
}

.influence_values <- function(object, values) {
  .by_weighted_observation(object, .select(is.infinite(values), NaN, values))
}

declare(
  hatvalues.lm, rstandard.lm, rstandard.glm, rstudent.lm, rstudent.glm, cooks.distance.lm,
  cooks.distance.glm, dffits,
  effects = "none", classes = fits
)
hatvalues.lm <- function(model) .by_weighted_observation(model, .leverages(model), 0)

rstandard.lm <- function(model, type = "sd.1") {
  rest <- 1 - .leverages(model)
  predicts <- .choice(type, c("sd.1", "predictive")) == "predictive"
  scale <- if (predicts) rest else sqrt(rest * .scale_of(model))
  .influence_values(model, .fit_of(model)$residuals / scale)
}

rstandard.glm <- function(model, type = "deviance") {
  residuals <- .glm_residuals(model, .choice(type, c("deviance", "pearson")))
  .influence_values(model, residuals / sqrt((1 - .leverages(model)) * .scale_of(model)))
}

rstudent.lm <- function(model) {
  hat <- .leverages(model)
  .influence_values(model, .fit_of(model)$residuals / (.deleted_sigmas(model, hat) * sqrt(1 - hat)))
}

rstudent.glm <- function(model) {
  hat <- .leverages(model)
  residuals <- .glm_residuals(model, "deviance")
  pearson <- .glm_residuals(model, "pearson")
  values <- sign(residuals) * sqrt(residuals^2 + hat * pearson^2 / (1 - hat))
  if (!.has_unit_dispersion(.family_of(model))) values <- values / .deleted_sigmas(model, hat)
  .influence_values(model, values)
}

cooks.distance.lm <- function(model) {
  hat <- .leverages(model)
  moved <- (.scaled_residuals(model, "pearson") / (1 - hat))^2 * hat
  .influence_values(model, moved / (.scale_of(model) * model$rank))
}
cooks.distance.glm <- cooks.distance.lm

dffits <- function(model) {
  hat <- .leverages(model)
  moved <- .scaled_residuals(model, "deviance") * sqrt(hat) / (1 - hat)
  .influence_values(model, moved / .deleted_sigmas(model, hat))
}
