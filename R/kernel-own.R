# The package's own kernels that R calls as it does a user's.

own_kernels <- new.env()

# Runs the one kernel of kernels/<file>, after the `macros`, on a grid of at least `items`. They
# come in groups of one size, for which a driver needs only one build.
run_own_kernel <- function(file, macros, items, ...) {
  code <- paste0(
    paste("#define", names(macros), macros, collapse = "\n"), "\n#include <clmonte/", file, ">"
  )
  if (is.null(own_kernels[[code]])) own_kernels[[code]] <- kernelGpu(code = code)
  group <- c(64, rep(1, length(items) - 1))
  run <- function(local) {
    own_kernels[[code]](..., .global = ceiling(items / group) * group, .local = local)
  }
  # If the kernel admits no such group, the driver chooses.
  tryCatch(run(group), clmonte_argument = function(error) run(NULL))
}
