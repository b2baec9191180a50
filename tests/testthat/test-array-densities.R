skip_without_device()

test_that("densities and probabilities agree with R", {
  x <- c(a = 0, b = 0.25, c = 1, d = NA)
  agrees <- function(own, theirs, ...) {
    expect_equal(h(own(x, ...)), suppressWarnings(theirs(x, ...)), tolerance = 1e-5)
  }
  agrees(gdnorm, dnorm, 1:2, 3, log = TRUE)
  agrees(gpnorm, pnorm, lower.tail = FALSE)
  agrees(gqnorm, qnorm, sd = 2)
  agrees(gdunif, dunif, 0, 0.5)
  agrees(gdgamma, dgamma, 2, rate = 3)
  agrees(gdbeta, dbeta, 2, 3)
  agrees(gdbinom, dbinom, 4, 0.3)
  agrees(gdpois, dpois, 2)
  expect_identical(type(gdnorm(0, g(1:2), type = "s")), "single")
  expect_error(gdnorm(0, log = NA), "`log`", class = "clmonte_argument")
})
