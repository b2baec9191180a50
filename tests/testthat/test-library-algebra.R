test_that("products and factorisations agree with R", {
  skip_without_device()
  expect_as_in_r(list(c(2, 1, -3, 4, 7, 5), c(1, 5, 2, 8, 1, 9)), function(x) {
    m <- matrix(x, ncol = x[1])
    colnames(m) <- letters[seq_len(x[1])]
    square <- crossprod(m)
    list(
      m %*% x[seq_len(x[1])], x %*% x, tcrossprod(x[1:2]), solve(square), det(square),
      chol(square), norm(m)
    )
  })
})

test_that("a singular system and vectors that don't conform are errors", {
  skip_without_device()
  solved <- function(x) x %*% c(1, 1, 1, 1) * solve(matrix(x, 2), 1:2)[1]
  expect_error(lapplyGpu(list(c(1, 0, 0, 1), c(0.1, 0.2, 0.3, 0.6)), solved), "singular")
  expect_error(lapplyGpu(1:2, function(i) (i * 1:3) %*% (i * 1:2)), "non-conformable")
})

test_that("a matrix that can't be solved or factored gives R's message", {
  cases <- cases_of(k = c(1, 4), gap = c(1, NaN))
  expect_case_error(cases, solve(matrix(c(1, 2, 2, k), 2)), "exactly singular: U\\[2,2\\] = 0")
  expect_case_error(cases, chol(matrix(c(1, 2, 2, k), 2)), "leading minor of order 2")
  expect_false("different" %in% kinds_on(cases, solve(gap), chol(gap)))
})
