test_that("t.test() agrees with R in each of its forms", {
  skip_without_device()
  samples <- list(c(2.5, 1, NA, 4, 7, 5), c(3, 5, 2, 8, 1, 9, 4, 4.5))
  expect_as_in_r(samples, tolerance = 1e-9, function(x) {
    y <- seq_along(x)
    list(
      t.test(x, mu = 1, alternative = "g", conf.level = 0.9)[c("p.value", "conf.int", "estimate")],
      t.test(x, y[-1])[c("statistic", "parameter", "p.value")],
      t.test(x, y, paired = TRUE)[c("statistic", "estimate")],
      t.test(x ~ factor(y %% 2, 0:1), var.equal = TRUE)[c("statistic", "estimate")],
      var.test(x, y)$statistic, cor.test(x, y)[c("statistic", "conf.int")]
    )
  })
})
