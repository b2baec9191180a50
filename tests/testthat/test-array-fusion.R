skip_without_device()

test_that("an expression is one kernel, which serves any values and sizes", {
  f <- function(y, a) sum(exp(-y * y / a) * cos(y) - a)
  before <- programs_built()
  expect_equal(f(g(1:5 / 2), 2), f(1:5 / 2, 2), tolerance = 1e-6)
  expect_equal(programs_built(), before + 1)
  y <- g(sin(1:1e5))
  gc()
  used <- bytes_in_use()
  expect_no_build(for (a in c(0, 1, NA, 3.5)) expect_equal(f(y, a), f(h(y), a), tolerance = 1e-5))
  expect_lte(bytes_in_use(), used)
})

test_that("long chains are cut into kernels that repeat", {
  x <- g(1:3)
  for (step in 1:200) x <- x + 1L
  expect_no_build(for (step in 1:5000) x <- x + 1L)
  expect_identical(h(x), 1:3 + 5200L)
})

test_that("a loop that watches its variable builds no longer and longer kernels", {
  halve <- function(x, rounds) {
    for (round in seq_len(rounds)) {
      x <- x / 2
      total <- sum(x)
    }
    total
  }
  halve(g(c(1, 3)), 4)
  expect_no_build(expect_identical(halve(g(c(1, 3)), 30), 2^-28))
})

test_that("device memory frees itself", {
  skip_on_cran()
  x <- gvector(2e6)
  most <- 0
  for (step in 1:300) {
    x <- garray_store(x + 1)
    most <- max(most, bytes_in_use())
  }
  expect_identical(range(x), c(300, 300))
  expect_lte(most, gpuInfo()$deviceMemory / 2 + 2^26)
})

test_that("a short piece of a large array doesn't keep it alive", {
  gc()
  before <- bytes_in_use()
  piece <- gvector(1e6)[2:3]
  gc()
  expect_lt(bytes_in_use() - before, 1e4)
  expect_identical(h(piece), c(0, 0))
})

test_that("a result too large for the device is an error, after which all works", {
  huge <- gseq(1, gpuInfo()$deviceMemory) / 2
  expect_error(garray_store(huge), class = "clmonte_memory")
  expect_identical(h(huge[2:3]), c(1, 1.5))
})

test_that("an array that isn't computed yet survives serialisation", {
  expect_identical(h(unserialize(serialize(g(c(a = 1L)) + 1L, NULL))), c(a = 2L))
})

test_that("all works without doubles", {
  withr::local_options(clmonte.fp64 = FALSE)
  suppressMessages(uses_double())
  expect_identical(type(g(1:3) / 2L), "single")
  expect_as_on_host(
    array_data,
    t(m)[-1, p] * exp(q[1]) + 1L, rowMeans(k), sum(k * 100000001L), var(x, na.rm = TRUE)
  )
})

random_expression <- function(depth) {
  if (depth == 0) {
    return(sample(alist(a, b, m, l, m, a, 2L, 0.5, c(3, -1)), 1)[[1]])
  }
  form <- sample(alist(
    X + Y, X - Y, X * Y, X %/% Y, X %% Y, X > Y, X == Y, X & Y, X | Y, pmax(X, Y), !X, -X, abs(X),
    is.na(X) + Y, ifelse(is.na(X), 0, Y) + 0, rev(X), X[c(6:2, NA)], c(t(X))
  ), 1)[[1]]
  parts <- list(X = random_expression(depth - 1), Y = random_expression(depth - 1))
  do.call(substitute, list(form, parts))
}

test_that("random expressions agree with R", {
  withr::local_seed(4)
  # Quarters keep all arithmetic exact, so that comparisons can't differ by rounding.
  values <- function(n) sample(c(-8:8, NA), n, replace = TRUE)
  data <- list(
    a = stats::setNames(values(6) / 4, letters[1:6]), b = values(6), l = values(3) > 0,
    m = matrix(values(6), 2, dimnames = list(NULL, LETTERS[1:3]))
  )
  for (trial in seq_len(as.integer(Sys.getenv("CLMONTE_TRIALS", 12)))) {
    expr <- call("+", quote(b), random_expression(3))
    if (!inherits(try(suppressWarnings(eval(expr, data)), silent = TRUE), "try-error")) {
      do.call(expect_as_on_host, list(data, expr))
    }
  }
})
