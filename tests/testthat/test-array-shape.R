skip_without_device()

test_that("attributes are set as in R", {
  expect_as_on_host(
    array_data,
    `dim<-`(x, 2:3), `dim<-`(m, NULL), `names<-`(i, c("a", "b")), unname(x), unname(m),
    `rownames<-`(k, 1:2), `colnames<-`(m, NULL), `length<-`(x, 8), drop(t(x))
  )
  expect_refused(
    array_data, "clmonte_shape",
    `dim<-`(m, c(5, 2)), `names<-`(q, 1:3), `dimnames<-`(k, list(1:3, NULL))
  )
  expect_identical(h(gnamestrip(g(array_data$m))), unname(array_data$m))
})

test_that("elements are rearranged as in R", {
  expect_as_on_host(
    array_data,
    t(m), t(x), t(m[0, ]), rev(x), rev(m), head(x, 2), tail(x, -2), head(m, 2), tail(m * 1, 1),
    tail(unname(m), 2), diff(x), diff(m), diff(x, 2, 3), rep(x, 2, each = 2), rep(q, times = q),
    rep(x, length.out = 8)
  )
})
