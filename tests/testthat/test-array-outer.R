skip_without_device()

test_that("outer and Kronecker products agree with R", {
  expect_as_on_host(
    array_data,
    outer(x, q), p %o% p, outer(1:2, p, "-"), outer(q, x, function(a, b, z) a + b * z, z = 2),
    diag(2) %x% m, kronecker(m, k, "+", make.dimnames = TRUE)
  )
  expect_error(outer(g(diag(2)), 1:2), class = "clmonte_shape")
})

test_that("gmatrix's forms take host operands", {
  m <- unname(array_data$m)
  expect_identical(h(gouter(1:2, 1:3, "-", normalOrder = FALSE)), -outer(1:2, 1:3, "-"))
  expect_identical(h(gkroneckerProd(m, diag(2))), m %x% diag(2))
  expect_identical(h(gmatTimesDiagVec(m, 1:4)), m %*% diag(1:4))
  expect_error(gmatTimesDiagVec(m, 1:3), class = "clmonte_shape")
})
