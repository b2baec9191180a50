test_that("spread and association agree with R", {
  skip_without_device()
  expect_as_in_r(awkward_vectors, function(x) {
    list(
      var(x), sd(x, na.rm = TRUE), var(1e9 + seq_along(x)), cor(x, rev(x)),
      cor(x, rev(x), method = "kendall"), cor(cbind(x, 1, x^2)), cov(x, rev(x), use = "na.or")
    )
  })
})
