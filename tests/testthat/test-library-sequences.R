skip_without_device()

test_that("`:` counts either way, from and to any number", {
  cases <- cases_of(a = c(1, 5, 0.5, 1, -2, 3e9, 1), b = c(4, 2, 3, 2.9999999, -2, 3e9 + 1, 0))
  expect_cases_as_in_r(cases, a:b)
  expect_cases_as_in_r(cases_of(n = c(3, 0, 2.5)), 1:n, seq_len(n), seq(n), n:1, seq(2, n))
})

test_that("seq() gives R's values and types", {
  expect_cases_as_in_r(
    cases_of(a = c(1, 0, 2, 5), b = c(10, 1, 2, -1), by = c(3, 0.1, 1, -2), n = c(4L, 11L, 1L, 0L)),
    seq(a, b, by), seq(a, b, length.out = n), seq(a, by = by, length.out = n),
    seq(to = b, length.out = n), seq(a, length.out = n), seq(length.out = n),
    seq(0L, n, by = 2L), seq(0L, n, by = 2), seq(n, by = 2L, length.out = 3),
    seq(1L, n, length.out = 2L), seq.int(a, b, by), seq.int(a, b, length.out = n),
    seq(along.with = numeric(n)), sequence(c(n, 2))
  )
  expect_case_error(cases_of(by = c(1, -1)), seq(1, 5, by), "wrong sign")
})

test_that("rep() repeats as R does", {
  cases <- cases_of(x = list(c(a = 1, b = 2), 5L, numeric(), c(TRUE, NA, FALSE)), n = c(2, 0, 3, 1))
  expect_cases_as_in_r(
    cases,
    rep(x, n), rep(x, each = n), rep(x, each = 2, times = n), rep(x, length.out = n),
    rep(x, seq_along(x)), rep(c("u", "v"), c(n, 1)), rep_len(1:2, n), rep(factor(c("k", "l")), n)
  )
})
