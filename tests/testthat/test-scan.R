# Around the tiles of a GPU (1920) and the spans of a CPU (16384).
scan_sizes <- c(0, 1, 31, 33, 127, 129, 1001, 1920, 1921, 16385, 40001)

test_that("cumulative functions agree with R at every size and type", {
  skip_without_device()
  set.seed(1)
  for (n in scan_sizes) {
    reals <- rnorm(n, 1, 0.01)
    expect_equal(h(cumsum(g(reals))), cumsum(reals), tolerance = 1e-15)
    expect_equal(h(cumprod(g(reals))), cumprod(reals), tolerance = 1e-14)
    for (x in list(cumsum(reals - 1), sample(-99:99, n, TRUE), reals > 1)) {
      expect_identical(h(cummax(g(x))), cummax(x))
      expect_identical(h(cummin(g(x))), cummin(x))
      if (!is.double(x)) expect_identical(h(cumsum(g(x))), cumsum(x))
    }
  }
  expect_identical(h(cumprod(g(c(1:20, NA)))), cumprod(c(1:20, NA)))
})

test_that("the first NA or NaN fills the rest", {
  skip_without_device()
  for (f in c(cumsum, cumprod, cummax, cummin)) {
    for (missing in list(c(NA, NaN), c(NaN, NA))) {
      result <- h(f(g(replace(rep(1, 20000), c(3000, 19000), missing))))
      expect_identical(is.na(result), 1:20000 >= 3000)
      expect_identical(is.nan(result), 1:20000 >= 3000 & is.nan(missing[1]))
    }
    x <- replace(rep(1L, 20000), 3000, NA)
    expect_identical(h(f(g(x))), f(x))
    for (x in list(c(1, Inf, 2, -Inf, 0, 3), c(a = 1, b = 2), matrix(c(2, 0, 3, 1), 2))) {
      expect_identical(h(f(g(x))), f(x))
    }
  }
})

test_that("an integer sum is NA from its first overflow, with a warning", {
  skip_without_device()
  for (big in c(1L, -1L) * .Machine$integer.max) {
    x <- replace(integer(20000), c(5, 3000, 3001), c(big, big, -big))
    expect_warning(result <- cumsum(g(x)), "integer overflow")
    expect_identical(h(result), suppressWarnings(cumsum(x)))
    expect_silent(cumsum(g(replace(x, 10, NA))))
    # This stretch overflows by itself, but no sum from the start does.
    x <- replace(integer(20000), c(1, 19000, 19001), c(-big, big, big))
    expect_identical(h(expect_silent(cumsum(g(x)))), cumsum(x))
  }
})

test_that("sums keep small terms, and products survive stretches that overflow", {
  skip_without_device()
  x <- c(1e16, rep(1, 20000), -1e16)
  expect_identical(h(cumsum(g(x)))[20002], 20000)
  for (first in c(0, 1e-300)) {
    x <- replace(rep(1, 20000), c(1, 19000, 19001), c(first, 1e200, 1e200))
    expect_equal(h(cumprod(g(x))), cumprod(x), tolerance = 1e-15)
  }
})

test_that("singles stay single and accurate, also without doubles", {
  skip_without_device()
  withr::local_options(clmonte.fp64 = FALSE)
  x <- suppressMessages(g(rep(0.1, 1e5)))
  expect_identical(garray_type(cumsum(x)), "single")
  expect_lt(max(abs(h(cumsum(x)) / cumsum(h(x)) - 1)), 1e-7)
  expect_identical(is.nan(h(cumsum(g(c(1, NA, 2))))), logical(3))
  expect_equal(h(cumprod(g(1:20))), cumprod(1:20), tolerance = 1e-7)
})

test_that("which() gives R's positions and names", {
  skip_without_device()
  set.seed(2)
  for (n in scan_sizes) {
    x <- sample(c(TRUE, FALSE, NA), n, TRUE)
    expect_identical(h(which(g(x))), base::which(x))
    expect_identical(h(garray_which(g(x), TRUE)), seq_len(n)[x])
  }
  named <- c(a = TRUE, b = NA, c = TRUE)
  expect_identical(h(which(g(named))), base::which(named))
  expect_identical(h(which(g(named), useNames = FALSE)), c(1L, 3L))
  expect_identical(h(which(g(logical(5)))), integer())
  cells <- matrix(c(TRUE, FALSE, TRUE, NA, TRUE, TRUE), 2, dimnames = list(c("a", "b"), NULL))
  expect_identical(h(which(g(cells), arr.ind = TRUE)), base::which(cells, arr.ind = TRUE))
  expect_identical(which(cells, TRUE), base::which(cells, TRUE))
  expect_error(which(g(1:3)), "not logical", class = "clmonte_argument")
})
