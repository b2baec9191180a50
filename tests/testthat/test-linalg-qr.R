host_parts <- function(fit) {
  lapply(c(qr = "qr", rank = "rank", qraux = "qraux", pivot = "pivot"), function(name) {
    h(methods::slot(fit, name))
  })
}

test_that("qr() stores what R's does, for tall, square and wide matrices", {
  skip_without_linalg()
  set.seed(1)
  shapes <- list(c(1, 1), c(1, 3), c(5, 1), c(31, 33), c(33, 33), c(129, 127), c(20001, 35))
  for (shape in shapes) {
    x <- normal_matrix(shape[1], shape[2])
    expect_equal(host_parts(qr(g(x))), unclass(qr(x)), tolerance = 1e-11)
    expect_as_on_host(
      list(x = x, y = normal_matrix(shape[1], 3)),
      qr.coef(qr(x), y), qr.coef(qr(x), y[, 1]), qr.Q(qr(x)), qr.R(qr(x)), solve(qr(x), y),
      tolerance = 1e-9
    )
  }
})

test_that("dependent columns move to the end and get NA, with their names", {
  skip_without_linalg()
  set.seed(2)
  x <- cbind(zero = 0, labelled_matrix(9, 2), one = 1, two = 2, last = rnorm(9))
  expect_as_on_host(
    list(x = x, y = labelled_matrix(9, 2), none = matrix(0, 9, 2), empty = matrix(0, 9, 0)),
    qr(x)$rank, qr(x)$pivot, dimnames(qr(x)$qr), qr.coef(qr(x), y), qr.coef(qr(x), 1:9),
    qr(none)$rank, qr.coef(qr(none), y), qr(empty)$rank, qr(t(empty))$rank, qr(t(x))$pivot,
    qr(y, tol = 0.9999)$rank, qr.R(qr(y)), qr.R(qr(y), TRUE), qr.Q(qr(y), TRUE),
    qr.Q(qr(y), Dvec = 2:3), solve(qr(y[1:2, ]))
  )
  expect_equal(h(gqr.coef(qr(g(x)), 1:9)), qr.coef(qr(x), 1:9))
  expect_error(solve(qr(g(x)), 1:9), "singular matrix", class = "clmonte_singular")
})

test_that("columns of any scale keep their accuracy, and Q stays orthogonal", {
  skip_without_linalg()
  set.seed(3)
  scales <- c(1e-200, 1, 1e200)
  x <- normal_matrix(20, 3) %*% diag(scales)
  expect_equal(h(qr.coef(qr(g(x)), 1:20)) * scales, qr.coef(qr(x), 1:20) * scales)
  expect_equal(crossprod(h(qr.Q(qr(g(matrix(1, 50, 40)))))), diag(40))
})

test_that("qr() works without doubles", {
  skip_without_linalg()
  withr::local_options(clmonte.fp64 = FALSE)
  set.seed(4)
  x <- normal_matrix(100, 40)
  x[, 3] <- x[, 1] - x[, 2]
  fit <- suppressMessages(qr(g(x)))
  expect_equal(h(qr.coef(fit, 1:100)), qr.coef(qr(x), 1:100), tolerance = 1e-4)
})

test_that("bad input to qr() is refused", {
  skip_without_linalg()
  expect_error_as_on_host(qr, c(1, NA), message = "NA/NaN/Inf", class = "argument")
  expect_error(qr.coef(qr(g(diag(2))), 1:3), "same number of rows", class = "clmonte_shape")
  expect_error(qr(g(diag(2)), LAPACK = TRUE), class = "clmonte_unsupported")
  expect_error(gqr.coef(diag(2), 1:2), "`qr`", class = "clmonte_argument")
})
