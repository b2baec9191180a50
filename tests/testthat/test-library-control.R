skip_without_device()

test_that("ifelse() has R's type, recycling and attributes", {
  cases <- cases_of(x = list(c(a = 1, b = NA, c = -1), c(2, 3), -1, numeric(), matrix(-1:2, 2), NA))
  expect_cases_as_in_r(
    cases,
    ifelse(x > 0, 1L, 0.5), ifelse(x > 0, x, NA), ifelse(x > 0, "up", "down"), ifelse(x, 1:2, 0L),
    ifelse(x > 2, "high", ifelse(x > 0, "low", NA)), ifelse(x[1] > 0, c(7, 8), FALSE),
    ifelse(c(TRUE, FALSE), x[1], 0L), ifelse(x > 9, stop("never"), 0)
  )
})

test_that("switch(), loops and arguments work on strings, factors and lists", {
  count <- function(a, ...) nargs() + ..1
  expect_cases_as_in_r(
    cases_of(key = c("a", "b", "z"), n = c(1, 2, 7)),
    switch(key,
      a = ,
      b = n,
      0L
    ),
    switch(n,
      "one",
      "two"
    ),
    count(1, n, 3),
    {
      if (n > 1) warning("ignored")
      hits <- 0
      for (label in factor(c("a", "z", "a"))) hits <- hits + (label == key)
      for (part in list(1:2, n)) hits <- hits + sum(part)
      hits
    }
  )
})

test_that("ifelse() takes NA from an empty branch, and fails on one that is NULL", {
  cases <- cases_of(test = c(TRUE, FALSE), no = list(NULL, numeric()))
  expect_cases_as_in_r(cases, ifelse(test, 1, no), ifelse(c(test, test), 1, no))
  expect_case_error(cases, ifelse(c(test, FALSE), 1, no), "length zero")
})
