test_that("Wilcoxon's tests are exact without ties, and approximate with them", {
  skip_without_device()
  samples <- withr::with_seed(1, rbind(stats::rnorm(40), stats::rexp(40), stats::rpois(40, 1)))
  expect_as_in_r(1:3, tolerance = 1e-9, function(i) {
    x <- samples[i, ]
    c(wilcox.test(x[1:15], x[16:40])$p.value, wilcox.test(x, alternative = "less")$p.value)
  })
})

test_that("kruskal.test() takes groups in each of R's ways", {
  skip_without_device()
  parts <- c("statistic", "parameter", "p.value")
  group <- c("b", "a", "c", "a", "b", "a")
  expect_cases_as_in_r(
    cases_of(x = list(c(2, 7, 1, 8, 2, 8), c(4, 0, NA, 1, 9, 5))),
    kruskal.test(x, group)[parts], kruskal.test(x ~ factor(group))$p.value,
    kruskal.test(list(x[1:2], x, 3))[parts]
  )
})

test_that("infinite values are ranked", {
  skip_without_device()
  expect_cases_as_in_r(
    cases_of(x = list(c(1.1, 2.2, Inf, Inf), c(-Inf, Inf, 3, 0.2))),
    wilcox.test(x, c(0.5, -Inf, 2.5))[c("statistic", "p.value")], wilcox.test(x)$statistic,
    wilcox.test(x, c(0, Inf, 1, 5), paired = TRUE)$statistic
  )
})
