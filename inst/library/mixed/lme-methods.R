# What nlme's functions give of a fit of lme().

declare(formula.lme, effects = "calls", classes = fits)
formula.lme <- formula
declare(update.lme, effects = "calls", classes = c(fits, "any"), lazy = "...")
update.lme <- update

declare(
  fixef.lme, vcov.lme, sigma.lme, nobs.lme, logLik.lme, summary.lme, coef.summary.lme, fitted.lme,
  residuals.lme, predict.lme, ranef.lme, coef.lme, VarCorr.lme, getVarCov.lme, intervals.lme,
  anova.lme,
  effects = "none", classes = c(fits, frames, "summary.lme")
)
fixef.lme <- function(object) object$coefficients$fixed
vcov.lme <- function(object) object$varFix
sigma.lme <- function(object) object$sigma
nobs.lme <- function(object) .count(.frame_of(object)$n)
coef.summary.lme <- function(object) object$tTable

logLik.lme <- function(object) {
  state <- .state_of(object)
  .log_likelihood(
    object$logLik,
    nall = nobs.lme(object), nobs = as.numeric(state$found$df),
    df = as.numeric(.parameter_count(state))
  )
}

# After maximum likelihood, tests use a variance whose divisor allows for the fixed effects.
.test_sigma <- function(state, adjusts) {
  n <- state$frame$n
  state$found$sigma * sqrt(.select(adjusts & !state$reml, n / (n - ncol(state$frame$x)), 1))
}

summary.lme <- function(object, adjustSigma = TRUE) {
  state <- .state_of(object)
  beta <- state$found$fit$beta
  errors <- .standard_errors(state$found$fit, .test_sigma(state, adjustSigma))
  df <- unname(object$fixDF$X)
  table <- .matrix(
    c(beta, errors, df, beta / errors, 2 * pt(-abs(beta / errors), df)), .size(beta), 5L,
    colnames(state$frame$x), c("Value", "Std.Error", "DF", "t-value", "p-value")
  )
  result <- .lme_record(
    state, object$method,
    corFixed = .correlations(object$varFix), tTable = table, BIC = BIC(object), AIC = AIC(object),
    class = c("summary.lme", "lme")
  )
  .set(.set_field(result, 15L, .withheld("residuals")), .state = state)
}

.checked_level <- function(object, level, least = 0L) {
  most <- length(.frame_of(object)$random)
  level <- .either(level, most)
  if (!.known(level) || !isTRUE(level %in% least:most)) {
    .refuse("`level` must be one level of the model, the same in every task.")
  }
  as.integer(level)
}

# Values for the observations are named by their groups, except at level 0.
.by_group <- function(object, values, level, label) {
  frame <- .frame_of(object)
  if (!.absent(frame$padding)) .refuse("`na.exclude()` is not supported here.")
  names <- if (level == 0L) {
    frame$row_names
  } else {
    .group_names(frame$random[[level]]$factors, seq_len(frame$n), "/")
  }
  .set(.bare(values), names = names, label = label)
}

fitted.lme <- function(object, level = NULL) {
  level <- .checked_level(object, level)
  .by_group(object, .col(object$fitted, level + 1L), level, "Fitted values")
}

residuals.lme <- function(object, level = NULL, type = "response") {
  level <- .checked_level(object, level)
  values <- .col(object$residuals, level + 1L)
  switch(.known_test(type, c("response", "pearson", "normalized")),
    response = .by_group(object, values, level, "Residuals"),
    pearson = .by_group(object, values / object$sigma, level, "Standardized residuals"),
    .by_group(object, values / object$sigma, level, "Normalized residuals")
  )
}

predict.lme <- function(object, newdata = NULL, level = NULL) {
  if (.absent(newdata)) {
    return(fitted.lme(object, level))
  }
  level <- .checked_level(object, level)
  state <- .state_of(object)
  found <- .lme_predictor(state, newdata, level)
  if (anyNA(found$at$x)) stop("missing values in object")
  names <- if (level > 0L) {
    labels <- state$frame$random[[level]]$labels
    .group_names(as.list(newdata)[labels], seq_len(.size(found$values)), "/")
  }
  .set(found$values, names = names, label = "Predicted values")
}

.grouping_titles <- function(frame, level) {
  .each_term(frame$random[seq_len(level)], function(term) {
    paste(rev(term$labels), collapse = " %in% ")
  })
}

ranef.lme <- function(object) {
  state <- .state_of(object)
  terms <- state$frame$random
  tables <- lapply(.unrolled(length(terms)), function(level) {
    .set(.level_table(state, level, identity), effectNames = terms[[level]]$effects)
  })
  single <- length(terms) == 1L
  result <- if (single) tables[[1L]] else setNames(tables, .each_term(terms, function(x) x$name))
  .set(result,
    class = c("ranef.lme", if (single) "data.frame" else "list"), label = "Random effects",
    level = length(terms), standardized = FALSE,
    grpNames = .grouping_titles(state$frame, length(terms))
  )
}

coef.lme <- function(object) {
  state <- .state_of(object)
  if (length(state$frame$random) > 1L) .refuse("Use `fixef()` and `ranef()` for nested groups.")
  table <- .level_table(state, 1L, function(effects) {
    .group_coefficients(.fixed_list(state), effects)
  })
  .set(table,
    class = c("coef.lme", "ranef.lme", "data.frame"), level = 1L, label = "Coefficients",
    effectNames = names(table), standardized = FALSE, grpNames = .grouping_titles(state$frame, 1L)
  )
}

getVarCov.lme <- function(obj) {
  state <- .state_of(obj)
  if (length(state$frame$random) > 1L) stop("not implemented for multiple levels of nesting")
  .set(.term_covariance(state, 1L),
    class = c("random.effects", "VarCov"), group.levels = state$frame$random[[1L]]$name
  )
}

