skip_without_device()

awkward <- c(-0, NA, NaN, 1e300, 1e-300, 5e-324, 0.1, 1 / 3, -Inf, 2^53 + 2)
bits <- function(x) sprintf("%a", x)

test_that("doubles arrive bit for bit as literals, parameters and data", {
  literals <- as.call(c(quote(c), quote(i), as.list(awkward)))
  parameters <- as.call(c(quote(c), quote(i), lapply(seq_along(awkward), function(k) {
    bquote(awkward[.(k)])
  })))
  fun <- eval(bquote(function(i) c(.(literals), .(parameters), awkward, -(0:9 / 1), i * -0 - -0)))
  expect_identical(bits(sapplyGpu(1:2, fun)), bits(sapply(1:2, fun)))

  singles <- sapplyGpu(1:2, fun, .type = "float")[2:11, 1]
  expect_identical(bits(singles[-(7:8)]), bits(c(-0, NA, NaN, Inf, 0, 0, -Inf, 2^53)))
  expect_equal(singles[7:8], awkward[7:8], tolerance = 1e-7)
})

test_that("ranges never remove a check that a value needs", {
  x <- c(10L, 20L, 30L)
  big <- .Machine$integer.max
  edges <- function(a) {
    k <- as.integer(a)
    grown <- 1L
    for (round in 1:3) grown <- grown * k
    mixed <- if (isTRUE(a > 2)) k else 0.5
    list(
      is.na(c(a - a, 0 * a, a / a, sqrt(a), log(a), sin(a), a %% 2, a^0.5, exp(a) - exp(a))),
      c(k + big, -k - big, k * k, abs(k), k %/% 0L, k %% -2L, 7L %/% k, 7L %% k, grown),
      x[abs(k) %% 5L + 1L], x[pmin(abs(a), 9) + 1], x[(a > 0) + 3L], x[min(k * k, 3L) + 1L],
      c(a > 0 & a < 0, a >= a, is.finite(1 / a), a < Inf, NA & a > 0, NA | a > 0),
      mixed * big, sum(c(k, k)) > 0, 1 / (k * 0L), max(x[x > a], -1), is.na(mean(x[x > a]))
    )
  }
  expect_as_in_r(c(0, 1, -1, 2.5, 3, 46341, -2e9, 3e9, Inf, -Inf, NA), edges)
  # These give narrower ranges, so fewer checks.
  expect_as_in_r(c(0, 1, 3), edges)
})

test_that("set.seed() in a task restarts its stream", {
  values <- sapplyGpu(1:4, function(i) {
    own <- runif(1)
    set.seed(i %% 2)
    first <- rnorm(3)
    set.seed(i %% 2)
    c(own, first, rnorm(3))
  })
  expect_identical(values[2:4, ], values[5:7, ])
  expect_identical(values[-1, 1:2], values[-1, 3:4])
  expect_identical(anyDuplicated(c(values[1, ], values[2:4, 1:2])), 0L)
})
