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
