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
