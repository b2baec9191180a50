# A few tasks that each hold a whole simulation, or a long vector that is more than summed. Base R
# is timed on a part of the work, and scaled up.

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
  },
  "gambler's ruin, in replicateGpu()" = function(n, rounds) {
    mean(replicateGpu(rounds, ruin(5, n)))
  }
)

for (work in names(studies)) {
  study <- studies[[work]]
  build <- system.time(sapplyGpu(sizes, study, rounds))[["elapsed"]]
  measure(work, "clmonte", sapplyGpu(sizes, study, rounds))
  environment(study) <- list2env(list(replicateGpu = replicate), parent = environment())
  in_r <- median_seconds(quote(sapply(sizes, study, 200)), environment())
  record(work, "base R", in_r * rounds / 200)
  record(work, "first call", build)
}

long <- scaled(1e6, 1e5)
summaries <- list(
  "median" = function(i) median(rnorm(long)),
  "three quantiles" = function(i) quantile(rexp(long), c(0.5, 0.95, 0.99)),
  "highest point of a walk" = function(i) max(cumsum(rnorm(long))),
  "largest gap, by sorting" = function(i) max(diff(sort(runif(long)))),
  "rank correlation" = function(i) cor(rnorm(long), rnorm(long), method = "spearman")
)

for (work in names(summaries)) {
  build <- system.time(sapplyGpu(1:10, summaries[[work]]))[["elapsed"]]
  measure(work, "clmonte", sapplyGpu(1:10, summaries[[work]]))
  in_r <- median_seconds(quote(summaries[[work]](1)), environment())
  record(work, "base R", 10 * in_r)
  record(work, "first call", build)
}
