skip_without_device()

said <- function(code) tryCatch(if (is.null(code)) "null" else "quiet", warning = conditionMessage)
warns <- function(code) tryCatch(is.null(code), warning = function(w) TRUE)
cases <- cases_of(x = list(c(2, 2, 2, 2), c(1, 5, 2), numeric()), k = 1:3, s = c("1", "a", "NA"))

test_that("summaries, bindings and assignments give R's warnings", {
  expect_cases_as_in_r(
    cases,
    said(max(x)), said(range(x)), said(cor(x, seq_along(x))), said(cbind(1:4, x)), said(any(x)),
    said(as.numeric(s)), said(cumsum(rep(1000000000L, k))), said(pmin(1:4, x)),
    said(replace(1:6, 1:4, seq_len(k))), said(replace(factor("a"), 1, s)), said(matrix(k + 1:5, 2)),
    said(mapply(`+`, 1:4, seq_len(k))), warns(pbinom(1, k / 2, 0.5)), warns(dpois(k / 2, 1)),
    warns(matrix(seq_len(k), 2, 2)), said(1:k * 1i + 1:2)
  )
})

test_that("the library's own calls of those functions don't warn", {
  expect_cases_as_in_r(
    cases,
    said(quantile(x)), said(which.max(x)), said(table(x)), said(median(x)), said(sort(x)),
    said(tabulate(x)), said(var(x)), said(scale(x)), said(rank(x)), said(outer(x, 1:2))
  )
})
