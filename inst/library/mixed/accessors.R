# What lme4's functions give of a fit of lmer() or glmer().

declare(fixef, ranef, VarCorr, package = c("nlme", "lme4"), effects = "none", classes = "any")
declare(
  isSingular, getME, ngrps, REMLcrit, isREML,
  package = "lme4", effects = "none", classes = "any"
)

.mixed_state <- function(object) {
  if (!inherits(object, "merMod")) .refuse("It needs a fit of `lmer()` or `glmer()`.")
  .state_of(object)
}

# The numbers of the frame's terms, in the order in which lme4 has them.
.shown_terms <- function(state) {
  terms <- state$frame$random
  more <- NULL
  for (b in terms) {
    for (a in terms) {
      more <- c(more, a$key != b$key && .same_in_all_tasks(
        sum(a$used) > sum(b$used), "Which grouping has the most levels",
        length(a$factors) > length(b$factors)
      ))
    }
  }
  as.list(.term_order(matrix(more, length(terms))))
}

# Whether that order is all but sure to be the same in every task.
.has_plain_order <- function(terms) {
  labels <- lapply(terms, function(term) term$labels)
  is_nested <- all(unlist(labels) %in% labels[[which.max(lengths(labels))]])
  is_nested || .known(.each_term(terms, function(term) term$count))
}

.shown_names <- function(state, shown) {
  .each_term(state$frame$random[unlist(shown)], function(x) x$name)
}

# For each grouping, by name, the numbers of its terms.
.shown_groupings <- function(state) {
  shown <- .shown_terms(state)
  names <- .shown_names(state, shown)
  lapply(as.list(setNames(unique(names), unique(names))), function(name) shown[names == name])
}

.parameter_count <- function(state) {
  .rank_of(state) + length(state$problem$cells$row) + .absent(state$glm)
}

declare(
  fixef.merMod, vcov.merMod, sigma.merMod, nobs.merMod, df.residual.merMod, logLik.merMod,
  deviance.merMod, extractAIC.merMod, weights.merMod, family.merMod, fitted.merMod,
  residuals.merMod, ngrps.merMod, isREML.merMod, getME.merMod, ranef.merMod, coef.merMod,
  VarCorr.merMod, confint.merMod, summary.merMod, `$.merMod`,
  effects = "none", classes = fits
)
`$.merMod` <- function(x, name) stop("$ operator not defined for this S4 class")
fixef.merMod <- function(object, add.dropped = FALSE) {
  state <- .state_of(object)
  if (add.dropped) .named(state$found$fit$beta, colnames(state$frame$x)) else .fixed_effects(state)
}
vcov.merMod <- function(object) .fixed_covariance(.state_of(object))
sigma.merMod <- function(object) .state_of(object)$found$sigma
nobs.merMod <- function(object) .count(.state_of(object)$frame$n)
df.residual.merMod <- function(object) nobs.merMod(object) - .parameter_count(.state_of(object))
isREML.merMod <- function(x) as.logical(.state_of(x)$reml)
isSingular <- function(x, tol = 1e-4) .least_diagonal(.mixed_state(x)) < tol

logLik.merMod <- function(object) {
  state <- .state_of(object)
  n <- nobs.merMod(object)
  .log_likelihood(-state$found$criterion / 2, nobs = n, nall = n, df = .parameter_count(state))
}

REMLcrit <- function(object) {
  if (!.mixed_state(object)$reml) .refuse_task("the fit is not by REML")
  .state_of(object)$found$criterion
}

deviance.merMod <- function(object) {
  state <- .state_of(object)
  if (state$reml) {
    warning(
      "deviance() is deprecated for REML fits; use REMLcrit for the REML criterion or ",
      "deviance(.,REML=FALSE) for deviance calculated at the REML fit"
    )
  }
  .either(state$found$deviance, state$found$criterion)
}

# A fit by REML is made again, by maximum likelihood.
.likelihood_deviance <- function(state) {
  (if (state$reml) .found_again(state, state$problem, FALSE) else state$found)$criterion
}

extractAIC.merMod <- function(fit, k = 2) {
  state <- .state_of(fit)
  c(.parameter_count(state), .likelihood_deviance(state) + k * .parameter_count(state))
}

.prior_weights <- function(state) {
  .cycle(.real(.either(.either(state$glm$prior, state$frame$weights), 1)), state$frame$n)
}

weights.merMod <- function(object) {
  state <- .state_of(object)
  if (!.absent(state$frame$padding)) .refuse("`na.exclude()` is not supported here.")
  .prior_weights(state)
}

family.merMod <- function(object) {
  glm <- .state_of(object)$glm
  if (.absent(glm)) gaussian() else .family_record(glm$family)
}

.mixed_mean <- function(state, eta) {
  if (.absent(state$glm)) eta else .glm_mean(eta, state$glm$family)
}

fitted.merMod <- function(object) {
  state <- .state_of(object)
  .by_observation(state$frame, .mixed_mean(state, state$found$eta))
}

