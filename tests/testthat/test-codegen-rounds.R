# Loops whose rounds are shared among helpers give what they give in one work item.

skip_without_device()

under_plan <- function(plan, code) {
  withr::with_options(list(clmonte.plan = plan), withr::with_seed(1, code))
}

# Returns how many loops the plan shares, and how many proved to need their rounds in order.
expect_as_unshared <- function(X, FUN, plans = "stages") {
  local_quick_builds()
  expected <- under_plan("tasks", lapplyGpu(X, FUN))
  for (plan in plans) expect_identical(under_plan(plan, lapplyGpu(X, FUN)), expected)
  tried <- sum(under_plan("stages", explainGpu(X, FUN))$shares == "rounds")
  c(tried = tried, undone = unshared_loops(job_memory))
}

test_that("replicates, filled vectors and running totals are shared", {
  data <- c(4.1, 2.7, 9.3, 5.5, 1.2, 7.8)
  task <- function(n) {
    means <- replicate(n, c(mean = mean(sample(data, replace = TRUE))))
    pairs <- sapply(seq_len(n), function(k) k * rnorm(2) + rgamma(1, 2))
    hands <- matrix(0L, n, 3)
    hits <- 0L
    total <- 0.1
    for (k in seq_len(n)) {
      hands[k, ] <- sample(52, 3)
      u <- runif(1)
      if (u < 0.3) hits <- hits + 1L else total <- total - u
    }
    list(means, pairs, hands, hits, total, k, runif(1))
  }
  shared <- expect_as_unshared(c(1, 4, 5, 6, 37, 3000), task, c("stages", "pauses"))
  expect_identical(shared, c(tried = 3, undone = 0))
})

test_that("rounds may set their own seed, read what they wrote, and need more memory", {
  task <- function(n) {
    x <- y <- numeric(n)
    for (k in seq_len(n)) {
      set.seed(k)
      walk <- 0
      while (abs(walk[length(walk)]) < 2 + k %% 20) walk <- c(walk, walk[length(walk)] + rnorm(1))
      x[k] <- length(walk)
      y[k] <- x[k] / 2
    }
    c(x, y, runif(1))
  }
  expect_identical(expect_as_unshared(c(40, 300), task), c(tried = 1, undone = 0))
})

test_that("rounds that turn out to depend on each other are run in order", {
  task <- function(n) {
    uneven <- replicate(n, if (runif(1) < 0.1) rnorm(1) else 0)
    counts <- integer(n)
    for (k in seq_len(n)) {
      at <- sample(n, 1)
      counts[at] <- counts[at] + 1L
    }
    state <- 1L
    for (k in seq_len(n)) state <- (state * sample(5, 1) + 1L) %% 11L
    last <- numeric(n)
    for (k in seq_len(n)) last[sample(n, 1)] <- k
    grown <- 0
    for (k in seq_len(n)) grown[k] <- runif(1)
    for (stop in seq_len(n)) if (runif(1) < 0.05) break
    c(uneven, counts, state, last, grown, stop, runif(1))
  }
  expect_identical(expect_as_unshared(c(200, 90), task)[["undone"]], 6)
})

test_that("rounds that plainly depend on each other are not tried", {
  rounds_in <- function(body) {
    task <- as.function(c(formals(function(n) NULL), substitute({
      x <- 1
      v <- numeric(n)
      for (k in 2:n) body
      c(x, v[n])
    })))
    sum(under_plan("stages", explainGpu(c(100, 200), task))$shares == "rounds")
  }
  expect_identical(rounds_in(x <- x + rnorm(1)), 1L)
  expect_identical(rounds_in(x <- x + rnorm(1) + 1), 0L)
  expect_identical(rounds_in(x <- 0.5 * x + rnorm(1)), 0L)
  expect_identical(rounds_in(x <- rnorm(1) - x), 0L)
  expect_identical(rounds_in(x <- if (runif(1) < 0.5) x + 1 else 0), 0L)
  expect_identical(rounds_in(if (x < 5) x <- x + runif(1)), 0L)
  expect_identical(rounds_in(v[k] <- x <- x + 1), 0L)
  expect_identical(rounds_in(v[k] <- v[k - 1] + rnorm(1)), 0L)
  expect_identical(rounds_in(while (runif(1) < 0.5) v[k] <- 1), 0L)
})

test_that("the first round that fails is the one reported", {
  task <- function(i) sum(sapply(1:500, function(k) if (k %% 70 == 71 - i) stop("at ", k) else k))
  expect_error(under_plan("stages", sapplyGpu(1:3, task)), "task 2 failed: at 69")
})

# For a longer search, set CLMONTE_TEST_PROGRAMS to the number of kernels to try.
test_that("random loops give the same when shared", {
  statements <- alist(
    u <- runif(1), u <- sum(rnorm(3 + n %% 2)), u <- median(rexp(n %% 5 + 2)), u <- rgamma(1, 2),
    u <- sample(9, 2)[2] / 9, u <- u + x[k], u <- y[1], u <- a / n, u <- k / n, set.seed(k),
    a <- a + u, a <- u + a, a <- a - k, if (isTRUE(u < 0.5)) a <- a + 1, a <- max(a, u), a <- u,
    b <- b + 1L, b <- b + (u > 0.3), if (isTRUE(u > 0.9)) b <- k, if (k > 1) b <- 3L, b <- b + 0.5,
    x[k] <- u, x[k] <- x[k] + 1, x[n + 1 - k] <- k, x[k %/% 2 + 1] <- u,
    if (isTRUE(u < 0.5)) x[k] <- NA,
    y[k] <- u > 0.5, y[k] <- u, y[2] <- u, m[k, ] <- c(u, k), m[k, 1 + isTRUE(u > 0.5)] <- a,
    for (j in 1:2) m[k, j] <- runif(1), for (j in 1:2) a <- a + j * u, v <- c(u, runif(n %% 3)),
    if (isTRUE(u < 0.3)) next, if (k == n - 1) break, if (k == n) break,
    if (isTRUE(u > 2.5)) rnorm(1), if (k == n - 2) return(list(a, b, x, y, m, v, k))
  )
  random_loop <- function() {
    bquote(local({
      a <- 0.1
      b <- 0L
      v <- NULL
      x <- numeric(n)
      y <- rep(NA, n)
      m <- matrix(0, n, 2)
      for (k in seq_len(n - .(sample(c(0, 0, 5), 1)))) {
        u <- runif(1)
        .(as.call(c(quote(`{`), sample(statements, sample(2:4, 1)))))
      }
      list(a, b, x, y, m, v, runif(1))
    }))
  }
  withr::local_seed(as.integer(Sys.getenv("CLMONTE_TEST_SEED", "1")))
  counts <- replicate(as.integer(Sys.getenv("CLMONTE_TEST_PROGRAMS", "1")), {
    task <- function(n) NULL
    body(task) <- as.call(c(quote(list), replicate(8, random_loop())))
    expect_as_unshared(c(5, 9, 30), task, sample(c("stages", "pauses"), 1))
  })
  expect_gt(sum(counts["tried", ]), sum(counts["undone", ]))
})
