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

test_that("rhyper() inverts one uniform, in urns of any size", {
  local_quick_builds()
  urns <- withr::with_seed(1, lapply(c(10^stats::runif(600, 0.5, 7), 1e9, 1e9, 1e11), function(N) {
    round(N * c(1, stats::runif(2)^sample(c(1, 4), 2, TRUE)))
  }))
  drawn <- sapplyGpu(seq_along(urns), function(i) {
    urn <- urns[[i]]
    set.seed(i)
    u <- runif(5)
    set.seed(i)
    c(u, rhyper(5, urn[2], urn[1] - urn[2], urn[3]))
  })
  urn <- do.call(rbind, rep(urns, each = 5))
  below <- function(x) phyper(x, urn[, 2], urn[, 1] - urn[, 2], urn[, 3])
  u <- c(drawn[1:5, ])
  x <- c(drawn[6:10, ])
  expect_identical(which(below(x - 1) >= u | below(x) < u), integer())
})

test_that("large urns, and parameters that describe no urn, give what they give in R", {
  cases <- cases_of(
    q = c(1, 1, 1, 1, 1, NA, Inf, -Inf, 1, 16600, 15000, 18000, 2e8 + 9000),
    m = c(3.4, 3 + 1e-10, -1, NA, Inf, 3, 3, 3, 3, 1e5, 1e5, 1e5, 4e8),
    n = c(rep(4, 9), 2e5, 2e5, 2e5, 6e8),
    k = c(rep(2, 8), 8, 5e4, 5e4, 5e4, 5e8)
  )
  local_quick_builds()
  expect_as_in_r(cases, tolerance = 1e-9, function(case) {
    with(case, list(
      log(phyper(q, m, n, k)), log(phyper(q, m, n, k, FALSE)), dhyper(q, m, n, k, log = TRUE),
      rhyper(1, m, n, k) * 0L, rhyper(1, m, 0, m)
    ))
  })
})
