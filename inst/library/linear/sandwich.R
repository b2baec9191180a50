# Covariances that allow for unequal variances. Zeileis (2004, doi:10.18637/jss.v011.i10) gives HC0
# to HC4, and Cribari-Neto and da Silva (2011, doi:10.1007/s10182-010-0141-2) HC4m and HC5.

# What each squared residual is multiplied by.
.residual_inflation <- function(type, hat, n, rank) {
  relative <- n * hat / rank
  switch(type,
    HC = ,
    HC0 = 1,
    HC1 = n / (n - rank),
    HC2 = 1 / (1 - hat),
    HC3 = 1 / (1 - hat)^2,
    HC4 = (1 - hat)^-pmin(relative, 4),
    HC4m = (1 - hat)^-(pmin(relative, 1) + pmin(relative, 1.5)),
    (1 - hat)^-(pmin(relative, max(4, 0.7 * max(relative))) / 2)
  )
}

declare(vcovHC.lm, effects = "calls", classes = fits)
vcovHC.lm <- function(x, type = "HC3") {
  type <- .choice(type, c("HC3", "const", "HC", "HC0", "HC1", "HC2", "HC4", "HC4m", "HC5"))
  fit <- .fit_of(x)
  weights <- .state_of(x)$weights
  general <- inherits(x, "glm")
  if (!.absent(weights) && any(weights == 0)) .refuse_task("the weights must be positive")
  if (type == "const" && (general || !.absent(weights))) .refuse_task("the fit has weights")
  squares <- if (general) .bare(x$weights * x$residuals^2) else fit$residuals^2
  n <- length(squares)
  if (type == "const") squares <- .cycle(.residual_variance(x), n)
  if (type != "const") squares <- squares * .residual_inflation(type, .leverages(x), n, x$rank)
  root <- .inverse_root(fit)
  values <- root %*% tcrossprod(crossprod(fit$basis * sqrt(squares)), root)
  labels <- names(x$coefficients)
  .kept_part(.matrix(values, .nrow(root), .nrow(root), labels, labels), fit$kept)
}

declare(sandwich, package = "sandwich", effects = "calls", classes = fits)
sandwich <- function(x) {
  if (inherits(x, "lm")) vcovHC.lm(x, "HC0") else .refuse("It needs a fit of `lm()` or `glm()`.")
}
