test_that("equal values are found as in R, where NA and NaN differ", {
  skip_without_device()
  expect_as_in_r(awkward_vectors, function(x) {
    list(
      unique(x), match(x, c(2, NA, 3)), setdiff(1:5, x), intersect(1:3, x),
      c("2", "two") %in% x, rle(setNames(x > 2, letters[seq_along(x)]))
    )
  })
})
