test_that("factors and tables have R's levels, counts and names", {
  skip_without_device()
  expect_as_in_r(awkward_vectors, function(x) {
    size <- factor(as.integer(x %% 3), levels = 2:0, labels = c("large", "small", "small"))
    list(
      factor(x), table(size, x > 2), tapply(x, size, max), cut(x, c(0, 2, 5)),
      tabulate(size, 3), ave(x, size)
    )
  })
})

test_that("the usual ways to read a table work", {
  skip_without_device()
  expect_as_in_r(list(c(3, 1, 3, 2), c(6, 6, 5, 5, 5)), function(x) {
    counts <- table(x)
    list(
      max(counts), names(which.max(counts)), sort(counts), counts["3"], prop.table(counts)
    )
  })
})

test_that("arguments of table() are not taken for variables", {
  skip_without_device()
  expect_task_refused(function(x) table(x, exclude = 1), "exclude")
})

test_that("tapply() gives a list where the results are not single values", {
  skip_without_device()
  g <- factor(c("a", "c", "a", "c", "c"), c("a", "b", "c"))
  expect_cases_as_in_r(
    cases_of(x = list(1:5, 5:1)), unlist(tapply(x, g, rev)), tapply(x, g, range),
    tapply(x, g, range)$c, tapply(x, g, sum, simplify = FALSE), tapply(x, g, sum, default = 0L),
    do.call(rbind, tapply(x, g, range))
  )
})
