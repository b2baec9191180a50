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
