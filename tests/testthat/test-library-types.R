skip_without_device()

test_that("types are tested and converted as in R, even where they depend on the task", {
  expect_cases_as_in_r(
    cases_of(x = list(c(a = 1.7, b = NA, c = -2.5), 0:2, c(TRUE, NA), NULL, matrix(1:4, 2))),
    c(is.null(x), is.numeric(x), is.integer(x), is.logical(x), is.vector(x), is.atomic(x)),
    c(typeof(x), mode(x), class(x)), inherits(x, "matrix"), as.integer(x), as.logical(x),
    as.numeric(x), as.vector(x), anyNA(x), isTRUE(x[1]), identical(x, 0:2), length(x),
    identical(list(x, 1), list(0:2, 1)), identical(x, unname(x))
  )
})

test_that("strings and factors are converted as in R", {
  cases <- cases_of(
    s = list(c("1.5", "a", NA), c("TRUE", "7")), n = c(3, 0),
    f = list(factor(c(10, 5, NA)), factor("T"))
  )
  expect_cases_as_in_r(
    cases,
    as.numeric(s), as.integer(s), as.logical(s), as.integer(f), as.character(f), as.logical(f),
    as.numeric(as.character(f)), as.character(n > 1), as.character(n / 7), class(f),
    numeric(n), character(n), vector("logical", n), as.numeric(list(n, 2L)), identical(s, "a")
  )
})

test_that("integers overflow to NA, and large doubles don't become integers", {
  expect_cases_as_in_r(
    cases_of(i = c(.Machine$integer.max, -.Machine$integer.max, 5L), x = c(3e9, -0.5, NaN)),
    i + 1L, i - 1L, i * 2L, -i, i %/% 0L, as.integer(x), sum(c(i, i)), cumsum(c(i, 1L, -5L)),
    mean(c(i, i)), isTRUE(all.equal(x, x + 1e-9)), isTRUE(all.equal(i, 5.001))
  )
})
