skip_without_device()

test_that("c() finds R's type and names", {
  cases <- cases_of(
    x = list(c(a = 1, 2), 3L, NULL, c(TRUE, NA, FALSE), numeric()), n = c(1L, 2L, 3L, 0L, 1L)
  )
  expect_cases_as_in_r(
    cases,
    c(x), c(x, n), c(x, NULL, TRUE), c(k = x), c(k = x, n = n), c(x, use.names = FALSE),
    c(list(n, b = x), recursive = TRUE), append(x, 9L, n), c(n, "z"), c(n > 1, "z")
  )
})

test_that("c() joins factors, strings and lists as R does", {
  cases <- cases_of(f = list(factor(c("u", "v")), factor("w")), s = list("a", c("b", NA)), n = 1:2)
  expect_cases_as_in_r(
    cases,
    c(f, factor("v")), c(f, n), c(s, NA, "k"), c(s, 1.5), c(list(a = s), b = n), c(list(n), list(s))
  )
})
