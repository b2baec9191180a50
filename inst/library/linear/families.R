# The families and links of generalised linear models (McCullagh and Nelder 1989, Generalized Linear
# Models, chapters 2 and 9). Here a family is a list of its `name`, its `link` and the name of its
# `variance` function, with the `power` of a power link and the `theta` of a negative binomial.

# A link or a variance may be named without quotes.
.quoted_argument <- function(thunk) {
  words <- c(
    "logit", "probit", "cauchit", "cloglog", "identity", "log", "sqrt", "inverse", "1/mu^2",
    "constant", "mu(1 - mu)", "mu", "mu^2", "mu^3"
  )
  text <- .code_text(.code(thunk))
  value <- if (text %in% words) gsub(" ", "", text) else thunk()
  if (!.known(value)) .refuse("The link must be the same in every task.")
  value
}

.family_with_link <- function(name, link) .family_object(name, link = .quoted_argument(link))

declare(
  gaussian, binomial, poisson, Gamma, inverse.gaussian, quasibinomial, quasipoisson,
  effects = "calls", lazy = "link"
)
gaussian <- function(link = "identity") .family_with_link("gaussian", .thunk(link))
binomial <- function(link = "logit") .family_with_link("binomial", .thunk(link))
poisson <- function(link = "log") .family_with_link("poisson", .thunk(link))
Gamma <- function(link = "inverse") .family_with_link("Gamma", .thunk(link))
inverse.gaussian <- function(link = "1/mu^2") .family_with_link("inverse.gaussian", .thunk(link))
quasibinomial <- function(link = "logit") .family_with_link("quasibinomial", .thunk(link))
quasipoisson <- function(link = "log") .family_with_link("quasipoisson", .thunk(link))

declare(quasi, effects = "calls", lazy = c("link", "variance"))
quasi <- function(link = "identity", variance = "constant") {
  .family_object(
    "quasi",
    link = .quoted_argument(.thunk(link)), variance = .quoted_argument(.thunk(variance))
  )
}

declare(power, make.link, glm.control, effects = "none")

.glm_family <- function(family) {
  if (.type(family) == "character") family <- do.call(family, list())
  if (.type(family) == "closure") family <- family()
  if (!inherits(family, "family")) stop("'family' not recognized")
  found <- if (.known(family)) .family_description(family) else .attr(family, ".state")
  if (.absent(found)) .refuse("The family must be one of R's own, and the same in every task.")
  found
}

add_classes(records = "family")

# What a fit shows as its family.
.family_record <- function(family) {
  keeping <- function(f) function(x) .copy_attributes(f(.real(.numeric(x)), family), x)
  result <- .record(
    c(
      "family", "link", "linkfun", "linkinv", "variance", "dev.resids", "aic", "mu.eta",
      "initialize", "validmu", "valideta"
    ),
    family = family$label, link = family$link_label, linkfun = keeping(.glm_link),
    linkinv = keeping(.glm_mean), variance = keeping(.glm_variance),
    mu.eta = keeping(function(eta, family) .glm_slope(eta, .glm_mean(eta, family), family))
  )
  if (family$label == "") result <- .set_field(result, 1L, .withheld("family"))
  .set(result, class = "family", .state = family)
}

.glm_link <- function(mu, family) {
  switch(family$link,
    logit = log(mu / (1 - mu)),
    probit = qnorm(mu),
    cauchit = qcauchy(mu),
    cloglog = log(-log(1 - mu)),
    identity = mu,
    log = log(mu),
    sqrt = sqrt(mu),
    inverse = 1 / mu,
    `1/mu^2` = 1 / mu^2,
    mu^family$power
  )
}

# A mean stays a little inside its range, where the deviance is finite.
.glm_mean <- function(eta, family) {
  tiny <- .Machine$double.eps
  within <- function(limit) pmin(pmax(eta, -limit), limit)
  switch(family$link,
    logit = {
      odds <- .select(eta > 30, 1 / tiny, .select(eta < -30, tiny, exp(eta)))
      odds / (1 + odds)
    },
    probit = pnorm(within(-qnorm(tiny))),
    cauchit = pcauchy(within(-qcauchy(tiny))),
    cloglog = pmax(pmin(-expm1(-exp(eta)), 1 - tiny), tiny),
    identity = eta,
    log = pmax(exp(eta), tiny),
    sqrt = eta^2,
    inverse = 1 / eta,
    `1/mu^2` = 1 / sqrt(eta),
    pmax(eta^(1 / family$power), tiny)
  )
}

# The derivative of the mean `mu` with respect to `eta`.
.glm_slope <- function(eta, mu, family) {
  tiny <- .Machine$double.eps
  switch(family$link,
    logit = mu * (1 - mu),
    probit = pmax(exp(-eta^2 / 2) / sqrt(2 * pi), tiny),
    cauchit = pmax(1 / (pi * (1 + eta^2)), tiny),
    cloglog = pmax(exp(pmin(eta, 700) - exp(pmin(eta, 700))), tiny),
    identity = .cycle(1, .size(eta)),
    log = mu,
    sqrt = 2 * eta,
    inverse = -mu^2,
    `1/mu^2` = -mu^3 / 2,
    pmax(eta^(1 / family$power - 1) / family$power, tiny)
  )
}

.glm_variance <- function(mu, family) {
  switch(family$variance,
    constant = .cycle(1, .size(mu)),
    `mu(1-mu)` = mu * (1 - mu),
    mu = mu,
    `mu^2` = mu^2,
    `mu^3` = mu^3,
    mu + mu^2 / family$theta
  )
}

