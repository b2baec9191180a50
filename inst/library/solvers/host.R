# Helpers of the solvers that R itself runs.

# The code of the two sides of a model, and of the variables in them that are not `parameters`.
.curve_parts <- function(formula, parameters) {
  variables <- setdiff(all.vars(formula), parameters)
  list(
    response = if (length(formula) == 3) formula[[2]] else 0, model = formula[[length(formula)]],
    variables = lapply(stats::setNames(nm = variables), as.name),
    usable = length(formula) == 3 && all(parameters %in% all.vars(formula[[3]])) &&
      !any(parameters %in% all.vars(formula[[2]]))
  )
}

# What nls() says for each of its `stopCode`s, from 0 on.
.curve_messages <- function(least, limit) {
  c(
    "converged", "singular gradient",
    sprintf("step factor %g reduced below 'minFactor' of %g", 2^(ceiling(log2(least)) - 1), least),
    sprintf("number of iterations exceeded maximum of %d", as.integer(limit))
  )
}
