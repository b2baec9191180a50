test_that("small arrays print as on the host, under a line that describes them", {
  skip_without_device()
  for (x in list(c(a = 1L, b = NA), logical(), matrix(1:4, 2, dimnames = list(r = 1:2, NULL)))) {
    printed <- capture.output(g(x))
    expect_match(printed[1], paste(typeof(x), "on context"))
    expect_identical(printed[-1], capture.output(x))
  }
})

test_that("large arrays print their corner", {
  skip_without_device()
  x <- matrix(1:3000, 100, dimnames = list(NULL, paste0("c", 1:30)))
  printed <- capture.output(g(x))
  expect_match(printed[1], "gmatrix: 100 x 30 integer")
  expect_identical(printed[-1], c(capture.output(x[1:10, 1:12]), "... and 2,880 more values"))
  expect_output(print(g(1:5000)), "100\n... and 4,900 more values", fixed = TRUE)
})
