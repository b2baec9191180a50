#' @keywords internal
#' @useDynLib clmonte, .registration = TRUE
#' @import methods
#' @importFrom Rcpp evalCpp
"_PACKAGE"

# The shared library is never unloaded: live arrays and the driver's threads point into it.
.onLoad <- function(libname, pkgname) {
  if (nzchar(Sys.getenv("_R_CHECK_PACKAGE_NAME_"))) confine_drivers()
  register_copying_methods()
  # A driver that is still building or running a kernel crashes when the process exits under it.
  reg.finalizer(topenv(), function(namespace) try(drain_devices(), silent = TRUE), onexit = TRUE)
}

# R CMD check, of this package or of one that uses it, allows two cores and only the temporary
# folder. Left alone, PoCL takes every core, and drivers keep their kernels in the home folder.
confine_drivers <- function() {
  cache <- file.path(tempdir(), "kernels")
  limits <- list(
    POCL_MAX_PTHREAD_COUNT = 2, POCL_CPU_MAX_CU_COUNT = 2,
    POCL_CACHE_DIR = cache, CUDA_CACHE_PATH = cache
  )
  for (name in setdiff(names(limits), names(Sys.getenv()))) do.call(Sys.setenv, limits[name])
}
