# Tasks that are left wholly to R, beside sapply(). The aim is 1.3 times its time for tasks of a
# millisecond or more, and 3 times for those that mostly make single draws.

# An effect keeps whole tasks in R, and this one costs next to nothing.
tasks_run <- 0
stay_in_r <- function() tasks_run <<- tasks_run + 1

processor_seconds <- function(run) sum(system.time(run())[c("user.self", "sys.self")])

# They take turns, and the least processor time of each counts, so a busy machine matters little.
beside_sapply <- function(work, count, task) {
  left <- function(i) {
    stay_in_r()
    task(i)
  }
  numbers <- seq_len(count)
  runs <- list(
    `sapply()` = function() sapply(numbers, task),
    `left to R` = function() suppressMessages(sapplyGpu(numbers, left, .fallback = TRUE)),
    `.replay` = function() sapplyGpu(numbers, task, .replay = numbers)
  )
  first <- processor_seconds(runs$`left to R`)
  least <- apply(replicate(5, vapply(runs, processor_seconds, 0)), 1, min)
  for (who in names(runs)) record(work, who, least[[who]])
  record(work, "left to R, first", first)
  record(work, "times sapply()", max(least[-1]) / least[[1]], unit = "s") # a plain ratio
}

# The first task of a session also loads the library.
invisible(explainGpu(1:2, function(i) i))

beside_sapply("a regression", 300, function(i) {
  x <- rnorm(100)
  y <- x + rt(100, 5)
  coef(summary(lm(y ~ x)))[2, 4]
})
beside_sapply("clusters, with R's generator", 300, function(i) {
  stats::kmeans(matrix(rnorm(600), 300), 3, 50, nstart = 3)$tot.withinss
})
beside_sapply("a bootstrap", 100, function(i) {
  x <- rexp(50)
  sd(replicate(200, median(sample(x, replace = TRUE))))
})
beside_sapply("long normal draws", 200, function(i) mean(rnorm(3e4)))
beside_sapply("long uniform draws", 200, function(i) mean(runif(1e5)))
beside_sapply("long gamma and Poisson draws", 200, function(i) mean(rpois(1e4, rgamma(1e4, 3))))
beside_sapply("long shuffles", 200, function(i) sum(sample(3e4) == seq_len(3e4)))
beside_sapply("single draws: a Metropolis chain", 50, function(i) {
  x <- 0
  for (k in 1:1000) {
    y <- rnorm(1, x, 2)
    if (runif(1) < exp((x^2 - y^2) / 2)) x <- y
  }
  x
})
beside_sapply("single draws: a queue", 50, function(i) {
  wait <- 0
  for (k in 1:1000) wait <- max(0, wait + rgamma(1, 2, 3) - rexp(1))
  wait
})
beside_sapply("single draws: counts", 50, function(i) {
  size <- 50
  for (k in 1:1000) size <- rbinom(1, size, 0.9) + rpois(1, 5)
  size
})
beside_sapply("single draws: rmultinom()", 50, function(i) {
  counts <- c(30, 30, 40)
  for (k in 1:1000) counts <- rmultinom(1, 100, counts + 1)[, 1]
  counts
})
beside_sapply("single draws: sample()", 20, function(i) {
  place <- 0
  for (k in 1:1000) place <- place + sample(c(-1, 1), 1) + sample(3, 1, prob = c(0.2, 0.3, 0.5))
  place
})
