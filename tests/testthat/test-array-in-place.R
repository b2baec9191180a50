skip_without_device()

test_that("an in-place function changes its argument and nothing made from it", {
  x <- g(c(a = 4, b = 9))
  earlier <- x + 1
  copy <- gdup(x)
  expect_invisible(sqrtIp(x))
  expect_equal(h(x), c(a = 2, b = 3), tolerance = 1e-6)
  expect_identical(lapply(list(earlier, copy), as.vector), list(c(5, 10), c(4, 9)))
  expect_error(expIp(1), "`x`", class = "clmonte_argument")
})
