skip_without_device()

cases <- cases_of(x = list(sin(1:12), cos(1:35)), k = 2:3)

test_that("cut() spells the labels of breaks that depend on the task", {
  expect_cases_as_in_r(
    cases,
    cut(x, k), cut(x / 100 + 7, 4), cut(rep(k, 2), 2), cut(x, c(-Inf, x[1], Inf), right = FALSE),
    unname(coef(lm(x ~ cut(x, 3)))),
    c(a = 1, table(cut(x * 1e4, quantile(x * 1e4), include.lowest = TRUE))),
    levels(cut(k, c(0, 1e-5 * k, 0.1235, 0.125 * k, 1.005, 2.345, 999.5, 1250 * k, Inf)))
  )
})

test_that("hist() counts a value on a break as R does", {
  expect_cases_as_in_r(
    cases,
    hist(x, seq(-1, 1, 0.5), plot = FALSE)[1:4],
    hist(c(0, 1, 1, k, 3), 0:3, right = FALSE, plot = FALSE)$counts
  )
})

test_that("a label that a task can't spell still tells groups apart, but is never shown wrong", {
  local_quick_builds()
  close <- function(i) cut(1 + c(1, 2, 3, 9) * i / 1e7, 3)
  expect_as_in_r(1:2, function(i) as.integer(close(i)))
  expect_error(lapplyGpu(1:2, close), "can't spell", class = "clmonte_unsupported")
  expect_all(kinds_on(cases, nchar(levels(cut(x, 2))), cut(x, 2) == "(0,1]"), "refused")
})
