# Tables that compare a model with those that lack some of its terms.

# The deviance and the rank of `count` models. Model k has the columns `wanted(k)` of the fit.
.smaller_fits <- function(object, count, wanted) {
  state <- .state_of(object)
  frame <- state$frame
  deviances <- .cycle(0, count)
  ranks <- .cycle(0L, count)
  for (k in .positions(count)) {
    if (inherits(object, "glm")) {
      problem <- state$problem
      problem$x <- .matrix(.stored(.only_columns(problem$x, wanted(k))), frame$n, .ncol(frame$x))
      found <- .checked_fit(problem, state$start)
      fit <- found$fit
      deviance <- found$deviance
    } else {
      # The triangle and the effects stand for the design and the response.
      p <- .size(state$fit$kept)
      triangle <- .matrix(.at(state$fit$r, .positions(.product(p, p))) * state$fit$kept, p, p)
      fit <- .least_squares(.only_columns(triangle, wanted(k)), state$fit$effects)
      deviance <- deviance.lm(object) + sum(fit$residuals^2)
    }
    deviances <- .put(deviances, k, deviance)
    ranks <- .put(ranks, k, sum(fit$kept))
  }
  list(deviances = deviances, ranks = ranks)
}

# The tests of an analysis of deviance, with the dispersion of the `largest` of the `models`.
.deviance_tests <- function(models, largest, dispersion, test, change, df) {
  object <- .field(models, 1L)
  estimated <- .absent(dispersion) && .estimates_dispersion(object)
  if (.absent(test) && .tests_deviance_unasked()) test <- if (estimated) "F" else "Chisq"
  if (isFALSE(test)) test <- NULL
  if (identical(test, "F") && !estimated) {
    family <- .family_of(object)
    warning(if (.has_unit_dispersion(family)) {
      paste0("using F test with a '", family$name, "' family is inappropriate")
    } else {
      "using F test with a fixed dispersion is inappropriate"
    })
  }
  scale <- .either(dispersion, unlist(lapply(models, .dispersion))[[largest]])
  left <- if (estimated) unlist(lapply(models, df.residual))[[largest]] else Inf
  .change_tests(test, change / scale, df, left)
}

declare(anova.glm, drop1.lm, drop1.glm, effects = "none", classes = c(fits, "formula"))
anova.glm <- function(object, ..., dispersion = NULL, test = NULL) {
  if (.size(list(...)) == 0L) {
    return(.sequential_deviance(object, dispersion, test))
  }
  models <- .compared_models(list(object, ...), "glm")
  left <- as.numeric(unlist(lapply(models, df.residual)))
  deviances <- unlist(lapply(models, deviance))
  df <- c(NA, -diff(left))
  gain <- c(NA, -diff(deviances))
  tests <- .deviance_tests(models, which.min(left), dispersion, test, gain, df)
  table <- .anova_table(
    `Resid. Df` = left, `Resid. Dev` = deviances, Df = df, Deviance = gain, F = tests$f,
    `Pr(>F)` = tests$of_f, `Pr(>Chi)` = tests$of_chi, rows = as.character(seq_along(models))
  )
  .with_model_list(table, models, "Analysis of Deviance Table\n")
}

.sequential_deviance <- function(object, dispersion, test) {
  frame <- .frame_of(object)
  count <- length(frame$layout$terms)
  if (count == 0L) .refuse("The model has no terms.")
  between <- if (count > 1L) .smaller_fits(object, count - 1L, function(k) frame$assign <= k)
  left <- c(object$df.null, nobs(object) - between$ranks, object$df.residual)
  deviances <- c(object$null.deviance, between$deviances, object$deviance)
  df <- c(NA, -diff(left))
  gain <- c(NA, pmax(0, -diff(deviances)))
  tests <- .deviance_tests(list(object), 1L, dispersion, test, gain, df)
  table <- .anova_table(
    Df = df, Deviance = gain, `Resid. Df` = left, `Resid. Dev` = deviances, F = tests$f,
    `Pr(>F)` = tests$of_f, `Pr(>Chi)` = tests$of_chi, rows = c("NULL", frame$layout$labels)
  )
  family <- .family_of(object)
  if (family$label == "") {
    return(.set(table, heading = .withheld("heading")))
  }
  .with_heading(table, c(family$label, family$link_label, frame$layout$response), function(text) {
    paste0(
      "Analysis of Deviance Table\n\nModel: ", text[[1L]], ", link: ", text[[2L]], "\n\nResponse: ",
      text[[3L]], "\n\nTerms added sequentially (first to last)\n\n"
    )
  })
}

