# A few tasks that each hold a whole simulation: an outer sapply() over settings.

rounds <- scaled(1e5, 2e3)
sizes <- c(10, 20, 50, 100)
ruin <- function(cash, goal) {
  while (cash > 0 && cash < goal) cash <- cash + if (runif(1) < 0.5) 1 else -1
  cash == goal
}

studies <- list(
  "power of a t test" = function(n, rounds) {
    mean(replicate(rounds, t.test(rnorm(n, 0.3))$p.value < 0.05))
  },
  "bootstrap of a median" = function(n, rounds) {
    x <- rexp(n)
    sd(replicate(rounds, median(sample(x, replace = TRUE))))
  },
  "birthdays" = function(n, rounds) {
    mean(replicate(rounds, any(duplicated(sample(365, n, replace = TRUE)))))
  },
  "slopes, in a for loop" = function(n, rounds) {
    slopes <- numeric(rounds)
    for (k in seq_len(rounds)) {
      x <- rnorm(n)
      y <- x + rnorm(n)
      slopes[k] <- coef(lm(y ~ x))[2]
    }
    sd(slopes)
  },
  "coverage, as a running count" = function(n, rounds) {
    covered <- 0
    for (k in seq_len(rounds)) {
      x <- rexp(n)
      if (abs(mean(x) - 1) < 1.96 * sd(x) / sqrt(n)) covered <- covered + 1
    }
    covered / rounds
  },
  "gambler's ruin, which can't be shared" = function(n, rounds) {
    mean(replicate(rounds, ruin(5, n)))
  }
)

for (work in names(studies)) {
  study <- studies[[work]]
  build <- system.time(sapplyGpu(sizes, study, rounds))[["elapsed"]]
  measure(work, "clmonte", sapplyGpu(sizes, study, rounds))
  in_r <- median_seconds(quote(sapply(sizes, study, 200)), environment())
  record(work, "base R, scaled from 200 rounds", in_r * rounds / 200)
  record(work, "first call", build)
}
