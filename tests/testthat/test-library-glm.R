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

test_that("fits of matrices agree with R", {
  skip_without_device()
  expect_fits_as_in_r(
    sets, fit <- glm.fit(cbind(1, d$x), d$visits, d$w, offset = d$x / 2, family = poisson()),
    names(fit), fit[c("coefficients", "fitted.values", "deviance", "null.deviance", "aic")],
    lm.wfit(cbind(a = 1, d$x), d$score, d$w)[c(1:3, 5:6, 9)],
    lm(score ~ group, d, model = FALSE, x = TRUE, y = TRUE)[c("x", "y")]
  )
})

test_that("separation gives R's slope and R's warning", {
  skip_without_device()
  d <- data.frame(y = c(0, 0, 0, 1, 1, 1), x = c(1, 2, 3, 3, 4, 5))
  hard <- list(d, transform(d, y = c(0, 1, 0, 1, 0, 1)), transform(d, y = 2 * y))
  expect_fits_as_in_r(
    hard[1:2], fit <- glm(y ~ x, binomial, d),
    coef(fit), fit$converged,
    tolerance = 1e-5
  )
  expect_conditions_as_in_r(
    hard, function(d) coef(glm(y ~ x, binomial, d)), c("numerically 0 or 1", "^$", "y values")
  )
})
