test_that("tests of counts and proportions agree with R", {
  skip_without_device()
  counts <- rbind(c(12L, 5L, 7L, 9L), c(0L, 20L, 4L, 4L), c(10L, 10L, 9L, 11L))
  expect_as_in_r(1:3, tolerance = 1e-9, function(i) {
    k <- counts[i, ]
    list(
      chisq.test(k, p = 1:4 / 10)[c("parameter", "p.value")],
      chisq.test(matrix(k, 2))$statistic,
      prop.test(k[1], 20, p = 0.3)[c("p.value", "conf.int")],
      prop.test(k[1:2], c(20, 25), alternative = "less")[c("p.value", "conf.int")],
      binom.test(k[1], 20, 0.3)$p.value
    )
  })
})

test_that("poisson.test() and mcnemar.test() agree with R", {
  skip_without_device()
  local_quick_builds()
  counts <- rbind(c(0, 3), c(5, 2), c(10, 10), c(40, 1))
  expect_as_in_r(1:4, tolerance = 1e-9, function(i) {
    k <- counts[i, ]
    list(
      poisson.test(k[1], 5, 2)[1:7], poisson.test(k, c(2, 3))[1:7],
      mcnemar.test(matrix(c(1, k, 2), 2))[1:3]
    )
  })
})
