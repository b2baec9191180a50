# Everyday simulations, each against sapply(). The elements of X are repeated until the tasks fill
# the device, and the results come back to R.

source(file.path(dirname(suite_path), "harness", "corpus.R"), local = TRUE)

gains <- vapply(names(corpus), FUN.VALUE = c(0, 0), function(name) {
  FUN <- corpus[[name]]$FUN
  X <- rep_len(corpus[[name]]$X, scaled(2^21, 2^14))
  first <- seconds_for(sapplyGpu(X, FUN))
  on_device <- stats::median(replicate(3, seconds_for(sapplyGpu(X, FUN)))) / length(X)
  in_r <- stats::median(replicate(3, seconds_for(sapply(X[1:200], FUN)))) / 200
  record(name, "clmonte", on_device, 1, "k/s")
  record(name, "base R", in_r, 1, "k/s")
  record(name, "times R", on_device, in_r, "ratio")
  record(name, "first call, s", first, unit = "s")
  record(name, "first, times R", first, in_r * length(X), "ratio")
  c(in_r / on_device, in_r * length(X) / first)
})
record("geometric mean", "times R", 1, exp(mean(log(gains[1, ]))), "ratio")
record("geometric mean", "first, times R", 1, exp(mean(log(gains[2, ]))), "ratio")
