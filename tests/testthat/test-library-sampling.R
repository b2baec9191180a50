expect_frequencies <- function(outcomes, levels, p = rep(1, length(levels))) {
  counts <- table(factor(outcomes, levels))
  testthat::expect_identical(sum(counts), length(outcomes))
  testthat::expect_gt(stats::chisq.test(counts, p = p, rescale.p = TRUE)$p.value, 1e-4)
}

# One sample by each method. `n` is 1, but only the run can tell.
every_method <- function(n) {
  list(
    replaced = sample(7 * n, 2, replace = TRUE),
    huge = sample.int(1.5e9 * n, 1),
    shuffled = sample(4 * n),
    redrawn = sample(16 * n, 2),
    hashed = sample(400 * n, 50),
    few_weights = sample(3, 1, prob = c(1, 0, 3) * n),
    many_weights = sample(12, 2, replace = TRUE, prob = 1:12 * n),
    weighted_once = sample(3, 2, prob = 1:3 * n),
    multinomial = rmultinom(1, 3 * n, c(1, 2, 0, 1))
  )
}
ones <- rep(c(1, 1 + 1e-12), 10000)

test_that("every method of sampling has the right distribution", {
  skip_without_device()
  samples <- withr::with_seed(1, lapplyGpu(ones, every_method))
  draws <- function(name) sapply(samples, `[[`, name)
  pairs <- function(name, n) colSums((draws(name)[1:2, ] - 1) * c(n, 1))
  different <- function(n) setdiff(seq_len(n^2) - 1, (seq_len(n) - 1) * (n + 1))

  expect_frequencies(pairs("replaced", 7), 0:48)
  # Taking the generator's value modulo 1.5e9 would favour the first 43% twice over.
  expect_frequencies(ceiling(draws("huge") / 1.5e8), 1:10)
  expect_frequencies(pairs("shuffled", 4), different(4))
  expect_true(all(apply(draws("shuffled"), 2, sort) == 1:4))
  expect_frequencies(pairs("redrawn", 16), different(16))
  expect_frequencies(draws("hashed")[50, ], 1:400)
  expect_true(all(apply(draws("hashed"), 2, anyDuplicated) == 0))
  expect_frequencies(draws("few_weights"), c(1, 3), c(1, 3))
  expect_frequencies(draws("many_weights"), 1:12, 1:12)
  first <- rep(1:3, each = 2)
  second <- c(2, 3, 1, 3, 1, 2)
  expect_frequencies(pairs("weighted_once", 3), different(3), first * second / (6 - first))
  expect_true(all(colSums(draws("multinomial")) == 3 & draws("multinomial")[3, ] == 0))
  expect_frequencies(draws("multinomial")[2, ], 0:3, stats::dbinom(0:3, 3, 0.5))
})

test_that("the draws don't depend on what is known when the task is compiled", {
  skip_without_device()
  expect_as_replayed(ones[1:2], every_method, tasks = 1)
})

test_that("sample() takes a single number for 1:n, and stops where R does", {
  skip_without_device()
  shuffle <- function(x) sum(sample(x, 2))
  expect_equal(sapplyGpu(list(2, c(5, 7)), shuffle), c(3, 12))
  expect_error(sapplyGpu(list(2, c(5, 7), 0.5), shuffle), "larger than the population")
})
