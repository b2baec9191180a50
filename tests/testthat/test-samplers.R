skip_without_double()

# One draw for each element of `a`. There is one kernel for all of the laws in `among`.
draw <- function(law, a, b, among = laws) {
  calls <- lapply(among, function(law) call("as.double", law_call("r", law, 1)))
  run_cases(calls, data.frame(law = match(law, among), a, b))
}

# The p-value of a chi-squared test, with cells that reach well into both tails.
fit <- function(law, a, b, among, n = 2e5) {
  cuts <- on_host("q", law, c(1e-4, 1e-3, 1:39 / 40, 0.999, 0.9999), a, b)
  # Cells must be wider than the rounding of a draw.
  if (!law %in% count_laws) cuts <- cuts[abs(cuts) > 1e-30 & abs(cuts) < 1e30]
  if (law == "beta") cuts <- cuts[cuts < 1 - 1e-5]
  cuts <- unique(cuts)
  expected <- n * diff(c(0, on_host("p", law, cuts, a, b), 1))
  cell <- findInterval(draw(law, rep(a, n), b, among), cuts, left.open = TRUE) + 1
  observed <- tabulate(cell, length(expected))
  stopifnot(sum(observed[expected > 0]) == n)
  terms <- ((observed - expected)^2 / expected)[expected > 0]
  pchisq(sum(terms), length(terms) - 1, lower.tail = FALSE)
}

expect_fits <- function(cases, among = laws) {
  p <- unlist(lapply(names(cases), function(law) {
    p <- vapply(cases[[law]], function(ab) fit(law, ab[1], c(ab, 0)[2], among), 0)
    setNames(p, paste(law, cases[[law]]))
  }))
  expect_gt(min(p), 0.01 / length(p), label = names(which.min(p)))
}

test_that("continuous draws fit their distributions over each method's range", {
  withr::local_seed(1)
  expect_fits(list(
    unif = list(c(-2, 5)), norm = list(c(1, 3)), exp = 4, lnorm = list(c(1, 0.5)),
    weibull = list(c(0.3, 2), c(5, 1)), cauchy = list(c(1, 2)), logis = list(c(1, 2)),
    gamma = Map(c, c(0.01, 0.5, 0.999, 1, 2.5, 41, 1e6, 1e12), 2),
    beta = list(c(0.001, 0.002), c(0.01, 0.01), c(0.5, 0.5), c(0.2, 7), c(41, 361), c(3, 1e6)),
    chisq = c(0.1, 5), t = c(0.1, 1, 2, 30, Inf), f = list(c(0.5, 1), c(3, 7), c(3, Inf), c(Inf, 4))
  ))
})

test_that("counts fit their distributions over each method's range", {
  withr::local_seed(2)
  expect_fits(list(
    binom = list(
      c(1, 0.5), c(10, 0.7), c(59, 0.5), c(60, 0.5), c(400, 0.1), c(400, 0.87), c(1e9, 0.3),
      c(1e9, 2e-8), c(1e9, 4e-8)
    ),
    pois = c(0.01, 1, 10, 29.9, 30, 100, 1e6, 1e9), geom = c(0.9, 0.3, 1e-7),
    nbinom = list(c(3, 0.4), c(0.01, 0.01), c(1e6, 0.5)), nbinom_mu = list(c(0.1, 1000), c(Inf, 3))
  ))
})

test_that("bad and degenerate parameters give what R gives", {
  withr::local_seed(3)
  grid <- expand.grid(a = c(-1, 0, 0.5, 1, 2, Inf, NA), b = c(-1, 0, 0.5, 1, 2, Inf, NA))
  for (law in laws) {
    # R's rnbinom(1, Inf, prob) is half of the largest double.
    with(grid[law != "nbinom" | !grid$a %in% Inf, ], {
      host <- suppressWarnings(eval(law_call("r", law, 200 * length(a))))
      host <- matrix(as.double(host), length(a))
      device <- suppressWarnings(draw(law, a, b))
      expect_identical(is.na(device), is.na(host[, 1]), label = law)
      fixed <- which(apply(host, 1, function(x) all(x == x[1])))
      expect_equal(device[fixed], host[fixed, 1], tolerance = 1e-15, label = law)
    })
  }
})

test_that("draws fit in single precision", {
  withr::local_seed(4)
  withr::local_options(clmonte.fp64 = FALSE)
  cases <- list(
    gamma = list(c(0.1, 1), c(1e4, 1)), beta = list(c(0.5, 0.5)), pois = c(29.9, 1e4),
    binom = list(c(59, 0.5), c(1e5, 0.3))
  )
  suppressMessages(expect_fits(cases, among = names(cases)))
})

test_that("vector draws recycle their parameters and have R's types", {
  withr::local_seed(5)
  task <- function(i) {
    list(
      binom = rbinom(5, c(0, 7), 1), pois = rpois(3, 0), geom = rgeom(c(9, 9), 1),
      nbinom = rnbinom(2, 3, mu = 0), gamma = rgamma(4, c(0, Inf), rate = 2),
      norm = rnorm(3, 1:2, 0), none = rbeta(0, 1, 1), huge = rbinom(2, 3e9, 1),
      fits = rbinom(2, 3e9, 0)
    )
  }
  expect_identical(lapplyGpu(1:2, task), lapply(1:2, task))
})

test_that("the elements of a long draw fit and are uncorrelated", {
  withr::local_seed(6)
  x <- sapplyGpu(1:2, function(i) c(rgamma(2e4, 3, rate = 2), rbeta(2e4, 0.5, 4)))
  u <- c(pgamma(x[1:2e4, ], 3, rate = 2), pbeta(x[-(1:2e4), ], 0.5, 4))
  expect_gt(chisq.test(tabulate(ceiling(50 * u), 50))$p.value, 1e-3)
  expect_lt(max(abs(acf(u, 130, plot = FALSE)$acf[-1])) * sqrt(length(u)), 4.5)
})

test_that("noncentral draws are refused by name", {
  tasks <- list(
    function(i) rt(1, 3, ncp = 1), function(i) rchisq(1, 3, 1), function(i) rf(1, 3, 3, 1),
    function(i) rbeta(1, 3, 3, ncp = 1)
  )
  for (task in tasks) expect_error(sapplyGpu(1:2, task), "ncp", class = "clmonte_unsupported")
})
