skip_without_device()

sets <- withr::with_seed(1, lapply(1:2, function(i) {
  x <- stats::rnorm(60)
  data.frame(x, y = 2 + x / 2 + as.numeric(stats::arima.sim(list(ar = 0.6, ma = 0.3), 60)))
}))

test_that("series, their autocorrelations and autoregressions agree with R", {
  fields <- c("order", "ar", "var.pred", "x.mean", "aic", "partialacf", "resid", "asy.var.coef")
  expect_fits_as_in_r(
    sets, y <- ts(d$y, start = c(2000, 2), frequency = 4),
    y, diffinv(y), pacf(y, plot = FALSE)[["acf"]], unclass(ar(y))[fields],
    unclass(ar(d$y, FALSE, 3, "burg"))[fields],
    unclass(ar(y, FALSE, 2, "ols"))[c("ar", "x.intercept", "var.pred", "resid", "asy.se.coef")],
    Box.test(replace(y, 7, NA), 5, "Ljung", 1)[1:3], Box.test(y)$p.value
  )
})

test_that("arima() agrees with R, with missing values too", {
  sets[[2]]$y[c(5, 40, 59)] <- NA
  expect_fits_as_in_r(
    sets, fit <- arima(d$y, c(1, 0, 1), xreg = d$x),
    coef(fit), vcov(fit), fit$sigma2, logLik(fit), BIC(fit), residuals(fit), confint(fit),
    predict(fit, 3, newxreg = 1:3),
    tolerance = 1e-3
  )
})

test_that("differences, seasons and conditional squares agree with R", {
  parts <- function(fit) list(coef(fit), vcov(fit), fit$loglik, residuals(fit), predict(fit, 6))
  expect_fits_as_in_r(
    sets, NULL,
    parts(arima(ts(cumsum(d$y), frequency = 4), c(0, 1, 2), c(1, 1, 0))),
    parts(arima(d$y, c(2, 0, 0), method = "CSS")),
    tolerance = 1e-3
  )
})

test_that("arima.sim() filters given innovations as R does, and its draws are replayed", {
  expect_fits_as_in_r(
    sets, NULL,
    arima.sim(list(ar = c(0.4, d$x[1] / 3), ma = 1), 9, innov = d$x, start.innov = d$y),
    arima.sim(list(order = c(1, 1, 0), ar = d$x[1] / 3), 9, innov = d$x, start.innov = d$y)
  )
  local_quick_builds()
  expect_as_replayed(c(0.2, 0.9), function(phi) {
    c(
      arima.sim(list(ar = phi), 5, sd = 2), arima.sim(list(ar = c(phi, -0.3)), 4),
      arima.sim(list(ar = 0.5, ma = phi), 3, function(n) rt(n, 4))
    )
  })
  expect_error(sapplyGpu(1:2, function(i) arima.sim(list(ar = i / 2), 3)), "not stationary")
})
