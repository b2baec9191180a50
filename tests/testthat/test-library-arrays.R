skip_without_device()

labelled <- function(x) {
  `dimnames<-`(x, list(p = c("a", "b"), q = NULL, r = letters[seq_len(dim(x)[[3]])]))
}
cubes <- cases_of(A = list(array(sin(1:24), 2:4), array(cos(1:20), c(2, 5, 2))), k = 1:2)
named_cubes <- lapply(cubes, function(case) list(A = labelled(case$A), k = case$k))

test_that("arrays are made, subscripted and replaced in any number of dimensions", {
  expect_cases_as_in_r(
    cubes,
    A[k, 2, 2], A[, , k], A[-k, , , drop = FALSE], A[, c(TRUE, FALSE), -k], A[[1, k, 2]],
    A[cbind(k, 1:2, 2)], `[<-`(A, 1, , k, value = 0), `[[<-`(A, 1, k, 2, value = NA),
    array(k * 1:5, c(2, k, 3, 2))[, , 2, ], drop(A[, k, , drop = FALSE]), slice.index(A, c(1, 3)),
    which(A > 0.5, arr.ind = TRUE)
  )
  expect_cases_as_in_r(named_cubes, A["b", , ], A[, k, "a"], A[k, 1, 2, drop = FALSE], A * k > 1)
  expect_case_error(cubes, A[1, 1, 3], "subscript out of bounds")
  expect_case_error(cubes, A[k, 1], "incorrect number of dimensions")
})

test_that("functions work along any margins", {
  expect_cases_as_in_r(
    cubes,
    aperm(A), apply(A, c(3, 1), sum), apply(A, 3, function(m) m[1, ]), apply(A, 1:2, range),
    rowSums(A, dims = 2), colMeans(A), sweep(A, c(1, 3), A[, 1, ]), outer(A[, , 1], 1:2),
    sapply(1:2, function(j) A[, , j] * k, simplify = "array"), kronecker(diag(2), A[, , k])
  )
  expect_cases_as_in_r(
    named_cubes,
    aperm(A, c("r", "p", "q")), apply(A, c("p", "r"), max), proportions(abs(A), 3)
  )
})

test_that("tables have any number of dimensions", {
  cases <- cases_of(
    x = list(c(1, 2, 2, 1, 3), c(4, 4, NA, 1)), g = list(c("a", "b", "b", "a", "a"), rep("b", 4))
  )
  expect_cases_as_in_r(
    cases,
    table(x, g, big = x > 1), margin.table(table(x, g, x > 1), c(1, 3)),
    addmargins(table(x, g, x > 1), 2), tapply(x, list(g, x > 1, x > 2), sum)
  )
})
