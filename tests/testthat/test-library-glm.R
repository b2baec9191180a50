test_that("logistic and Poisson regression agree with R", {
  skip_without_device()
  counts <- withr::with_seed(1, matrix(stats::rpois(60, 1), 2))
  dose <- seq(0, 1, length.out = 30)
  expect_as_in_r(1:2, tolerance = 1e-9, function(i) {
    logistic <- glm(counts[i, ] > 0 ~ dose, family = binomial)
    list(
      summary(logistic)$coefficients, predict(logistic, data.frame(dose = 2), type = "response"),
      glm(counts[i, ] ~ dose, "poisson")[c("coefficients", "deviance")]
    )
  })
})

sets <- survey_sets()

test_that("other families and links agree with R", {
  skip_without_device()
  parts <- function(fit) list(coef(summary(fit)), fit$null.deviance, AIC(fit), fit$iter)
  expect_fits_as_in_r(
    sets, NULL,
    parts(glm(yes ~ x, binomial("probit"), d)),
    parts(glm(cbind(visits, 2) ~ x, binomial(cloglog), d)),
    parts(glm(cost ~ x, inverse.gaussian("log"), d)),
    parts(glm(visits ~ x + offset(log(w)), quasipoisson, d))
  )
})

test_that("the accessors of a generalised linear model agree with R", {
  skip_without_device()
  expect_fits_as_in_r(
    sets, fit <- glm(cost ~ x + group, Gamma("log"), d, weights = w),
    vcov(fit), logLik(fit), residuals(fit), residuals(fit, "pearson"), residuals(fit, "working"),
    predict(fit, data.frame(x = 1:2, group = "b"), type = "response", se.fit = TRUE),
    cooks.distance(fit), rstandard(fit), confint.default(fit), drop1(fit, test = "F")
  )
})

test_that("deviances are compared and profiled as in R", {
  skip_without_device()
  skip_if_not_installed("MASS")
  expect_fits_as_in_r(
    sets,
    {
      small <- glm(visits ~ x, poisson, d)
      large <- update(small, . ~ . + group)
    },
    anova(small, large, test = "Chisq"), anova(large, test = "Chisq"), confint(small)
  )
})

test_that("negative binomial regression agrees with MASS", {
  skip_without_device()
  skip_if_not_installed("MASS")
  expect_fits_as_in_r(
    sets, fit <- MASS::glm.nb(visits ~ x, d),
    coef(summary(fit)), fit$theta, fit$SE.theta, logLik(fit),
    tolerance = 1e-5
  )
})
