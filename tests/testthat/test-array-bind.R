skip_without_device()

test_that("arrays are joined as in R", {
  expect_as_on_host(
    array_data,
    cbind(m, p), cbind(x, i, 7), cbind(1, k), cbind(matrix(1:4, 2), k), cbind(k, NULL, empty),
    cbind(empty, empty), rbind(m, z = 1:4), rbind(x, i), rbind(k, p, deparse.level = 0),
    c(x, i, z = 1), c(m), c(k, TRUE), c(u = p, v = 2L)
  )
  expect_refused(array_data, "clmonte_shape", cbind(k, m), rbind(k, m))
  expect_warning(cbind(g(1:3), 1:2), "not a multiple")
})