.mixed_residuals <- function(state, type) {
  glm <- state$glm
  eta <- state$found$eta
  if (.absent(glm)) {
    plain <- .numeric_response(state$frame) - eta
    return(if (type %in% c("pearson", "deviance")) plain * sqrt(.prior_weights(state)) else plain)
  }
  .residuals_at(glm, eta, .glm_mean(eta, glm$family), type)
}

residuals.merMod <- function(object, type = NULL, scaled = FALSE) {
  state <- .state_of(object)
  type <- .either(type, if (.absent(state$glm)) "response" else "deviance")
  type <- .choice(type, c("response", "pearson", "deviance", "working"), "partial")
  values <- .mixed_residuals(state, type)
  .by_observation(state$frame, if (scaled) values / state$found$sigma else values)
}

ngrps.merMod <- function(object) {
  state <- .state_of(object)
  unlist(lapply(.shown_groupings(state), function(numbers) {
    as.numeric(sum(state$frame$random[[numbers[[1L]]]]$used))
  }))
}

.theta_of <- function(state) {
  unlist(lapply(.shown_terms(state), function(number) {
    term <- state$frame$random[[number]]
    triangle <- which(lower.tri(diag(length(term$effects)), TRUE))
    .named(.at(.term_factor(state, number), triangle), .theta_names(term$name, term$effects))
  }))
}

getME.merMod <- function(object, name) {
  state <- .state_of(object)
  if (!.known(name) || length(name) != 1L) .refuse("It needs one name, the same in every task.")
  switch(name,
    theta = .theta_of(state),
    beta = unname(.fixed_effects(state)),
    fixef = .fixed_effects(state),
    sigma = state$found$sigma,
    y = .either(state$glm$y, .numeric_response(state$frame)),
    mu = .mixed_mean(state, state$found$eta),
    n = ,
    N = nobs.merMod(object),
    p = .rank_of(state),
    .refuse("That part of a fit is not computed.")
  )
}

add_classes(records = c("ranef.mer", "coef.mer", "VarCorr.merMod", "summary.merMod"))

# A data frame of `columns` that have a value for each group of the term.
.group_table <- function(columns, term, sep) {
  used <- .usually(term$used)
  .set(.frame(lapply(columns, .where, used)), row.names = .level_names(term, sep))
}

# For each grouping, the table of `f(effects)`, where those are a list.
.grouping_tables <- function(state, f) {
  lapply(.shown_groupings(state), function(numbers) {
    effects <- do.call(c, lapply(numbers, function(number) .term_effects(state, number)))
    .group_table(f(effects), state$frame$random[[numbers[[1L]]]], ":")
  })
}

ranef.merMod <- function(object, condVar = TRUE) {
  tables <- .grouping_tables(.state_of(object), identity)
  if (condVar) tables <- lapply(tables, function(x) .set(x, postVar = .withheld("postVar")))
  .set(tables, class = "ranef.mer")
}

# The `fixed` effects, as a list, plus each group's own `effects`.
.group_coefficients <- function(fixed, effects) {
  count <- .size(.field(effects, 1L))
  columns <- lapply(fixed, .cycle, count)
  for (k in .unrolled(length(effects))) {
    name <- names(effects)[[k]]
    columns[[name]] <- .either(columns[[name]], 0) + effects[[k]]
  }
  columns
}

.fixed_list <- function(state) {
  beta <- .fixed_effects(state)
  if (!.known(names(beta))) .refuse("The fixed effects must be the same in every task.")
  setNames(lapply(.unrolled(length(names(beta))), function(k) .at(beta, k)), names(beta))
}

coef.merMod <- function(object) {
  state <- .state_of(object)
  fixed <- .fixed_list(state)
  random <- .each_term(state$frame$random[unlist(.shown_terms(state))], function(x) x$effects)
  extra <- setdiff(random, names(fixed))
  if (length(extra) > 0L) fixed <- c(as.list(setNames(numeric(length(extra)), extra)), fixed)
  tables <- .grouping_tables(state, function(effects) .group_coefficients(fixed, effects))
  .set(tables, class = "coef.mer")
}

.correlations <- function(covariance) {
  deviations <- sqrt(.bare(diag(covariance)))
  q <- .nrow(covariance)
  grid <- .grid(q, q)
  ratios <- .bare(covariance) / (.at(deviations, grid$row) * .at(deviations, grid$column))
  .copy_attributes(.select(grid$row == grid$column, 1, ratios), covariance)
}

VarCorr.merMod <- function(x) {
  state <- .state_of(x)
  shown <- .shown_terms(state)
  blocks <- lapply(shown, function(number) {
    covariance <- .term_covariance(state, number)
    .set(covariance, stddev = sqrt(diag(covariance)), correlation = .correlations(covariance))
  })
  .set(blocks,
    names = .distinct_term_names(.shown_names(state, shown)), sc = state$found$sigma,
    useSc = .absent(state$glm), class = "VarCorr.merMod"
  )
}

