# Generalised linear models, by iteratively reweighted least squares (McCullagh and Nelder 1989,
# section 2.5). It starts and stops where R does, so that the results agree to rounding.
#
# A `problem` is the design `x`, the response `y`, the `prior` weights and the `offset`, either of
# which may be NULL, the `family` of families.R, and the `control`. The state of a fit has it,
# beside what that of lm() has.

.glm_deviance <- function(problem, mu) {
  sum(.weighted(.unit_deviances(problem$y, mu, problem$family), problem$prior))
}

# The `weights` and the `residuals` of the linear model that stands for the problem near `eta`.
.working_model <- function(problem, eta, mu) {
  family <- problem$family
  slope <- .glm_slope(eta, mu, family)
  is_natural <- paste(family$link, family$variance) %in% c("logit mu(1-mu)", "log mu")
  weights <- if (is_natural) slope else slope^2 / .glm_variance(mu, family)
  list(weights = .weighted(weights, problem$prior), residuals = (problem$y - mu) / slope)
}

# The coefficients `beta`, drawn halfway back to the `old` ones until they are within the family's
# range. There are no old ones if it is the `first` step.
.valid_step <- function(problem, beta, old, first) {
  family <- problem$family
  at <- function(beta) {
    eta <- .plus_offset(.column_total(problem$x, beta), problem$offset)
    mu <- .glm_mean(eta, family)
    list(beta = beta, eta = eta, mu = mu, deviance = .glm_deviance(problem, mu), cut = FALSE)
  }
  if (.is_bounded_link(family)) {
    return(at(beta))
  }
  cuts <- 0L
  repeat {
    step <- at(beta)
    if (is.finite(step$deviance) && .is_valid_fit(step$eta, step$mu, family)) break
    .warn_if(is.nan(step$deviance) & family$variance != "mu(1-mu)", "NaNs produced")
    if (first) stop("no valid set of coefficients has been found: please supply starting values")
    if (cuts == 0L && !is.finite(step$deviance)) warning("step size truncated due to divergence")
    if (cuts == 0L && is.finite(step$deviance)) warning("step size truncated: out of bounds")
    if (cuts >= problem$control$maxit) stop("inner loop 1; cannot correct step size")
    cuts <- cuts + 1L
    beta <- (beta + old) / 2
  }
  step$cut <- cuts > 0L
  step
}

# Starts from the linear predictor `eta`, which the coefficients `start` give if there are any.
.reweighted_fit <- function(problem, eta, start = NULL) {
  control <- problem$control
  mu <- .glm_mean(eta, problem$family)
  deviance <- .glm_deviance(problem, mu)
  beta <- .either(start, .cycle(0, .ncol(problem$x)))
  rounds <- 0L
  boundary <- FALSE
  repeat {
    working <- .working_model(problem, eta, mu)
    roots <- sqrt(working$weights)
    target <- .less_offset(eta, problem$offset) + working$residuals
    fit <- .least_squares(problem$x * roots, target * roots, min(1e-7, control$epsilon / 1000))
    first <- .absent(start) && rounds == 0L
    step <- .valid_step(problem, .select(fit$kept, fit$beta, 0), beta, first)
    beta <- step$beta
    eta <- step$eta
    mu <- step$mu
    boundary <- boundary | step$cut
    converged <- abs(step$deviance - deviance) < control$epsilon * (abs(step$deviance) + 0.1)
    deviance <- step$deviance
    rounds <- rounds + 1L
    if (.is_true(converged) || rounds >= control$maxit) break
  }
  fit$beta <- .select(fit$kept, beta, NA_real_)
  list(
    fit = fit, eta = eta, mu = mu, weights = working$weights, deviance = deviance,
    converged = .is_true(converged), boundary = boundary, rounds = rounds
  )
}

.warn_of_fit <- function(found, family) {
  if (!found$converged) warning("glm.fit: algorithm did not converge")
  if (found$boundary) warning("glm.fit: algorithm stopped at boundary value")
  tiny <- 10 * .Machine$double.eps
  if (family$name == "binomial" && .is_true(any(found$mu < tiny | found$mu > 1 - tiny))) {
    warning("glm.fit: fitted probabilities numerically 0 or 1 occurred")
  }
  if (family$name == "poisson" && .is_true(any(found$mu < tiny))) {
    warning("glm.fit: fitted rates numerically 0 occurred")
  }
}

