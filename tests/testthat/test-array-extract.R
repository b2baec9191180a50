skip_without_device()

test_that("every kind of subscript picks from a vector as in R", {
  expect_as_on_host(
    array_data,
    x[2:3], x[5:8], x[c(2, 9, NA, 0)], x[2.9], x[-0.5], x[0], x[NULL], x[NA], x[empty],
    x[-1], x[-6], x[-(1:2)], x[-(2:1)], x[c(-2, -9, 0)], x[c(TRUE, NA)], x[rep(TRUE, 8)],
    x[c("b", "z")], x[factor(c("u", "v"))], x[["c"]],
    x[p], x[q], x[-p], x[l], x[abs(i)], x[x > 1]
  )
})

test_that("and from a matrix", {
  expect_as_on_host(
    array_data,
    m[2, ], m[, 2], m[2, 3], m[1, , drop = FALSE], m[0, ], m[, 0], m[-1, c("D", "A")], m[p, q],
    m[l, ], m[5], m[[2, 2]], m[cbind(c(1, 3, 0, NA), c(2, 4, 1, 1))], m[cbind("a", "B")],
    m[cbind(p, p)], m[cbind(c(NA, 0), c(0, NA))]
  )
})

test_that("host subscripts on a long vector are expanded on the device", {
  expect_as_on_host(list(x = seq_len(100003)), x[c(-7, -2)], x[c(TRUE, FALSE, NA)])
})

test_that("bad subscripts are refused", {
  expect_refused(
    array_data, "clmonte_subscript",
    x[c(-1, 1)], x[i], x[list(1)], x[1, 2], x[[9]], m[4, 1], m["z", ], m[, q + 2], m[1, 2, 3],
    m[rep(TRUE, 4), ], m[cbind(4, 1)]
  )
})

test_that("a subscript is left as it was", {
  i <- c(2, 4)
  on_device <- g(i)
  expect_identical(h(g(1:5)[i]), h(g(1:5)[on_device]))
  expect_identical(list(i, h(on_device)), list(c(2, 4), c(2, 4)))
})

test_that("positions beyond 2^31 work", {
  skip_if_not(deviceHasDouble())
  expect_identical(h(gseq(1, 6e9)[c(5e9 + 1, 2)]), c(5e9 + 1, 2))
})
