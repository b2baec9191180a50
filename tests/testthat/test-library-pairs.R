skip_without_device()

test_that("dist() and combn() agree with R", {
  cases <- cases_of(x = list(c(2, 7, 1, 8), c(4, 0, 6, 1, 9, 5, 3, 3)), k = 1:2)
  expect_cases_as_in_r(
    cases, min(dist(x)), c(dist(matrix(x, ncol = 2), "man")), sum(dist(x) < 3),
    as.matrix(dist(matrix(x, ncol = 2))^2), combn(x[1:4], 2), combn(x[1:4], 3, sum),
    combn(5, 2, function(at) x[at] * k), combn(c(a = k, b = 2, c = 3), 2, simplify = FALSE)
  )
  expect_case_refused(cases, 2 * dist(x), "can't return a whole")
})
