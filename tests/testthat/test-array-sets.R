skip_without_device()

set_data <- c(array_data, list(
  v = c(2, NaN, 0, NA, 2, -0, Inf, NA, NaN, 7), holes = matrix(c(1, NA, 1, 4, 5, 4), 3)
))

test_that("distinct values are R's, with NA apart from NaN", {
  expect_as_on_host(
    set_data,
    unique(v), unique(x), unique(empty), unique(holes), duplicated(v),
    duplicated(v, fromLast = TRUE), duplicated(v, incomparables = 2), anyDuplicated(v),
    anyDuplicated(q), anyDuplicated(v, fromLast = TRUE)
  )
})

test_that("values are matched in tables from either side", {
  expect_as_on_host(
    set_data,
    match(v, c(7, 2, 2)), match(v, v), match(v, c(NA, 0), nomatch = 0), i %in% 1:5,
    c(7, 8) %in% v, match(i, c("2", "3")), v %in% NULL, empty %in% v
  )
})

test_that("rowsum() adds by group", {
  expect_as_on_host(
    set_data,
    rowsum(m, c("b", "a", "b")), rowsum(m, p, reorder = FALSE), rowsum(x, gl(2, 3), na.rm = TRUE)
  )
  expect_refused(set_data, "clmonte_shape", rowsum(m, 1:2))
})

test_that("missing values are dropped or refused", {
  expect_as_on_host(set_data, c(na.omit(x)), na.omit(holes)[, 1:2], na.omit(q), na.fail(q))
  expect_refused(set_data, "clmonte_argument", na.fail(x))
})
