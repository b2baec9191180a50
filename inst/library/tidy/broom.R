# broom's tidy() and glance(). Their generics are plain R, and find these as methods.

declare(
  tidy.lm, tidy.glm, tidy.negbin, tidy.summary.lm, tidy.nls, tidy.coxph, tidy.aov, tidy.anova,
  tidy.htest, glance.lm, glance.glm,
  effects = "calls", classes = c(records, frames, "negbin", "nls", "coxph")
)

# `table` has a row for each of the `estimates` that is not NA, with the error, the statistic and
# the p-value in its last three columns. `limits` is a matrix, or NULL.
.tidy_estimates <- function(estimates, table, limits, exponentiate = FALSE) {
  if (!.known(exponentiate)) .refuse("`exponentiate` must be the same in every task.")
  scaled <- function(x) if (exponentiate) exp(.bare(x)) else .bare(x)
  is_fitted <- !is.na(.bare(estimates))
  has_all <- .holds(.nrow(table) == .size(estimates))
  at <- if (!has_all) .select(is_fitted | .nrow(table) == .size(estimates), 1L, NA_integer_)
  column <- function(back) {
    values <- .bare(.col(table, ncol(table) - back))
    if (has_all) values else .take(values, at * cumsum(!is.na(at)))
  }
  .as_tibble(.with_all_named(list(), list(
    term = names(estimates), estimate = scaled(estimates), std.error = column(2L),
    statistic = column(1L), p.value = column(0L),
    conf.low = if (!.absent(limits)) scaled(.col(limits, 1L)),
    conf.high = if (!.absent(limits)) scaled(.col(limits, 2L))
  )))
}

.is_wanted <- function(conf.int) {
  if (.known(conf.int)) conf.int else .refuse("`conf.int` must be the same in every task.")
}

tidy.lm <- function(x, conf.int = FALSE, conf.level = 0.95, exponentiate = FALSE) {
  limits <- if (.is_wanted(conf.int)) confint(x, level = conf.level)
  .tidy_estimates(coef(x), summary(x)$coefficients, limits, exponentiate)
}
tidy.glm <- tidy.lm
tidy.negbin <- tidy.lm

tidy.nls <- function(x) .tidy_estimates(coef(x), summary(x)$coefficients, NULL)

tidy.summary.lm <- function(x) {
  table <- x$coefficients
  .tidy_estimates(.set(.bare(.col(table, 1L)), names = rownames(table)), table, NULL)
}

tidy.coxph <- function(x, exponentiate = FALSE, conf.int = FALSE, conf.level = 0.95) {
  if (.state_of(x)$robust) .refuse("The fit must not be robust.")
  tidy.lm(x, conf.int, conf.level, exponentiate)
}

tidy.anova <- function(x) {
  if (!identical(names(x), c("Df", "Sum Sq", "Mean Sq", "F value", "Pr(>F)"))) {
    .refuse("It needs the table of one linear model.")
  }
  columns <- .set(.columns_of(x), names = c("df", "sumsq", "meansq", "statistic", "p.value"))
  .as_tibble(.with_all_named(list(term = .attr(x, "row.names")), columns))
}

tidy.aov <- function(x) {
  table <- tidy.anova(anova(x))
  if (x$df.residual == 0L) .refuse_task("the model has no residual")
  .as_tibble(.with_named(.columns_of(table), "df", as.numeric(table$df)))
}

# The fields of a test, as columns with one row.
tidy.htest <- function(x) {
  estimate <- x[["estimate"]]
  parameter <- x[["parameter"]]
  if (!.known(.size(estimate)) || !.known(.size(parameter)) || !.known(names(parameter))) {
    .refuse("The test must have the same fields in every task.")
  }
  apart <- function(values, labels) .set(as.list(.bare(values)), names = labels)
  columns <- list()
  if (length(estimate) == 1L) {
    columns <- list(estimate = estimate)
  } else if (length(estimate) > 1L) {
    # Only a t-test has a standard error, and gets the difference of its means.
    if ("stderr" %in% .attr(x, "names")) columns <- list(estimate = estimate[[1L]] - estimate[[2L]])
    columns <- .with_all_named(columns, apart(estimate, paste0("estimate", seq_along(estimate))))
  }
  if (length(parameter) > 1L) {
    columns <- .with_all_named(columns, apart(parameter, .parameter_columns(names(parameter))))
  }
  limits <- x[["conf.int"]]
  columns <- .with_all_named(columns, list(
    statistic = x[["statistic"]], p.value = x[["p.value"]],
    parameter = if (length(parameter) == 1L) parameter,
    conf.low = limits[[1L]], conf.high = limits[[2L]],
    method = .on_strings(x[["method"]], trimws), alternative = x[["alternative"]]
  ))
  .as_tibble(lapply(columns, .tidy_column))
}

.fit_criteria <- function(x) {
  list(
    logLik = as.numeric(logLik(x)), AIC = AIC(x), BIC = BIC(x), deviance = deviance(x),
    df.residual = df.residual(x), nobs = nobs(x)
  )
}

glance.lm <- function(x) {
  if (inherits(x, "aov")) .refuse("It needs a fit of `lm()` or `glm()`.")
  fit <- summary(x)
  f <- fit$fstatistic
  if (is.null(f)) .refuse_task("the model needs a term")
  .as_tibble(.with_all_named(
    list(
      r.squared = fit$r.squared, adj.r.squared = fit$adj.r.squared, sigma = fit$sigma,
      statistic = f[1L], p.value = pf(f[1L], f[[2L]], f[[3L]], lower.tail = FALSE), df = f[2L]
    ),
    .fit_criteria(x)
  ))
}

glance.glm <- function(x) {
  if (inherits(x, "negbin")) .refuse("It needs a fit of `lm()` or `glm()`.")
  columns <- list(null.deviance = x$null.deviance, df.null = x$df.null)
  .as_tibble(.with_all_named(columns, .fit_criteria(x)))
}