# The fit of a problem that R would make, with its warnings.
.checked_fit <- function(problem, eta, start = NULL) {
  found <- .unit(.reweighted_fit(problem, .stored(eta), start))
  .warn_of_fit(found, problem$family)
  found
}

# The deviance of the model with no terms. Nothing here can stop a task, so it costs nothing unless
# it is read.
.null_deviance <- function(problem, intercept, eta) {
  family <- problem$family
  offset <- .either(problem$offset, .cycle(0, .size(eta)))
  if (!intercept) {
    return(.glm_deviance(problem, .glm_mean(offset, family)))
  }
  if (.absent(problem$offset)) {
    prior <- .cycle(.either(problem$prior, 1), .size(eta))
    return(.glm_deviance(problem, .cycle(sum(prior * problem$y) / sum(prior), .size(eta))))
  }
  deviance <- Inf
  mu <- .glm_mean(eta, family)
  for (round in .positions(problem$control$maxit)) {
    working <- .working_model(problem, eta, mu)
    eta <- offset + sum(working$weights * (eta - offset + working$residuals)) / sum(working$weights)
    mu <- .glm_mean(eta, family)
    previous <- deviance
    deviance <- .glm_deviance(problem, mu)
    if (.is_true(abs(deviance - previous) < problem$control$epsilon * (abs(deviance) + 0.1))) break
  }
  deviance
}

.glm_control <- function(control) {
  if (!.known(control)) .refuse("The control must be the same in every task.")
  control <- do.call(glm.control, control)
  if (control$trace) .refuse("A task can't trace a fit.")
  control
}

.glm_problem <- function(frame, response, family, control) {
  if (!.absent(frame$weights) && .is_true(any(frame$weights < 0))) {
    stop("negative weights not allowed")
  }
  list(
    x = .matrix(.stored(frame$x), .nrow(frame$x), .ncol(frame$x)), y = .stored(response$y),
    prior = response$prior, offset = frame$offset, family = family, control = control
  )
}

.starting_predictor <- function(problem, response, start) {
  family <- problem$family
  if (!.absent(start) && .size(start) != .ncol(problem$x)) {
    stop("length of 'start' should equal ", .count(.ncol(problem$x)))
  }
  eta <- if (.absent(start)) {
    .glm_link(response$start, family)
  } else {
    .plus_offset(.column_total(problem$x, start), problem$offset)
  }
  is_sure <- .is_bounded_link(family) || family$link == "log" && family$variance != "constant"
  if (!is_sure && !(all(is.finite(eta)) && .is_valid_fit(eta, .glm_mean(eta, family), family))) {
    stop("cannot find valid starting values: please specify some")
  }
  eta
}

declare(
  glm,
  effects = "calls", classes = c(frames, "formula", "family"),
  lazy = c("subset", "weights", "offset"), options = c("contrasts", "na.action")
)
glm <- function(formula, family = gaussian, data = NULL, weights, subset, na.action, start = NULL,
                offset, control = list(...), model = TRUE, x = FALSE, y = TRUE, singular.ok = TRUE,
                contrasts = NULL, ...) {
  keeps <- .kept_fields(model, x, y)
  if (!keeps$y) .refuse("`y = FALSE` is not supported.")
  family <- .glm_family(family)
  frame <- .model_frame(formula, data, list(
    subset = if (!missing(subset)) .thunk(subset), weights = if (!missing(weights)) .thunk(weights),
    offset = if (!missing(offset)) .thunk(offset), contrasts = contrasts,
    na.action = if (!missing(na.action)) .action_name(na.action)
  ))
  if (length(frame$layout$terms) == 0L && !frame$layout$intercept) .refuse("The model is empty.")
  response <- .glm_response(frame, family)
  problem <- .glm_problem(frame, response, family, .glm_control(control))
  if (!.absent(start)) start <- .real(.numeric(start))
  found <- .checked_fit(problem, .starting_predictor(problem, response, start), start)
  if (!singular.ok && !all(found$fit$kept)) stop("singular fit encountered")
  if (family$name == "poisson" && .type(frame$y) == "double") .warn_of_fractions(problem$y)
  .glm_record(
    frame, problem, response, found, .fitting_call("stats::glm"), c("glm", "lm"),
    list(
      model = keeps$model, na.action = frame$omits, x = keeps$x,
      c("call", "formula", "terms", "data", "offset", "control", "method", "contrasts", "xlevels")
    ),
    x = if (keeps$x) .shown_design(frame, frame$model)
  )
}

