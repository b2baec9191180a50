# Three studies with from one task to a million, in every layout, to judge the planner's choice.

source(file.path(dirname(suite_path), "harness", "studies.R"), local = TRUE)
layouts <- list(
  chosen = list("auto", NULL), tasks = list("tasks", NULL), stages = list("stages", NULL),
  "groups of 32" = list("groups", 32), "of 128" = list("groups", 128),
  "of 512" = list("groups", 512)
)
if (scaled(FALSE, TRUE)) layouts <- layouts[1:3]

# The least of up to three warm runs.
time_in <- function(layout, X, FUN) {
  old <- options(clmonte.plan = layout[[1]], clmonte.group_size = layout[[2]])
  on.exit(options(old))
  built <- clmonte:::programs_built()
  once <- seconds_for(sapplyGpu(X, FUN))
  if (once > 1 && clmonte:::programs_built() == built) {
    return(once)
  }
  once <- seconds_for(sapplyGpu(X, FUN))
  if (once > 0.2) once else min(replicate(3, seconds_for(sapplyGpu(X, FUN))))
}

for (name in c("sandwich_coverage", "bootstrap_coverage", "agent_epidemic")) {
  running <- layouts
  for (count in 10^(0:scaled(6, 3))) {
    work <- paste0(name, ", ", format(count, big.mark = ",", scientific = FALSE))
    X <- rep_len(studies[[name]]$X, count)
    seconds <- vapply(running, time_in, 0, X, studies[[name]]$FUN)
    for (who in names(seconds)) record(work, who, seconds[[who]])
    record(work, "chosen over best", 1, seconds[["chosen"]] / min(seconds), "number")
    # A layout is dropped once it is both slow and far behind.
    running <- running[names(running) == "chosen" | seconds < max(0.5, 2 * min(seconds))]
  }
}
