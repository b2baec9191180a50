# replicateGpu() within a task: each round draws from a stream of its own.

skip_without_device()

ruin <- function(cash, goal) {
  while (cash > 0 && cash < goal) cash <- cash + if (runif(1) < 0.5) 1 else -1
  cash == goal
}

seeded <- function(X, FUN, plan = "auto", ...) {
  withr::with_options(list(clmonte.plan = plan), withr::with_seed(1, lapplyGpu(X, FUN, ...)))
}

shared_loops <- function(X, FUN) {
  sum(withr::with_options(list(clmonte.plan = "stages"), explainGpu(X, FUN))$shares == "rounds")
}

test_that("rounds of unknown length are shared, with the same draws in every plan and a replay", {
  local_quick_builds()
  task <- function(n) {
    games <- replicateGpu(n, c(won = ruin(2, 6), next_draw = runif(1)))
    within_own <- replicateGpu(n, sum(replicateGpu(3, ruin(1, 4) + runif(1))))
    within_plain <- replicate(n, runif(1) + sum(replicateGpu(3, ruin(1, 4))))
    list(games, within_own, within_plain, runif(1))
  }
  sizes <- c(1, 5, 60)
  expected <- seeded(sizes, task, .replay = 1:3)
  for (plan in c("tasks", "groups", "pauses", "stages")) {
    expect_equal(seeded(sizes, task, plan), expected)
  }
  expect_identical(unshared_loops(job_memory), 0)
  expect_identical(shared_loops(sizes, task), 3L)
})

test_that("an outer loop is shared though the rounds within it draw unequally", {
  local_quick_builds()
  task <- function(n) replicate(n, runif(1) + sum(unlist(replicateGpu(20, ruin(1, 4), FALSE))))
  expect_identical(shared_loops(c(30, 50), task), 1L)
  expect_identical(seeded(c(30, 50), task, "tasks"), seeded(c(30, 50), task, "stages"))
  expect_identical(unshared_loops(job_memory), 0)
})

test_that("lists, single rounds, lazy arguments and seeds draw as in a replay", {
  local_quick_builds()
  shifted <- function(shift) replicateGpu(3, runif(1) + shift)
  expect_as_replayed(1:3, function(i) {
    seeded_rounds <- replicateGpu(2, {
      set.seed(i)
      runif(1)
    })
    list(
      replicateGpu(2, rnorm(i), simplify = FALSE), replicateGpu(0, runif(1)),
      replicateGpu(1, rgamma(2, i)), shifted(rexp(1)), seeded_rounds,
      clmonte::replicateGpu(expr = sample(9, 2), n = 1 + rpois(1, 2)), runif(1)
    )
  })
})

test_that("later draws depend neither on the number of rounds nor on what they draw", {
  task <- function(i, rounds, size) c(replicateGpu(rounds, sum(runif(size))), runif(1))
  last <- function(values) vapply(values, function(x) x[[length(x)]], 0)
  few <- seeded(1:4, task, rounds = 2, size = 3)
  many <- seeded(1:4, task, rounds = 50, size = 3)
  expect_identical(last(many), last(few))
  expect_identical(last(seeded(1:4, task, rounds = 2, size = 40)), last(few))
  expect_identical(lapply(many, head, 2), lapply(few, head, 2))
})

test_that("no two streams overlap or are correlated, across tasks, calls, rounds and depths", {
  task <- function(i) {
    calls <- replicate(4, c(replicateGpu(5, c(runif(8), replicateGpu(3, runif(8)), runif(8)))))
    c(calls, runif(40))
  }
  draws <- matrix(unlist(seeded(1:50, task)), 8)
  # Single draws have 31 bits and may tie by chance, but pairs of neighbours can't.
  expect_identical(anyDuplicated(c(complex(real = draws[-1, ], imaginary = draws[-8, ]))), 0L)
  expect_gt(suppressWarnings(stats::ks.test(draws, "punif"))$p.value, 0.001)
  correlations <- stats::acf(c(draws), 900, plot = FALSE)$acf[-1]
  expect_lt(max(abs(correlations)) * sqrt(length(draws)), 4.5)
})

test_that("bad arguments are errors, and those of the outer call are refused", {
  expect_error(sapplyGpu(c(2, 2.5), function(n) sum(replicateGpu(n, 1))), "task 2.*whole number")
  expect_error(sapplyGpu(1:2, function(n) replicateGpu(n, 1, "no")), "`simplify`")
  expect_error(
    sapplyGpu(1:2, function(n) replicateGpu(n, 1, .type = "float")), "`.type`",
    class = "clmonte_unsupported"
  )
})
