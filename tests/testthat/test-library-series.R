test_that("filter(), embed() and approx() agree with R", {
  skip_without_device()
  cases <- cases_of(
    x = list(c(2, 7, 1, 8, 3), c(4, NA, 6, 1, 9, 5), c(3, 1, 2)), w = list(0.5, c(1, 2), 3:1 / 4),
    at = list(c(0, 1, 1.5, 5, 6), c(NA, 3), 2.25)
  )
  expect_cases_as_in_r(
    cases, stats::filter(x, w), stats::filter(x, w, sides = 1, circular = TRUE),
    stats::filter(x, w, "rec", init = rev(w)), embed(x, length(w)),
    approx(rev(seq_along(x)), seq_along(x)^2, at), approx(1:3, w[1] * c(3, 1, 2), at, rule = 2:1)$y
  )
})
