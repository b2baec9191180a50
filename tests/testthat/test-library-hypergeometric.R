skip_without_device()

test_that("dhyper(), phyper() and fisher.test() agree with R", {
  local_quick_builds()
  tables <- list(c(3, 1, 1, 3), c(0, 5, 0, 2), c(12, 40, 300, 150), c(0, 0, 0, 0), c(7, 2, 1, 9))
  expect_as_in_r(tables, tolerance = 1e-10, function(x) {
    c(
      log(fisher.test(matrix(x, 2))$p.value), fisher.test(matrix(x, 2), alternative = "g")$p.value,
      dhyper(-1:2, x[2], x[3], x[1] %/% 2), phyper(c(a = 0, b = 2.5), x[2] + 1:2, 9, x[1], FALSE)
    )
  })
})

test_that("rhyper() has the right distribution, and replays", {
  local_quick_builds()
  urn <- function(i) rhyper(2, 10, 7, c(8, 17))
  draws <- withr::with_seed(1, sapplyGpu(1:20000, urn))
  expect_identical(unique(draws[2, ]), 10L)
  counts <- table(pmin(pmax(draws[1, ], 2L), 7L))
  expect_gt(chisq.test(counts, p = diff(c(0, phyper(2:6, 10, 7, 8), 1)))$p.value, 1e-3)
  expect_as_replayed(1:2, urn)
})
