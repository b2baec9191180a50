skip_without_device()

count_in <- function(kernel, pattern) sum(grepl(pattern, strsplit(kernel, "\n")[[1]]))

fits <- function(i) {
  x <- rnorm(40)
  z <- runif(40)
  y <- rbinom(40, 1, plogis(x))
  slope <- function(fit) coef(fit)[[2]]
  c(slope(glm(y ~ x, binomial)), slope(glm(y ~ z, binomial)), slope(glm(y ~ z + x, binomial)))
}

test_that("repeated fits share one function, and give R's answers", {
  local_quick_builds()
  for (plan in c("tasks", "stages")) {
    withr::local_options(clmonte.plan = plan)
    expect_as_replayed(1:2, fits)
  }
  withr::local_options(clmonte.plan = "tasks")
  kernel <- explainGpu(1:2, fits)$kernel
  expect_identical(count_in(kernel, "^ROUTINE function"), 1L)
  expect_identical(count_in(kernel, "function0\\(TASK_ARGUMENT_NAMES"), 3L)
})

# Large enough to become a function. It draws, grows a vector, keeps one in registers, and may fail.
walk <- function(start, limit) {
  place <- c(start, 0, 0)
  trail <- numeric()
  for (k in 1:6) {
    for (pass in list(1, 2, 3, 4, 5, 6, 7, 8)) {
      place <- place / 2 + sin(rev(place) / 4 + pass) + cos(k) / (1 + runif(1))
      if (place[1] > 0) trail <- c(trail, place[2])
    }
    if (start > limit) stop("too far: ", start)
  }
  c(place, length(trail), sum(trail))
}

test_that("a function hands back its draws, vectors and registers, also to helpers", {
  local_quick_builds()
  two <- function(i) c(walk(i + 0.5, 9 + i), walk(i + 1.5, 9 + i), runif(1))
  nested <- function(i) replicate(9, two(i))
  withr::local_options(clmonte.plan = "tasks")
  expect_gt(count_in(explainGpu(1:3, two)$kernel, "^ROUTINE function"), 0)
  for (plan in c("tasks", "stages", "pauses")) {
    withr::local_options(clmonte.plan = plan)
    expect_as_replayed(1:3, nested)
  }
})

test_that("a failure within a function belongs to the call that met it", {
  local_quick_builds()
  withr::local_options(clmonte.plan = "tasks")
  two <- function(i) c(walk(i + 0.5, 9 + i), walk(i + 1.5, 6 - i))
  expect_gt(count_in(explainGpu(1:3, two)$kernel, "^ROUTINE function"), 0)
  error <- expect_error(lapplyGpu(1:4, two), "too far: 4.5", class = "clmonte_task")
  expect_identical(error$task, 3)
})
