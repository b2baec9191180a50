test_that("equal values are found as in R, where NA and NaN differ", {
  skip_without_device()
  expect_as_in_r(awkward_vectors, function(x) {
    list(
      unique(x), match(x, c(2, NA, 3)), setdiff(1:5, x), intersect(1:3, x),
      c("2", "two") %in% x, rle(setNames(x > 2, letters[seq_along(x)]))
    )
  })
})

test_that("intersect() gives what R gives where only some tasks have NULL", {
  expect_cases_as_in_r(cases_of(x = list(NULL, 1:2)), intersect(x, 2:3), intersect(2:3, x))
})
