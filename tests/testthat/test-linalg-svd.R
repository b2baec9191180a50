expect_svd_of <- function(parts, x, tolerance = 1e-12) {
  parts <- lapply(parts, h)
  scale <- max(abs(x), 1e-300)
  unit <- diag(min(dim(x)))
  testthat::expect_equal(parts$d / scale, svd(x)$d / scale, tolerance = tolerance)
  testthat::expect_equal(crossprod(parts$u), unit, tolerance = tolerance)
  testthat::expect_equal(crossprod(parts$v), unit, tolerance = tolerance)
  residual <- parts$u %*% (parts$d * t(parts$v)) - x
  testthat::expect_lt(max(abs(residual)) / scale, tolerance)
}

test_that("svd() decomposes tall, square and wide matrices", {
  skip_without_linalg()
  set.seed(1)
  for (shape in list(c(1, 1), c(1, 4), c(33, 31), c(31, 129), c(131, 131), c(1001, 5))) {
    x <- normal_matrix(shape[1], shape[2])
    expect_svd_of(svd(g(x)), x)
  }
})

test_that("Jacobi's method copes with any rank and scale", {
  skip_without_linalg()
  set.seed(2)
  inputs <- list(
    normal_matrix(1), normal_matrix(33), tcrossprod(normal_matrix(40, 3)), matrix(1, 20, 20),
    matrix(0, 3, 3), normal_matrix(8) * 1e200, normal_matrix(8) * 1e-200, 1 / outer(1:30, 1:30, "+")
  )
  for (x in inputs) {
    expect_svd_of(jacobi_svd(g(x), TRUE), x)
  }
  x <- normal_matrix(33)
  expect_equal(h(jacobi_svd(g(x), FALSE)$d), svd(x)$d)
  expect_svd_of(jacobi_svd(g(x, "single"), TRUE), x, tolerance = 2e-5)
})

test_that("svd() gives the vectors asked for, under R's names and gmatrix's", {
  skip_without_linalg()
  set.seed(3)
  x <- labelled_matrix(6, 3)
  for (counts in list(c(0, 0), c(1, 0), c(0, 2), c(6, 3))) {
    expected <- svd(x, counts[1], counts[2])
    expect_identical(lapply(svd(g(x), counts[1], counts[2]), dim), lapply(expected, dim))
  }
  expect_equal(crossprod(h(svd(g(t(x)), nv = 6)$v)), diag(6))
  parts <- svd(g(x))
  expect_equal(h(parts@U %*% (parts@S * parts@VT)), unname(x))
  expect_error_as_on_host(svd, c(1, Inf), message = "infinite or missing", class = "argument")
  expect_error_as_on_host(svd, diag(0), message = "dimension is zero", class = "shape")
})
