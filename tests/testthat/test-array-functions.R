skip_without_device()

test_that("a row of the operation table works on arrays, with R's arguments", {
  x <- c(a = 0.5, b = 2, c = NA)
  expect_equal(
    h(elementwiseGpu("dgamma", g(x), rate = 2, 3, log = TRUE)), dgamma(x, 3, 2, log = TRUE),
    tolerance = 1e-5
  )
  expect_equal(h(elementwiseGpu("atan2", x = x, y = 1)), atan2(1, x), tolerance = 1e-5)
})

test_that("what the table lacks is refused", {
  expect_error(elementwiseGpu("besselJ", 1, 1), "`FUN`", class = "clmonte_argument")
  expect_error(elementwiseGpu("dt", 1, 2, ncp = 1), "`ncp`", class = "clmonte_unsupported")
})
