# Twenty models, each drawn and fitted in 10,000 tasks, beside plain R. The sizes are the same on
# every device.
#
#   --only=cox,probit   runs just these models
#   --without=first     leaves out the first calls. Kernels may then come from the driver's cache,
#                       which saves time

folder <- file.path(dirname(suite_path), "harness")
source(file.path(folder, "models.R"), local = TRUE)
chosen <- switch_values("only", names(models))
if (length(chosen) == 0) chosen <- names(models)
cold <- length(switch_values("without", "first")) == 0
tasks <- 10000

# The seconds of the first call and of a warm one. A model that fails gives NA.
time_on_device <- function(name) {
  libraries <- paste0("R_LIBS=", shQuote(paste(.libPaths(), collapse = .Platform$path.sep)))
  arguments <- c(file.path(folder, "time-model.R"), folder, name, tasks)
  lines <- system2(
    file.path(R.home("bin"), "Rscript"), shQuote(arguments),
    stdout = TRUE, env = c(libraries, if (cold) empty_caches())
  )
  if (is.null(attr(lines, "status"))) scan(text = tail(lines, 1), quiet = TRUE) else c(NA, NA)
}

# R runs about a second's worth of tasks and at least 20, after three to load and compile.
time_in_r <- function(model) {
  task <- function(i) model$fit(model$make())
  run <- function(count) seconds_for(suppressMessages(suppressWarnings(sapply(1:count, task))))
  set.seed(1)
  run(2)
  count <- max(20, floor(1 / run(1)))
  run(count) * tasks / count
}

# Each time is also shown at once, in case the run is cut short.
seconds <- t(vapply(chosen, function(name) {
  own <- time_on_device(name)
  message(sprintf("%s: first %.3g s, warm %.4g ms", name, own[1], 1e3 * own[2]))
  c(own[2], if (cold) own[1] else NA, if (is.na(own[2])) NA else time_in_r(models[[name]]))
}, c("clmonte" = 0, "clmonte, first" = 0, "R, scaled up" = 0)))

# The summaries are NA if any model failed.
summarised <- function(x, worst) {
  c(stats::setNames(x, chosen), "geometric mean" = exp(mean(log(x))), worst = worst(x))
}
for (who in setdiff(colnames(seconds), if (!cold) "clmonte, first")) {
  values <- summarised(seconds[, who], max)
  for (work in names(values)) record(work, who, values[[work]])
}
gains <- summarised(seconds[, "R, scaled up"] / seconds[, "clmonte"], min)
for (work in names(gains)) record(work, "times R", 1, gains[[work]], "number")
