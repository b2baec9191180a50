#' @keywords internal
#' @useDynLib clmonte, .registration = TRUE
#' @import methods
#' @importFrom Rcpp evalCpp
"_PACKAGE"

# The shared library is never unloaded: live arrays and the driver's threads point into it.
.onLoad <- function(libname, pkgname) {
  # A driver that is still building or running a kernel crashes when the process exits under it.
  reg.finalizer(topenv(), function(namespace) try(drain_devices(), silent = TRUE), onexit = TRUE)
}
