# Tables of the analysis of variance, as data frames without row names.

.anova_table <- function(...) .set(.frame(list(...)), class = c("anova", "data.frame"))

# The sum of squares of each term, after those before it.
.sequential_anova <- function(object) {
  fit <- .fit_of(object)
  terms <- seq_along(object$.frame$layout$terms)
  assign <- object$.frame$assign
  df <- .each(terms, 0L, function(term) sum(fit$kept & assign == term))
  if (any(df == 0L)) stop("a term of the model is explained by those before it")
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
  if (.size(list(...)) == 0L) .sequential_anova(object) else .nested_anova(list(object, ...))
}

declare(
  aov,
  effects = "calls", classes = c(frames, "formula"), options = c("contrasts", "na.action")
)
aov <- function(formula, data = NULL) .set(lm(formula, data), class = c("aov", "lm"))

.aov_summary <- function(object) {
  table <- .sequential_anova(object)
  table$Df <- as.numeric(table$Df)
  .set(list(table), class = c("summary.aov", "listof"))
}
