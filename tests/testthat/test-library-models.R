responses <- withr::with_seed(1, list(stats::rnorm(12), replace(stats::rexp(12), 3, NA)))
design <- data.frame(z = sqrt(1:12), group = gl(3, 1, 12, c("a", "b", "c")))

test_that("a weighted fit with factors, interactions and NA agrees with R", {
  skip_without_device()
  expect_as_in_r(responses, tolerance = 1e-9, function(y) {
    fit <- lm(y ~ log(z) * group, data = design, weights = z)
    list(
      summary(fit)[c("coefficients", "adj.r.squared", "fstatistic")], residuals(fit), AIC(fit),
      predict(fit, data.frame(z = 1:2, group = c("c", "a"))), anova(fit)$`F value`
    )
  })
})

test_that("a column that the others explain has no coefficient", {
  skip_without_device()
  expect_as_in_r(responses[1], tolerance = 1e-9, function(y) {
    fit <- lm(y ~ z + I(2 * z) + (y > 0), design)
    list(coef(fit), vcov(fit))
  })
})

test_that("a design that is the same in every task gives the same fit", {
  skip_without_device()
  expect_as_in_r(1:2, tolerance = 1e-9, function(i) {
    fit <- lm(sin(i * 1:12) ~ z + I(2 * z) + group, design)
    list(confint(fit), fitted(fit), summary(fit)$r.squared)
  })
})

test_that("what a fit lacks is refused", {
  skip_without_device()
  expect_task_refused(function(x) lm(x ~ 1)$qr, "not computed")
})

test_that("lm.fit() agrees with R", {
  skip_without_device()
  expect_cases_as_in_r(
    cases_of(x = list(c(2, 7, 1, 8), c(4, 4, 4)), y = list(c(1, 5, 2, 3), c(a = 1, b = 0, c = 4))),
    lm.fit(cbind(1, x), y)[c("coefficients", "residuals", "rank", "df.residual")],
    coef(lm.fit(matrix(x), y))
  )
})

test_that("the accessors of a linear model agree with R", {
  skip_without_device()
  skip_if_not_installed("sandwich")
  new <- data.frame(x = c(-1, 2), group = c("c", "a"))
  expect_fits_as_in_r(
    survey_sets(), fit <- lm(score ~ x + group, d, weights = w),
    logLik(fit), BIC(fit), residuals(fit, "pearson"), hatvalues(fit), cooks.distance(fit),
    rstandard(fit), rstudent(fit), dffits(fit), drop1(fit, test = "F"),
    predict(fit, new, se.fit = TRUE, interval = "prediction", level = 0.9),
    sandwich::vcovHC(fit), sandwich::vcovHC(fit, type = "HC1"), sandwich::vcovHC(fit, type = "HC4")
  )
})

test_that("strata of errors and Tukey's comparisons agree with R", {
  skip_without_device()
  expect_fits_as_in_r(
    cluster_sets(groups = 4), NULL,
    summary(aov(y ~ arm * factor(visit) + Error(id), d))
  )
  # R finds the quantile of the studentised range by a search that stops early.
  expect_fits_as_in_r(
    survey_sets(), found <- TukeyHSD(aov(score ~ half + group, d)),
    found$group, found$half,
    tolerance = 1e-6
  )
})
