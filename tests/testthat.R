# Under R CMD check, PoCL keeps to two cores and to the temporary folder.
Sys.setenv(
  POCL_CACHE_DIR = file.path(tempdir(), "pocl"),
  POCL_MAX_PTHREAD_COUNT = 2,
  POCL_CPU_MAX_CU_COUNT = 2
)

library(testthat)
library(clmonte)

test_check("clmonte")