declare(glm.fit, effects = "calls", classes = c(vectors, "family"), dims = 2)
glm.fit <- function(x, y, weights = NULL, start = NULL, offset = NULL, family = gaussian(),
                    control = list(), intercept = TRUE) {
  if (!inherits(family, "family") || !.known(intercept)) {
    .refuse("It needs a family object, and one `intercept` for all tasks.")
  }
  family <- .glm_family(family)
  x <- .real_matrix(as.matrix(x))
  for (part in list(y, weights, offset)) {
    if (!.absent(part) && (NROW(part) != nrow(x) || anyNA(part))) {
      .refuse_task("each vector needs a value for each row of `x`")
    }
  }
  frame <- list(
    x = x, y = y, weights = .bare(weights), offset = .bare(offset), n = .nrow(x),
    row_names = if (is.matrix(y)) rownames(y) else names(y), model = list(whole = list(y)),
    layout = list(intercept = intercept), ignores_offset = if (intercept) TRUE
  )
  response <- .glm_response(frame, family)
  problem <- .glm_problem(frame, response, family, .glm_control(control))
  if (!.absent(start)) start <- .real(.numeric(start))
  found <- .checked_fit(problem, .starting_predictor(problem, response, start), start)
  if (family$name == "poisson" && .type(y) == "double") .warn_of_fractions(problem$y)
  .set(.glm_record(frame, problem, response, found, NULL, NULL, list()), .state = NULL)
}

.warn_of_fractions <- function(y) {
  if (.is_true(any(abs(y - round(y)) > 1e-7 * pmax(y, 1)))) warning("non-integer x")
}

# `later` lays out the fields after those that all such fits have, and `...` gives any of its own.
.glm_record <- function(frame, problem, response, found, call, class, later, ..., extra = 0) {
  fit <- found$fit
  family <- problem$family
  named <- function(values) .named(values, frame$row_names)
  rank <- sum(fit$kept)
  counted <- if (.absent(problem$prior)) length(problem$y) else sum(problem$prior != 0)
  # glm.fit() leaves the offset out of a null model that has an intercept.
  null <- if (!.absent(frame$ignores_offset)) modifyList(problem, list(offset = NULL)) else problem
  common <- c(
    "coefficients", "residuals", "fitted.values", "effects", "R", "rank", "qr", "family",
    "linear.predictors", "deviance", "aic", "null.deviance", "iter", "weights", "prior.weights",
    "df.residual", "df.null", "y", "converged"
  )
  result <- .varying_record(
    c(list(common, boundary = TRUE), later),
    coefficients = .named(fit$beta, colnames(frame$x)),
    residuals = named(.working_model(problem, found$eta, found$mu)$residuals),
    fitted.values = named(found$mu), rank = rank, family = .family_record(family),
    linear.predictors = named(found$eta), deviance = found$deviance,
    aic = .glm_misfit(response, found$mu, found$deviance, family) + 2 * (rank + extra),
    null.deviance = .null_deviance(null, frame$layout$intercept, found$eta),
    iter = found$rounds, weights = named(found$weights),
    prior.weights = named(.cycle(.either(problem$prior, 1), frame$n)),
    df.residual = counted - rank, df.null = counted - frame$layout$intercept, y = named(problem$y),
    converged = found$converged, boundary = found$boundary, offset = frame$offset, ...
  )
  .set(result, class = class, .state = list(
    fit = fit, frame = frame, weights = problem$prior, call = call, problem = problem,
    start = .glm_link(response$start, family)
  ))
}
