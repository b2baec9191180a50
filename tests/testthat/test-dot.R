skip_without_device()

a <- matrix(sin(1:(131 * 3)), 131, dimnames = list(NULL, c("x", "y", "z")))
b <- matrix(1:(131 * 3) %% 5L, 131)

test_that("dot products are right in either layout, on the host or on the device", {
  for (place in c(identity, g)) {
    expect_equal(h(dotGpu(place(a), place(b))), rowSums(a * b), tolerance = 1e-5)
    expect_equal(h(dotGpu(place(a), b, 2)), colSums(a * b), tolerance = 1e-5)
    expect_equal(h(dotGpu(place(a), c(1, 2, 3))), drop(a %*% 1:3), tolerance = 1e-5)
    expect_equal(h(dotGpu(place(a), b[, 1], 2)), colSums(a * b[, 1]), tolerance = 1e-5)
  }
  expect_s4_class(dotGpu(g(a), 1:3), "gvector")
  expect_identical(dotGpu(a[0, ], b[0, ]), numeric())
  expect_identical(dotGpu(b[, 0], b[, 0]), numeric(131))
  expect_identical(dotGpu(matrix(100000L), 100000L), 1e10)
})

test_that("host data goes through in blocks of any size", {
  for (capacity in c(2, 50, 200)) {
    streamed <- function(...) streamed_dot_products(..., "double", currentContext(), capacity)
    expect_equal(streamed(a, b, 1), rowSums(a * b), tolerance = 1e-5)
    expect_equal(streamed(t(a), t(b), 2), rowSums(a * b), tolerance = 1e-5)
    expect_equal(streamed(a, g(b[, 1]), 2), unname(colSums(a * b[, 1])), tolerance = 1e-5)
  }
})

test_that("bad arguments are refused", {
  expect_error(dotGpu(a, t(b)), class = "clmonte_shape")
  expect_error(dotGpu(a, 1:3, 2), class = "clmonte_shape")
  expect_error(dotGpu(letters, 1:26), "`a`", class = "clmonte_argument")
  expect_error(dotGpu(a, b, 3), "`margin`", class = "clmonte_argument")
})
