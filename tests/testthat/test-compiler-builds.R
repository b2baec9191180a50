# What may change between calls without a new kernel being built.

skip_without_device()

# Runs `code` as a task under each of the settings, which it captures, and compares with a replay.
# Returns how many programs were built after the first setting's.
builds_after_first <- function(code, settings) {
  local_quick_builds()
  code <- substitute(code)
  counts <- vapply(settings, function(setting) {
    FUN <- as.function(c(formals(function(i) NULL), code), list2env(setting, parent = globalenv()))
    expect_as_replayed(1:20, FUN, tasks = 1:4)
    programs_built()
  }, 0)
  counts[[length(counts)]] - counts[[1]]
}

test_that("a new size builds nothing, even where it equals another", {
  # On a GPU the best layout changes with these sizes, and another layout is another kernel.
  if (currentDevice()$device_type == "gpu") withr::local_options(clmonte.plan = "tasks")
  sizes <- lapply(c(50, 100, 200, 60), function(n) {
    list(n = n, m = 60, given = list(a = n, b = 200), x = sin(seq_len(n)), y = cos(1:100))
  })
  built <- builds_after_first(settings = sizes, c(
    mean(replicate(100, t.test(rnorm(n), rnorm(m))$p.value < 0.05)), sum(rbinom(n, 10, 0.3)),
    median(rexp(given$a)) + sum(runif(given$b)), sum(duplicated(sample(365, n, TRUE))),
    mean(sample(x, replace = TRUE)) - mean(sample(y, replace = TRUE)), sum(x * rnorm(n))
  ))
  expect_identical(built, 0)
})

test_that("an NA in the data builds nothing", {
  complete <- data.frame(x = sin(1:40), k = rev(1:40) %% 7L, flag = 1:40 %% 3 == 0)
  gappy <- complete
  gappy[c(2, 30), ] <- NA
  settings <- lapply(list(complete, gappy), function(d) list(d = d, x = d$x, k = d$k))
  built <- builds_after_first(settings = settings, list(
    mean(sample(x, replace = TRUE), na.rm = TRUE), median(x * i), sd(x + i), sum(x > runif(1)),
    sum(x > runif(1), na.rm = TRUE), k[i] * 2L, d$k[i] + d$flag[i], if (is.na(x[i])) 0 else x[i]
  ))
  expect_identical(built, 0)
})

test_that("code that must drop an NA is not slowed by the chance of one", {
  x <- sin(1:40)
  task <- function(i) t.test(x * i)$p.value
  checks_na <- function() grepl("all_add", explainGpu(1:20, task)$kernel)
  expect_false(checks_na())
  x[3] <- NA
  expect_true(checks_na())
  local_quick_builds()
  expect_as_in_r(1:3, function(i) t.test(x + i)$p.value)
})

test_that("another string builds nothing, whether it is compared or chooses among numbers", {
  settings <- Map(
    function(label, method, side) {
      list(label = label, method = method, side = side, groups = rep(c("a", "b"), 10), shift = 0.5)
    },
    c("a", "b", "none"), c("mean", "median", "max"), c("less", "greater", "two.sided")
  )
  built <- builds_after_first(settings = settings, {
    x <- rnorm(20)
    if (method == "mean") centre <- mean(x) else if (method != "mode") centre <- max(x)
    c(
      sum(x[sample(groups) != label]), sample(c("b", "c"), 1) == label, centre,
      switch(method, mean = mean(x), median = median(x), max = max(x) + runif(1)),
      if (method == "mean") rnorm(1, shift) else rexp(1) - shift,
      (if (label == "a") 1 else -1) * x[1], t.test(x, alternative = side)$p.value, runif(1)
    )
  })
  expect_identical(built, 0)
})

test_that("an arm that a string rules out does no harm", {
  local_quick_builds()
  study <- function(method, trim) {
    function(i) {
      x <- sin(i * 1:9)
      n <- if (method == "plain") 3 else 5
      list(
        if (method == "plain") mean(x) else mean(x, trim), numeric(n),
        if (method == "plain") sum(x > 0) else sum(x), if (method == "plain") x else x[1],
        if (method == "plain") max(x) else mean(x, na.rm = NA),
        if (method == "plain") min(x) else readLines("file"),
        switch(method, other = min(x), more = max(x)), switch(method, plain = sd(x), stop("no"))
      )
    }
  }
  expect_as_in_r(1:3, study("plain"))
  method <- "unknown"
  expect_error(
    sapplyGpu(1:3, function(i) switch(method, a = i, b = -i, stop("no such method"))),
    "task 1 failed: no such method"
  )
})

test_that("a repeated call sees changes to a captured frame, factor or count", {
  frame <- data.frame(x = c(1, 2), g = factor(c("a", "b")))
  count <- 1:1e6
  f <- function(i) c(frame$x[i], nlevels(frame$g), count[i], length(count))
  expect_as_in_r(1:2, f)
  expect_as_in_r(1:2, f)
  frame$x[2] <- 7
  expect_as_in_r(1:2, f)
  levels(frame$g) <- c("a", "b", "c")
  expect_as_in_r(1:2, f)
  count <- 2:1000001
  expect_as_in_r(1:2, f)
  count[2] <- 0L
  expect_as_in_r(1:2, f)
})

test_that("a while loop is not slowed by the chance of an NA", {
  task <- function(goal) {
    cash <- 1
    while (cash < goal) cash <- cash + runif(1)
    cash
  }
  expect_no_match(explainGpu(c(10, 20, 50), task)$kernel, "isnan")
  expect_error(sapplyGpu(c(10, NA), task), "missing value", class = "clmonte_task")
})
