# Predictions of linear and generalised linear models.

# The linear predictor at the `newdata`, or else at the data of the fit, its `variance` over that of
# one observation, and a function that gives such `values` their names.
.predicted <- function(object, newdata) {
  fit <- .fit_of(object)
  frame <- .frame_of(object)
  at <- frame
  if (!.absent(newdata)) {
    at <- .new_design(frame, newdata)
    if (!all(fit$kept)) warning("prediction from a rank-deficient fit may be misleading")
  }
  list(
    values = .plus_offset(.linear_predictor(fit, at$x), at$offset),
    variance = function() .bare(rowSums((at$x %*% .inverse_root(fit))^2)),
    named = function(values) .by_observation(at, values)
  )
}

declare(predict.lm, predict.glm, effects = "none", classes = c(fits, frames))
predict.lm <- function(object, newdata = NULL, se.fit = FALSE, interval = "none", level = 0.95,
                       type = "response", weights = 1) {
  .choice(type, "response", "terms")
  if (!.known(se.fit)) .refuse("`se.fit` must be the same in every task.")
  weights_given <- !missing(weights)
  weights <- .numeric(weights)
  interval <- .choice(interval, c("none", "confidence", "prediction"))
  at <- .predicted(object, newdata)
  result <- at$named(at$values)
  scale <- .residual_variance(object)
  if (interval == "prediction") .warn_of_prediction(object, .absent(newdata), !weights_given)
  if (interval != "none") {
    own <- .absent(newdata) && !weights_given
    if (own) weights <- .either(.frame_of(object)$weights, 1)
    errors <- sqrt(scale * (at$variance() + if (interval == "prediction") 1 / weights else 0))
    reach <- .bare(at$named(qt((1 + level) / 2, object$df.residual) * errors))
    values <- .bare(result)
    result <- .matrix(
      c(values, values - reach, values + reach), .size(values), 3L,
      names(result), c("fit", "lwr", "upr")
    )
  }
  if (!se.fit) {
    return(result)
  }
  errors <- at$named(sqrt(scale * at$variance()))
  list(
    fit = result, se.fit = if (.names_errors(object, newdata)) errors else .bare(errors),
    df = object$df.residual, residual.scale = sqrt(scale)
  )
}

.names_errors <- function(object, newdata) {
  (!.absent(newdata) || !.absent(.frame_of(object)$weights)) && .ncol(.frame_of(object)$x) > 1L
}

.warn_of_prediction <- function(object, at_own_data, unweighted) {
  if (at_own_data) warning("predictions on current data refer to _future_ responses\n")
  if (unweighted && !.absent(.frame_of(object)$weights)) {
    warning(if (at_own_data) {
      "assuming prediction variance inversely proportional to weights used for fitting\n"
    } else {
      "Assuming constant prediction variance even though model fit is weighted\n"
    })
  }
}

predict.glm <- function(object, newdata = NULL, type = "link", se.fit = FALSE, dispersion = NULL) {
  if (!.known(se.fit)) .refuse("`se.fit` must be the same in every task.")
  family <- .family_of(object)
  as_mean <- .choice(type, c("link", "response"), "terms") == "response"
  at <- .predicted(object, newdata)
  mu <- .glm_mean(at$values, family)
  result <- at$named(if (as_mean) mu else at$values)
  if (!se.fit) {
    return(result)
  }
  scale <- sqrt(.either(dispersion, .dispersion(object)))
  errors <- scale * sqrt(at$variance())
  if (as_mean) errors <- errors * abs(.glm_slope(at$values, mu, family))
  list(fit = result, se.fit = at$named(errors), residual.scale = scale)
}
