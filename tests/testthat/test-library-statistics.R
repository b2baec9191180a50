test_that("spread and association agree with R", {
  skip_without_device()
  expect_as_in_r(awkward_vectors, function(x) {
    list(
      var(x), sd(x, na.rm = TRUE), var(1e9 + seq_along(x)), cor(x, rev(x)),
      cor(x, rev(x), method = "kendall"), cor(cbind(x, 1, x^2)), cov(x, rev(x), use = "na.or")
    )
  })
})

test_that("autocorrelations, distances and standard scores agree with R", {
  skip_without_device()
  expect_as_in_r(list(c(3, 1, 2, 3, 6, 6), c(2, 5, 1, 8, 4, 4, 0, 3)), function(x) {
    m <- matrix(x, ncol = 2)
    list(acf(x, plot = FALSE)$acf, mahalanobis(m, colMeans(m), diag(2), TRUE), scale(m))
  })
})

test_that("only a whole result overflows, as in R", {
  skip_without_device()
  skip_if_not(isTRUE(.Machine$longdouble.max.exp > 1024))
  expect_cases_as_in_r(
    cases_of(
      x = list(c(1, 2, 4) * 1e170, c(1e308, 1e308, -1e308), c(1e-200, 3e-200, 1e300), c(1, Inf, 2))
    ),
    mean(x), sum(x), log(abs(prod(c(x, 1e-300)))), prod(x),
    rowMeans(rbind(x)), norm(cbind(x / 2), "F")
  )
  expect_cases_as_in_r(cases_of(scale = c(1e170, 1, 1e-170)), cor(c(1, 2, 4) * scale, 1:3))
})
