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
