# The apply family on long draws, on tiny tasks, and on a task that is all loop.

aaa <- function(x) mean(rnorm(1000000))
with_dqrng <- function(x) mean(dqrng::dqrnorm(1000000))
many <- scaled(1000, 100)

for (count in c(10, many)) {
  work <- sprintf("means of 1e6 normals, %d tasks", count)
  measure(work, "clmonte", sapplyGpu(seq_len(count), aaa))
  if (count > 100) next
  measure(work, "base R", sapply(seq_len(count), aaa))
  measure(work, "dqrng", sapply(seq_len(count), with_dqrng), needs = "dqrng")
}

first_call <- system2(
  file.path(R.home("bin"), "R"), "--no-echo --vanilla",
  stdout = TRUE, env = empty_caches(),
  input = c(
    "library(clmonte, warn.conflicts = FALSE)",
    "options(clmonte.fallback = FALSE)",
    "cat(system.time(sapplyGpu(1:10, function(x) mean(rnorm(1000000))))[['elapsed']])"
  )
)
record("the same 10, first call in a new R", "clmonte", as.double(first_call))

darts <- scaled(1e8, 1e7)
work <- sprintf("%g darts, each returned to R", darts)
measure(work, "clmonte", replicateGpu(darts, runif(1)^2 + runif(1)^2 < 1))
measure("darts, estimateGpu()", "clmonte", unit = "G/s", amount = scaled(1e10, 1e7),
  estimateGpu(runif(1)^2 + runif(1)^2 < 1, n = scaled(1e10, 1e7))
)

ruin <- function(cash = 50, goal = 100, p = 0.49) {
  bets <- 0L
  while (cash > 0 && cash < goal) {
    cash <- cash + if (runif(1) < p) 1 else -1
    bets <- bets + 1L
  }
  bets
}
games <- scaled(4e6, 2e4)
measure("gambler's ruin", "clmonte", replicateGpu(games, ruin(), .output = "device"), games, "M/s")
measure("gambler's ruin", "base R", replicate(50, ruin()), 50, "M/s")

measure("one task that adds 1", "clmonte", sapplyGpu(1, function(x) x + 1), unit = "us")
measure("one task that adds 1", "base R", sapply(1, function(x) x + 1), unit = "us")

python_peers(many = many, games = games)
