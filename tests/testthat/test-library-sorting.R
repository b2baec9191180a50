test_that("sort(), order() and rank() treat ties, NA, names and strings as R does", {
  skip_without_device()
  expect_as_in_r(awkward_vectors, function(x) {
    words <- c("b", "a", "D")[x %% 3 + 1]
    list(
      sort(x), sort(setNames(x, letters[seq_along(x)]), decreasing = TRUE), order(words, -x),
      rank(x), rank(words, na.last = "keep", ties.method = "min"), is.unsorted(x)
    )
  })
})

test_that("ties are not broken at random, not even once for all tasks", {
  skip_without_device()
  expect_task_refused(function(x) rank(x, ties.method = "random"), "at random")
  expect_task_refused(function(x) x + rank(c(1, 1), ties.method = "random"), "random")
})
