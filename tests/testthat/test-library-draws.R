skip_without_device()

test_that("rWishart() has R's shape and moments, and is replayed", {
  local_quick_builds()
  scale <- matrix(c(2, 1, 1, 3), 2)
  expect_as_replayed(1:2, function(i) rWishart(2, 3 + i, scale * i))
  draws <- withr::with_seed(1, sapplyGpu(1:20000, function(i) rWishart(1, 5, scale)[, , 1]))
  expect_equal(rowMeans(draws), 5 * c(scale), tolerance = 0.02)
  variances <- 5 * c(scale^2 + outer(diag(scale), diag(scale)))
  expect_equal(apply(draws, 1, var), variances, tolerance = 0.05)
  expect_error(sapplyGpu(1:2, function(i) rWishart(1, i, scale)), "inconsistent degrees")
})

test_that("mvrnorm() keeps the root that MASS takes of a captured covariance", {
  skip_if_not_installed("MASS")
  local_quick_builds()
  Sigma <- diag(0.5, 3) + 0.5
  parts <- eigen(Sigma, TRUE)
  root <- parts$vectors %*% diag(sqrt(parts$values))
  seeded <- function(FUN) withr::with_seed(1, lapplyGpu(1:2, FUN))
  expect_equal(
    seeded(function(i) unname(MASS::mvrnorm(4, 1:3, Sigma))),
    seeded(function(i) t(1:3 + root %*% t(matrix(rnorm(12), 4))))
  )
})

test_that("normal vectors are replayed with any covariance", {
  skip_if_not_installed("MASS")
  skip_if_not_installed("mvtnorm")
  local_quick_builds()
  exchangeable <- function(rho) diag(1 - rho, 4) + rho
  draw <- function(rho) MASS::mvrnorm(1, c(a = 1, b = 2, c = 3, d = 4), exchangeable(rho))
  expect_as_replayed(c(0, 0.3, 1), function(rho) {
    x <- MASS::mvrnorm(6, 1:4, exchangeable(rho), empirical = TRUE)
    stopifnot(abs(cov(x) - exchangeable(rho)) < 1e-9)
    spread <- 0.2
    for (k in 1:3) spread <- plogis(draw(spread)[[1]])
    list(draw(0.5), draw(rho), x, spread, mvtnorm::rmvnorm(2, 1:4, exchangeable(rho / 2)))
  })
  expect_error(sapplyGpu(c(0, 2), draw), "not positive definite")
})

test_that("simulate() draws from a fit that was made before the call, or within it", {
  local_quick_builds()
  d <- survey_sets(1)[[1]]
  before <- glm(cost ~ x, Gamma("log"), d)
  expect_as_replayed(1:2, function(i) {
    c(
      as.list(simulate(before)), as.list(simulate(lm(score * i ~ x, d, weights = w), 2)),
      as.list(simulate(glm(yes ~ I(x^i), binomial, d)))
    )
  })
  skip_if_not_installed("MASS")
  draws <- withr::with_seed(1, sapplyGpu(1:4000, function(i) simulate(before)$sim_1))
  expect_equal(rowMeans(draws), unname(fitted(before)), tolerance = 0.02)
  expect_equal(var(c(draws / fitted(before))), MASS::gamma.dispersion(before), tolerance = 0.02)
})
