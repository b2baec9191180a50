skip_without_device()

vectors <- list(
  c(a = 1.5, b = NA, c = 3, d = -4), c(5, 6), c(z = 7), numeric(), c(1L, u = NA, 3L), NULL
)

test_that("every kind of numeric subscript selects what R selects", {
  subscripts <- list(2, c(3, 1, 1), 0, c(0, 2), NA_real_, c(1, 9), -1, c(-1, -9, 0), 1.9, -0.5, 4L)
  grid <- expand.grid(x = vectors, i = c(subscripts, list(integer(), NULL, -1.5, Inf)))
  expect_cases_as_in_r(cases_of(x = grid$x, i = grid$i), x[i])
})

test_that("logical and character subscripts select what R selects", {
  grid <- expand.grid(x = vectors, i = list(TRUE, c(TRUE, FALSE), NA, logical(), !logical(6)))
  keys <- list("a", c("d", "zz"), NA_character_, "", character(), c("z", "z"))
  cases <- cases_of(x = grid$x, i = grid$i, key = rep_len(c(keys, "u"), 30))
  expect_cases_as_in_r(cases, x[i], x[key], x[x > 2], x[!is.na(x)], x[], x[c(TRUE, NA)], x[NULL])
})

test_that("fixed subscripts, head, tail and rev work on any length", {
  expect_cases_as_in_r(
    cases_of(x = vectors, n = c(2, -1, 0, 3, 9, 1)),
    x[-1], x[-length(x)], x[c(-1, -2)], x[2:3], x[length(x)], head(x, n), tail(x, n), rev(x),
    head(x, -1), tail(x, 1)
  )
})

test_that("matrices are subscripted, and drop, as in R", {
  named <- matrix(1:6, 2, dimnames = list(c("a", "b"), c("x", "y", "z")))
  cases <- cases_of(
    m = list(named, matrix(1:12 / 2, 4), matrix(1:4, 2, dimnames = list(NULL, c("u", "v")))),
    i = list(2, c(1, 3), -1), j = list(c(3, 1), 2, 0)
  )
  expect_cases_as_in_r(
    cases,
    m[i, ], m[, j], m[i, j], m[i, j, drop = FALSE], m[2, 2], m[[2, 1]], m[3], m[m > 2]
  )
  expect_cases_as_in_r(
    cases,
    m[m[, 1] > 1, ], m[c(1, NA), 1], m[cbind(c(2, 1, 0, NA), c(1, 2, 1, 1))], m[, -1], head(m, 1),
    m[-1, , drop = FALSE]
  )
  expect_cases_as_in_r(
    cases_of(m = list(named, named * 2L), row = c("a", "b")),
    m[row, ], m[row, "y"], m[, c("z", "x")], m[cbind(row, "z")], m[[row, "x"]]
  )
})

test_that("factors and strings keep their labels", {
  cases <- cases_of(
    f = list(factor(c("u", "v", NA, "u")), factor(c(a = "w", b = "k"))),
    s = list(c("p", NA, "q"), c(k = "r")), i = list(c(2, 5), -1)
  )
  expect_cases_as_in_r(cases, f[i], f[[1]], s[i], s[[1]], c(10, 20)[f], rev(f), s[s == "p"])
})

test_that("bad subscripts stop the task that has them", {
  cases <- cases_of(x = list(1:3, 1:2), i = list(c(1, 2), c(-1, 2)))
  expect_case_error(cases, x[[3]], "out of bounds")
  expect_case_error(cases, x[i], "mixed with negative")
  expect_case_error(cases, cbind(x)[3, 1], "out of bounds")
})

test_that("`drop` drops a factor's levels, and a part keeps its contrasts and its one dimension", {
  f <- factor(c("a", "b", "c"))
  contrasts(f) <- "contr.sum"
  one_way <- array(1:3, 3, list(side = c("a", "b", "c")))
  expect_cases_as_in_r(
    cases_of(k = 2:3), f[1:k, drop = TRUE], f[-k][, drop = TRUE], f[k, drop = FALSE], one_way[1:k]
  )
})

test_that("a captured array of three dimensions takes subscripts and a matrix of them", {
  local_quick_builds()
  cube <- array(1:8, c(2, 2, 2))
  expect_as_in_r(1:2, function(i) c(cube[i, 1, 2], cube[cbind(i, 1, 2)]))
})
