skip_without_device()

cases <- cases_of(d = list(survey(11), survey(40)), v = list(sin(1:6), cos(1:6)))
thirds <- gl(3, 2)

test_that("aggregate() takes a formula or a list of groups", {
  expect_cases_as_in_r(
    cases,
    aggregate(cbind(x, y) ~ g + s, data = d, FUN = max), aggregate(v, list(thirds), sd),
    aggregate(x ~ id, d, function(u) c(m = mean(u), n = length(u)), subset = id > 2)
  )
})

test_that("by(), split() and their kin take groups that depend on the task", {
  expect_cases_as_in_r(
    cases,
    by(d, d$s, function(part) mean(part$x)), do.call(rbind, by(v, thirds, range)),
    sapply(split(d$x, d$id), sum), rowsum(d$x, d$s), xtabs(~ g + s, d)
  )
})