# R gives a matrix of strings. Here those that spell no number are NA.
VarCorr.lme <- function(x) {
  state <- .state_of(x)
  terms <- state$frame$random
  nested <- length(terms) > 1L
  width <- max(.term_widths(terms)) + 1L
  rows <- list()
  labels <- NULL
  for (level in .unrolled(length(terms))) {
    covariance <- .term_covariance(state, level)
    if (nested) rows <- c(rows, list(rep(NA_real_, width)))
    labels <- c(labels, if (nested) paste(terms[[level]]$name, "="), terms[[level]]$effects)
    for (k in .unrolled(length(terms[[level]]$effects))) {
      variance <- .entry(covariance, k, k)
      below <- round(.entry(.correlations(covariance), k, seq_len(k - 1L)), 3L)
      rows <- c(rows, list(c(variance, sqrt(variance), below, rep(NA_real_, width - k - 1L))))
    }
  }
  rows <- c(rows, list(c(x$sigma^2, x$sigma, rep(NA_real_, width - 2L))))
  titles <- c("Variance", "StdDev", "Corr", character(width))[seq_len(width)]
  strings <- .as(.by_rows(unlist(rows), width, length(rows)), "numeral")
  .set(.matrix(strings, length(rows), width, c(labels, "Residual"), titles),
    title = if (!nested) .withheld("title"), class = "VarCorr.lme"
  )
}

intervals.lme <- function(object, level = 0.95, which = "all") {
  all <- .known_test(which, c("all", "fixed"), "var-cov") == "all"
  # There R may fail to find the intervals of the variances.
  if (all && .least_diagonal(.state_of(object)) < 0.01) {
    .refuse_task("a variance is near 0: say `which = \"fixed\"`")
  }
  beta <- fixef.lme(object)
  reach <- qt((1 + level) / 2, .bare(object$fixDF$X)) * sqrt(.bare(diag(object$varFix)))
  limits <- .matrix(
    c(.bare(beta) - reach, .bare(beta), .bare(beta) + reach), .size(beta), 3L,
    names(beta), c("lower", "est.", "upper")
  )
  result <- .record(
    c("fixed", if (all) c("reStruct", "sigma")),
    fixed = .set(limits, label = "Fixed effects:")
  )
  .set(result, level = level, class = "intervals.lme")
}

.lme_table <- function(..., rows) {
  .set(.anova_table(..., rows = rows), class = c("anova.lme", "data.frame"))
}

.conditional_f_tests <- function(object, marginal, adjusts) {
  state <- .state_of(object)
  fit <- state$found$fit
  assign <- state$frame$assign
  terms <- .term_numbers(state$frame$layout)
  squares <- if (marginal) {
    covariance <- tcrossprod(.inverse_root(fit))
    .each(terms, 0, function(term) {
      own <- assign == term
      sum(fit$beta * .ldl_solve(.ldl(covariance * .rank_one(own, own)), fit$beta))
    })
  } else {
    .each(terms, 0, function(term) sum(.select(assign == term, fit$effects^2, 0)))
  }
  sizes <- tabulate(match(assign, terms), length(terms))
  df <- .bare(object$fixDF$terms)
  f <- squares / sizes / .test_sigma(state, adjusts)^2
  table <- .lme_table(
    numDF = sizes, denDF = df, `F-value` = f, `p-value` = pf(f, sizes, df, lower.tail = FALSE),
    rows = names(object$fixDF$terms)
  )
  .set(table, rt = 1L)
}

anova.lme <- function(object, ..., type = "sequential", adjustSigma = TRUE) {
  if (.size(list(...)) == 0L) {
    marginal <- .known_test(type, c("sequential", "marginal")) == "marginal"
    return(.conditional_f_tests(object, marginal, adjustSigma))
  }
  models <- list(object, ...)
  if (!.absent(names(models))) .refuse("Only the models can be given, without names.")
  first <- .state_of(object)
  differ <- FALSE
  for (model in models) {
    state <- .state_of(model)
    if (!inherits(model, "lme") || state$frame$layout$response != first$frame$layout$response) {
      .refuse("The fits must be of `lme()`, with one response.")
    }
    if (state$reml != first$reml) stop("all fitted objects must have the same estimation method")
    if (state$frame$n != first$frame$n) {
      stop("all fitted objects must use the same number of observations")
    }
    terms <- function(layout) sort(c(layout$labels, if (layout$intercept) "1"))
    differ <- differ || !identical(terms(state$frame$layout), terms(first$frame$layout))
  }
  if (differ && first$reml) {
    warning("fitted objects with different fixed effects. REML comparisons are not meaningful.")
  }
  n <- .size(models)
  counts <- .each_term(models, function(model) .attr(logLik.lme(model), "df"))
  likelihoods <- .each_term(models, function(model) model$logLik)
  if (any(diff(counts) == 0)) .refuse_task("neighbouring fits must differ in size")
  ratios <- c(NA, 2 * abs(diff(likelihoods)))
  table <- .lme_table(
    call = character(n), Model = seq_len(n), df = counts, AIC = .each_term(models, AIC),
    BIC = .each_term(models, BIC), logLik = likelihoods,
    Test = factor(c("", paste(seq_len(n - 1L), "vs", 2:n))), L.Ratio = ratios,
    `p-value` = pchisq(ratios, c(NA, abs(diff(counts))), lower.tail = FALSE),
    rows = .model_names("anova", n)
  )
  calls <- .each_term(models, function(model) .lme_call(.call_of(model)$code))
  .set(.set_field(table, 1L, calls), rt = n, verbose = FALSE)
}
