skip_without_double()

# Each returns one row per function, for the device (`apply` = sapplyGpu) or for R (sapply).
of_one <- function(apply, values) {
  suppressWarnings(apply(values, function(x) {
    c(gamma = gamma(x), lgamma = lgamma(x), digamma = digamma(x), trigamma = trigamma(x),
      factorial = factorial(x), lfactorial = lfactorial(x),
      cospi = cospi(x), sinpi = sinpi(x), tanpi = tanpi(x))
  }))
}

of_two <- function(apply, a, b) {
  suppressWarnings(apply(seq_along(a), function(i) {
    c(beta = beta(a[i], b[i]), lbeta = lbeta(a[i], b[i]),
      choose = choose(a[i], b[i]), lchoose = lchoose(a[i], b[i]),
      round = round(a[i], b[i]), signif = signif(a[i], b[i]))
  }))
}

expect_rows_close <- function(of, rows, ..., tolerance = 1e-11) {
  device <- of(sapplyGpu, ...)
  host <- of(sapply, ...)
  for (row in rows) expect_each_close(device[row, ], host[row, ], tolerance, label = row)
}

gamma_family <- c("gamma", "lgamma", "digamma", "trigamma", "factorial", "lfactorial")
edges <- c(-Inf, -3, -1, -0.5, 0, 0.25, 0.5, 1, 2, 3, 171, 172, Inf, NaN, NA)

test_that("functions of one argument agree with R", {
  withr::local_seed(1)
  x <- c(edges, log_uniform(500, 1e-10, 1e10), runif(300, 0, 171), -0:-40 - runif(41, 0.1, 0.4))
  expect_rows_close(of_one, c(setdiff(gamma_family, "lfactorial"), "cospi", "sinpi", "tanpi"), x)
  # Next to its zero R's own error is absolute. The device's is tested on lgamma() below.
  expect_rows_close(of_one, "lfactorial", x[!abs(x) < 1e-3])
})

test_that("values that R gives exactly are exact", {
  expect_rows_close(of_one, c("gamma", "factorial"), as.double(0:49), tolerance = 0)
  expect_rows_close(of_one, c("cospi", "sinpi", "tanpi"), seq(-4, 4, 0.5), tolerance = 0)
  expect_rows_close(of_one, "tanpi", seq(-4, 4, 0.25), tolerance = 0)
  grid <- expand.grid(n = as.double(-25:55), k = as.double(-1:56))
  grid <- grid[abs(choose(grid$n, grid$k)) < 2^53, ]
  expect_rows_close(of_two, "choose", grid$n, grid$k, tolerance = 0)
})

test_that("lgamma() keeps its relative precision next to its zeros", {
  x <- c(1, 2) + rep(c(-1, 1) * 2^-40, each = 2)
  slope <- c(digamma(1), digamma(2))
  expect_each_close(of_one(sapplyGpu, x)["lgamma", ], slope * (x - c(1, 2)), 1e-11)
})

test_that("beta() and choose() agree with R", {
  withr::local_seed(2)
  a <- log_uniform(1000, 1e-5, 1e9)
  expect_rows_close(of_two, c("beta", "lbeta"), a, sample(a))
  grid <- expand.grid(n = c(-70, -1, 60, 100, 1e3, 1e9, runif(20, -80, 80)), k = as.double(-1:100))
  expect_rows_close(of_two, c("choose", "lchoose"), grid$n, grid$k)
  grid <- expand.grid(a = setdiff(edges, NaN), b = setdiff(edges, NaN))
  expect_rows_close(of_two, c("beta", "lbeta", "choose", "lchoose"), grid$a, grid$b)
})

test_that("round() and signif() give the same doubles as R", {
  withr::local_seed(3)
  n <- 5000
  decimals <- round(runif(n, -1, 1) * 10^sample(1:9, n, TRUE)) / 10^sample(0:7, n, TRUE)
  x <- c(decimals, log_uniform(n, 1e-20, 1e20), 10^(-20:20))
  digits <- as.double(sample(-5:17, length(x), TRUE))
  expect_rows_close(of_two, c("round", "signif"), x, digits, tolerance = 0)
  grid <- expand.grid(x = c(edges, 0.15, 0.25, 0.35, 2.5), digits = c(-Inf, -400, 0, 1, 400, Inf))
  expect_rows_close(of_two, c("round", "signif"), grid$x, grid$digits, tolerance = 0)
})

test_that("special functions are sensible in single precision", {
  withr::local_options(clmonte.fp64 = FALSE)
  suppressMessages(expect_rows_close(of_one, gamma_family, seq(0.125, 30, 0.25), tolerance = 1e-4))
})

test_that("a whole quotient is exact where the ratio rounds to a whole number", {
  a <- c(-1e-20, 1e-20, 1, -1, 0.3, 6, 5, -5, 0, Inf, 1e300, 1, NaN)
  b <- c(1, -1, 0.1, 0.1, 0.1, -3, Inf, Inf, -Inf, 2, -3, 0, 1)
  expect_identical(mapplyGpu(`%/%`, a, b), suppressWarnings(a %/% b))
})
