# Times one model in a process of its own, for ../models.R: time-model.R <folder> <name> <tasks>
# The last line has the seconds of the first call and of a warm one.

arguments <- commandArgs(trailingOnly = TRUE)
source(file.path(arguments[1], "measure.R"))
source(file.path(arguments[1], "models.R"))
chosen <- models[[arguments[2]]]
X <- seq_len(as.integer(arguments[3]))
task <- function(i) chosen$fit(chosen$make())
quietly <- function(code) suppressMessages(suppressWarnings(code))

# The clock starts with the model's packages loaded, the device open and no kernel built.
set.seed(1)
invisible(quietly(task(1)))
library(clmonte, warn.conflicts = FALSE)
options(clmonte.fallback = FALSE, cli.progress_show_after = Inf)
stopifnot(h(g(1L)) == 1L, clmonte:::programs_built() == 0)

first <- seconds_for(quietly(sapplyGpu(X, task)))
warm <- median_seconds(quote(quietly(sapplyGpu(X, task))), environment())
cat("\n", first, warm, "\n")
