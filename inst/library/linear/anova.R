# Tables of the analysis of variance of linear models.

# Columns that are NULL are left out.
.anova_table <- function(..., rows) {
  columns <- list(...)
  table <- .frame(columns[!as.logical(unlist(lapply(columns, .absent)))])
  .set(table, class = c("anova", "data.frame"), row.names = rows)
}

# `describe(text)` words the models, which is possible only if they are the same in every task.
.with_heading <- function(table, text, describe) {
  .set(table, heading = if (.known(text)) describe(text) else .withheld("heading"))
}

# The degrees of freedom and the sum of squares of each of the `terms`, after those before it.
.term_squares <- function(fit, assign, terms) {
  df <- if (.known(fit$kept) && .known(assign)) {
    tabulate(assign[fit$kept], length(terms))
  } else {
    .each(terms, 0L, function(term) sum(fit$kept & assign == term))
  }
  squares <- .each(terms, 0, function(term) sum(.select(assign == term, fit$effects^2, 0)))
  list(df = df, squares = squares)
}

# `test` is TRUE for all the elements at once, or says which of them are wanted.
.where <- function(x, test) if (.known(test) && all(test)) x else x[test]

# The same as `test`, but expected to hold throughout.
.usually <- function(test) if (.holds(test)) TRUE else test

# The table of the terms that are `shown`, and of the residuals with `left` degrees of freedom.
.sequential_table <- function(terms, shown, left, residual, rows) {
  df <- .where(terms$df, shown)
  squares <- .where(terms$squares, shown)
  f <- squares / df / (residual / left)
  .anova_table(
    Df = c(df, left), `Sum Sq` = c(squares, residual), `Mean Sq` = c(squares / df, residual / left),
    `F value` = c(f, NA), `Pr(>F)` = c(pf(f, df, left, lower.tail = FALSE), NA), rows = rows
  )
}

# Each model against the one before it, with the variance that the largest leaves.
.nested_anova <- function(models, test) {
  left <- as.numeric(unlist(lapply(models, df.residual)))
  squares <- unlist(lapply(models, deviance))
  df <- c(NA, -diff(left))
  gain <- c(NA, -diff(squares))
  tests <- .change_tests(test, gain / (squares / left)[[which.min(left)]], df, min(left))
  .anova_table(
    Res.Df = left, RSS = squares, Df = df, `Sum of Sq` = gain, F = tests$f, `Pr(>F)` = tests$of_f,
    `Pr(>Chi)` = tests$of_chi, rows = as.character(seq_along(models))
  )
}

# The tests of scaled changes in deviance. `left` is the degrees of freedom of the scale.
.change_tests <- function(test, change, df, left) {
  if (!.known(test)) .refuse("`test` must be the same in every task.")
  test <- if (!is.null(test)) .choice(test, c("F", "Chisq", "LRT"), c("Rao", "Cp"))
  ratio <- .select(df == 0 | change / df < 0, NA_real_, change / df)
  if (is.null(test)) {
    list()
  } else if (test == "F") {
    list(f = ratio, of_f = pf(ratio, abs(df), left, lower.tail = FALSE))
  } else {
    list(of_chi = pchisq(ratio * abs(df), abs(df), lower.tail = FALSE))
  }
}

.compared_models <- function(models, class) {
  if (!.absent(names(models))) .refuse("Only the models can be given, without names.")
  for (model in models) {
    alike <- inherits(model, class) && inherits(model, "glm") == (class == "glm") &&
      .frame_of(model)$layout$response == .frame_of(.field(models, 1L))$layout$response
    if (!alike) .refuse_task("the models must be of one kind, with one response")
  }
  sizes <- unlist(lapply(models, function(model) .frame_of(model)$n))
  if (any(sizes != sizes[[1L]])) stop("models were not all fitted to the same size of dataset")
  models
}

.with_model_list <- function(table, models, title) {
  texts <- unlist(lapply(models, function(model) .frame_of(model)$layout$text))
  .with_heading(table, texts, function(text) {
    c(title, paste0("Model ", format(seq_along(text)), ": ", text, collapse = "\n"))
  })
}

declare(anova.lm, effects = "none", classes = fits)
anova.lm <- function(object, ..., test = "F") {
  title <- "Analysis of Variance Table\n"
  if (.size(list(...)) > 0L) {
    models <- .compared_models(list(object, ...), "lm")
    return(.with_model_list(.nested_anova(models, test), models, title))
  }
  if (!identical(test, "F")) .refuse("One model has only F tests.")
  frame <- .frame_of(object)
  terms <- .term_squares(.fit_of(object), frame$assign, seq_along(frame$layout$terms))
  if (.is_true(deviance(object) < 1e-10 * sum(.fit_of(object)$effects^2))) {
    warning("ANOVA F-tests on an essentially perfect fit are unreliable")
  }
  shown <- .usually(terms$df > 0L)
  rows <- c(.where(frame$layout$labels, shown), "Residuals")
  table <- .sequential_table(terms, shown, object$df.residual, deviance(object), rows)
  .with_heading(table, frame$layout$response, function(text) c(title, paste("Response:", text)))
}
