# Faults that users of similar packages have met. Those that belong to one function are tested with
# it: tile edges, Fisher's ties, kernel signatures, edited headers, forks and missing drivers.

skip_without_device()

test_that("products need not be square, and integers lose no digits", {
  skip_without_linalg()
  expect_identical(h(g(matrix(1:6, 3)) %*% g(c(1, 2))), matrix(c(9, 12, 15)))
  expect_equal(h(g(matrix(0:999, 1)) %*% g(matrix(1000:1))), matrix(166666500), tolerance = 0)
})

test_that("arrays keep NA, and leave their subscripts alone", {
  expect_identical(h(g(c(1L, NA)) + 1L), c(2L, NA))
  expect_identical(h(g(c(1, NA)) > 0), c(TRUE, NA))
  i <- c(2, 4)
  expect_identical(h(g(1:5)[i]), c(2L, 4L))
  expect_identical(i, c(2, 4))
  expect_identical(h(matrix(1:4, 2) * g(matrix(2, 2, 2))), matrix(1:4, 2) * 2)
})

test_that("tasks have R's arithmetic, stable formulas and R's degenerate draws", {
  got <- lapplyGpu(c(-7L, 0L), function(i) {
    zero <- i + 7L
    x <- runif(5)
    list(
      arithmetic = c(i / 2L, i %/% 2L, i %% 2L, i %% 0L),
      # A CPU traps on these divisions, which would end R.
      traps = c(i %/% zero, i %% zero, (zero + NA_integer_) %/% (zero - 1L)),
      variance = var(1e9 + zero + 1:3),
      degenerate = c(runif(1, 10, 10), rnorm(1, 0, -1), sum(rexp(0))),
      repeated = sum(x - x), merged = runif(1) - runif(1) == 0
    )
  })
  expect_identical(got[[1]], list(
    arithmetic = c(-3.5, -4, 1, NA), traps = rep(NA_integer_, 3), variance = 1,
    degenerate = c(10, NaN, 0), repeated = 0, merged = FALSE
  ))
})

test_that("empty vectors and zero divisors never reach an integer division", {
  skip_on_cran()
  # In a process of its own, since the failure is a crash.
  got <- in_new_process(list(
    lapplyGpu(0:1, function(n) {
      x <- seq_len(n)
      list(x + 1:2, rep_len(1:2, n), rowSums(matrix(0, n, 2)), t(matrix(0, 2, n)), x[x > 1] %% n)
    }),
    h(g(c(1L, -2147483647L, NA)) %/% g(c(0L, -1L, -1L))),
    h(g(1:3) + g(integer())), h(rowSums(gmatrix(0, 2, 0))), h(colSums(gmatrix(0, 0, 2))),
    h(t(gmatrix(0, 0, 2))), dim(h(rnormGpu(c(0, 3)))), h(cumsum(g(numeric())))
  ))
  expect_identical(got[[1]][[1]], list(integer(), integer(), numeric(), matrix(0, 0, 2), integer()))
  expect_identical(got[-1], list(
    c(NA, 2147483647L, NA), integer(), c(0, 0), c(0, 0), matrix(0, 2, 0), c(0L, 3L), numeric()
  ))
})

test_that("the first call of a session draws what the second does", {
  draws <- in_new_process(replicate(2, simplify = FALSE, {
    set.seed(1)
    list(h(runifGpu(3)), replicateGpu(3, runif(1)), h(grunif(3)), runif(1))
  }))
  expect_identical(draws[[1]], draws[[2]])
})

test_that("float uniforms never round to 0 or 1", {
  skip_on_cran()
  withr::local_seed(1)
  extremes <- range(replicate(4, range(runifGpu(5e7, type = "float"))))
  expect_true(extremes[1] > 0 && extremes[2] < 1)
  expect_identical(extremes[2], 1 - 2^-24)
})

test_that("stale NaN in a reused buffer stays out of a product", {
  skip_without_linalg()
  a <- g(matrix(1, 33, 33))
  x <- g(rep(1, 33))
  for (i in 1:4) g(rep(NaN, 33))
  gc()
  expect_identical(h(a %*% x), matrix(33, 33))
})
