mixed <- data.frame(
  x = c(0.1, NA, 3), n = c(1L, NA, 3L), on = c(TRUE, NA, FALSE), kind = factor(c("b", NA, "a")),
  row.names = c("one", "two", "three")
)
mixed$w <- matrix(1:6, 3, dimnames = list(NULL, c("p", "q")))

test_that("records describe themselves, and a field is a device array", {
  skip_without_device()
  x <- g(mixed)
  expect_identical(dim(x), dim(mixed))
  expect_identical(names(x), names(mixed))
  expect_output(print(x), "3 of 32 bytes.*int +w\\[2\\]")
  expect_s4_class(x$x, "gvector")
  expect_equal(h(x$x), mixed$x, tolerance = 1e-7)
  expect_identical(h(x[[2]]), mixed$n)
  expect_identical(h(x$on), mixed$on)
  expect_identical(h(x$w), mixed$w)
  expect_error(x$ki, "no field `ki`", class = "clmonte_argument")
})

test_that("assignment and g() leave the original as it was", {
  skip_without_device()
  x <- g(mixed)
  y <- x
  y$n <- g(4:6)
  y$w <- 0
  y$kind <- "a"
  expect_identical(h(x), mixed)
  expect_identical(h(y)$n, 4:6)
  expect_equal(c(h(y)$w), rep(0, 6))
  expect_identical(h(y)$kind, factor(rep("a", 3), c("a", "b")))
  expect_error(y$n <- 1:2, "2 rows for 3")
  expect_error(y$w <- 1:3, "2 column")
  expect_error(y$kind <- "c", "no level `c`")

  cells <- g(new_cells())
  copy <- g(cells)
  before <- cells$valuez
  test_kernel("multiply")(cells)
  expect_identical(h(copy), new_cells())
  expect_identical(h(before), integer(5))
  expect_identical(h(cells$valuez), 2L * 1:5)
})

test_that("records are saved with their data and a version", {
  skip_without_device()
  cells <- g(new_cells())
  test_kernel("add")(cells, cells)
  restored <- unserialize(serialize(cells, NULL))
  expect_identical(h(restored), h(cells))
  test_kernel("multiply")(restored)
  expect_equal(h(restored)$valuez, 2 * 1:5)
  expect_equal(h(cells)$valuez, 3:7)

  saved <- readRDS(test_path("fixtures", "records-v1.rds"))
  expect_identical(h(saved), mixed)
  saved@state$version <- 2L
  expect_error(h(saved), "format 2", class = "clmonte_format")
})
