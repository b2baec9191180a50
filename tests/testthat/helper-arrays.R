# Evaluates each expression twice: as it stands, and with every variable in `data` on the device.
# Values, types and attributes must agree.
expect_as_on_host <- function(data, ..., tolerance = 1e-12) {
  on_device <- lapply(data, g)
  env <- parent.frame()
  for (expr in eval(substitute(alist(...)))) {
    testthat::expect_equal(
      with_type(h(eval(expr, on_device, env))), with_type(suppressWarnings(eval(expr, data, env))),
      tolerance = tolerance, label = deparse1(expr)
    )
  }
}

with_type <- function(x) {
  list(type = typeof(x), value = x)
}

# Makes a CPU device run the kernels that are meant for a GPU.
local_wide_kernels <- function(wide = TRUE, env = parent.frame()) {
  force_wide_kernels(wide)
  withr::defer(force_wide_kernels(FALSE), env)
}
