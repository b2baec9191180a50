# What is asked of a fit of coxph().

add_classes(records = c("coxph", "coxph.null", "summary.coxph", "cox.zph"))
declare(
  summary.coxph, vcov.coxph, logLik.coxph, nobs.coxph, extractAIC.coxph, fitted.coxph,
  residuals.coxph, anova.coxph,
  effects = "none", classes = c("coxph", "coxph.null")
)

.with_covariates <- function(object) {
  if (inherits(object, "coxph.null")) .refuse("The model needs a covariate.")
  .state_of(object)
}

.chi_squared <- function(statistic, df, shown = statistic) {
  c(test = .bare(shown), df = df, pvalue = pchisq(.bare(statistic), df, lower.tail = FALSE))
}

summary.coxph <- function(object, conf.int = 0.95) {
  state <- .with_covariates(object)
  if (!.known(conf.int) || conf.int == 0) .refuse("`conf.int` must be one level for all tasks.")
  beta <- .bare(object$coefficients)
  labels <- names(object$coefficients)
  errors <- sqrt(diag(object$var))
  z <- beta / errors
  naive <- if (state$robust) sqrt(diag(object$naive.var))
  titles <- c("coef", "exp(coef)", "se(coef)", if (state$robust) "robust se", "z", "Pr(>|z|)")
  table <- c(beta, exp(beta), naive, errors, z, 2 * pnorm(-abs(z)))
  reach <- qnorm((1 + conf.int) / 2) * errors
  df <- sum(state$kept)
  gain <- 2 * (object$loglik[[2L]] - object$loglik[[1L]])
  result <- .record(
    c(
      "call", "fail", "na.action", "n", "loglik", "nevent", "coefficients", "conf.int", "logtest",
      "sctest", "rsq", "waldtest", if (state$robust) "robscore", "used.robust", "concordance"
    ),
    fail = NULL, n = object$n, loglik = object$loglik, nevent = object$nevent,
    coefficients = .matrix(table, .size(beta), length(titles), labels, titles),
    conf.int = .matrix(
      exp(c(beta, -beta, beta - reach, beta + reach)), .size(beta), 4L, labels,
      c("exp(coef)", "exp(-coef)", paste(c("lower", "upper"), .level_label(conf.int)))
    ),
    logtest = .chi_squared(gain, df), sctest = .chi_squared(object$score, df),
    rsq = c(rsq = 1 - exp(-gain / object$n), maxrsq = 1 - exp(2 * object$loglik[[1L]] / object$n)),
    waldtest = .chi_squared(object$wald.test, df, round(object$wald.test, 2)),
    robscore = if (state$robust) .chi_squared(object$rscore, df), used.robust = state$robust,
    concordance = .named(object$concordance[6:7], c("C", "se(C)"))
  )
  .set(result, class = "summary.coxph")
}

vcov.coxph <- function(object, complete = TRUE) {
  kept <- .with_covariates(object)$kept
  labels <- names(object$coefficients)
  all <- .matrix(object$var, .size(kept), .size(kept), labels, labels)
  if (complete) all else .kept_part(all, kept)
}

logLik.coxph <- function(object) {
  df <- if (inherits(object, "coxph.null")) 0 else sum(!is.na(object$coefficients))
  .log_likelihood(object$loglik[[length(object$loglik)]], df = df, nobs = object$nevent)
}

nobs.coxph <- function(object) object$nevent

extractAIC.coxph <- function(fit, k = 2) {
  loglik <- logLik.coxph(fit)
  c(.attr(loglik, "df"), k * .attr(loglik, "df") - 2 * .bare(loglik))
}

fitted.coxph <- function(object) object$linear.predictors

residuals.coxph <- function(object, type = "martingale") {
  type <- .choice(type, c("martingale", "deviance", "score", "dfbeta", "dfbetas"), c(
    "schoenfeld", "scaledsch", "partial"
  ))
  if (!.known(type)) .refuse("`type` must be the same in every task.")
  state <- .state_of(object)
  frame <- state$frame
  if (type %in% c("martingale", "deviance")) {
    m <- .bare(object$residuals)
    dead <- .col(frame$y, .ncol(frame$y)) == 1
    if (type == "deviance") m <- sign(m) * sqrt(-2 * (m + .select(dead, log(1 - m), 0)))
    return(.by_observation(frame, m))
  }
  if (!.absent(frame$padding)) .refuse("`na.exclude()` can't go with these residuals.")
  scores <- .score_residuals(.with_covariates(object)$problem, state$beta)
  scores <- .scaled_columns(scores, state$problem$scales)
  variance <- if (state$robust) object$naive.var else object$var
  values <- if (type == "score") scores / .either(frame$weights, 1) else scores %*% variance
  if (type == "dfbetas") values <- .scaled_columns(values, 1 / sqrt(diag(variance)))
  labels <- if (type == "score") names(object$coefficients)
  drop(.matrix(values, frame$n, .ncol(scores), frame$row_names, labels))
}

