test_that("the eigenvalues of symmetric matrices agree with R, and the vectors are refused", {
  skip_without_device()
  matrices <- withr::with_seed(1, list(2, c(1, 0, 0, 1), rep(1, 9), stats::rnorm(64)))
  expect_as_in_r(matrices, function(x) {
    eigen(matrix(x, sqrt(length(x))), symmetric = TRUE)$values + 1
  })
  expect_task_refused(function(x) eigen(diag(x))$vectors, "not computed")
})
