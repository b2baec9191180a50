# Scaling of `.parallel = TRUE` over local workers, each with PoCL on one thread.

scale_over <- function(counts) {
  one_thread <- c(CLMONTE_DEVICE = "cpu", POCL_MAX_PTHREAD_COUNT = 1, POCL_CPU_MAX_CU_COUNT = 1)
  workers <- parallelly::makeClusterPSOCK(
    max(counts),
    rscript_envs = one_thread, rscript_libs = .libPaths()
  )
  old <- future::plan()
  on.exit({
    future::plan(old)
    parallel::stopCluster(workers)
  })

  walk_length <- function(i) {
    steps <- 0L
    position <- 0
    while (abs(position) < 20) {
      position <- position + rnorm(1)
      steps <- steps + 1L
    }
    steps
  }
  calls <- alist(
    "1,000 means of a million normals" = replicateGpu(1000, mean(rnorm(1e6)), .parallel = TRUE),
    "100,000 random walks" = sapplyGpu(1:1e5, walk_length, .parallel = TRUE),
    "estimate from 50,000 walks" = estimateGpu(walk_length(0), n = 5e4, .parallel = TRUE),
    "8 square roots" = sapplyGpu(1:8, sqrt, .parallel = TRUE)
  )
  first <- list()
  for (count in counts) {
    future::plan(future::cluster, workers = workers[seq_len(count)])
    for (work in names(calls)) {
      measure(work, paste(count, if (count == 1) "worker" else "workers"), {
        set.seed(1)
        value <- eval(calls[[work]])
      })
      if (is.null(first[[work]])) first[[work]] <- value
      stopifnot(identical(value, first[[work]]))
    }
  }
}

if (requireNamespace("future", quietly = TRUE) && "cpu" %in% listContexts()$device_type) {
  scale_over(Filter(function(count) count <= parallel::detectCores(), c(1, 2, 4, 8)))
}
