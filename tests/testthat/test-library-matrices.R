test_that("matrices of any shape are made, turned and summed with their names", {
  skip_without_device()
  expect_as_in_r(list(c(2, 1, NA, 4, 7, 5), c(3, 5, 2, 8, 1, 9)), function(x) {
    m <- matrix(x, nrow = x[1], byrow = TRUE)
    rownames(m) <- letters[seq_len(x[1])]
    list(
      t(m), diag(m), diag(x[1]), rowSums(m), colMeans(m, na.rm = TRUE), upper.tri(m),
      outer(c(a = x[1], b = x[2]), 1:3), sweep(m, 1, rowSums(m), "/")
    )
  })
})
