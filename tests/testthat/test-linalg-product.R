test_that("vectors, empty operands and misfits are treated as in R", {
  skip_without_linalg()
  set.seed(1)
  shapes <- list(c(1, 1), c(1, 2), c(2, 1), c(2, 2), c(3, 2), c(1, 3))
  operands <- c(lapply(0:3, rnorm), lapply(shapes, function(s) normal_matrix(s[1], s[2])))
  outcomes <- function(f, place) {
    lapply(operands, function(x) {
      lapply(operands, function(y) tryCatch(h(f(place(x), place(y))), error = function(e) "error"))
    })
  }
  for (f in c(`%*%`, crossprod, tcrossprod)) {
    expect_equal(outcomes(f, g), outcomes(f, identity), tolerance = 1e-14)
  }
  expect_as_on_host(list(e = matrix(0, 0, 2)), e %*% 1:2, crossprod(e), tcrossprod(e))
  expect_error(g(diag(2)) %*% 1:3, "non-conformable.*2 x 2", class = "clmonte_shape")
  expect_error(g(diag(2)) %*% letters, "`y`", class = "clmonte_argument")
})

test_that("dimnames, host operands, integers and missing values carry through", {
  skip_without_linalg()
  set.seed(2)
  host <- labelled_matrix(2, 3)
  expect_as_on_host(
    list(a = labelled_matrix(3, 2), v = c(p = 1, q = 2), i = matrix(0:999, 1), l = diag(2) > 0),
    a %*% host, host %*% a, a %*% v, v %*% host, crossprod(a), tcrossprod(a), crossprod(host, v),
    tcrossprod(v), crossprod(v), i %*% matrix(1000:1), tcrossprod(i * 100000L), l %*% 1:2,
    is.na(a %*% cbind(c(NA, 0), 1)), is.na(l %*% c(Inf, 1)), (a * 2) %*% t(a + 1)
  )
})

test_that("products are right at tile edges, and when thin, deep or large", {
  skip_without_linalg()
  set.seed(3)
  sizes <- list(
    c(31, 33, 1), c(1, 127, 129), c(33, 31, 127), c(1001, 3, 2), c(3, 1001, 5), c(1, 40001, 1),
    c(17, 40001, 3), c(127, 1001, 129), c(1001, 129, 127), c(31, 20001, 33)
  )
  for (size in sizes) {
    a <- normal_matrix(size[1], size[2])
    b <- normal_matrix(size[2], size[3])
    # The result reuses this memory, whose contents must not matter.
    g(matrix(NaN, size[1], size[3]))
    gc(full = FALSE)
    expect_as_on_host(
      list(a = a, b = b, ta = t(a), tb = t(b)), a %*% b, crossprod(ta, b), tcrossprod(a, tb)
    )
    square <- h(crossprod(g(b)))
    expect_identical(square, t(square))
  }
})

test_that("singles stay single unless a double is on the device", {
  skip_without_linalg()
  set.seed(4)
  a <- normal_matrix(257, 255)
  single <- g(a, "single")
  expect_equal(h(crossprod(single, a)), crossprod(a), tolerance = 1e-5)
  expect_identical(type(single %*% g(1:255)), "single")
  expect_identical(type(single %*% g(a[1, ])), type(g(1)))
})

test_that("gmm() writes to C and to nothing else", {
  skip_without_linalg()
  set.seed(5)
  a <- normal_matrix(2, 5)
  b <- normal_matrix(5, 2)
  total <- g(matrix(NaN, 2, 2))
  earlier <- total + 1
  expect_invisible(gmm(g(a), b, total))
  expect_equal(h(total), a %*% b)
  gmm(g(b), g(a), total, trA = TRUE, trB = TRUE, accum = TRUE)
  expected <- a %*% b + t(a %*% b)
  expect_equal(h(total), expected)
  gmm(total, total, total)
  expect_identical(is.na(h(earlier)), matrix(TRUE, 2, 2))
  expect_error(gmm(b, a, total), "5 x 5", class = "clmonte_shape")
  expect_equal(h(total), expected %*% expected)
  expect_error(gmm(a, b, diag(2)), "`C`", class = "clmonte_argument")
})

test_that("without CLBlast, linear algebra says what to install", {
  skip_without_device()
  skip_if(deviceHasLinearAlgebra(), "built with CLBlast")
  for (f in c(crossprod, solve, chol, det, qr, svd)) {
    expect_error(f(g(diag(2))), "libclblast-dev", class = "clmonte_no_clblast")
  }
})
