skip_without_device()

test_that("gmatrix() is matrix()", {
  cases <- list(
    list(), list(1:6), list(1:6, 2), list(1:6, ncol = 2), list(1:6, 2, byrow = TRUE),
    list(1:2, 2, 3, dimnames = list(c("a", "b"), NULL)), list(0, 2, 0), list(integer(), 1, 2)
  )
  for (case in cases) {
    expect_identical(h(do.call(gmatrix, case)), do.call(matrix, case))
  }
  expect_warning(gmatrix(1:5, 2, 3), "doesn't fit")
  expect_error(gmatrix(1, -1), "`nrow`", class = "clmonte_argument")
})

test_that("the other makers have their counterparts too", {
  expect_identical(h(gvector(2, "l")), logical(2))
  expect_identical(h(as.gmatrix(c(a = 1, b = 2))), as.matrix(c(a = 1, b = 2)))
  expect_identical(h(as.gvector(g(diag(2)), "i")), c(1L, 0L, 0L, 1L))
  expect_identical(h(g.rep(1:2, 2, 3)), rep(1:2, 2, each = 3))
  expect_identical(h(gident(2, 3)), diag(3, 2))
})
