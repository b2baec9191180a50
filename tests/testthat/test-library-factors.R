skip_without_device()

test_that("levels are reordered and crossed, and NA may be one", {
  expect_cases_as_in_r(
    cases_of(d = list(survey(11), survey(20)), k = 1:2),
    gl(k, 2), relevel(d$g, "v"), interaction(d$g, d$s), table(d$y > 0.5, useNA = "ifany"),
    tapply(c(2, 4, 6, 8) * k, factor(c(1L, 1L, NA, NA) * k, exclude = NULL), mean)
  )
})
