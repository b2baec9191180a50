# Whole studies at the sizes that people wait for: a few to a few thousand heavy replicates.
# Each runs as sapply(study$X, study$FUN). studies.py has the same ones in JAX. Model-written.

# The studies are test input, and their habits are the point.
# nolint start
study <- function(X, FUN) list(X = X, FUN = FUN)

studies <- list(
  logistic_power = study(1:1000, function(i) {
    n <- 500
    x1 <- rnorm(n); x2 <- rnorm(n); x3 <- rbinom(n, 1, 0.4); arm <- rbinom(n, 1, 0.5)
    y <- rbinom(n, 1, plogis(-0.5 + 0.4 * arm + 0.6 * x1 - 0.3 * x2 + 0.2 * x3))
    fit <- glm(y ~ arm + x1 + x2 + x3, family = binomial)
    summary(fit)$coefficients["arm", 4] < 0.05
  }),

  sandwich_coverage = study(1:2000, function(i) {
    n <- 1000; p <- 10
    X <- cbind(1, matrix(rnorm(n * p), n))
    y <- drop(X %*% rep(1, p + 1)) + rnorm(n) * exp(0.5 * X[, 2])
    bread <- solve(crossprod(X))
    b <- drop(bread %*% crossprod(X, y))
    e <- y - drop(X %*% b)
    V <- bread %*% crossprod(X * e) %*% bread
    abs(b[2] - 1) < 1.96 * sqrt(V[2, 2])
  }),

  bootstrap_coverage = study(1:1000, function(i) {
    x <- rexp(100)
    stars <- replicate(1000, median(sample(x, replace = TRUE)))
    ci <- quantile(stars, c(0.025, 0.975), names = FALSE)
    ci[1] < log(2) && log(2) < ci[2]
  }),

  metropolis_chains = study(1:8, local({
    n <- 1000
    X <- cbind(1, sin(1:n), cos(3 * (1:n)), qnorm(ppoints(n)), sin(7 * (1:n)))
    y <- as.numeric((1:n * 0.618034) %% 1 < plogis(X %*% c(-0.3, 0.8, -0.5, 0.4, 0)))
    log_post <- function(b) {
      eta <- drop(X %*% b)
      sum(y * eta - log1p(exp(eta))) - sum(b^2) / 200
    }
    function(chain) {
      b <- rep(0, 5); here <- log_post(b); kept <- numeric(3000)
      for (step in 1:3000) {
        proposal <- b + rnorm(5, sd = 0.08)
        there <- log_post(proposal)
        if (log(runif(1)) < there - here) { b <- proposal; here <- there }
        kept[step] <- b[2]
      }
      mean(kept[-(1:500)])
    }
  })),

  particle_filter = study(seq(0.5, 0.99, length.out = 200), local({
    y <- sin(1:200 * 1.7) * exp(cos(1:200 / 9))
    function(phi) {
      m <- 1000; h <- rnorm(m); log_lik <- 0
      for (t in seq_along(y)) {
        h <- phi * h + rnorm(m, sd = 0.3)
        w <- dnorm(y[t], sd = exp(h / 2))
        log_lik <- log_lik + log(mean(w))
        h <- sample(h, replace = TRUE, prob = w)
      }
      log_lik
    }
  })),

  parallel_analysis = study(1:1000, function(i) {
    X <- matrix(rnorm(500 * 30), 500)
    eigen(cor(X), symmetric = TRUE, only.values = TRUE)$values[1]
  }),

  false_discoveries = study(1:200, function(i) {
    m <- 10000; real <- seq_len(m) <= 1000
    z <- rnorm(m, mean = 3 * real)
    called <- p.adjust(2 * pnorm(-abs(z)), "BH") < 0.05
    sum(called & !real) / max(1, sum(called))
  }),

  asian_option = study(seq(80, 120, length.out = 20), function(strike) {
    steps <- 252; dt <- 1 / steps
    payoff <- replicate(10000, {
      path <- 100 * exp(cumsum((0.03 - 0.2^2 / 2) * dt + 0.2 * sqrt(dt) * rnorm(steps)))
      max(mean(path) - strike, 0)
    })
    exp(-0.03) * mean(payoff)
  }),

  agent_epidemic = study(1:500, function(i) {
    n <- 5000
    state <- c(rep(1, 10), rep(0, n - 10))
    for (day in 1:100) {
      risk <- 1 - exp(-0.3 * sum(state == 1) / n)
      infected <- state == 0 & runif(n) < risk
      recovered <- state == 1 & runif(n) < 0.1
      state[infected] <- 1
      state[recovered] <- 2
    }
    mean(state > 0)
  }),

  lasso_path = study(1:200, function(i) {
    n <- 200; p <- 50
    X <- scale(matrix(rnorm(n * p), n))
    r <- drop(X[, 1:5] %*% rep(1, 5)) + rnorm(n)
    b <- numeric(p)
    for (lambda in exp(seq(0, -3, length.out = 20))) {
      for (pass in 1:10) {
        for (j in 1:p) {
          z <- b[j] + sum(X[, j] * r) / (n - 1)
          new <- sign(z) * max(abs(z) - lambda, 0)
          r <- r - X[, j] * (new - b[j])
          b[j] <- new
        }
      }
    }
    sum(b != 0)
  })
)
# nolint end
