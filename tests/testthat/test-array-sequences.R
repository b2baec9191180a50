skip_without_device()

test_that("gseq() is seq()", {
  cases <- list(
    list(1, 10), list(5), list(0), list(c(3, 4)), list(10, 1), list(1.5, 4), list(2, 11, 3),
    list(2L, 11L, 3L), list(0, 1, 0.1), list(1, 1, 1), list(0, 1, length.out = 7),
    list(length.out = 3), list(length.out = 0), list(along.with = c(5, 6)),
    list(0.5, by = 2, length.out = 3), list(to = 1, by = 0.1, length.out = 4)
  )
  for (case in cases) {
    sequence <- h(do.call(gseq, case))
    expect_equal(sequence, do.call(seq, case), tolerance = 1e-6)
    expect_type(sequence, typeof(do.call(seq, case)))
  }
  expect_identical(h(3 %to% 1), 3:1)
  expect_identical(type(gseq(1, 3, type = "s")), "single")
})

test_that("impossible sequences are refused", {
  expect_error(gseq(1, 5, -1), "`by`", class = "clmonte_argument")
  expect_error(gseq(NA, 5), "`from`", class = "clmonte_argument")
  expect_error(gseq(1, 5, 1, 5), "at most three", class = "clmonte_argument")
})
