# Linear and generalised linear models on hard data, for tools/agreement.

# Some data sets lack a level or values, and in some one column is a multiple of another.
ragged <- function() {
  d <- survey(14)
  d$group <- sample(d$group, replace = TRUE, prob = c(1, 1, 0.2)[d$group])
  d$twin <- if (runif(1) < 0.3) 2 * d$x else rnorm(14)
  d$score[runif(14) < 0.1] <- NA
  d
}

list(
  lm_ragged = model(ragged, function(d) {
    fit <- lm(score ~ x + twin + group, d, weights = cost)
    c(coef(fit), vcov(fit), logLik(fit), hatvalues(fit), as.matrix(anova(fit)))
  }, 1e-8),
  logit_separated = model(function() survey(8), function(d) {
    fit <- glm(yes ~ x + cost, binomial, d)
    c(coef(fit), deviance(fit), fit$converged)
  }, 1e-4),
  log_binomial = model(function() survey(40), function(d) {
    coef(summary(glm(yes ~ x, binomial("log"), d)))
  }),
  gamma_identity = model(function() survey(30), function(d) {
    coef(summary(glm(cost ~ x, Gamma("identity"), d)))
  }),
  quasipoisson = model(survey, function(d) {
    as.matrix(drop1(glm(visits ~ x + group + offset(log(cost)), quasipoisson, d), test = "F"))
  }),
  profile_interval = model(survey, function(d) confint(glm(yes ~ x, binomial, d)), 1e-4),
  little_dispersion = model(function() transform(survey(60), visits = rpois(60, 3)), function(d) {
    fit <- MASS::glm.nb(visits ~ x, d)
    c(coef(fit), 1 / fit$theta)
  }, 1e-4)
)
