skip_without_device()

test_that("names are set, and passed on, as in R", {
  cases <- cases_of(
    x = list(c(a = 1, b = 2), c(3, 4, 5, 6), numeric()), y = list(1, c(p = 1, q = 2), 2),
    labels = list(c("u", "v"), "w", NULL)
  )
  expect_cases_as_in_r(
    cases,
    names(x), setNames(x, labels), setNames(x, seq_along(x)), unname(x), x + y, y * x, -x, x > y,
    exp(x), is.na(x), !x, c(NROW(x), NCOL(x)), nrow(x), attr(x, "names")
  )
})

test_that("dimensions and their names are set, and passed on, as in R", {
  cases <- cases_of(
    m = list(matrix(1:4, 2, dimnames = list(c("a", "b"), NULL)), matrix(1:6, 3)),
    f = list(factor(c("u", "v")), factor(c("w", "k", "w")))
  )
  expect_cases_as_in_r(
    cases,
    dim(m), dimnames(m), rownames(m), `colnames<-`(m, c("x", "y")), `rownames<-`(m, NULL),
    `dim<-`(m, NULL), `dim<-`(m, rev(dim(m))), m * m[, 1], m > 2, unname(m),
    `levels<-`(f, c("one", "one")), nlevels(f)
  )
  expect_case_error(cases, m + matrix(0, 2, 2), "non-conformable")
})
