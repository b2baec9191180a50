skip_without_device()

test_that("each part has its own moments, whatever parts are beside it", {
  withr::local_seed(1)
  rows <- 90001
  step <- 40000
  table <- rbind(1e6 + runif(rows), rnorm(rows), replace(runif(rows), 5, Inf))
  part <- (seq_len(rows) - 1) %/% step
  by_part <- function(f) as.vector(sapply(split.data.frame(t(table), part), apply, 2, f))
  all <- take_part_moments(g(table), 3, step, TRUE)
  expect_identical(all$n, c(step, step, 10001))
  expect_equal(all$mean, by_part(mean), tolerance = 1e-14)
  expect_equal(all$squares, by_part(function(x) sum((x - mean(x))^2)), tolerance = 1e-10)
  last <- take_part_moments(g(table[, part == 2]), 3, step, TRUE)
  expect_identical(last, Map(tail, all, c(1, 3, 3, 3, 3)))
})

test_that("integers keep their NA, and constants have no variance", {
  counts <- estimateGpu(c(.Machine$integer.max, if (runif(1) < 0.001) NA else 1L), n = 20000)
  expect_identical(counts$estimate, c(.Machine$integer.max, NA_real_))
  expect_identical(counts$se[1], 0)
  constant <- estimateGpu(c(a = 0.1), n = 5000)
  expect_identical(list(constant$estimate, constant$se), list(c(a = 0.1), c(a = 0)))
})

test_that("an estimate keeps no batch, and records every round", {
  gc()
  before <- bytes_in_use()
  result <- estimateGpu(runif(1) < 0.5, n = 1e6)
  expect_lt(bytes_in_use() - before, 1e6)
  expect_identical(result$trace$n, c(1024 * 4^(0:4), 1e6))
})

test_that("workers get all rounds at once, in the batches of a single process", {
  ends <- round_ends(1024, 1e9)
  edges <- batch_edges(1024, ends, 1, parallel = TRUE)
  expect_identical(range(edges), c(1024, 1e9))
  expect_true(all(ends %in% edges) && max(diff(edges)) == 2^26)
  following <- vapply(head(edges, -1), function(done) batch_edges(done, ends, 1, FALSE)[2], 0)
  expect_identical(following, edges[-1])
})
