skip_without_device()

cases <- cases_of(d = list(survey(11), survey(40)), k = 2:3)
weights <- data.frame(id = c(9:3, 15L, 4L), w = 1:9 / 2)

test_that("transform(), within() and subset() compute among the columns", {
  expect_cases_as_in_r(
    cases,
    transform(d[4:5], z = x / y, x = -x), subset(d, x > 0, c(id, x:y))$y, within(d[c(1, 4, 5)], {
      z <- x * k
      w <- z + id
      rm(y)
    }), duplicated(d[1:2])
  )
  expect_case_refused(cases, within(d, if (k > 2) z <- 1), "same variables on every path")
})

test_that("merge() gives R's rows in R's order", {
  expect_cases_as_in_r(
    cases,
    merge(d[c(1, 4)], weights), merge(d[c(1, 4)], weights, all = TRUE, sort = FALSE),
    merge(data.frame(g = gl(3, 2), k), data.frame(h = gl(2, 1), k), by.x = "g", by.y = "h")
  )
  expect_case_error(cases, merge(d, weights, by = "none"), "uniquely valid column")
})
