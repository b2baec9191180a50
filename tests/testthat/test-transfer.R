host_examples <- function() {
  list(
    c(1.5, NA, NaN, Inf, -0.25), c(a = 1L, b = NA), c(TRUE, NA, FALSE), 7, NA, numeric(), 1:1001,
    matrix(1:6, 3, dimnames = list(row = letters[1:3], col = NULL)), matrix(0.5, 0, 3),
    matrix(c(NA, TRUE), 1)
  )
}

test_that("values, NA, names and dimensions survive the trip", {
  skip_without_device()
  for (x in host_examples()) {
    on_device <- g(x)
    expect_s4_class(on_device, if (is.matrix(x)) "gmatrix" else "gvector")
    expect_identical(h(on_device), x)
    expect_identical(is.nan(h(on_device)), is.nan(x))
    for (f in list(length, dim, names, dimnames, as.matrix, as.double, as.logical, as.list)) {
      expect_identical(f(on_device), f(x))
    }
    expect_identical(as.vector(on_device), as.vector(x))
  }
})

test_that("copies of every size class arrive whole", {
  skip_without_device()
  withr::local_seed(1)
  # Around the limits of the ring for small copies, of a float chunk and of a staging buffer.
  for (n in c(2^18, 2^18 + 1, 2^22 + 5, 2^24 + 3)) {
    x <- sample.int(2^24, n, replace = TRUE)
    expect_true(identical(h(g(x)), x))
    expect_true(identical(h(g(x, "float")), as.double(x)))
  }
  many <- lapply(1:40, function(i) g(rep(i, 1e5)))
  expect_identical(vapply(many, function(x) sum(h(x)), 0L), 1:40 * 100000L)
})

test_that("types convert as in R, and singles keep NA apart from NaN", {
  skip_without_device()
  x <- c(a = 2.75, b = NA, c = NaN, d = 0)
  expect_identical(h(g(x, "i")), c(a = 2L, b = NA, c = NA, d = 0L))
  expect_identical(h(g(g(x), "logical")), c(a = TRUE, b = NA, c = NA, d = FALSE))
  expect_true(identical(h(g(x, "float")), x))
  expect_identical(h(g(c(2^24 + 1, 1e300), "single")), c(2^24, Inf))
  expect_identical(h(g(table(c("u", "v", "v")))), c(u = 1L, v = 2L))
})

test_that("doubles become singles when doubles are switched off", {
  skip_without_device()
  withr::local_options(clmonte.fp64 = FALSE)
  expect_identical(garray_type(suppressMessages(g(1.5))), "single")
  expect_silent(g(1.5, "double"))
})

test_that("what can't go to a device is refused by name", {
  for (x in list("a", factor(1), NULL, 1i, Sys.Date(), array(0, c(1, 1, 1)), sum)) {
    expect_error(g(x), "`x` must be a numeric", class = "clmonte_argument")
  }
  expect_error(g(1, "complex"), "`type`", class = "clmonte_argument")
  expect_error(g(1, dup = NA), "`dup`", class = "clmonte_argument")
  expect_identical(h("left alone"), "left alone")
})

test_that("arrays survive serialisation, in both of R's formats", {
  skip_without_device()
  for (x in host_examples()) {
    for (version in 2:3) {
      expect_identical(h(unserialize(serialize(g(x), NULL, version = version))), x)
    }
  }
  expect_true(identical(g(1:3), g(1:3)))
  expect_false(identical(g(1:3), g(3:1)))
})

test_that("a file of format 1 is still read, and a later format is refused", {
  skip_without_device()
  path <- test_path("fixtures", "arrays-v1.rds")
  saved <- readRDS(path)
  expect_identical(lapply(saved, h), list(
    double = c(a = 1.5, b = NA),
    single = c(0.25, NA),
    integer = matrix(c(1:5, NA), 2, dimnames = list(c("x", "y"), NULL)),
    logical = c(TRUE, NA, FALSE)
  ))
  expect_identical(garray_type(saved$single), "single")

  later <- cut <- readRDS(path)$integer
  later@handle[1] <- as.raw(2)
  expect_error(h(later), "format 2", class = "clmonte_format")
  cut@handle <- cut@handle[1:12]
  expect_error(h(cut), "dimensions", class = "clmonte_format")
})
