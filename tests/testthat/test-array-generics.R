test_that("an error in an argument of a generic keeps its class", {
  fail <- function() stop(errorCondition("mine", class = "own_error"))
  calls <- alist(
    var(fail()), var(1:3, fail()), rowSums(fail()), which(fail()), solve(diag(2), fail()),
    outer(1, fail()), crossprod(fail()), diag(fail())
  )
  for (call in calls) expect_error(eval(call), "^mine$", class = "own_error")
})

test_that("arguments may still be missing, and are computed once", {
  expect_identical(diag(nrow = 2), base::diag(2))
  expect_equal(solve(diag(2, 2)), diag(0.5, 2))
  count <- 0
  expect_identical(var(c(1, 3) + (count <- count + 1)), 2)
  expect_identical(count, 1)
})

test_that("others can add methods to the generics", {
  outcome <- in_new_process({
    setClass("Pile", representation(size = "numeric"))
    setMethod("rowSums", "Pile", function(x, ...) x@size)
    list(rowSums(new("Pile", size = 7)), rowSums(diag(2)))
  })
  expect_identical(outcome, list(7, c(1, 1)))
})
