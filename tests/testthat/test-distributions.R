skip_without_double()

# A law's d, p or q function on the device. There is one kernel for each letter.
on_device <- function(letter, law, x, a, b, lower = TRUE, log = FALSE) {
  flags <- if (letter == "d") alist(log = log) else alist(lower.tail = lower, log.p = log)
  calls <- lapply(laws, law_call, letter = letter, first = quote(x), flags)
  run_cases(calls, data.frame(law = match(law, laws), x, a, b, lower, log))
}

expect_as_r <- function(letter, law, ..., tolerance = 1e-10, floor = 1e-290) {
  if (letter == "q" && law %in% count_laws) tolerance <- 0
  expect_each_close(
    on_device(letter, law, ...), on_host(letter, law, ...), tolerance, floor, paste0(letter, law)
  )
}

for_each_form <- function(check) {
  for (lower in c(TRUE, FALSE)) for (log in c(FALSE, TRUE)) check(lower, log)
}

random_parameters <- function(law, n, smallest = 0.01, largest = 1e6) {
  shape <- function() sample(c(log_uniform(n / 2, smallest, largest), sample(60, n / 2, TRUE) / 2))
  scale <- function() log_uniform(n, 0.1, 10)
  prob <- function() sample(c(runif(n / 2, 0, 0.98), log_uniform(n / 2, 1e-4, 0.5)))
  switch(law,
    unif = list(a = -scale(), b = scale()),
    norm = , lnorm = , cauchy = , logis = list(a = rnorm(n), b = scale()),
    exp = , weibull = list(a = scale(), b = scale()),
    gamma = , chisq = , t = , pois = list(a = shape(), b = scale()),
    beta = , f = , nbinom_mu = list(a = shape(), b = shape()),
    binom = list(a = round(log_uniform(n, 1, 1000 * largest)), b = prob()),
    geom = list(a = prob(), b = 0),
    nbinom = list(a = shape(), b = prob())
  )
}

# Half in the bulk, and half in tails down to `smallest`.
random_p <- function(n, smallest, log) {
  p <- sample(c(runif(n / 2), log_uniform(n / 2, smallest, 1)))
  if (log) log(p) else p
}

test_that("densities agree with R", {
  withr::local_seed(1)
  for (law in laws) {
    # R's own densities lose digits beyond these shapes: see the known values below.
    with(random_parameters(law, 600, largest = 1e4), {
      x <- on_host("q", law, random_p(600, 1e-30, FALSE), a, b)
      x[!is.finite(x) | abs(x) < 1e-290] <- 1
      expect_as_r("d", law, x, a, b)
      expect_as_r("d", law, x, a, b, log = TRUE, floor = 0.1)
    })
  }
})

test_that("distribution functions agree with R in both tails", {
  withr::local_seed(2)
  for (law in laws) {
    for_each_form(function(lower, log) {
      with(random_parameters(law, 400), {
        x <- on_device("q", law, random_p(400, 1e-100, FALSE), a, b, lower = runif(400) < 0.5)
        x[abs(x) < 1e-290] <- 0
        expect_as_r("p", law, x, a, b, lower, log)
      })
    })
  }
})

test_that("quantiles agree with R", {
  withr::local_seed(3)
  for (law in laws) {
    for_each_form(function(lower, log) {
      # R's qt() stops early under 1 degree of freedom, and its qf() cancels for small quantiles.
      with(random_parameters(law, 200), {
        if (law == "t") a <- pmax(a, 1)
        floor <- if (law == "f") 1 else 1e-290
        if (law == "f") b <- pmin(pmax(b, 1), 1e4)
        expect_as_r("q", law, random_p(200, 1e-11, log), a, b, lower, log, floor = floor)
      })
    })
  }
})

test_that("far quantiles invert the distribution function", {
  withr::local_seed(4)
  for (law in c("norm", "gamma", "beta", "t", "f")) {
    with(random_parameters(law, 1000, smallest = 1e-4, largest = 4e5), {
      log_p <- -log_uniform(1000, 1e-20, 1e5)
      lower <- runif(1000) < 0.5
      x <- on_device("q", law, log_p, a, b, lower, TRUE)
      expect_false(anyNA(x))
      below <- on_device("p", law, x * (1 - 1e-10), a, b, lower, TRUE)
      above <- on_device("p", law, x * (1 + 1e-10), a, b, lower, TRUE)
      brackets <- pmin(below, above) <= log_p & log_p <= pmax(below, above)
      expect_true(all(brackets[abs(x) > 1e-290 & abs(x) < 1e290]), label = law)
    })
  }
})

