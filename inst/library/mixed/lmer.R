# lmer() and glmer() of lme4, and lmer() of lmerTest.
#
# R's fits are S4 objects, which have no fields. Here a fit has the classes that those inherit from,
# and a state with the `frame`, the `problem` and what was `found` (fit.R), whether it is by `reml`,
# and for glmer() the `glm` problem of glm.R.

add_classes(fits = c("merMod", "lmerMod", "glmerMod", "lmerModLmerTest"))
declare(lmerControl, glmerControl, .makeCC, package = "lme4", effects = "none", classes = "any")

.checked_mixed_control <- function(control, maker) {
  if (.absent(control)) {
    return(.default_mixed_control(maker))
  }
  checked <- if (.known(control) && inherits(control, maker)) .mixed_control(control)
  if (.absent(checked)) .refuse("That `control` is not supported.")
  checked
}

.barred_frame <- function(formula, data, given) {
  formula <- .as_formula(formula, .global_scope())
  code <- .formula_code(.code(formula), names(data))
  if (!.has_response(code)) .refuse("The formula needs a response.")
  parts <- .barred_model(code)
  if (!.absent(parts) && length(parts$random) == 0L) {
    stop("No random effects terms specified in formula")
  }
  frame <- .mixed_frame(formula, data, given, parts)
  frame$code <- code
  if (!.absent(frame$weights)) {
    if (any(frame$weights < 0)) stop("all(weights >= 0) is not TRUE")
    if (any(frame$weights == 0)) .refuse_task("the weights of a mixed model must be positive")
  }
  frame
}

# A model with a residual variance needs an observation to spare for it.
.check_groups <- function(frame, control, has_scale) {
  if (control$levels && any(.group_counts(frame$random) < 2L)) {
    stop("grouping factors must have > 1 sampled level")
  }
  for (term in frame$random) {
    if (control$few_levels && has_scale && sum(term$used) >= frame$n) {
      stop(
        "number of levels of each grouping factor must be < number of observations (problems: ",
        term$name, ")"
      )
    }
  }
  for (term in frame$random) {
    effects <- sum(term$used) * length(term$effects)
    if (control$few_effects && effects + has_scale > frame$n) {
      stop(
        "number of observations (=", frame$n, if (has_scale) ") <=" else ") <",
        " number of random effects (=", effects, ") for term (", term$text,
        "); the random-effects parameters",
        if (has_scale) " and the residual variance (or scale parameter)",
        " are probably unidentifiable"
      )
    }
  }
}

# Columns of zeros and ones don't count.
.has_uneven_scales <- function(x) {
  variances <- colSums((x - rep(colMeans(x), each = nrow(x)))^2) / (nrow(x) - 1L)
  variances <- c(1, variances[colSums(x != 0 & x != 1) > 0])
  isTRUE(max(variances) > 1e6 * min(variances))
}

.least_diagonal <- function(state) {
  min(.each_term(.unrolled(length(state$frame$random)), function(k) diag(.term_factor(state, k))))
}

.singular_note <- function() "boundary (singular) fit: see help('isSingular')"

.mixed_record <- function(state, class) {
  control <- state$control
  kept <- state$found$fit$kept
  if (control$rank && !.holds(kept) && !all(kept)) {
    message(
      "fixed-effect model matrix is rank deficient so dropping ", sum(!kept),
      if (sum(!kept) == 1L) " column / coefficient" else " columns / coefficients"
    )
  }
  if (control$scales && .has_uneven_scales(unname(state$frame$x))) {
    warning("Some predictor variables are on very different scales: consider rescaling")
  }
  if (control$singular != "ignore" && .is_true(.least_diagonal(state) < control$tolerance)) {
    if (control$singular == "warning") warning(.singular_note()) else message(.singular_note())
  }
  if (control$convergence && !state$found$converged) warning("unable to evaluate scaled gradient")
  .set(.record("fit"), class = c(class, "merMod"), .state = state)
}

