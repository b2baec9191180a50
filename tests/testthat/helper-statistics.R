# Vectors whose values and lengths only the run can tell: ties, NA, none, one, infinite, long.
awkward_vectors <- list(
  c(3, 1, 2, 3, 1.5, 7, 2), c(2, NA, 5, 2, NaN, -1), numeric(), 4, c(5, 5), c(Inf, -Inf, 0, 2),
  c(9, 2, 7, 4, 4, 1, 8, 8, 3, 6, 5, 12, 11, 10, 0, 2)
)

# Compiling is enough to be refused.
expect_task_refused <- function(FUN, message) {
  testthat::expect_error(explainGpu(list(c(1, 2, 4), c(3, 5)), FUN), message,
    class = "clmonte_unsupported"
  )
}