test_that("log tails down to -1e5 agree with R", {
  log_p <- -10^seq(2, 5, 0.25)
  cases <- list(
    norm = c(0, 1), gamma = c(500, 2), chisq = c(1000, 0), t = c(2000, 0), beta = c(5e3, 3e4),
    binom = c(1e9, 0.3), pois = c(1e6, 0), logis = c(0, 1)
  )
  for (law in names(cases)) {
    for (lower in c(TRUE, FALSE)) {
      x <- on_device("q", law, log_p, cases[[law]][1], cases[[law]][2], lower, TRUE)
      expect_as_r("p", law, x, cases[[law]][1], cases[[law]][2], lower, TRUE)
    }
  }
})

test_that("results are right where R 4.2.2 is not", {
  # From mpmath at 60 digits.
  expect_each_close(on_device("d", "pois", 8690759, 8649242.25, 0), 8.450089033190837e-48, 1e-12)
  expect_each_close(on_device("q", "norm", -1e5, 0, 1, TRUE, TRUE), -447.1978936785251, 1e-14)
  expect_each_close(on_device("p", "binom", 38, 6e7, 2^-14, TRUE, TRUE), -3453.356407451764, 1e-13)
  expect_each_close(on_device("q", "f", 2^-40, 1, 3), 1.5307397651529664e-24, 1e-13)
  expect_identical(on_device("q", "binom", 2^-17, 453401, 1 - 2^-27), 453400)
})

test_that("a count's probability leads back to the count", {
  withr::local_seed(5)
  for (law in count_laws) {
    for_each_form(function(lower, log) {
      with(random_parameters(law, 200), {
        k <- on_host("q", law, runif(200, 0.01, 0.99), a, b)
        inside <- on_host("p", law, k, a, b) < 0.9999
        p <- on_host("p", law, k, a, b, lower, log)
        expect_identical(on_device("q", law, p, a, b, lower, log)[inside], k[inside], label = law)
      })
    })
  }
})

test_that("bad and degenerate arguments give what R gives", {
  grid <- expand.grid(
    x = c(-Inf, -1, 0, 0.3, 1, 2, Inf, NA), a = c(-1, 0, 0.5, 1, 2, NA), b = c(-1, 0, 0.5, 1, 2, NA)
  )
  for (law in laws) {
    # R 4.2.2 has pbeta(Inf, 1, 0) = 0, df(Inf, 1, 1) = NaN and dnbinom(1, 0, mu = 0) = NaN.
    odd <- with(grid, switch(law,
      beta = x >= 1 & b == 0, f = x == Inf, nbinom_mu = x > 0 & a == 0 & b == 0, FALSE
    ))
    with(grid[!odd %in% TRUE, ], for_each_form(function(lower, log) {
      for (letter in c("d", "p", "q")) expect_as_r(letter, law, x, a, b, lower, log, floor = 1e-4)
    }))
  }
})

test_that("infinite parameters give the limiting distributions", {
  x <- c(0.01, 0.3, 0.9)
  for (letter in c("d", "p", "q")) {
    expect_as_r(letter, "t", x, c(Inf, 1e30, 1e12), 0)
    expect_as_r(letter, "f", x, c(Inf, 3, Inf), c(5, Inf, Inf))
    expect_as_r(letter, "beta", x, c(Inf, 3, Inf), c(5, Inf, Inf))
    expect_as_r(letter, "nbinom_mu", if (letter == "q") x else c(0, 2, 9), Inf, 3)
  }
})

test_that("arguments are matched, defaulted and recycled as in R", {
  task <- function(x) {
    c(
      dgamma(x, 2, 3), pgamma(x, shape = 2, rate = 3, lower = FALSE), dgamma(x, 1:3, log = TRUE),
      dexp(x), qnorm(c(a = 0.1, b = x)), punif(x), dnbinom(0:3, mu = x, size = c(2, 5)),
      pnorm(sd = 2, q = x, log.p = TRUE), dbinom(0:2, 2L, x), dnorm(numeric(0), x)
    )
  }
  expect_equal(sapplyGpu(c(0.2, 0.7), task), sapply(c(0.2, 0.7), task), tolerance = 1e-12)
})

test_that("noncentral and contradictory arguments are errors", {
  for (task in list(function(x) pt(x, 3, ncp = 1), function(x) dchisq(x, 3, 1))) {
    expect_error(sapplyGpu(1:2, task), "ncp", class = "clmonte_unsupported")
  }
  both <- function(x) dnbinom(x, 3, prob = 0.5, mu = 2)
  expect_error(sapplyGpu(1:2, both), "'prob' and 'mu' both specified")
})
