skip_without_device()

test_that("arguments are matched as R matches them", {
  shift <- function(value, by = 1, ..., scale = by * 2) (value + by) * scale + sum(...)
  optional <- function(a, b) if (missing(b)) a else a - b
  filled <- function(a, b) {
    if (missing(b)) b <- 5L
    optional(a, b)
  }
  passed <- function(a, b) optional(a, b)
  expect_as_in_r(1:4, function(i) {
    list(
      shift(i), shift(by = i, 2), shift(val = 1, i), shift(1, 2, i, 4, scale = i),
      shift(1, 2, sc = i), optional(i), filled(i), passed(i), passed(i, 1L),
      do.call(shift, list(by = i, 3)), (function(a, b) a)(i, stop("never used"))
    )
  })
})

test_that("an argument is computed once, when it is first used", {
  late_default <- function(i, a = b) {
    if (i > 2) {
      b <- 1
      a
    } else {
      b <- 2
      a
    }
  }
  first_use <- function(i, a = b) {
    b <- 0
    total <- 0
    for (k in 1:5) {
      b <- b + 10
      if (k >= i) total <- total + a
    }
    total
  }
  maybe_twice <- function(i, a) if (i > 2) a + a + 0 * a else 0
  maybe_early <- function(i, a) {
    if (i %% 2 == 0) a
    a
  }
  rounds <- function(n, a) {
    total <- 0
    for (k in seq_len(n)) total <- total + a
    total
  }
  expect_as_in_r(1:5, function(i) {
    calls <- 0L
    counted <- function() calls <<- calls + 1L
    x <- i
    changing <- function(a) {
      total <- 0
      for (k in 1:3) {
        total <- total + a
        x <<- x + 1L
      }
      total
    }
    leaves <- function() {
      rounds(2, if (i > 3) return(-1) else i)
      0
    }
    list(
      late_default(i), first_use(i), maybe_twice(i, counted()), maybe_early(i, counted()),
      rounds(i - 1, counted()), calls, changing(x), rounds(i - 1, (1:4)[[i - 1]]),
      rounds(i, mean(c(i, 2, 9))), leaves()
    )
  })
})

test_that("an argument may be assigned before it has been used", {
  replaced <- function(i, a) {
    if (i > 2) a <- 7
    a
  }
  counts_down <- function(a) {
    while (a > 0) a <- a - 3
    a
  }
  expect_as_in_r(1:5, function(i) {
    c(replaced(i, if (i > 2) stop("unused") else i), counts_down(i * 2), counts_down((1:9)[[i^1]]))
  })
})

test_that("arguments draw in R's order", {
  after <- function(n, a) {
    total <- 0
    for (k in seq_len(n)) total <- total + runif(1) * sum(a)
    total
  }
  sometimes <- function(a) {
    first <- if (runif(1) < 0.5) runif(1) + a else 0
    c(first, runif(1), a)
  }
  reversed <- function(a, b) b - 2 * a
  for_each_plan(expect_as_replayed(1:6, function(i) {
    list(
      after(i %% 3, rnorm(40)), sometimes(runif(1)), reversed(runif(1), runif(1)),
      (function(a) 0)(runif(1)), i > 2 && runif(1) < 0.5, cor(runif(5), rnorm(5)),
      replace(runif(3), 2, runif(1)), runif(1) - runif(1)
    )
  }))
})

test_that("closures keep their variables after their call has returned", {
  counter <- function(n) function() n <<- n + 1
  either <- function(i) {
    made <- counter(i)
    if (i > 2) {
      return(made)
    }
    made
  }
  twice <- function(f) {
    (function(g) g())(f)
    f()
  }
  expect_as_in_r(1:4, function(i) {
    a <- counter(i)
    b <- counter(10)
    kept <- NULL
    (function() kept <<- counter(2 * i))()
    parts <- list(step = counter(0))
    for (k in seq_len(i)) a() + parts$step()
    c(a(), b(), b(), kept(), kept(), parts$step(), either(i)(), twice(counter(i)))
  })
})
