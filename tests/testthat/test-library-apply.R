skip_without_device()

vectors <- cases_of(x = list(c(a = 1, b = 2, c = 4), c(5L, 6L), 7), n = c(2, 3, 1))

test_that("nested sapply(), vapply(), mapply() and replicate() simplify as in R", {
  expect_cases_as_in_r(
    vectors,
    sapply(x, function(v) v * 2L), sapply(x, function(v) c(lo = v, hi = 9)),
    sapply(x, function(v) c(k = v)), sapply(x, rep, n), sapply(c("u", "v"), function(s) n),
    sapply(list(p = x, q = n), sum), sapply(x, function(v) if (v > 2) "big" else "small"),
    vapply(x[-1], function(v) v > 2, NA), vapply(x, function(v) c(v, 1L), c(s = 0, t = 0))
  )
  expect_cases_as_in_r(
    vectors,
    mapply(function(a, b) a + b, x, seq_along(x)), mapply(function(a, b) c(a, b), b = x, a = n),
    mapply(function(a, p) a^p, x, MoreArgs = list(p = n)), replicate(n, x),
    sapply(1:n, function(i) sapply(1:2, function(j) i * j)), Map(`+`, list(u = x, v = 1), n),
    sapply(list(x, n), range, simplify = FALSE)
  )
  ragged <- function(n) sapply(1:n, seq_len)
  expect_error(lapplyGpu(1:2, ragged), "same number of values", class = "clmonte_task")
})

test_that("apply() goes over rows, columns and cells as in R", {
  cases <- cases_of(m = list(matrix(1:6, 2, dimnames = list(c("a", "b"), NULL)), matrix(0.5, 1, 2)))
  expect_cases_as_in_r(
    cases,
    apply(m, 1, sum), apply(m, 2, range), apply(m, 1, cumsum), apply(m, 2, function(v) v * 2),
    apply(m, 1:2, function(v) v > 2), apply(m, 2, which.max), apply(m, 1, mean, trim = 0.5)
  )
})

test_that("Reduce() and its kin work as in R", {
  expect_cases_as_in_r(
    vectors,
    Reduce(`-`, x), Reduce(`-`, x, 10, right = TRUE), Reduce(`+`, x, accumulate = TRUE),
    Reduce(`-`, x, 0, right = TRUE, accumulate = TRUE), Reduce(`+`, x[-1]),
    Reduce(c, list(x, n, NULL)), Filter(function(v) v > 1, x),
    Filter(Negate(is.null), list(n, NULL)),
    Position(function(v) v > 4, x), Find(function(v) v < 6, x, right = TRUE)
  )
})

test_that("apply() names its rows only if all the results agree on the names", {
  skip_without_device()
  labels <- list(NULL, c("x", "y", "z"))
  titled <- matrix(1, 2, 3, dimnames = list(row = c("a", "b"), column = labels[[2]]))
  expect_cases_as_in_r(
    cases_of(m = lapply(list(c(1, 9, 2, 8, 3, 7), 1:6 + 0), matrix, 2, dimnames = labels)),
    apply(m, 1, sort), apply(m, 1, rev), apply(m, 2, range), apply(titled * m, 1, cumsum),
    apply(titled * m, 2, function(x) unname(x))
  )
})
