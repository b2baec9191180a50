skip_without_device()

test_that("conversions are R's, and keep attributes", {
  x <- c(a = -1.9, b = NA, c = 0, d = 3e9)
  converted <- function(mode) suppressWarnings(`storage.mode<-`(x, mode))
  on_device <- g(x)
  expect_identical(h(convertType(on_device, "l")), converted("logical"))
  expect_identical(h(convertType(on_device, "float")), h(g(x, "single")))
  type(on_device) <- "i"
  expect_identical(type(on_device), "integer")
  expect_identical(h(on_device), converted("integer"))
})

test_that("bad arguments are named", {
  expect_error(convertType(g(1), "complex"), "`to`", class = "clmonte_argument")
  expect_error(type(1), "`x`", class = "clmonte_argument")
})
