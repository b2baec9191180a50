test_that("solvers and factors agree with R around the block size", {
  skip_without_linalg()
  set.seed(1)
  for (n in c(1, 2, 31, 32, 33, 127, 129, 450)) {
    a <- normal_matrix(n)
    positive <- crossprod(a) + diag(n)
    # Only the upper triangle may be read.
    positive[lower.tri(positive)] <- NaN
    expect_as_on_host(
      list(a = a, s = positive, r = a + diag(n, n), b = normal_matrix(n, 67), v = rnorm(n)),
      solve(a), solve(a, b), solve(a, v), chol(s), determinant(a),
      backsolve(r, b), backsolve(r, v, transpose = TRUE), forwardsolve(r, v),
      backsolve(r, b, upper.tri = FALSE, transpose = TRUE), a, b,
      tolerance = 1e-9
    )
  }
})

test_that("names, integers and host operands are treated as in R", {
  skip_without_linalg()
  set.seed(2)
  host <- labelled_matrix(3)
  expect_as_on_host(
    list(a = labelled_matrix(3), b = labelled_matrix(3, 2), v = c(p = 1, q = 2, r = 3), one = 4L),
    solve(a), solve(a, b), solve(a, v), solve(host, v), solve(a, host), base::solve(a, host),
    chol(crossprod(a)), backsolve(a, b, k = 2), backsolve(host, v), solve(one), chol(one),
    chol2inv(a), det(a), determinant(a, logarithm = FALSE)
  )
  for (x in list(matrix(1:9, 3), matrix(0, 2, 2), matrix(0, 0, 0), 1L - diag(1L, 2))) {
    expect_equal(determinant(g(x)), determinant(x))
  }
  expect_true(is.na(det(g(matrix(c(1, NA, 2, 3), 2)))))
})

test_that("the generics leave host arguments to base R", {
  a <- matrix(c(4, 1, 1, 3), 2)
  calls <- alist(
    solve(a), solve(qr(a), 1:2), solve(a, tol = 0), backsolve(2, 4), backsolve(a, 1:2, 1),
    forwardsolve(2, 4), chol2inv(a), crossprod(1:2), tcrossprod(a, a), svd(a, nu = 0),
    qr.Q(qr(a)), qr.R(qr(a), TRUE), qr.coef(qr(a), 1:2)
  )
  for (call in calls) {
    expect_identical(eval(call), eval(call, list(a = a), baseenv()))
  }
})

test_that("singular and indefinite matrices give R's errors", {
  skip_without_linalg()
  set.seed(3)
  a <- normal_matrix(70)
  fails <- function(...) expect_error_as_on_host(..., class = "singular")
  fails(solve, matrix(1:9, 3), message = "exactly singular: U\\[3,3\\] = 0")
  fails(solve, a %*% diag(1:70 != 40), message = "exactly singular: U\\[40,40\\] = 0")
  fails(solve, diag(c(1, 1e-20)), message = "reciprocal condition number = 1e-20")
  fails(solve, tcrossprod(a[, -1]), message = "singular")
  fails(chol, replace(crossprod(a), cbind(45, 45), 0), message = "leading minor of order 45")
  fails(chol, matrix(c(1, 1, 1, 1), 2), message = "leading minor of order 2")
  fails(backsolve, diag(c(1, 0)), 1:2, message = "First zero in diagonal \\[2\\]")
  expect_error(solve(g(matrix(c(1, NA, 2, 3), 2))), class = "clmonte_singular")
  expect_equal(h(solve(g(diag(c(1, 1e-20))), tol = 0)), diag(c(1, 1e20)))
})

test_that("the condition estimate is R's", {
  skip_without_linalg()
  set.seed(4)
  for (n in c(5, 40, 100)) {
    a <- normal_matrix(n)
    expect_error(solve(g(a), tol = 1.001 * rcond(a)), class = "clmonte_singular")
    expect_equal(h(solve(g(a), tol = 0.999 * rcond(a))), solve(a))
  }
})

test_that("shapes that don't fit give R's errors", {
  skip_without_linalg()
  fails <- function(...) expect_error_as_on_host(..., class = "shape")
  wide <- matrix(1:6, 2)
  fails(solve, wide, message = "\\(2 x 3\\) must be square")
  fails(solve, diag(2), 1:3, message = "must be compatible")
  fails(solve, diag(0), message = "0-diml")
  fails(chol, wide, message = "square matrix")
  fails(det, wide, message = "square matrix")
  fails(backsolve, diag(2), 1, message = "invalid 'k'")
  expect_error(chol(g(diag(2)), pivot = TRUE), class = "clmonte_unsupported")
})

test_that("solving works without doubles", {
  skip_without_linalg()
  withr::local_options(clmonte.fp64 = FALSE)
  set.seed(5)
  a <- crossprod(normal_matrix(140, 70))
  single <- suppressMessages(g(a))
  expect_equal(h(solve(single)), solve(a), tolerance = 1e-4)
  expect_equal(h(chol(single)), chol(a), tolerance = 1e-5)
  expect_error(solve(g(diag(c(1, 1e-8)))), class = "clmonte_singular")
})
