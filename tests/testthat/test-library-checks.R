skip_without_device()

cases <- cases_of(k = 1:2, word = c("me", "sd"))
square <- function(k) matrix(c(3, 1, k, 3), 2)

test_that("the usual checks of arguments give R's answers", {
  expect_cases_as_in_r(
    cases,
    isSymmetric(square(k)), isSymmetric(`rownames<-`(square(k), 1:2), check.attributes = FALSE),
    isTRUE(all.equal(c(a = k), 1, check.names = FALSE)), methods::is(k, "numeric"),
    match.arg(c(word, "x", "su"), c("mean", "sd", "sum"), several.ok = TRUE),
    inherits(y ~ x, "formula"), is.vector(k, "numeric"), attributes(square(k)), is.environment(k),
    cov.wt(square(k), c(1, k), cor = TRUE), sub("e", "ea", word), is.na(list(a = k, b = NA)),
    determinant(square(k) - 4), zapsmall(c(k, 1e-9, pi)), max.col(square(k + 2), "last")
  )
})

test_that("an option is read anew for every call", {
  scaled <- function(i) i * getOption("clmonte.test_scale", 2)
  expect_identical(sapplyGpu(1:2, scaled), c(2, 4))
  withr::local_options(clmonte.test_scale = 5)
  expect_identical(sapplyGpu(1:2, scaled), c(5, 10))
})
