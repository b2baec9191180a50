# The studies with one cheap call that only R can make, beside the same without it. The aim is a
# third of their speed. The call comes before the device's work, or after it.

source(file.path(dirname(suite_path), "harness", "studies.R"), local = TRUE)

for (name in names(studies)) {
  X <- studies[[name]]$X
  FUN <- studies[[name]]$FUN
  tasks <- list(
    alone = FUN,
    before = function(x) if (besselJ(x, 0) < 2) FUN(x),
    after = function(x) sprintf("%.3f", FUN(x))
  )
  seconds <- vapply(names(tasks), function(who) {
    run <- function() suppressMessages(sapplyGpu(X, tasks[[who]], .fallback = who != "alone"))
    record(name, paste0(who, ", first"), seconds_for(run()))
    record(name, who, median_seconds(quote(run()), environment()))
  }, 0)
  record(name, "least share of the speed", min(seconds[[1]] / seconds[-1]), unit = "s")
}
