# Tables that compare fits of lmer() and glmer(), and fits that are made again.

declare(formula.merMod, effects = "calls", classes = fits)
formula.merMod <- formula
declare(
  update.merMod, update.lmerModLmerTest,
  effects = "calls", classes = c(fits, "any"), lazy = "..."
)
update.merMod <- update
update.lmerModLmerTest <- update

# What is found for the `problem`, in the way of the fit with this `state`.
.found_again <- function(state, problem, reml) {
  if (.absent(state$glm)) {
    .unit(.linear_mixed_fit(problem, reml))
  } else {
    .unit(.laplace_fit(problem, state$glm, state$response, state$jointly, FALSE))
  }
}

# The terms' sums of squares, each after those before it.
.sequential_mixed_table <- function(state) {
  layout <- state$frame$layout
  if (length(layout$terms) == 0L) .refuse("The model has no terms.")
  fit <- .either(state$found$conditional_fit, state$found$fit)
  terms <- .term_squares(fit, state$frame$assign, seq_along(layout$terms))
  shown <- .usually(terms$df > 0L)
  df <- .where(terms$df, shown)
  squares <- .where(terms$squares, shown)
  table <- .anova_table(
    npar = df, `Sum Sq` = squares, `Mean Sq` = squares / df,
    `F value` = squares / df / state$found$sigma^2, rows = .where(layout$labels, shown)
  )
  .set(table, heading = "Analysis of Variance Table")
}

# The log likelihood by which a mixed or a plain fit is compared.
.compared_likelihood <- function(model, refit) {
  likelihood <- logLik(model)
  if (!inherits(model, "merMod") || !refit) {
    return(likelihood)
  }
  .copy_attributes(-.likelihood_deviance(.state_of(model)) / 2, likelihood)
}

declare(anova.merMod, drop1.merMod, effects = "none", classes = c(fits, "formula"))
anova.merMod <- function(object, ..., refit = TRUE, test = "Chisq") {
  if (.size(list(...)) == 0L) {
    return(.sequential_mixed_table(.state_of(object)))
  }
  models <- list(object, ...)
  if (!.absent(names(models))) .refuse("Only the models can be given, without names.")
  labels <- .model_names("anova", .size(models))
  texts <- .each_term(models, function(model) .code_text(.frame_of(model)$code))
  data <- .data_text(.call_of(object))
  for (model in models) {
    if (!inherits(model, c("merMod", "lm"))) .refuse("The fits must be of `lme4`, or linear.")
    if (!identical(.data_text(.call_of(model)), data)) .refuse("The fits must name the same data.")
    if (!refit && isTRUE(.state_of(model)$reml) != .state_of(object)$reml) {
      .refuse_task("the fits must all be by REML, or none")
    }
  }
  sizes <- .each_term(models, nobs)
  if (any(sizes != sizes[[1L]])) stop("models were not all fitted to the same size of dataset")
  likelihoods <- lapply(models, .compared_likelihood, refit)
  counts <- as.numeric(.each_term(likelihoods, function(x) .attr(x, "df")))
  at <- order(counts)
  counts <- counts[at]
  deviances <- -2 * .each_term(likelihoods, .bare)[at]
  gain <- c(NA, pmax(0, -diff(deviances)))
  df <- c(NA, diff(counts))
  table <- .anova_table(
    npar = counts, AIC = deviances + 2 * counts, BIC = deviances + log(sizes[[1L]]) * counts,
    logLik = -deviances / 2, deviance = deviances, Chisq = gain, Df = df,
    `Pr(>Chisq)` = .chance_of_ratio(gain, df), rows = labels[at]
  )
  .set(table, heading = c(data, "Models:", paste0(labels, ": ", texts)[at]))
}

drop1.merMod <- function(object, scope = NULL, test = "none", k = 2) {
  test <- .known_test(test, c("none", "Chisq"), "user")
  if (!.absent(scope) && !(.known(scope) && is.character(scope))) {
    .refuse("`scope` must be labels that are the same in every task.")
  }
  state <- .state_of(object)
  frame <- state$frame
  terms <- .droppable_terms(frame$fixed, scope)
  if (anyNA(terms)) stop("scope is not a subset of term labels")
  if (!frame$layout$intercept) .refuse("The model needs an intercept.")
  deviances <- counts <- .zeros(length(terms) + 1L)
  # The first round drops nothing.
  for (round in .positions(length(terms) + 1L)) {
    problem <- state$problem
    problem$frame$x <- .only_columns(frame$x, frame$assign != .at(c(-1L, terms), round))
    found <- .found_again(state, problem, FALSE)
    deviances <- .put(deviances, round, found$criterion)
    counts <- .put(counts, round, sum(found$fit$kept) + .parameter_count(state) - .rank_of(state))
  }
  df <- c(NA, counts[[1L]] - counts[-1L])
  loss <- c(NA, deviances[-1L] - deviances[[1L]])
  table <- .anova_table(
    npar = df, AIC = deviances + k * counts, LRT = if (test == "Chisq") loss,
    `Pr(Chi)` = if (test == "Chisq") .chance_of_ratio(loss, df),
    rows = c("<none>", frame$layout$labels[terms])
  )
  .set(table, heading = c("Single term deletions", "\nModel:", .formula_lines(frame$code)))
}
