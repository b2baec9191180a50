# Filling device arrays from the default 128 streams.

n <- scaled(1e9, 1e7)
host_n <- 1e7
streams <- createStreamsGpu()

draws <- list(
  uniform = list(runifGpu, stats::runif, "dqrunif"),
  normal = list(rnormGpu, stats::rnorm, "dqrnorm"),
  exponential = list(rexpGpu, stats::rexp, "dqrexp")
)
shapes <- list(vector = n, matrix = c(n / scaled(25000, 2500), scaled(25000, 2500)))

for (type in c("double", "float")) {
  for (name in names(draws)) {
    for (shape in names(shapes)) {
      measure(
        paste(name, type, shape, sep = ", "), "clmonte",
        draws[[name]][[1]](shapes[[shape]], streams = streams, type = type), n, "G/s"
      )
    }
  }
}

for (name in names(draws)) {
  work <- paste0(name, ", double, vector")
  measure(work, "base R", draws[[name]][[2]](host_n), host_n, "G/s")
  measure(
    work, "dqrng", getExportedValue("dqrng", draws[[name]][[3]])(host_n), host_n, "G/s",
    needs = "dqrng"
  )
}

measure("1,000 normals", "clmonte", rnormGpu(1000, streams), unit = "us")
measure("1,000 normals", "base R", rnorm(1000), unit = "us")
measure("create a million streams", "clmonte", createStreamsCpu(1e6))

python_peers(n = n)
