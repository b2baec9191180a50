skip_without_device()

task_of <- function(...) eval(str2lang(paste0("function(i) {", ..., "}")), globalenv())

test_that("recursion needs no stack where it ends the same way in every task", {
  power <- function(x, n) if (n == 0) 1 else x * power(x, n - 1)
  anonymous <- function(x, n) if (n == 0) x else n + Recall(x, n - 1)
  expect_as_in_r(1:3, function(i) c(power(i, 12), anonymous(i, 4)))
  expect_equal(explainGpu(1:3, function(i) power(i, 12))$scratch_bytes, 0)
  endless <- function(x) endless(x + 1)
  expect_error(sapplyGpu(1:3, endless), "at most 5,000 deep", class = "clmonte_unsupported")
})

test_that("calls that multiply without bound are refused", {
  skip_on_cran()
  wide <- function(x, f, n) {
    if (n == 0) f(x) else wide(x, function(y) f(y), n - 1) + wide(x + 1, f, n - 1)
  }
  expect_error(explainGpu(1:3, function(i) wide(i, sqrt, 40)), class = "clmonte_unsupported")
  expect_as_in_r(1:3, function(i) wide(i, sqrt, 8))
})

test_that("code that is nested too deep is refused", {
  sum_of <- function(n) task_of(paste(rep("i", n), collapse = " + "))
  expect_as_in_r(1:2, sum_of(200))
  expect_error(explainGpu(1:2, sum_of(3000)), "nested more than", class = "clmonte_unsupported")
  cases <- function(n) task_of("switch(i, ", paste(seq_len(n), collapse = ", "), ")")
  expect_as_in_r(c(1, 150), cases(150))
  expect_error(explainGpu(1:3000, cases(3000)), "nested more than", class = "clmonte_unsupported")
  wrapped <- task_of("x <- NULL; while (runif(1) < 0.5) x <- list(x, x); x")
  expect_error(explainGpu(1:2, wrapped), class = "clmonte_unsupported")
})

# Each of these would pass the limit on the size of a task if the work grew exponentially.
test_that("deeply nested loops compile", {
  depth <- 10
  opening <- sprintf("s%1$d <- 0L; for (k%1$d in seq_len(i)) {", seq_len(depth))
  closing <- sprintf("s%1$d <- s%1$d + s%2$d / 2; x <- c(x[1], k%1$d) }", depth:1, depth:1 + 1)
  expect_as_in_r(1:2, task_of(
    "x <- NULL; s11 <- 1;", paste(c(opening, closing), collapse = "\n"), "; c(s1, x)"
  ))
})

test_that("chains of shifted vectors and of branches give kernels of linear size", {
  size <- function(n, step) {
    nchar(explainGpu(1:2, task_of("x <- runif(5000);", strrep(step, n), "sum(x)"))$kernel)
  }
  for (step in c("x <- x[-1] + rev(x)[-1];", "if (runif(1) < x[1]) x[2] <- x[3] + i;")) {
    expect_lt(size(120, step), 4 * size(40, step))
  }
})
