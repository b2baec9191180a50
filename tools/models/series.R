# Models of time series, for tools/agreement.

process <- function(..., n = 100) function() data.frame(y = as.numeric(arima.sim(list(...), n)))

arima_model <- function(make, order, ...) {
  model(make, function(d) {
    fit <- arima(d$y, order, ...)
    c(coef(fit), fit$sigma2, fit$loglik, unlist(predict(fit, 2)))
  }, 5e-3)
}

list(
  ar_by_aic = model(process(ar = c(0.5, -0.3)), function(d) unlist(ar(d$y)[1:5]), 1e-8),
  arima_near_unit_root = arima_model(process(ar = 0.98, n = 50), c(1, 0, 0)),
  arima_overdifferenced = arima_model(process(), c(0, 1, 1)),
  arima_white_noise = arima_model(process(), c(1, 0, 1)),
  arima_seasonal = arima_model(
    process(ar = c(0.5, 0, 0, 0.4, -0.2)), c(1, 0, 0),
    seasonal = list(order = c(1, 0, 0), period = 4)
  )
)
