# Helpers of the multivariate methods that R itself runs.

# The code of each term of a formula that only lists variables, under its label.
.listed_terms <- function(formula, columns) {
  data <- if (!is.null(columns)) as.data.frame(stats::setNames(as.list(columns), columns))
  terms <- stats::terms(stats::as.formula(formula), data = data)
  if (attr(terms, "response") > 0) stop("response not allowed in formula")
  labels <- attr(terms, "term.labels")
  code <- lapply(stats::setNames(nm = labels), str2lang)
  # The product of two numeric variables is their interaction.
  lapply(code, function(term) do.call(substitute, list(term, list(`:` = as.name("*")))))
}

# Notes the covariance, as R/replay-covariances.R explains. A replay has its own version.
.is_fixed_covariance <- function(Sigma) {
  notes <- asNamespace("clmonte")$noted_covariances
  notes$all <- unique(c(notes$all, list(Sigma)))
  TRUE
}

# Those noted so far that have at most so many `elements`. That argument is a new object at each
# call, so the compiler doesn't reuse an earlier answer.
.noted_covariances <- function(elements) {
  all <- asNamespace("clmonte")$noted_covariances$all
  all[lengths(all) <= elements]
}
