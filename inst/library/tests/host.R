# What depends on the version of R, which R itself is asked.

.has_current_ks_test <- function() getRversion() >= "4.2"
.ks_fields <- function() names(stats::ks.test(1:2, 3:4))

.ks_tie_warnings <- function() {
  said <- function(...) tryCatch(stats::ks.test(c(1, 1), ...), warning = conditionMessage)
  c(said(stats::pnorm), said(1:2, exact = FALSE))
}

# The code of the three variables in `y ~ groups | blocks`.
.block_variables <- function(formula) {
  right <- formula[[length(formula)]]
  if (length(formula) != 3 || !is.call(right) || !identical(right[[1]], quote(`|`))) {
    stop("incorrect specification for 'formula'")
  }
  list(formula[[2]], right[[2]], right[[3]])
}