declare(as.data.frame.VarCorr.merMod, effects = "none", classes = "VarCorr.merMod")
as.data.frame.VarCorr.merMod <- function(x) {
  blocks <- lapply(.unrolled(length(x)), function(k) {
    block <- .field(x, k)
    labels <- rownames(block)
    q <- length(labels)
    below <- which(lower.tri(diag(q)))
    list(
      grp = rep(names(x)[[k]], q + length(below)), var1 = c(labels, labels[col(diag(q))[below]]),
      var2 = c(rep(NA_character_, q), labels[row(diag(q))[below]]),
      vcov = c(.bare(diag(block)), .at(block, below)),
      sdcor = c(.bare(.attr(block, "stddev")), .at(.attr(block, "correlation"), below))
    )
  })
  sigma <- .attr(x, "sc")
  residual <- list(
    grp = "Residual", var1 = NA_character_, var2 = NA_character_, vcov = sigma^2, sdcor = sigma
  )
  if (.attr(x, "useSc")) blocks <- c(blocks, list(residual))
  columns <- as.list(setNames(names(residual), names(residual)))
  .frame(lapply(columns, function(name) unlist(lapply(blocks, function(block) block[[name]]))))
}

confint.merMod <- function(object, parm, level = 0.95, method = "profile", quiet = FALSE) {
  if (!.known(method) || !isTRUE(startsWith("Wald", method))) {
    .refuse("Only `method = \"Wald\"` is supported.")
  }
  state <- .state_of(object)
  beta <- .fixed_effects(state)
  reach <- qnorm((1 + level) / 2) * sqrt(.bare(diag(.fixed_covariance(state))))
  others <- sprintf(".sig%02d", seq_along(state$problem$cells$row))
  others <- c(others, if (.absent(state$glm)) ".sigma")
  if (!missing(parm) && identical(parm, "beta_")) parm <- names(beta)
  blank <- rep(NA_real_, length(others))
  .interval_table(
    c(blank, .bare(beta) - reach), c(blank, .bare(beta) + reach),
    c(others, names(beta)), parm, level
  )
}

.mixed_table <- function(state) {
  fit <- state$found$fit
  labels <- colnames(state$frame$x)
  if (!.absent(state$glm)) {
    return(.coefficient_table(fit, labels, 1, "z", pnorm))
  }
  .coefficient_table(fit, labels, state$found$sigma, "t", identity)[, 1:3, drop = FALSE]
}

.mixed_summary <- function(object, table, class = NULL) {
  state <- .state_of(object)
  likelihood <- logLik.merMod(object)
  criteria <- c(
    AIC = AIC(likelihood), BIC = BIC(likelihood), logLik = .bare(likelihood),
    deviance = state$found$criterion, df.resid = df.residual.merMod(object)
  )
  is_sorted <- .has_plain_order(state$frame$random)
  result <- .record(
    c(
      "methTitle", "objClass", "devcomp", "isLmer", "useScale", "logLik", "family", "link", "ngrps",
      "coefficients", "sigma", "vcov", "varcor", "AICtab", "call", "residuals", "fitMsgs", "optinfo"
    ),
    isLmer = .absent(state$glm), useScale = .absent(state$glm), logLik = likelihood,
    ngrps = if (is_sorted) ngrps.merMod(object) else .withheld("ngrps"), coefficients = table,
    sigma = state$found$sigma, vcov = .fixed_covariance(state),
    varcor = if (is_sorted) VarCorr.merMod(object) else .withheld("varcor"),
    AICtab = if (state$reml) c(REML = state$found$criterion) else criteria,
    residuals = residuals.merMod(object, "pearson", TRUE), optinfo = .search_report(state)
  )
  .set(result, class = c(class, "summary.merMod"))
}

summary.merMod <- function(object) .mixed_summary(object, .mixed_table(.state_of(object)))

# The slot `optinfo`, where studies look for the messages of a fit.
.search_report <- function(state) {
  control <- state$control
  singular <- control$singular != "ignore" && .is_true(.least_diagonal(state) < control$tolerance)
  failed <- control$convergence && !state$found$converged
  messages <- if (singular) .singular_note() else if (failed) "unable to evaluate scaled gradient"
  notes <- .varying_record(
    list(code = failed && !singular, messages = singular || failed),
    code = if (failed && !singular) -1L, messages = messages
  )
  .record(
    c("optimizer", "control", "derivs", "conv", "feval", "message", "warnings", "val"),
    conv = list(opt = 0, lme4 = notes), warnings = list()
  )
}

declare(`@`, effects = "calls", classes = "any", lazy = "name", dims = Inf)
`@` <- function(object, name) {
  name <- .code(.thunk(name))
  name <- if (.type(name) == "character") name else .symbol_name(name)
  if (.known(object)) {
    return(.slot_of_known(object, name))
  }
  state <- .mixed_state(object)
  switch(name,
    theta = unname(.theta_of(state)),
    beta = unname(.fixed_effects(state)),
    optinfo = .search_report(state),
    .refuse("That slot is not computed.")
  )
}