# Each observation's part of the deviance, before its weight.
.unit_deviances <- function(y, mu, family) {
  divergence <- function(a, b) .select(a == 0, 0, a * log(a / b))
  theta <- family$theta
  switch(family$variance,
    constant = (y - mu)^2,
    `mu(1-mu)` = 2 * (divergence(y, mu) + divergence(1 - y, 1 - mu)),
    mu = 2 * (divergence(y, mu) + (mu - y)),
    `mu^2` = {
      values <- 2 * ((y - mu) / mu - log(.select(y == 0, 1, y) / mu))
      if (family$name == "quasi") pmax(values, 0) else values
    },
    `mu^3` = (y - mu)^2 / (y * mu^2),
    2 * (divergence(y, mu) - (y + theta) * log1p((y - mu) / (mu + theta)))
  )
}

# Whether the link keeps every mean in the family's range, with a finite deviance.
.is_bounded_link <- function(family) {
  family$variance == "mu(1-mu)" && family$link %in% c("logit", "probit", "cauchit", "cloglog")
}

.is_valid_fit <- function(eta, mu, family) {
  valid <- switch(family$link,
    sqrt = ,
    power = ,
    `1/mu^2` = eta > 0,
    inverse = eta != 0,
    TRUE
  )
  if (family$variance == "mu(1-mu)") valid <- valid & mu < 1
  is_free <- family$variance == "constant" || family$name == "inverse.gaussian"
  .is_true(all(if (is_free || family$link == "log") valid else valid & mu > 0))
}

.has_unit_dispersion <- function(family) family$name %in% c("binomial", "poisson")

.has_scale <- function(family) family$name %in% c("gaussian", "Gamma", "inverse.gaussian")

# The response `y`, the `prior` weights or NULL, the binomial `trials`, and the means to `start` at.
.glm_response <- function(frame, family) {
  if (family$name %in% c("binomial", "quasibinomial")) {
    return(.binomial_response(frame, family))
  }
  y <- .numeric_response(frame)
  if (family$name %in% c("poisson", "quasipoisson", "negative.binomial") && .is_true(any(y < 0))) {
    stop("negative values not allowed for the ", switch(family$name,
      poisson = "'Poisson'",
      quasipoisson = "'quasiPoisson'",
      "negative binomial"
    ), " family")
  }
  if (family$name == "Gamma" && .is_true(any(y <= 0))) {
    stop("non-positive values not allowed for the 'Gamma' family")
  }
  if (family$name == "inverse.gaussian" && .is_true(any(y <= 0))) {
    stop("positive values only are allowed for the 'inverse.gaussian' family")
  }
  start <- switch(family$variance,
    constant = y,
    `mu(1-mu)` = pmax(0.001, pmin(0.999, y)),
    theta = y + (y == 0) / 6,
    y + 0.1 * (y == 0 | family$name %in% c("poisson", "quasipoisson"))
  )
  list(y = y, prior = frame$weights, trials = NULL, start = start)
}

.binomial_response <- function(frame, family) {
  y <- frame$y
  prior <- frame$weights
  is_fraction <- function(x) family$name == "binomial" && .is_true(any(abs(x - round(x)) > 0.001))
  if (NCOL(y) == 2L) {
    if (is_fraction(.bare(y))) warning("non-integer counts in a binomial glm!")
    trials <- .real(.col(y, 1L)) + .col(y, 2L)
    y <- .select(trials == 0, 0, .col(y, 1L) / trials)
    start <- (trials * y + 0.5) / (trials + 1)
    return(list(y = y, prior = .weighted(trials, prior), trials = trials, start = start))
  }
  if (NCOL(y) != 1L) .refuse("The response must have one or two columns.")
  if (.type(frame$model$whole[[1L]]) == "character") stop("y values must be 0 <= y <= 1")
  y <- .cycle(if (is.factor(y)) .bare(factor(y)) > 1L else .numeric(y), frame$n)
  whole <- .type(y) != "double" && .absent(prior)
  y <- if (.absent(prior)) .real(y) else .select(prior == 0, 0, .real(y))
  if (.is_true(any(y < 0 | y > 1))) stop("y values must be 0 <= y <= 1")
  if (!whole && is_fraction(.weighted(y, prior))) {
    warning("non-integer #successes in a binomial glm!")
  }
  start <- (.weighted(y, prior) + 0.5) / (.either(prior, 1) + 1)
  list(y = y, prior = prior, trials = NULL, start = start)
}

.weighted <- function(values, weights) if (.absent(weights)) values else values * weights

# Minus twice the log likelihood, plus 2 for a dispersion that is estimated.
.glm_misfit <- function(response, mu, deviance, family) {
  y <- response$y
  prior <- .cycle(.real(.either(response$prior, 1)), .size(y))
  scale <- deviance / sum(prior)
  switch(family$name,
    gaussian = length(y) * (log(2 * pi * deviance / length(y)) + 1) + 2 - sum(log(prior)),
    binomial = {
      trials <- response$trials
      trials <- if (.absent(trials)) prior else .select(any(trials > 1), trials, prior)
      terms <- prior / trials * dbinom(round(trials * y), round(trials), mu, log = TRUE)
      -2 * sum(.select(trials > 0, terms, 0))
    },
    poisson = -2 * sum(prior * dpois(y, mu, log = TRUE)),
    Gamma = 2 - 2 * sum(prior * dgamma(y, 1 / scale, scale = mu * scale, log = TRUE)),
    inverse.gaussian = sum(prior) * (1 + log(2 * pi * scale)) + 3 * sum(prior * log(y)) + 2,
    negative.binomial = -2 * .negative_binomial_likelihood(y, mu, family$theta, prior),
    NA_real_
  )
}
