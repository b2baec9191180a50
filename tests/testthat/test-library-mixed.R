skip_without_device()
skip_if_not_installed("lme4")
skip_if_not_installed("lmerTest")
skip_if_not_installed("nlme")

sets <- cluster_sets()

test_that("correlated intercepts and slopes agree with lme4", {
  new <- data.frame(x = 0:1, visit = 2, id = c("3", "1"))
  expect_fits_as_in_r(
    sets, fit <- lme4::lmer(y ~ x + visit + (visit | id), d),
    coef(summary(fit)), lme4::fixef(fit), as.matrix(vcov(fit)), sigma(fit), logLik(fit), AIC(fit),
    lme4::VarCorr(fit), as.data.frame(lme4::VarCorr(fit)), lme4::ranef(fit, condVar = FALSE),
    lme4::ranef(fit)$id$visit, coef(fit), lme4::isSingular(fit), lme4::getME(fit, "theta"),
    fitted(fit), residuals(fit), predict(fit, new), predict(fit, new, re.form = NA), anova(fit),
    confint(fit, method = "Wald"), nobs(fit), lme4::ngrps(fit), summary(fit)$varcor$id,
    fit@optinfo$conv$lme4$messages,
    tolerance = 1e-3
  )
})

test_that("nested and crossed groups agree with lme4, by REML and by maximum likelihood", {
  parts <- function(fit) {
    list(coef(summary(fit)), logLik(fit), as.data.frame(lme4::VarCorr(fit)), fitted(fit))
  }
  expect_fits_as_in_r(
    sets, NULL,
    parts(lme4::lmer(y ~ x + (1 | site / id), d, REML = FALSE)),
    parts(lme4::lmer(y ~ x + (1 | id) + (1 | rater), d, weights = w)),
    parts(lme4::lmer(y ~ visit + (visit || id), d)),
    tolerance = 1e-3
  )
})

test_that("fits are compared as in lme4", {
  expect_fits_as_in_r(
    sets,
    {
      large <- lme4::lmer(y ~ x + visit + (1 | id), d)
      small <- update(large, . ~ . - x)
    },
    anova(small, large), drop1(large, test = "Chisq"),
    tolerance = 1e-6
  )
})

test_that("Satterthwaite's tests agree with lmerTest", {
  expect_fits_as_in_r(
    sets, fit <- lmerTest::lmer(y ~ factor(yes) * rater + x + (visit | id), d),
    coef(summary(fit)), anova(fit), anova(fit, type = 2),
    tolerance = 1e-3
  )
})

test_that("binary and count responses agree with glmer()", {
  expect_fits_as_in_r(
    sets,
    {
      binary <- lme4::glmer(yes ~ x + (1 | id), d, binomial)
      counts <- lme4::glmer(count ~ x + offset(log(w)) + (1 | id), d, poisson, nAGQ = 0)
    },
    coef(summary(binary)), logLik(binary), lme4::VarCorr(binary), fitted(binary), residuals(binary),
    deviance(binary), anova(binary), coef(summary(counts)), logLik(counts),
    tolerance = 5e-3
  )
})

test_that("lme() agrees with nlme", {
  expect_fits_as_in_r(
    sets, fit <- nlme::lme(y ~ arm + visit, d, random = ~ visit | id),
    summary(fit)$tTable, nlme::fixef(fit), nlme::ranef(fit), coef(fit), logLik(fit), anova(fit),
    as.numeric(nlme::VarCorr(fit)[, "StdDev"]), nlme::getVarCov(fit), fitted(fit), residuals(fit),
    nlme::intervals(fit, which = "fixed"), predict(fit, data.frame(arm = "1", visit = 2, id = "3")),
    anova(fit, type = "marginal"),
    tolerance = 1e-3
  )
  expect_fits_as_in_r(
    sets,
    {
      small <- nlme::lme(y ~ x, d, random = ~ 1 | site / id, method = "ML")
      large <- nlme::lme(y ~ x + visit, d, random = ~ 1 | site / id, method = "ML")
    },
    coef(summary(small)), anova(small, large), nlme::ranef(small),
    tolerance = 1e-3
  )
})

test_that("a variance at zero, a repeated column and a single group give lme4's conditions", {
  d <- sets[[1]]
  hard <- list(
    d, transform(d, y = y - ave(y, id), x = x - ave(x, id), w = w - ave(w, id)),
    transform(d, w = 2 * x), transform(d, y = ifelse(id == 1, y, NA))
  )
  expect_conditions_as_in_r(
    hard, function(d) lme4::fixef(lme4::lmer(y ~ x + w + (1 | id), d)),
    c("^$", "singular", "rank deficient", "> 1 sampled level")
  )
})

test_that("what is not built is refused", {
  expect_fit_refused(sets, lme4::glmer(yes ~ (1 | id), d, binomial, nAGQ = 5)@beta, "nAGQ")
  expect_fit_refused(sets, nlme::lme(y ~ x, d, ~ 1 | id, weights = ~w)$sigma, "weights")
})
