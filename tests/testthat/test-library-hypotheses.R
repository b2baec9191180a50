test_that("t.test() in each of its forms, var.test() and cor.test() agree with R", {
  skip_without_device()
  samples <- rbind(c(2.5, 1, 0, 4, 7, 5), c(3, 5, 2, 8, 1, 9))
  y <- c(1, 4, 2, 2, 6, 3)
  group <- rep(c("b", "a"), 3)
  expect_as_in_r(1:2, tolerance = 1e-9, function(i) {
    x <- samples[i, ]
    list(
      t.test(x, mu = 1, alternative = "g", conf.level = 0.9)[c("p.value", "conf.int", "estimate")],
      t.test(x, y, paired = TRUE)[c("statistic", "estimate")],
      t.test(x ~ group, var.equal = TRUE)[c("statistic", "estimate")],
      var.test(x, y)$statistic, cor.test(x, y)[c("statistic", "conf.int")]
    )
  })
})

test_that("Welch's test leaves NA out, and stops on constant data", {
  skip_without_device()
  welch <- function(x) t.test(x, c(2, 2, 2))[c("statistic", "parameter", "p.value")]
  expect_as_in_r(list(c(2.5, NA, 4, 7), c(3, 5)), welch, tolerance = 1e-9)
  expect_error(lapplyGpu(list(c(2.5, NA, 4, 7), c(3, 3)), welch), "essentially constant")
})

test_that("p.adjust() agrees with R by each method", {
  skip_without_device()
  expect_cases_as_in_r(
    cases_of(
      p = rep(list(c(a = 0.04, b = 0.01, c = NA, d = 0.04, e = 0.6), c(z = 0.3)), 7),
      method = rep(setdiff(p.adjust.methods, "hommel"), each = 2)
    ),
    p.adjust(p, method)
  )
})
