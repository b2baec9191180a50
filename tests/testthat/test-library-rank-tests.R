test_that("Wilcoxon's tests are exact without ties, and approximate with them", {
  skip_without_device()
  samples <- withr::with_seed(1, rbind(stats::rnorm(40), stats::rexp(40), stats::rpois(40, 1)))
  expect_as_in_r(1:3, tolerance = 1e-9, function(i) {
    x <- samples[i, ]
    c(wilcox.test(x[1:15], x[16:40])$p.value, wilcox.test(x, alternative = "less")$p.value)
  })
})
