skip_without_device()

test_that("variances and correlations agree with R", {
  data <- c(array_data, list(gaps = cbind(u = array_data$x, v = array_data$i, w = c(1:5, 9))))
  expect_as_on_host(
    data,
    var(x), var(x, na.rm = TRUE), sd(m), var(q[1]), var(m), cor(m), cov(m, c(1, 5, 2)),
    cor(x, i), cor(gaps), cov(gaps, use = "complete"), cor(gaps, use = "pairwise"),
    cor(1:3, m, method = "spearman")
  )
  expect_refused(data, "clmonte_error", cov(x), cov(x, p), cor(gaps, use = "all.obs"))
})

test_that("large means cost no digits", {
  skip_if_not(deviceHasDouble())
  expect_identical(var(g(1e9 + 1:3)), 1)
})

test_that("host arguments get the functions of stats", {
  expect_identical(var(cars), stats::var(cars))
  expect_identical(cor(1:3, c(2, 1, 5)), stats::cor(1:3, c(2, 1, 5)))
})