.lmer_record <- function(frame, reml, control, call, tested) {
  if (is.factor(frame$y) || .type(frame$y) == "character") stop("response must be numeric")
  .check_groups(frame, control, TRUE)
  problem <- .mixed_problem(frame)
  state <- list(
    frame = frame, problem = problem, found = .unit(.linear_mixed_fit(problem, reml, tested)),
    reml = reml, control = control, call = call
  )
  .mixed_record(state, c(if (tested) "lmerModLmerTest", "lmerMod"))
}

declare(
  `lme4::lmer`, glmer,
  package = "lme4", effects = "calls", lazy = c("subset", "weights", "offset"),
  classes = c(frames, "formula", "family", "lmerControl", "glmerControl", "merControl"),
  options = c("contrasts", "na.action")
)
`lme4::lmer` <- function(formula, data = NULL, REML = TRUE, control = NULL, subset, weights,
                         na.action, offset, contrasts = NULL) {
  frame <- .barred_frame(formula, data, list(
    subset = if (!missing(subset)) .thunk(subset), weights = if (!missing(weights)) .thunk(weights),
    offset = if (!missing(offset)) .thunk(offset), contrasts = contrasts,
    na.action = if (!missing(na.action)) .action_name(na.action)
  ))
  control <- .checked_mixed_control(control, "lmerControl")
  .lmer_record(frame, REML, control, .fitting_call("lme4::lmer"), FALSE)
}

declare(
  `lmerTest::lmer`,
  package = "lmerTest", effects = "calls", lazy = c("subset", "weights", "offset"),
  classes = c(frames, "formula", "lmerControl", "merControl"), options = c("contrasts", "na.action")
)
`lmerTest::lmer` <- function(formula, data = NULL, REML = TRUE, control = NULL, subset, weights,
                             na.action, offset, contrasts = NULL) {
  frame <- .barred_frame(formula, data, list(
    subset = if (!missing(subset)) .thunk(subset), weights = if (!missing(weights)) .thunk(weights),
    offset = if (!missing(offset)) .thunk(offset), contrasts = contrasts,
    na.action = if (!missing(na.action)) .action_name(na.action)
  ))
  control <- .checked_mixed_control(control, "lmerControl")
  .lmer_record(frame, REML, control, .fitting_call("lmerTest::lmer"), TRUE)
}

.mixed_family <- function(family) {
  family <- .glm_family(family)
  if (startsWith(family$name, "quasi")) stop("\"quasi\" families cannot be used in glmer")
  is_count <- family$name %in% c("poisson", "negative.binomial") && family$link == "log"
  if (!is_count && !.is_bounded_link(family)) {
    .refuse("It takes the binomial family, and counts with the log link.")
  }
  family
}

glmer <- function(formula, data = NULL, family = gaussian, control = NULL, nAGQ = 1L, subset,
                  weights, na.action, offset, contrasts = NULL) {
  family <- .mixed_family(family)
  if (!.known(nAGQ) || !isTRUE(nAGQ %in% 0:1)) .refuse("`nAGQ` must be 0 or 1.")
  frame <- .barred_frame(formula, data, list(
    subset = if (!missing(subset)) .thunk(subset), weights = if (!missing(weights)) .thunk(weights),
    offset = if (!missing(offset)) .thunk(offset), contrasts = contrasts,
    na.action = if (!missing(na.action)) .action_name(na.action)
  ))
  control <- .checked_mixed_control(control, "glmerControl")
  if (nAGQ == 0) control$derivatives <- control$convergence <- FALSE
  .check_groups(frame, control, FALSE)
  response <- .glm_response(frame, family)
  glm <- list(
    y = .stored(response$y), prior = response$prior, family = family, tolerance = control$modes
  )
  if (control$varies && all(glm$y == glm$y[[1L]])) stop("Response is constant")
  if (family$name != "binomial" && .type(frame$y) == "double" && any(glm$y != round(glm$y))) {
    .refuse_task("the counts of a mixed model must be whole")
  }
  problem <- .mixed_problem(frame)
  state <- list(
    frame = frame, problem = problem, glm = glm, response = response, reml = FALSE,
    jointly = nAGQ == 0, control = control,
    found = .unit(.laplace_fit(problem, glm, response, nAGQ == 0, control$derivatives)),
    call = .fitting_call("lme4::glmer")
  )
  .mixed_record(state, "glmerMod")
}
