# Mixed models, for tools/agreement.

lmer_model <- function(make, formula, tolerance, reml = TRUE, fit = NULL) {
  fitted <- function(d) lme4::lmer(formula, d, REML = reml)
  if (is.null(fit)) {
    fit <- function(d) {
      found <- fitted(d)
      c(coef(summary(found)), logLik(found), as.data.frame(lme4::VarCorr(found))$vcov)
    }
  }
  model(make, fit, tolerance,
    estimates = function(d) lme4::getME(fitted(d), "theta"),
    objective = function(d, theta) lme4::lmer(formula, d, REML = reml, devFunOnly = TRUE)(theta)
  )
}

glmer_model <- function(formula, family) {
  model(schools, function(d) coef(summary(lme4::glmer(formula, d, family))), 5e-3)
}

# Pupils in classes in schools, marked by raters.
schools <- function(spread = 0.8) {
  class <- rep(1:24, each = 6)
  school <- (class - 1) %/% 3 + 1
  rater <- sample(rep(1:8, 18))
  x <- rnorm(144)
  eta <- 0.4 * x + rnorm(24, sd = spread)[class]
  data.frame(
    class = factor(class), school = factor(school), rater = factor(rater), x,
    y = eta + rnorm(8, sd = spread)[school] + rnorm(8, sd = spread)[rater] + rnorm(144),
    yes = rbinom(144, 1, plogis(eta)), count = rpois(144, exp(0.5 + eta))
  )
}

dropouts <- function() {
  d <- clusters()
  d$y[runif(nrow(d)) < 0.06 * d$visit | d$id == sample(20, 1)] <- NA
  d
}

list(
  random_intercept = lmer_model(
    clusters, y ~ arm + visit + (1 | id), 1e-4,
    fit = models$random_intercept$fit
  ),
  random_slope = lmer_model(
    clusters, y ~ arm * visit + (visit | id), 5e-3,
    fit = models$random_slope$fit
  ),
  lmer_nested = lmer_model(schools, y ~ x + (1 | school / class), 1e-4, reml = FALSE),
  lmer_crossed = lmer_model(schools, y ~ x + (1 | class) + (1 | rater), 1e-4),
  lmer_no_variance = lmer_model(function() schools(0), y ~ x + (1 | class), 1e-4),
  lmer_no_slopes = lmer_model(schools, y ~ x + (x | class), 5e-3),
  lmer_dropouts = lmer_model(dropouts, y ~ arm * visit + (1 | id), 1e-4, fit = function(d) {
    as.matrix(anova(lmerTest::lmer(y ~ arm * visit + (1 | id), d)))
  }),
  glmer_binomial = glmer_model(yes ~ x + (1 | class), binomial()),
  glmer_poisson = glmer_model(count ~ x + (1 | class), poisson()),
  lme_slope = model(clusters, function(d) {
    summary(nlme::lme(y ~ arm * visit, d, random = ~ visit | id))$tTable
  }, 1e-4),
  lme_nested = model(schools, function(d) {
    as.matrix(anova(nlme::lme(y ~ x, d, random = ~ 1 | school / class, method = "ML")))
  }, 1e-4)
)
