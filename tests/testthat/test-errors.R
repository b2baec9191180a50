test_that("errors carry their classes, and show any text as it is", {
  error <- expect_error(abort("example", "saw `{x}` and 100%.", c("{.code one}", "two")))
  expect_s3_class(error, c("clmonte_example", "clmonte_error", "error", "condition"), exact = TRUE)
  expect_identical(
    strsplit(conditionMessage(error), "\n")[[1]],
    c("saw `{x}` and 100%.", paste(cli::symbol$info, c("{.code one}", "two")))
  )
})

test_that("errors name the public function at fault, from R and from C++", {
  culprit <- function(expr) conditionCall(tryCatch(expr, error = identity))
  expect_identical(culprit(h(g("a"))), quote(g()))
  expect_identical(culprit(lapply(1, function(i) createStreamsCpu(-i))), quote(createStreamsCpu()))
  skip_without_device()
  expect_identical(culprit(h(vclVector(0, 2^50))), quote(vclVector()))
})
