# Work that gains nothing from a device, and so should cost little more than it does in plain R.

# The first call may find its kernel in the driver's cache.
against_r <- function(work, ours, plain) {
  first <- seconds_for(ours())
  measure(work, "clmonte", ours())
  record(work, "first call", first)
  measure(work, "base R", plain())
}

# The first task of a session also loads the library.
invisible(explainGpu(1:2, function(i) i))

fib <- function(n) if (n < 2) 1 else fib(n - 1) + fib(n - 2)
against_r(
  "compiling a task with a known fib(23)",
  function() explainGpu(1:2, function(i) i + fib(23)), function() fib(23)
)

from_urn <- function(i) rhyper(1, 1e5, 2e5, 5e4)
against_r(
  "200 draws from an urn of 300,000",
  function() sapplyGpu(1:200, from_urn), function() sapply(1:200, from_urn)
)

gamma_sum <- function(i) {
  total <- 0
  for (k in 1:20000) total <- total + rgamma(1, 2 + k / 1000)
  total
}
against_r(
  "replay of 20,000 single gamma draws",
  function() sapplyGpu(1:2, gamma_sum, .replay = 1), function() gamma_sum(1)
)
