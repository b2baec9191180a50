skip_without_device()

test_that("diagonals are as in R", {
  expect_as_on_host(
    array_data,
    diag(m), diag(outer(x, x)), diag(unname(x)), diag(p, 2, 4), diag(q[1]),
    `diag<-`(m, 1:3), `diag<-`(k, 0.5)
  )
  expect_refused(array_data, "clmonte_error", `diag<-`(k, 1:3), diag(m, 2))
})

test_that("host arguments get base R's diag()", {
  expect_identical(diag(2), base::diag(2))
  expect_identical(list(diag(2, 1), diag(nrow = 1)), list(matrix(2), matrix(1)))
})
