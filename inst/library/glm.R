# Logistic and Poisson regression, by iteratively reweighted least squares (McCullagh and Nelder
# 1989, section 2.5). It starts and stops where R does, so that the results agree to rounding.

# With these links, the variance of an observation is also the slope of its mean.
.glm_family <- function(family) {
  if (.type(family) == "character") family <- do.call(family, list())
  if (.type(family) == "closure") family <- family()
  name <- paste(family$family, family$link)
  if (!name %in% c("binomial logit", "poisson log")) {
    .refuse("Only `binomial()` and `poisson()` are supported, with their default links.")
  }
  family$family
}

# A mean stays a little inside its range, where the deviance is finite.
.glm_mean <- function(eta, family) {
  tiny <- .Machine$double.eps
  if (family == "poisson") {
    return(pmax(exp(eta), tiny))
  }
  odds <- .select(eta > 30, 1 / tiny, .select(eta < -30, tiny, exp(eta)))
  odds / (1 + odds)
}

.glm_deviance <- function(y, mu, family) {
  divergence <- function(a, b) .select(a == 0, 0, a * log(a / b))
  2 * sum(divergence(y, mu) + if (family == "poisson") mu - y else divergence(1 - y, 1 - mu))
}

.glm_response <- function(y, family) {
  y <- .real(if (is.factor(y) && family == "binomial") .bare(factor(y)) > 1L else .numeric(y))
  if (any(y < 0 | (family == "binomial" & y > 1))) stop("the response is out of the family's range")
  y
}

# x %*% weights, in code that is the same for any number of columns.
.column_total <- function(x, weights) {
  total <- .cycle(0, .nrow(x))
  for (k in .positions(.ncol(x))) total <- .put_run(total, 1L, total + .col(x, k) * .at(weights, k))
  total
}

.reweighted_fit <- function(x, y, family) {
  eta <- if (family == "poisson") log(y + 0.1) else log((y + 0.5) / (1.5 - y))
  mu <- .glm_mean(eta, family)
  deviance <- .glm_deviance(y, mu, family)
  rounds <- 0L
  repeat {
    variance <- if (family == "poisson") mu else mu * (1 - mu)
    roots <- sqrt(variance)
    fit <- .least_squares(x * roots, (eta + (y - mu) / variance) * roots)
    eta <- .column_total(x, .select(fit$kept, fit$beta, 0))
    mu <- .glm_mean(eta, family)
    previous <- deviance
    deviance <- .glm_deviance(y, mu, family)
    rounds <- rounds + 1L
    converged <- abs(deviance - previous) < 1e-8 * (abs(deviance) + 0.1)
    if (converged || rounds == 25L) break
  }
  list(fit = fit, mu = mu, deviance = deviance, converged = converged)
}

declare(
  glm,
  effects = "calls", classes = c(frames, "formula", "family"), options = c("contrasts", "na.action")
)
glm <- function(formula, family, data = NULL) {
  if (missing(family)) .refuse("Use `lm()` for a normal response.")
  family <- .glm_family(family)
  frame <- .model_frame(formula, data, NULL, NULL)
  y <- .cycle(.glm_response(frame$y, family), .nrow(frame$x))
  x <- .matrix(.stored(frame$x), .nrow(frame$x), .ncol(frame$x))
  y <- .stored(y)
  found <- .unit(.reweighted_fit(x, y, family))
  fit <- found$fit
  result <- .varying_record(
    list(
      c(
        "coefficients", "residuals", "fitted.values", "effects", "R", "rank", "qr", "family",
        "linear.predictors", "deviance", "aic", "null.deviance", "iter", "weights", "prior.weights",
        "df.residual", "df.null", "y", "converged", "boundary", "model"
      ),
      na.action = frame$omits,
      c("call", "formula", "terms", "data", "offset", "control", "method", "contrasts", "xlevels")
    ),
    coefficients = .named(fit$beta, colnames(frame$x)),
    fitted.values = .named(found$mu, frame$row_names),
    rank = sum(fit$kept),
    deviance = found$deviance,
    df.residual = length(y) - sum(fit$kept),
    converged = found$converged
  )
  .set(result, class = c("glm", "lm"), .state = list(fit = fit, frame = frame, family = family))
}

.glm_summary <- function(object) {
  state <- .state_of(object, "glm")
  result <- .varying_record(
    list(
      c(
        "call", "terms", "family", "deviance", "aic", "contrasts", "df.residual", "null.deviance",
        "df.null", "iter"
      ),
      na.action = state$frame$omits,
      c(
        "deviance.resid", "coefficients", "aliased", "dispersion", "df", "cov.unscaled",
        "cov.scaled"
      )
    ),
    deviance = object$deviance,
    df.residual = object$df.residual,
    coefficients = .unit(.coefficient_table(state$fit, names(object$coefficients), 1, "z", pnorm))
  )
  .set(result, class = "summary.glm")
}
