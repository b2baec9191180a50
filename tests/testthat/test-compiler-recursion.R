test_that("recursion goes as deep as each task needs", {
  fibonacci <- function(n) if (n < 2) n else fibonacci(n - 1) + fibonacci(n - 2)
  divisor <- function(a, b) if (b == 0) a else Recall(b, a %% b)
  is_even <- function(n) if (n == 0) TRUE else is_odd(n - 1)
  is_odd <- function(n) if (n == 0) FALSE else is_even(n - 1)
  ackermann <- function(m, n) {
    if (m == 0) n + 1 else ackermann(m - 1, if (n == 0) 1 else ackermann(m, n - 1))
  }
  steps <- function(n, taken = 0L) if (n <= 1) taken else steps(n / 2, taken + 1L)
  expect_cases_as_in_r(
    cases_of(n = c(0, 1, 7, 12)),
    fibonacci(n), divisor(n * 35, 84), is_even(n), ackermann(2, n), steps(10^n)
  )
})

test_that("vectors, lists and functions may be handed down and back", {
  quick <- function(x) {
    if (length(x) <= 1) {
      return(x)
    }
    c(quick(x[x < x[1]]), x[x == x[1]], quick(x[x > x[1]]))
  }
  area <- function(f, a, b, depth = 0) {
    middle <- (a + b) / 2
    if (abs(f(a) + f(b) - 2 * f(middle)) < 1e-3) {
      return(list(value = (b - a) * f(middle), depth = depth))
    }
    parts <- list(area(f, a, middle, depth + 1), area(f, middle, b, depth + 1))
    list(
      value = parts[[1]]$value + parts[[2]]$value, depth = max(parts[[1]]$depth, parts[[2]]$depth)
    )
  }
  expect_cases_as_in_r(
    cases_of(x = list(numeric(), 2, c(5, 1, 4, 1, 9, 2, 6), sin(1:40)), b = 1:4),
    quick(x), area(function(t) sin(t * b), 0, b),
    {
      moves <- 0
      hanoi <- function(n) {
        if (n > 0) {
          hanoi(n - 1)
          moves <<- moves + 1
          hanoi(n - 1)
        }
      }
      hanoi(b + 2)
      moves
    }
  )
})

test_that("a recursion draws what it draws in R", {
  family <- function(depth) {
    total <- runif(1)
    for (child in seq_len(rpois(1, 0.9))) total <- total + family(depth + 1) * rexp(1)
    total
  }
  walk <- function(at, n) if (abs(at) >= 3) n else walk(at + sample(c(-1, 1), 1), n + 1)
  task <- function(i) c(family(0), walk(0, 0), runif(1))
  local_quick_builds()
  set.seed(3)
  expected <- lapplyGpu(1:12, task, .replay = 1:12)
  for (plan in c("tasks", "groups", "pauses")) {
    withr::local_options(clmonte.plan = plan)
    set.seed(3)
    expect_equal(lapplyGpu(1:12, task), expected)
  }
})

test_that("an error deep in a recursion is the task's, and can be caught", {
  down <- function(n) if (n == 5) stop("five") else if (n == 0) 0 else down(n - 1) + 1
  cases <- cases_of(n = c(3, 9))
  expect_cases_as_in_r(cases, tryCatch(down(n), error = conditionMessage))
  expect_case_error(cases, down(n), "five")
})
