# The generics of fitted models, and what they do for any fit. Each kind of fit adds its methods.

declare(
  vcov, logLik, predict, anova, drop1, extractAIC, hatvalues, rstandard, rstudent, cooks.distance,
  TukeyHSD,
  effects = "none"
)

declare(
  coef, coefficients, residuals, resid, fitted, fitted.values, df.residual, deviance, nobs, sigma,
  weights, family,
  effects = "none", classes = records
)
coef <- function(object, complete = !inherits(object, "aov")) {
  beta <- object$coefficients
  if (!complete && !.holds(!is.na(beta))) beta[!is.na(beta)] else beta
}
coefficients <- coef
residuals <- function(object) .unpadded(object)$residuals
resid <- residuals
fitted <- function(object) {
  if (inherits(object, "lm") && .has_state(object)) {
    .by_observation(.state_of(object)$frame, object$fitted.values)
  } else {
    .unpadded(object)$fitted.values
  }
}
fitted.values <- fitted
df.residual <- function(object) object$df.residual
deviance <- function(object) object$deviance
nobs <- function(object) .either(object[["nobs"]], .refuse("The fit doesn't tell its size."))
sigma <- function(object) sqrt(deviance(object) / (nobs(object) - sum(!is.na(coef(object)))))
weights <- function(object) .unpadded(object)$weights
family <- function(object) {
  if (inherits(object, "glm")) object$family else .refuse("It needs a fit of `glm()`.")
}

# R would put NA back for what na.exclude() left out of a fit that was made outside the task.
.unpadded <- function(object) {
  at <- match("na.action", .attr(object, "names"))
  if (!is.na(at) && .has_order(object)) {
    if (.is_withheld(object, at) && .holds(at %in% .attr(object, ".order"))) .state_of(object)
  } else if (!is.na(at) && !.is_withheld(object, at)) {
    if (inherits(.field(object, at), "exclude")) .refuse("`na.exclude()` is not supported.")
  }
  object
}

declare(summary, effects = "none", classes = numbers, dims = 2)
summary <- function(object) {
  if (.type(object) == "list") .refuse("It needs a vector of numbers, or a fit.")
  .vector_summary(object)
}

add_classes(numbers = "logLik")
.log_likelihood <- function(value, ...) .set(value, ..., class = "logLik")

declare(AIC, BIC, confint, confint.default, effects = "none", classes = "any")
AIC <- function(object, ..., k = 2) .criteria(list(object, ...), "AIC", function(fit) k)
BIC <- function(object, ...) {
  .criteria(list(object, ...), "BIC", function(fit) log(.attr(.as_likelihood(fit), "nobs")))
}

.as_likelihood <- function(fit) if (inherits(fit, "logLik")) fit else logLik(fit)

# `penalty(fit)` is the price of a parameter. Several fits give a data frame.
.criteria <- function(fits, name, penalty) {
  likelihoods <- lapply(fits, .as_likelihood)
  df <- unlist(lapply(likelihoods, .attr, "df"))
  values <- -2 * unlist(lapply(likelihoods, .bare)) + df * unlist(lapply(fits, penalty))
  if (.size(fits) == 1L) {
    return(values)
  }
  sizes <- unlist(lapply(likelihoods, .attr, "nobs"))
  if (any(sizes != sizes[1L])) {
    warning("models are not all fitted to the same number of observations")
  }
  table <- .frame(setNames(list(as.numeric(df), values), c("df", name)))
  .set(table, row.names = .model_names(name, .size(fits)))
}

# The code of the fits that the user's call of the function `name` compares.
.model_names <- function(name, n) {
  texts <- .argument_texts(.code(.users_call()), name, n)
  if (.absent(texts)) .refuse("The call must spell out the fits that it compares.")
  texts
}

.interval_table <- function(lower, upper, labels, parm, level) {
  titles <- if (.known(level)) .limit_names(level)
  limits <- .matrix(c(lower, upper), .size(lower), 2L, labels, titles)
  if (missing(parm)) limits else limits[parm, , drop = FALSE]
}

confint.default <- function(object, parm, level = 0.95) {
  beta <- coef(object)
  reach <- qnorm((1 + level) / 2) * sqrt(.bare(diag(vcov(object)))[seq_along(beta)])
  .interval_table(.bare(beta) - reach, .bare(beta) + reach, names(beta), parm, level)
}
confint <- function(object, parm, level = 0.95) {
  if (inherits(object, "nls")) .refuse("Use `confint.default()` on a fit of `nls()`.")
  confint.default(object, parm, level)
}
