# Negative binomial regression. The coefficients and theta are fitted in turn (Venables and Ripley
# 2002, Modern Applied Statistics with S, section 7.4), theta by Newton's method on the score of
# Lawless (1987, doi:10.2307/3314912).

.negative_binomial_likelihood <- function(y, mu, theta, prior) {
  terms <- lgamma(theta + y) - lgamma(theta) - lgamma(y + 1) - theta * log1p(mu / theta) +
    .select(y == 0, 0, y * log(mu / (mu + theta)))
  sum(.weighted(terms, prior))
}

# It starts from the estimate by moments. Counts that vary too little send theta off for good.
.best_theta <- function(problem, mu) {
  y <- problem$y
  total <- function(values) sum(.weighted(values, problem$prior))
  theta <- total(.cycle(1, .size(y))) / total((y / mu - 1)^2)
  steps <- 1L
  repeat {
    theta <- abs(theta)
    share <- (y - mu) / (mu + theta)
    score <- total(digamma(theta + y) - digamma(theta) - log1p(mu / theta) - share)
    information <- total(
      trigamma(theta) - trigamma(theta + y) - 1 / theta + (1 - share) / (mu + theta)
    )
    change <- score / information
    if (is.na(change)) stop("missing value where TRUE/FALSE needed")
    theta <- theta + change
    steps <- steps + 1L
    if (steps >= problem$control$maxit || abs(change) <= .Machine$double.eps^0.25) break
  }
  if (theta < 0) warning("estimate truncated at zero")
  limited <- steps >= problem$control$maxit
  if (limited) warning("iteration limit reached")
  list(theta = max(theta, 0), error = sqrt(1 / information), limited = limited)
}

.negative_binomial_family <- function(theta, link) {
  family <- .family_description(.family_object("negative.binomial", theta = 1, link = link))
  modifyList(family, list(label = "", theta = .real(theta)))
}

declare(negative.binomial, package = "MASS", effects = "calls", lazy = "link")
negative.binomial <- function(theta, link = "log") {
  link <- .quoted_argument(.thunk(link))
  if (.known(theta)) {
    .family_object("negative.binomial", theta = theta, link = link)
  } else {
    .family_record(.negative_binomial_family(theta, link))
  }
}

declare(
  glm.nb,
  package = "MASS", effects = "calls", classes = c(frames, "formula"),
  lazy = c("subset", "weights", "link"), options = c("contrasts", "na.action")
)
glm.nb <- function(formula, data = NULL, weights, subset, na.action, control = list(...),
                   contrasts = NULL, ..., init.theta = NULL, link = "log") {
  family <- .negative_binomial_family(1, .quoted_argument(.thunk(link)))
  frame <- .model_frame(formula, data, list(
    subset = if (!missing(subset)) .thunk(subset), weights = if (!missing(weights)) .thunk(weights),
    contrasts = contrasts, na.action = if (!missing(na.action)) .action_name(na.action)
  ))
  response <- .glm_response(frame, family)
  problem <- .glm_problem(frame, response, family, .glm_control(control))
  if (.absent(init.theta) && .type(frame$y) == "double") .warn_of_fractions(problem$y)
  # So large a theta gives the Poisson model.
  theta <- .real(.either(init.theta, 1e30))
  eta <- .glm_link(problem$y + 0.1, family)
  rounds <- 0L
  repeat {
    problem$family$theta <- theta
    found <- .checked_fit(problem, eta)
    eta <- found$eta
    best <- .best_theta(problem, found$mu)
    settled <- rounds > 1L && .is_true(abs(best$theta - theta) <= problem$control$epsilon)
    theta <- best$theta
    rounds <- rounds + 1L
    if (settled || rounds > problem$control$maxit) break
  }
  if (!settled) warning("alternation limit reached")
  problem$family$theta <- theta
  trouble <- if (best$limited) "iteration limit reached"
  if (!settled) trouble <- "alternation limit reached"
  .glm_record(
    frame, problem, response, found, .fitting_call("MASS::glm.nb"), c("negbin", "glm", "lm"),
    list(
      th.warn = !is.null(trouble), c("terms", "call", "model"), na.action = frame$omits,
      c("theta", "SE.theta", "twologlik"), contrasts = frame$has_factors,
      xlevels = frame$has_predictors, c("method", "control"), offset = !.absent(frame$offset)
    ),
    theta = theta, SE.theta = best$error, th.warn = trouble, extra = 1,
    twologlik = 2 * .negative_binomial_likelihood(problem$y, found$mu, theta, problem$prior)
  )
}

add_classes(fits = "negbin", records = "summary.negbin", frames = "Anova")
declare(
  summary.negbin, vcov.negbin, logLik.negbin, family.negbin, anova.negbin,
  effects = "none", classes = fits
)
summary.negbin <- function(object, dispersion = 1) summary.glm(object, dispersion)
vcov.negbin <- function(object) vcov.glm(object, complete = FALSE)
logLik.negbin <- function(object) logLik.glm(object)
family.negbin <- function(object) object$family

anova.negbin <- function(object, ..., test = "Chisq") {
  if (.size(list(...)) == 0L) {
    warning("tests made without re-estimating 'theta'")
    return(anova.glm(object, test = test))
  }
  models <- list(object, ...)
  each <- function(f) unlist(lapply(models, f))
  by_size <- order(-each(df.residual))
  left <- each(df.residual)[by_size]
  twice <- each(function(model) model$twologlik)[by_size]
  n <- length(models)
  table <- .frame(list(
    Model = each(function(model) .code_text(.frame_of(model)$code[[3L]]))[by_size],
    theta = each(function(model) model$theta)[by_size], `Resid. df` = left,
    `   2 x log-lik.` = twice, Test = c("", paste(seq_len(n - 1L), "vs", 2:n)),
    `   df` = c(NA, -diff(left)), `LR stat.` = c(NA, diff(twice)),
    `Pr(Chi)` = c(NA, 1 - pchisq(diff(twice), -diff(left)))
  ))
  .set(table, class = c("Anova", "data.frame"), heading = c(
    "Likelihood ratio tests of Negative Binomial Models\n",
    paste("Response:", .frame_of(object)$layout$response)
  ))
}
