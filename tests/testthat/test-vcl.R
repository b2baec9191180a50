test_that("vclMatrix() and vclVector() take gpuR's forms", {
  skip_without_device()
  expect_identical(vclMatrix(0, 2, 3, type = "float")[], matrix(0, 2, 3))
  expect_identical(vclMatrix(nrow = 1, ncol = 2, type = "integer")[, ], matrix(0L, 1, 2))
  expect_identical(h(vclMatrix(1:6, ncol = 2)), matrix(1:6, 3))
  expect_identical(h(vclMatrix(1:2, 2, 2)), matrix(1:2, 2, 2))
  expect_identical(h(vclMatrix(g(1:2))), matrix(1:2))
  expect_identical(h(vclMatrix(NA, 0, 2)), matrix(NA, 0, 2))
  expect_identical(h(vclVector(NA_real_, 3, "float")), rep(NA_real_, 3))
  expect_identical(h(vclVector(diag(2), ctx_id = 1)), c(1, 0, 0, 1))
})

test_that("sizes that don't fit are refused", {
  skip_without_device()
  expect_error(vclMatrix(1:4, 3, 2), "`data` has 4 values", class = "clmonte_argument")
  expect_error(vclMatrix(0, -1, 2), "`nrow`", class = "clmonte_argument")
  expect_error(vclVector(0, 1.5), "`length`", class = "clmonte_argument")
  expect_error(vclVector(0, ctx_id = 99), "`ctx_id`", class = "clmonte_argument")
})
