skip_without_device()

series <- ts(c(1, 5, 2, 8), start = c(2000, 2), frequency = 4)

test_that("operations keep the attributes that R's keep", {
  cases <- cases_of(x = list(c(a = 1, b = 2), c(a = 5, b = 3)))
  marked <- structure(c(3, 1), unit = "m")
  expect_cases_as_in_r(
    cases, marked * x, x > marked, marked + c(x, x), -sqrt(marked / x), pmin(marked, x),
    dnorm(1:2, x), dnorm(1, marked * x), I(x)[2:1], sort(I(x)), I(x) > 1, t(marked * unname(x)),
    replace(marked, 3, x[1]), structure(x, n = 3, d = 1), attr(marked * x, "un"),
    isTRUE(all.equal(marked * 0 * unname(x), c(0, 0))),
    isTRUE(all.equal(structure(1, u = x[[1]]), structure(1, u = 1 + 1e-10))),
    is.vector(marked * x), identical(marked * unname(x), c(3, 1) * unname(x)),
    structure(unname(x), dimnames = list("r", NULL), dim = 1:2),
    data.frame(v = I(unname(x)))[2:1, ]
  )
})

test_that("a time series keeps its times", {
  expect_cases_as_in_r(
    cases_of(k = 1:2), series * k + series, series > k, is.na(series * k), diff(series * k, k),
    attr(na.omit(stats::filter(series, rep(1, k + 1))), "tsp"), cbind(1, series * k, series),
    cbind(a = series, b = k)[, 2], diff(cbind(a = series, b = k)), t(series * k)
  )
})

test_that("series of other times are refused, where R would align them", {
  local_quick_builds()
  later <- stats::lag(series, -2)
  refused <- "clmonte_unsupported"
  expect_error(sapplyGpu(1:2, function(i) sum(series * i < later)), "same times", class = refused)
  expect_error(sapplyGpu(1:2, function(i) cbind(a = series * i, later)), "times", class = refused)
})

test_that("a data frame is operated on column by column", {
  expect_cases_as_in_r(
    cases_of(d = list(data.frame(a = 1:3, b = c(4, NA, 6)), data.frame(a = 2:1, b = c(0, 1)))),
    d * d, 2 - d, -abs(d), d + 1:2, d > 2, is.na(d), sweep(d, 2, 1:2, "*"), d[1, , drop = TRUE]
  )
})