# The `deviances` and `ranks` of the fit and of the models without each term of the `scope`, the
# degrees of freedom that these lose, their F tests, and a function that makes their `table`.
.deletions <- function(object, scope) {
  frame <- .frame_of(object)
  if (!.known(scope) && !.is_formula(scope)) .refuse("`scope` must be the same in every task.")
  terms <- .droppable_terms(frame$code, .code(scope))
  if (anyNA(terms)) stop("scope is not a subset of term labels")
  smaller <- .smaller_fits(object, length(terms), function(k) frame$assign != .at(terms, k))
  df <- c(NA, as.numeric(object$rank - smaller$ranks))
  loss <- c(NA, pmax(0, smaller$deviances - deviance(object)))
  f <- .select(df == 0, NA_real_, loss / df / (deviance(object) / object$df.residual))
  list(
    deviances = c(deviance(object), smaller$deviances), ranks = c(object$rank, smaller$ranks),
    df = df, loss = loss, f = f, of_f = pf(f, df, object$df.residual, lower.tail = FALSE),
    table = function(...) {
      table <- .anova_table(Df = df, ..., rows = c("<none>", frame$layout$labels[terms]))
      .set(table, heading = c("Single term deletions", "\nModel:", .formula_lines(frame$code)))
    }
  )
}

.chance_of_ratio <- function(ratio, df) {
  .select(df > 0, pchisq(ratio, df, lower.tail = FALSE), NA_real_)
}

.known_test <- function(test, choices, unsupported = NULL) {
  if (!.known(test)) .refuse("`test` must be the same in every task.")
  .choice(test, choices, unsupported)
}

drop1.lm <- function(object, scope = NULL, test = "none", k = 2) {
  test <- .known_test(test, c("none", "Chisq", "F"))
  found <- .deletions(object, scope)
  n <- .frame_of(object)$n
  misfit <- n * log(found$deviances / n)
  found$table(
    `Sum of Sq` = found$loss, RSS = found$deviances, AIC = misfit + k * found$ranks,
    `F value` = if (test == "F") found$f, `Pr(>F)` = if (test == "F") found$of_f,
    `Pr(>Chi)` = if (test == "Chisq") .chance_of_ratio(misfit - misfit[[1L]], found$df)
  )
}

drop1.glm <- function(object, scope = NULL, test = "none", k = 2) {
  test <- .known_test(test, c("none", "LRT", "Chisq", "F"), "Rao")
  family <- .family_of(object)
  if (test == "F" && .has_unit_dispersion(family)) {
    warning("F test assumes 'quasi", family$name, "' family")
  }
  found <- .deletions(object, scope)
  n <- .frame_of(object)$n
  misfit <- found$deviances / .dispersion(object)
  if (family$name == "gaussian") misfit <- n * log(found$deviances / n)
  aic <- misfit + k * found$ranks
  ratio <- if (test %in% c("LRT", "Chisq")) c(NA, pmax(0, misfit[-1L] - misfit[[1L]]))
  scaled <- .estimates_dispersion(object)
  found$table(
    Deviance = found$deviances,
    AIC = if (!startsWith(family$name, "quasi")) aic - aic[[1L]] + extractAIC.glm(object, k)[[2L]],
    LRT = if (!scaled) ratio, `scaled dev.` = if (scaled) ratio,
    `Pr(>Chi)` = if (!.absent(ratio)) .chance_of_ratio(ratio, found$df),
    `F value` = if (test == "F") found$f, `Pr(>F)` = if (test == "F") found$of_f
  )
}
