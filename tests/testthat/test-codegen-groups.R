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
    local_groups()
    whole <- seeded(1:3, vector_tasks[[name]])
    local_groups("group pauses")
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
