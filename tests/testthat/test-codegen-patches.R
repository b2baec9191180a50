# A task that changes a few elements of a long captured object does not copy it.

skip_without_device()

x <- sin(1:5000)
k <- rev(1:5000) %% 11L
d <- data.frame(y = x, k = k)
M <- matrix(x, 1000)

scratch <- function(FUN) explainGpu(1:20, FUN)$scratch_bytes

# One task that gives the values of all the expressions, each in a scope of its own.
task_of <- function(...) {
  values <- lapply(eval(substitute(alist(...))), function(code) call("local", code))
  as.function(c(formals(function(i) NULL), as.call(c(quote(list), values))), parent.frame())
}

test_that("vectors, columns and matrices are changed without a copy", {
  local_quick_builds()
  task <- task_of(
    {
      x[i] <- NA
      c(mean(x), mean(x, na.rm = TRUE), x[2])
    },
    {
      d$y[i] <- 0
      d$k[i + 1] <- 100L
      sum(d$y * d$k)
    },
    {
      M[i, 2] <- i
      M[3, i %% 5 + 1] <- M[i, 2] + 1
      c(sum(M), M[3, ])
    },
    {
      k[c(i, 2, i)] <- c(0.5, 7, 9)
      k[[4]] <- k[2] + 1
      c(sum(k), k[1:5])
    },
    {
      if (i > 2) x[i] <- 5 else x[i + 1] <- -5
      range(x)
    }
  )
  expect_lt(scratch(task), 1000)
  for_each_plan(expect_as_in_r(1:4, task))
})

test_that("a short loop changes them without a copy, and earlier values stay as they were", {
  local_quick_builds()
  task <- task_of(
    {
      for (j in 1:6) x[i + j %/% 2] <- x[i + j %/% 2] + j
      c(sum(x), x[1:8])
    },
    {
      x[i] <- 3
      before <- x
      x[i] <- 4
      x[i + 1] <- 5
      c(sum(before), sum(x), sum(x - before))
    },
    sum(sapply(1:40, function(j) {
      x[j] <- i
      max(x) + x[3]
    }))
  )
  expect_lt(scratch(task), 1000)
  for_each_plan(expect_as_in_r(1:4, task))
  withr::with_options(list(clmonte.plan = "pauses"), expect_as_in_r(1:4, task))
})

test_that("many changes, or growth, make a copy", {
  local_quick_builds()
  many <- function(i) {
    for (j in 1:100) x[i * j] <- 0
    sum(x)
  }
  expect_gte(scratch(many), 8 * length(x))
  expect_as_in_r(1:4, many)
  expect_as_in_r(1:4, function(i) {
    x[4998 + i] <- i
    c(length(x), sum(x))
  })
})