declare(predict.coxph, effects = "calls", classes = c("coxph", "coxph.null", frames))
predict.coxph <- function(object, newdata = NULL, type = "lp", se.fit = FALSE,
                          reference = "strata") {
  state <- .with_covariates(object)
  frame <- state$frame
  type <- .choice(type, c("lp", "risk", "expected"), c("terms", "survival"))
  reference <- .choice(reference, c("strata", "sample", "zero"))
  if (!.known(list(type, reference, se.fit))) .refuse("The options must be the same in every task.")
  if (type == "expected") {
    if (se.fit || !.absent(newdata)) .refuse("Only the fit's own expected deaths are supported.")
    return(.by_observation(frame, .expected_deaths(state)))
  }
  if (reference == "strata" && length(frame$strata) > 0L) {
    .refuse("With strata, say `reference = \"sample\"` or `\"zero\"`.")
  }
  if (!.absent(frame$padding) || !.absent(frame$offset)) {
    .refuse("A fit with an offset or `na.exclude()` is not supported.")
  }
  design <- if (.absent(newdata)) frame else .new_design(frame, newdata)
  x <- unname(design$x)
  if (reference != "zero") x <- x - .at(state$problem$means, .grid(.nrow(x), .ncol(x))$column)
  lp <- .bare(x %*% .select(state$kept, .bare(object$coefficients), 0))
  named <- se.fit || !.absent(newdata) || reference == "zero" || length(frame$strata) > 0L
  fit <- .named(if (type == "risk") exp(lp) else lp, if (named) design$row_names)
  if (!se.fit) {
    return(fit)
  }
  errors <- sqrt(rowSums(x %*% object$var * x) * (if (type == "risk") exp(lp) else 1))
  list(fit = fit, se.fit = .named(errors, design$row_names))
}

# The log-likelihood and the rank of the model with only the columns that are `wanted`.
.smaller_cox <- function(state, wanted) {
  problem <- state$problem
  problem$x <- .scaled_columns(problem$x, wanted)
  found <- .cox_estimate(problem, .zeros(.size(wanted)), state$control)
  c(-found$at$value, sum(.ldl_kept(found$factors)))
}

anova.coxph <- function(object, ..., test = "Chisq") {
  if (!identical(test, "Chisq")) .refuse("Only `test = \"Chisq\"` is supported.")
  models <- list(object, ...)
  for (model in models) {
    if (!inherits(model, "coxph")) stop("argument must be a cox model")
    if (.state_of(model)$robust) stop("Can't do anova tables with robust variances")
  }
  if (length(models) == 1L) {
    state <- .with_covariates(object)
    labels <- state$frame$layout$labels
    fits <- vapply(c(0L, seq_along(labels)), function(term) {
      .smaller_cox(state, state$frame$assign <= term)
    }, numeric(2L))
    loglik <- fits[1L, ]
    df <- diff(fits[2L, ])
    rows <- c("NULL", labels)
  } else {
    sizes <- unlist(lapply(models, function(model) model$n))
    if (any(sizes != sizes[[1L]])) stop("models were not all fit to the same size of dataset")
    responses <- unlist(lapply(models, function(model) .frame_of(model)$layout$response))
    methods <- unlist(lapply(models, function(model) model$method))
    if (any(responses != responses[[1L]])) .refuse("The models must have one response.")
    if (any(methods != methods[[1L]])) stop("all models must have the same ties option")
    likelihoods <- lapply(models, logLik.coxph)
    loglik <- unlist(lapply(likelihoods, .bare))
    df <- abs(diff(unlist(lapply(likelihoods, .attr, "df"))))
    rows <- as.character(seq_along(models))
  }
  gain <- c(NA, abs(2 * diff(loglik)))
  table <- .anova_table(
    loglik = loglik, Chisq = gain, Df = c(NA, df),
    `Pr(>|Chi|)` = pchisq(gain, c(NA, df), lower.tail = FALSE), rows = rows
  )
  .set(table, heading = .withheld("heading"))
}

# The score test of Grambsch and Therneau (1994, doi:10.1093/biomet/81.3.515), of whether the
# coefficients change with a function of time.
declare(cox.zph, package = "survival", effects = "calls", classes = "coxph")
cox.zph <- function(fit, transform = "km", terms = TRUE, global = TRUE) {
  state <- .with_covariates(fit)
  if (!.known(list(transform, terms, global)) || !is.character(transform)) {
    .refuse("The options must be the same in every task, and `transform` a string.")
  }
  if (!all(state$kept)) .refuse_task("the fit has a coefficient that is NA")
  problem <- state$problem
  frame <- state$frame
  clock <- .by_row(problem$sets, .test_clock(frame, transform, state$control$timefix))
  clock <- .select(problem$sets$dead, clock - mean(clock[problem$sets$dead]), 0)
  risks <- .cox_risks(problem, state$beta)
  parts <- lapply(0:2, function(power) .cox_derivatives(problem, risks, clock^power))
  cross <- parts[[2L]]$information
  variance <- parts[[3L]]$information - cross %*% solve(parts[[1L]]$information, cross)
  term <- if (terms) frame$assign else seq_along(state$kept)
  rows <- c(if (terms) frame$layout$labels else colnames(frame$x), if (global) "GLOBAL")
  wanted <- function(k) term == k | k > max(term)
  statistics <- .each(seq_along(rows), 0, function(k) {
    .quadratic_form(variance * .rank_one(wanted(k), wanted(k)), parts[[2L]]$score, 0)
  })
  df <- .each(seq_along(rows), 0L, function(k) sum(wanted(k)))
  table <- c(statistics, df, pchisq(statistics, df, lower.tail = FALSE))
  stratified <- length(frame$strata) > 0L
  result <- .record(
    c("table", "x", "time", if (stratified) "strata", "y", "var", "transform", "call"),
    table = .matrix(table, length(rows), 3L, rows, c("chisq", "df", "p")), transform = transform
  )
  .set(result, class = "cox.zph")
}

# Each observation's time on the scale that `transform` names.
.test_clock <- function(frame, transform, merges) {
  time <- .col(frame$y, .ncol(frame$y) - 1L)
  switch(transform,
    identity = time,
    log = log(time),
    rank = rank(time),
    km = {
      sets <- .risk_sets(frame$y, NULL, merges)
      .by_source(sets, .select(sets$sign > 0, 1 - .survival_before(sets), 0))
    },
    stop("Unrecognized transform")
  )
}
