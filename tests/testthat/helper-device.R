skip_without_device <- function() {
  testthat::skip_if(nrow(listContexts()) == 0, "no OpenCL device")
}

# The value of `code` in a new R process that has attached the installed package. A crash, at exit
# too, is an error.
in_new_process <- function(code, env = character()) {
  testthat::skip_if_not_installed("callr")
  run <- function(code) {
    library(clmonte)
    options(clmonte.fallback = FALSE)
    eval(code, globalenv())
  }
  process <- callr::r_bg(run, list(substitute(code)), env = c(callr::rcmd_safe_env(), env))
  on.exit(process$kill())
  process$wait(60000)
  value <- process$get_result()
  stopifnot(process$get_exit_status() == 0)
  value
}
