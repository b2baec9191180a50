skip_without_device()

numbers <- cases_of(x = list(
  c(a = 2.5, b = NA, c = -1, d = 2.5), c(3L, -1L, 8L, 0L, 4L), c(TRUE, NA), numeric(), NA_integer_,
  c(Inf, -Inf), NULL
))

test_that("summaries handle NA, empty vectors and every type as R does", {
  expect_cases_as_in_r(
    numbers,
    sum(x), sum(x, 1L, na.rm = TRUE), prod(x), prod(x, na.rm = TRUE), min(x), max(x, na.rm = TRUE),
    max(x, 0L), range(x, na.rm = TRUE), range(x, finite = TRUE), any(x > 2), all(x > -2),
    any(x > 9, na.rm = TRUE), all(x > 0, TRUE, na.rm = TRUE), mean(x + 0), max(length(x), 2.5),
    mean(x + 0, na.rm = TRUE), mean(x + 0, trim = 0.2), weighted.mean(x, seq_along(x), na.rm = TRUE)
  )
})

test_that("which() and its kin give R's positions and names", {
  expect_cases_as_in_r(numbers, which(x > 0), which(is.na(x)), which.max(x), which.min(x))
  cases <- cases_of(m = list(matrix(1:6, 2), matrix(c(9, NA, 1, 4), 2, dimnames = list(1:2, NULL))))
  expect_cases_as_in_r(cases, which(m > 3, arr.ind = TRUE), which(m > 99, arr.ind = TRUE))
})

test_that("summaries of strings are refused", {
  expect_case_refused(cases_of(s = c("a", "b")), max(s, "c"), "needs numbers")
})
