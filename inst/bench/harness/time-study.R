# Times one study in a process of its own, for ../studies.R: time-study.R <this folder> <name>
# The last line has the seconds of the first call and of a warm one, and the mean of the results.

arguments <- commandArgs(trailingOnly = TRUE)
source(file.path(arguments[1], "measure.R"))
source(file.path(arguments[1], "studies.R"))
study <- studies[[arguments[2]]]

# The clock starts with the device open and no kernel built.
library(clmonte, warn.conflicts = FALSE)
options(clmonte.fallback = FALSE)
stopifnot(h(g(1L)) == 1L, clmonte:::programs_built() == 0)

set.seed(1)
first <- seconds_for(values <- sapplyGpu(study$X, study$FUN))
warm <- median_seconds(quote(sapplyGpu(study$X, study$FUN)), environment())
cat("\n", first, warm, mean(values), "\n")
