skip_without_device()

# x is standard normal, on the device, and y is normal around 3 with a deviation of 2, on the host.
two_normals <- function(q) {
  lp <- -h(colSums(q$x^2)) / 2 - (q$y[1, ] - 3)^2 / 8
  new("lpgr", lp = lp, gr = list(y = (3 - q$y) / 4, x = -q$x))
}
start <- list(x = gmatrix(5, 2, 2000), y = matrix(0, 1, 2000))

test_that("the chains reach their target", {
  withr::local_seed(1)
  fit <- gBasicHMC(two_normals, start, 20, 2, c(y = 1.7, x = 0.9), burnin = 11, thin = 5)
  expect_named(fit$sims, c("Sim15", "Sim20"))
  last <- rbind(fit$sims$Sim20$x, fit$sims$Sim20$y)
  expect_lt(max(abs(rowMeans(last) - c(0, 0, 3))), 0.15)
  expect_equal(apply(last, 1, sd), c(1, 1, 2), tolerance = 0.04)
  expect_equal(fit$lp[20, ], two_normals(fit$sims$Sim20)@lp, tolerance = 1e-5)
  expect_gt(mean(fit$AcceptanceRate), 0.7)
  expect_lt(mean(fit$AcceptanceRate), 0.99)
})

test_that("bad arguments are refused", {
  expect_error(gBasicHMC(two_normals, list(1), 1, 1, 1), "`initial`", class = "clmonte_argument")
  expect_error(gBasicHMC(two_normals, start, 1, 1, 1:3), "`step", class = "clmonte_argument")
  expect_error(gBasicHMC(identity, start, 1, 1, 1), "`lpgrf`", class = "clmonte_argument")
})
