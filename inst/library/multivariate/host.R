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
