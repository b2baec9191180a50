# Small data with the awkward cases in it: names, NA, signs, zeros and no elements at all.
array_data <- list(
  x = c(a = 1.5, b = NA, c = -2, d = 4, e = 0, f = 7),
  i = c(3L, NA, -7L, 2L, 0L, 5L),
  l = c(TRUE, NA, FALSE),
  m = matrix(c(1.5, 2:11, 20), 3, dimnames = list(r = letters[1:3], k = LETTERS[1:4])),
  k = matrix(1:6, 2),
  p = c(2L, 1L, 2L),
  q = c(3, 1),
  empty = numeric()
)

# Around the edges of work-groups and batches.
edge_sizes <- c(0, 1, 31, 33, 127, 129, 1001)

# Evaluates each expression twice: as it stands, and with every variable of `data` on the device.
# Values, types and attributes must agree.
expect_as_on_host <- function(data, ..., tolerance = if (deviceHasDouble()) 1e-12 else 1e-5) {
  on_device <- lapply(data, g)
  env <- parent.frame()
  outcome <- function(expr, data) {
    value <- h(suppressWarnings(eval(expr, data, env)))
    list(type = typeof(value), value = value)
  }
  for (expr in eval(substitute(alist(...)))) {
    testthat::expect_equal(
      outcome(expr, on_device), outcome(expr, data),
      tolerance = tolerance, label = deparse1(expr)
    )
  }
}

# Each expression is an error in R, and one of this class with `data` on the device.
expect_refused <- function(data, class, ...) {
  on_device <- lapply(data, g)
  env <- parent.frame()
  for (expr in eval(substitute(alist(...)))) {
    testthat::expect_error(eval(expr, data, env), label = deparse1(expr))
    testthat::expect_error(eval(expr, on_device, env), class = class, label = deparse1(expr))
  }
}

# Runs `code` with the device's own kernels, and then with those meant for a GPU.
in_both_layouts <- function(code) {
  withr::defer(force_wide_kernels(FALSE))
  for (wide in c(FALSE, TRUE)) {
    force_wide_kernels(wide)
    eval(substitute(code), parent.frame())
  }
}

expect_no_build <- function(code) {
  before <- programs_built()
  force(code)
  testthat::expect_equal(programs_built(), before)
}
