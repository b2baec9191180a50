# New responses from a fit, which may have been made before the call. R runs this too, on its own
# fit, when it replays a task. So it reads only what both kinds of fit have.

# The shape that is most likely, by Newton's method on its logarithm.
.gamma_shape <- function(deviance, weights) {
  shape <- length(weights) / deviance
  for (round in .positions(12L)) {
    scaled <- weights * shape
    score <- sum(weights * (log(scaled) - digamma(scaled))) - deviance / 2
    shape <- shape * exp(score / sum(weights * (scaled * trigamma(scaled) - 1)))
  }
  shape
}

.simulated_values <- function(object, family, mu, weights, n) {
  if (family == "gaussian") {
    return(mu + rnorm(n, sd = sqrt(deviance(object) / object$df.residual / weights)))
  }
  if (family == "binomial") {
    if (any(weights != trunc(weights))) stop("cannot simulate from non-integer prior.weights")
    return(rbinom(n, weights, mu) / weights)
  }
  if (family == "Gamma") {
    shape <- weights * .gamma_shape(deviance(object), weights)
    return(rgamma(n, shape, shape / mu))
  }
  if (any(weights != 1)) warning("ignoring prior weights")
  rpois(n, mu)
}

declare(simulate, effects = "calls", classes = "any")
declare(simulate.lm, effects = "draws", classes = fits)
simulate.lm <- function(object, nsim = 1) {
  if (!.known(nsim) || nsim < 1) .refuse("`nsim` must be positive, and the same in every task.")
  general <- inherits(object, "glm")
  family <- if (general) object$family$family else "gaussian"
  response <- if (.known(object)) object$model[[1L]] else .frame_of(object)$y
  is_coded <- is.matrix(response) || is.factor(response) || is.null(response)
  if (is_coded || !family %in% c("gaussian", "binomial", "poisson", "Gamma")) {
    .refuse("That family or kind of response is not supported.")
  }
  mu <- as.vector(fitted(object))
  if (anyNA(mu)) .refuse_task("a fitted value is missing")
  given <- if (general) object$prior.weights else object[["weights"]]
  weights <- rep_len(if (is.null(given)) 1 else as.vector(given), length(mu))
  values <- .simulated_values(object, family, mu, weights, nsim * length(mu))
  setNames(as.data.frame(matrix(values, length(mu), nsim)), paste0("sim_", seq_len(nsim)))
}
