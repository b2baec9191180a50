skip_without_device()

source(test_path("fixtures", "vector-tasks.R"), local = TRUE)

local_groups <- function(plan = "groups", size = NULL, frame = parent.frame()) {
  withr::local_options(clmonte.plan = plan, clmonte.group_size = size, .local_envir = frame)
  local_quick_builds(frame)
}

seeded <- function(X, FUN) withr::with_seed(1, lapplyGpu(X, FUN))

for (name in names(vector_tasks)) {
  test_that(paste("a group gives R's answers:", name), {
    local_groups()
    expect_identical(explainGpu(1:3, vector_tasks[[name]])$plan, "groups")
    expect_as_replayed(1:3, vector_tasks[[name]])
  })

  test_that(paste("a work item alone gives R's answers:", name), {
    local_groups("tasks")
    expect_as_replayed(1:3, vector_tasks[[name]])
  })
}

test_that("groups of any size draw the same numbers", {
  for (size in c(2, 64, 128)) {
    local_groups(size = size)
    expect_gte(explainGpu(1:2, vector_tasks$draws)$group_size, size)
    for (name in c("draws", "reductions", "running_totals", "sampling")) {
      expect_as_replayed(1:2, vector_tasks[[name]])
    }
  }
})

test_that("a group that pauses gives the same bits", {
  for (name in c("state_in_loops", "sorting", "factorisations")) {
    # A GPU's group has several warps, which can race.
    size <- if (currentDevice()$device_type == "gpu") 128
    local_groups(size = size)
    whole <- seeded(1:3, vector_tasks[[name]])
    local_groups("group pauses", size)
    expect_match(explainGpu(1:3, vector_tasks[[name]])$kernel, "PAUSE_IF_SPENT")
    expect_identical(seeded(1:3, vector_tasks[[name]]), whole)
  }
})

test_that("a group runs task after task, whatever the chunks", {
  local_groups()
  f <- function(i) sum(cumsum(rnorm(50))[i %% 50 + 1:2], na.rm = TRUE)
  all <- seeded(1:5000, f)
  expect_identical(seeded(1:5000, f), all)
  expect_as_replayed(1:5000, f, tasks = c(1, 2049, 5000))
})

test_that("rounds are dealt out only where none needs another", {
  local_groups()
  deals <- function(f) grepl("+= GROUP) {", sub(".*__kernel", "", rounds_of(f)), fixed = TRUE)
  rounds_of <- function(f) {
    paste(grep("for \\(v[0-9]+ = ", strsplit(explainGpu(1:2, f)$kernel, "\n")[[1]], value = TRUE),
      collapse = ""
    )
  }
  x <- sin(1:300)
  loop <- function(round) {
    round <- substitute(round)
    eval(bquote(function(i) {
      y <- x * i
      for (k in 2:300) .(round)
      y
    }))
  }
  independent <- loop(y[k] <- exp(y[k]) + k)
  dependent <- list(
    loop(y[k] <- y[k - 1] + 1), loop(y[k %/% 2] <- k), loop(y[k] <- runif(1)),
    loop(if (y[k] > 1.9) break else y[k] <- 0)
  )
  expect_true(deals(independent))
  expect_false(any(vapply(dependent, deals, NA)))
  for (f in c(independent, dependent)) expect_as_replayed(1:2, f)
})

test_that("of rounds that are dealt out, the first to fail gives the error", {
  local_groups()
  f <- function(i) {
    y <- numeric(500)
    for (k in 1:500) y[k] <- if (i > 1 && k %% 7 == 0 && k > 100) stop("round ", k) else exp(k / 99)
    y
  }
  expect_match(explainGpu(1:3, f)$kernel, "FAIL_ROUND")
  expect_identical(expect_error(lapplyGpu(1:3, f), "round 105", class = "clmonte_task")$task, 2)
})

test_that("small vectors are in local memory", {
  local_groups()
  plan <- explainGpu(1:2, function(i) sum(rev(cumsum(runif(100)))^2))
  expect_identical(plan$local_bytes, 800)
})

test_that("a group's size must be a power of two", {
  local_groups(size = 48)
  expect_error(sapplyGpu(1:2, sqrt), "power of two", class = "clmonte_argument")
})

test_that("the plan says why it was chosen", {
  f <- function(i) median(rnorm(1000))
  plan <- explainGpu(1:1000, f)
  expect_identical(plan$estimates[[plan$plan]], 1)
  on_gpu <- currentDevice()$device_type == "gpu"
  expect_identical(plan$plan, if (on_gpu) "groups" else "tasks")
  expect_output(print(plan, kernel = FALSE), if (on_gpu) "Why: with this many" else "Why: sharing")
  local_groups()
  expect_output(print(explainGpu(1:2, f), FALSE), "a group of [0-9]+ work items.*clmonte.plan")
})

test_that("routines and running totals read a changed copy of a captured vector", {
  data <- sin(1:600)
  f <- function(i) {
    x <- data
    x[i] <- 9
    totals <- cumsum(data)
    totals[i] <- 0
    list(crossprod(matrix(x, 100)), sum(totals), sort(x)[600])
  }
  for (plan in c("tasks", "groups")) {
    local_groups(plan)
    expect_as_in_r(1:3, f)
  }
})

test_that("order statistics are exact for any spread of values", {
  spreads <- list(
    2^(-300:300), -2^(1:200), c(-Inf, -Inf, 1:50, Inf), rep(c(1, 2), 40), rep(Inf, 3),
    c(-1.7e308, 1.7e308, 1:40), 1 + (0:99) * 2^-52, 5
  )
  whole <- list(c(-2147483647L, 2147483647L, 1:40), rep(3:4, 30), 7L)
  f <- function(x) c(median(x), quantile(rev(x), c(0.02, 0.9), type = 1, names = FALSE))
  for (plan in c("tasks", "groups")) {
    local_groups(plan)
    for (items in list(spreads, whole)) expect_as_in_r(items, f, tolerance = 0)
  }
})

test_that("sorts, shuffles and products are right at every length", {
  f <- function(n) {
    x <- round(sin(seq_len(n)^2), 1)
    a <- matrix(cos(seq_len(n * (n %% 7 + 1))), n)
    list(sort(x), order(x), sample(n), sample(5 * n, n), crossprod(a), tcrossprod(a))
  }
  for (plan in c("tasks", "groups")) {
    local_groups(plan)
    expect_as_replayed(c(1:70, 127:130), f)
  }
})

test_that("eigenvalues are R's for matrices of any scale and structure", {
  local_groups("tasks")
  hilbert <- 1 / outer(1:9, 0:8, "+")
  matrices <- list(
    hilbert, 1e200 * hilbert, 1e-200 * hilbert, matrix(1, 6, 6), diag(c(3, 1, 2)), matrix(0, 3, 3),
    matrix(4), toeplitz(c(0, 1, 0, 0, 0)), diag(2) %x% hilbert
  )
  f <- function(x) eigen(matrix(x, sqrt(length(x))), TRUE, TRUE)$values / max(abs(x), 1e-300)
  expect_as_in_r(lapply(matrices, c), f)
})
