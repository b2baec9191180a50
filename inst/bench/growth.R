# Time and memory at a usual size and at ten times that. Each size runs in a new R process, whose
# peak resident memory Linux reports. On a CPU device that includes the device's memory.

works <- alist(
  "darts, returned to R" = replicateGpu(n, runif(1)^2 + runif(1)^2 < 1),
  "darts, estimateGpu()" = estimateGpu(runif(1)^2 + runif(1)^2 < 1, n = 10 * n),
  "one mean of normals" = replicateGpu(1, mean(rnorm(10 * n))),
  "medians of 100 normals" = replicateGpu(n / 100, median(rnorm(100))),
  "sum of a fused expression" = sum(exp(-rnormGpu(n)^2)),
  "sort" = sort(rnormGpu(n))
)

# The first run, which is small, builds the kernels and sets the baseline of memory.
in_new_process <- function(work, size) {
  library(clmonte, warn.conflicts = FALSE)
  options(clmonte.fallback = FALSE)
  peak <- function() {
    1024 * as.double(gsub("\\D", "", grep("VmHWM", readLines("/proc/self/status"), value = TRUE)))
  }
  run <- function(n) {
    eval(work, list(n = n), globalenv())
    clmonte:::finish_device()
  }
  run(1e5)
  before <- peak()
  c(seconds = system.time(run(size))[["elapsed"]], bytes = peak() - before)
}

if (file.exists("/proc/self/status") && requireNamespace("callr", quietly = TRUE)) {
  for (name in names(works)) {
    for (factor in c(1, 10)) {
      size <- factor * scaled(1e8, 4e6)
      used <- callr::r(in_new_process, list(as.expression(works[[name]]), size))
      record(name, paste0("ms at ", factor, "x"), used[["seconds"]])
      record(name, paste0("MB at ", factor, "x"), 1, used[["bytes"]], "MB")
    }
  }
}
