skip_without_device()

values <- rbind(c(2, 7, 1, 8, 2, 8, 3, 5, 6), c(4, 0, NA, 1, 9, 5, 3, 3, 7))
group <- factor(rep(c("b", "a", "c"), 3))

test_that("oneway.test(), bartlett.test() and friedman.test() agree with R", {
  local_quick_builds()
  block <- rep(1:3, each = 3)
  expect_as_in_r(1:2, tolerance = 1e-9, function(i) {
    x <- values[i, ]
    list(
      oneway.test(x ~ group)[1:3], oneway.test(x ~ group, var.equal = TRUE)[1:3],
      bartlett.test(x, group)[1:3], friedman.test(x, group, block)[1:3]
    )
  })
})

test_that("a group needs two observations", {
  expect_case_error(
    cases_of(g = list(c(1, 1, 2, 2), c(1, 1, 1, 2))), bartlett.test(c(1, 4, 2, 8), g)$p.value,
    "at least 2 observations"
  )
})
