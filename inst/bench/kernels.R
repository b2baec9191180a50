# Users' own kernels, Fisher's test and the normal Q-Q plot.

# Calls are timed in a loop that waits once at its end, as a simulation's does.
calls <- 1000
per_call <- function(work, expr) {
  loop <- bquote(for (i in seq_len(calls)) .(substitute(expr)))
  record(work, "clmonte", median_seconds(loop, parent.frame()) / calls, unit = "us")
}

file <- tempfile(fileext = ".cl")
writeLines(con = file, "
  typedef struct { int valuex; int valuey; int valuez; } cell;
  __kernel void multiply(__global cell* c) {
    const size_t i = get_global_id(0);
    c[i].valuez = c[i].valuex * c[i].valuey;
  }
  __kernel void axpy(float a, __global const float* x, __global float* y, int n) {
    const size_t i = get_global_id(0);
    if (i < n) y[i] += a * x[i];
  }")
multiply <- kernelGpu(file, "multiply")
axpy <- kernelGpu(file, "axpy")
cells <- g(data.frame(valuex = 1:100, valuey = 2L, valuez = 0L))
x <- g(runif(100), "float")
y <- g(x)
per_call("call with 100 records", multiply(cells))
measure("call with 100 records, and wait", "clmonte", multiply(cells), unit = "us")
per_call("call with two arrays and two scalars", axpy(2, x, y, 100))

step_neurons <- kernelGpu(system.file("examples", "neurons.cl", package = "clmonte"))
model <- list(leak = 0.1, drive = 0.09, noise = 0.05, threshold = 1)
for (count in c(100, scaled(1e6, 1e4))) {
  population <- data.frame(potential = runif(count), spikes = 0L)
  population$weight <- matrix(rnorm(count * 8, sd = 0.2), count)
  population$source <- matrix(sample(count, count * 8, replace = TRUE), count)
  cells <- g(population)
  streams <- createStreamsGpu(count)
  fired <- g(integer(count))
  fires <- g(integer(count))
  per_call(
    sprintf("step of %d neurons", count), step_neurons(cells, fired, fires, streams, model)
  )
}

# Margins like those of a year's congenital anomalies by month and kind.
set.seed(1)
kinds <- c(3, 5, 18, 4, 3, 6, 4, 16, 7, 9, 9, 17)
tables <- list(
  "12 x 12 of 12,865 counts" = matrix(rmultinom(1, 12865, rep(kinds, each = 12)), 12),
  "2 x 2 of 8 counts" = matrix(c(3, 1, 1, 3), 2)
)
streams <- createStreamsGpu()
for (name in names(tables)) {
  x <- tables[[name]]
  n <- round(scaled(2e9, 1e7) / length(x))
  for (type in c("double", "float")) {
    work <- sprintf("Fisher tables, %s, %s", name, type)
    measure(work, "clmonte", fisher.sim(x, n, streams, type = type), n, "M/s")
  }
  # fisher.test() does not simulate 2 x 2 tables, but chisq.test() draws them in the same way.
  test <- if (length(x) > 4) fisher.test else chisq.test
  n <- round(1e6 / length(x))
  work <- sprintf("Fisher tables, %s, double", name)
  measure(work, "base R", test(x, simulate.p.value = TRUE, B = n), n, "M/s")
}

grDevices::pdf(tempfile())
for (n in unique(c(1e6, scaled(1e7, 1e6)))) {
  y <- rnorm(n)
  work <- sprintf("Q-Q plot of %d values, to a PDF file", n)
  measure(work, "clmonte", qqnormGpu(y), unit = "s")
  if (n == 1e6) record(work, "base R", system.time(qqnorm(y))[["elapsed"]], unit = "s")
}
invisible(grDevices::dev.off())
