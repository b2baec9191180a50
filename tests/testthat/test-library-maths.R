skip_without_device()

numbers <- cases_of(
  x = list(c(a = -7.5, b = 2.5, c = NA, d = 0), c(-7L, 3L, NA), c(TRUE, FALSE), numeric(), Inf),
  y = list(2, -2L, 3L, 1, -3)
)

test_that("elementwise functions keep R's values, types and names", {
  expect_cases_as_in_r(
    numbers,
    x %% y, x %/% y, sign(x), trunc(x), abs(x), round(x), round(x / 3, 2), signif(x * 7L, 1),
    log(abs(x), abs(y) + 1), pmin(x, y), pmax(x, y, 0L, na.rm = TRUE), x^y, xor(x, y),
    bitwAnd(as.integer(x), 6L), bitwXor(y + 0, 5), bitwOr(as.integer(y), 8L)
  )
})

test_that("running totals and differences are R's", {
  expect_cases_as_in_r(
    numbers,
    cumsum(x), cumprod(x), cummax(x), cummin(x), diff(x), diff(x, 2), diff(x, differences = 2),
    diff(cbind(seq_along(x), y)), findInterval(x, c(-1, 0, 3)),
    findInterval(x, c(0, 2.5), rightmost.closed = TRUE)
  )
})
