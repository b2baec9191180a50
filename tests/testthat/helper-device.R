skip_without_device <- function() {
  testthat::skip_if(nrow(listContexts()) == 0, "no OpenCL device")
}
