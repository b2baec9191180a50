# Steps a population of neurons on the device. The kernel is in neurons.cl.
library(clmonte)

count <- 2000
inputs <- 8
steps <- 500

step_neurons <- kernelGpu(
  system.file("examples", "neurons.cl", package = "clmonte"),
  options = paste0("-DINPUTS=", inputs)
)

set.seed(1)
population <- data.frame(potential = runif(count), spikes = 0L)
population$weight <- matrix(rnorm(count * inputs, sd = 0.2), count)
population$source <- matrix(sample(count, count * inputs, replace = TRUE), count)

cells <- g(population)
streams <- createStreamsGpu(count)
fired <- g(integer(count))
fires <- g(integer(count))
model <- list(leak = 0.1, drive = 0.09, noise = 0.05, threshold = 1)

for (pair in seq_len(steps / 2)) {
  step_neurons(cells, fired, fires, streams, model)
  step_neurons(cells, fires, fired, streams, model)
}

print(summary(h(cells$spikes) / steps))
