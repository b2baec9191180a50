# Tables of the analysis of variance.

.anova_table <- function(...) .set(.frame(list(...)), class = c("anova", "data.frame"))

# The sum of squares of each term, after those before it.
.sequential_anova <- function(object) {
  fit <- .fit_of(object)
  terms <- seq_along(.frame_of(object)$layout$terms)
  assign <- .frame_of(object)$assign
  df <- .each(terms, 0L, function(term) sum(fit$kept & assign == term))
  if (any(df == 0L)) .refuse_task("a term of the model is explained by those before it")
  squares <- .each(terms, 0, function(term) sum(.select(assign == term, fit$effects^2, 0)))
  variance <- sigma(object)^2
  f <- squares / df / variance
  .anova_table(
    Df = c(df, object$df.residual),
    `Sum Sq` = c(squares, deviance(object)),
    `Mean Sq` = c(squares / df, variance),
    `F value` = c(f, NA),
    `Pr(>F)` = c(pf(f, df, object$df.residual, lower.tail = FALSE), NA)
  )
}

# Each model against the one before it, with the variance that the largest leaves.
.nested_anova <- function(models) {
  sizes <- unlist(lapply(models, nobs))
  if (any(sizes != sizes[[1L]])) stop("models were not all fitted to the same size of dataset")
  left <- as.numeric(unlist(lapply(models, df.residual)))
  squares <- unlist(lapply(models, deviance))
  df <- c(NA, -diff(left))
  gain <- c(NA, -diff(squares))
  f <- gain / df / (squares / left)[[which.min(left)]]
  f <- .select(df == 0 | f < 0, NA_real_, f)
  .anova_table(
    Res.Df = left, RSS = squares, Df = df, `Sum of Sq` = gain, F = f,
    `Pr(>F)` = pf(f, abs(df), min(left), lower.tail = FALSE)
  )
}

declare(anova, effects = "none", classes = fits, like = "lm")
anova <- function(object, ...) {
  if (!.absent(names(list(...)))) .refuse("Only the models can be given, without names.")
  if (.size(list(...)) == 0L) {
    layout <- .frame_of(object)$layout
    table <- .set(.sequential_anova(object), row.names = c(layout$labels, "Residuals"))
    return(.with_heading(table, layout$response, function(text) paste("Response:", text)))
  }
  models <- list(object, ...)
  table <- .set(.nested_anova(models), row.names = as.character(seq_along(models)))
  texts <- unlist(lapply(models, function(model) .frame_of(model)$layout$text))
  .with_heading(table, texts, function(text) {
    paste0("Model ", format(seq_along(text)), ": ", text, collapse = "\n")
  })
}

# `describe(text)` words the models, which is possible only if they are the same in every task.
.with_heading <- function(table, text, describe) {
  if (.known(text)) {
    .set(table, heading = c("Analysis of Variance Table\n", describe(text)))
  } else {
    .set(table, heading = .withheld("heading"))
  }
}

declare(
  aov,
  effects = "calls", classes = c(frames, "formula"), options = c("contrasts", "na.action")
)
aov <- function(formula, data = NULL) .set(lm(formula, data), class = c("aov", "lm"))

.aov_summary <- function(object) {
  table <- .sequential_anova(object)
  table$Df <- as.numeric(table$Df)
  frame <- .frame_of(object)
  # The labels are padded to the width of the intercept's, which has no row.
  width <- if (frame$layout$intercept) nchar("(Intercept)") else 0L
  table <- .set(table, row.names = format(c(frame$layout$labels, "Residuals"), width = width))
  result <- .set(list(table), class = c("summary.aov", "listof"))
  if (.known(frame$omits) && !frame$omits) {
    result
  } else {
    .set(result, na.action = .withheld("na.action"))
  }
}
