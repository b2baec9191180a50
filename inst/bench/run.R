# Times the installed package beside its peers: Rscript inst/bench/run.R [suite ...] [switch ...]
#
# A suite is any other R file in this folder. It calls the functions of harness/measure.R, and may
# have a Python file of the same name for peers in Python. studies.R describes the switches.

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
folder <- dirname(gsub("~+~", " ", script, fixed = TRUE))
available <- setdiff(tools::file_path_sans_ext(dir(folder, "[.]R$")), "run")
arguments <- commandArgs(trailingOnly = TRUE)
switches <- arguments[startsWith(arguments, "--")]
suites <- setdiff(arguments, switches)
if (length(suites) == 0) suites <- available
if (!all(suites %in% available)) {
  stop("the suites are: ", toString(available), call. = FALSE)
}
if (!all(grepl("^--(only|without)=.", switches))) {
  stop("the switches are --only=<names> and --without=<names>", call. = FALSE)
}
if (length(switches) > 0 && !isTRUE(suites %in% c("studies", "models"))) {
  stop("only `studies` or `models`, alone, takes switches", call. = FALSE)
}

library(clmonte, warn.conflicts = FALSE)
options(clmonte.fallback = FALSE)
cat(sprintf(
  "clmonte %s on %s, driver %s\nHost: %s, %d cores, R %s\n",
  packageVersion("clmonte"), gpuInfo()$deviceName, gpuInfo()$driverVersion,
  get_system_info()$`2. CPU`, parallel::detectCores(), getRversion()
))

for (suite in suites) {
  harness <- list2env(
    list(suite_path = file.path(folder, suite), switches = switches),
    parent = globalenv()
  )
  sys.source(file.path(folder, "harness", "measure.R"), harness)
  sys.source(file.path(folder, paste0(suite, ".R")), new.env(parent = harness))
  cat("\n## ", suite, "\n\n", sep = "")
  harness$report()
}
