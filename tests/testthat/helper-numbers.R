skip_without_double <- function() {
  skip_without_device()
  testthat::skip_if_not(deviceHasDouble(), "no double precision")
}

log_uniform <- function(n, low, high) exp(runif(n, log(low), log(high)))

# Unlike expect_equal(), which averages, this bounds the relative error of every element. Elements
# that are not finite must be identical, and values under `floor` count as that large.
expect_each_close <- function(actual, expected, tolerance = 1e-10, floor = 1e-290, label = "") {
  stopifnot(length(actual) == length(expected), length(expected) > 0)
  error <- abs(actual - expected) / pmax(abs(expected), floor)
  same <- mapply(identical, as.double(actual), as.double(expected))
  wrong <- which(!same & (is.na(error) | error > tolerance))
  testthat::expect(length(wrong) == 0, sprintf(
    "%s: %d of %d elements differ; element %d is %.17g, not %.17g.",
    label, length(wrong), length(expected), wrong[1], actual[wrong[1]], expected[wrong[1]]
  ))
}
