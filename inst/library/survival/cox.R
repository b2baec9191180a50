# The proportional hazards model of Cox (1972, doi:10.1111/j.2517-6161.1972.tb00899.x), by Newton's
# method. A *problem* holds the rows of risk-sets.R, with their covariates centred and scaled.

.cox_control <- function(eps = 1e-9, toler.chol = .Machine$double.eps^0.75, iter.max = 20,
                         toler.inf = sqrt(eps), outer.max = 10, timefix = TRUE) {
  if (iter.max < 0) stop("Invalid value for iterations")
  if (eps <= 0) stop("Invalid convergence criteria")
  list(
    eps = eps, toler.chol = toler.chol, iter.max = as.integer(iter.max), toler.inf = toler.inf,
    outer.max = as.integer(outer.max), timefix = timefix
  )
}
declare(coxph.control, package = "survival", effects = "none")
coxph.control <- .cox_control

# The `means` that R reports are 0 for a column of only -1, 0 and 1, which is not scaled either.
.cox_problem <- function(frame, sets, efron) {
  x <- frame$x
  p <- .ncol(x)
  weights <- .cycle(.real(.either(frame$weights, 1)), frame$n)
  means <- .zeros(p)
  scales <- .zeros(p)
  rows <- .matrix(.zeros(.size(sets$rows) * p), .size(sets$rows), p)
  for (j in .positions(p)) {
    column <- .col(x, j)
    coded <- .is_true(all(column == 0 | abs(column) == 1))
    centre <- sum(weights * column) / sum(weights)
    scale <- sum(weights * abs(column - centre)) / sum(weights)
    scale <- .select(coded | !.is_true(scale > 0), 1, scale)
    means <- .put(means, j, .select(coded, 0, if (sets$enters) sum(column) / frame$n else centre))
    scales <- .put(scales, j, scale)
    rows <- .with_entries(rows, 1L, j, (.entry(x, sets$source, j) - centre) / scale)
  }
  offset <- if (!.absent(frame$offset)) frame$offset - mean(frame$offset)
  list(
    sets = sets, x = rows, means = means, scales = scales, offset = offset,
    weights = sets$sign * .by_row(sets, frame$weights, 1),
    deaths = .death_weights(sets, frame$weights), left = if (efron) .efron_shares(sets)
  )
}

# At the scaled coefficients `beta`: each row's weighted `risk`, and for each death its step of the
# baseline `hazard` and the `means` of the covariates over those at risk.
.cox_risks <- function(problem, beta) {
  sets <- problem$sets
  x <- problem$x
  eta <- .stored(.by_row(sets, problem$offset, 0))
  for (j in .positions(.ncol(x))) eta <- .put_run(eta, 1L, eta + .col(x, j) * .at(beta, j))
  risk <- .stored(problem$weights * exp(eta))
  total <- .stored(.select(sets$dead, .at_risk(sets, risk, problem$left), 1))
  means <- .matrix(.zeros(.size(x)), .nrow(x), .ncol(x))
  for (j in .positions(.ncol(x))) {
    sums <- .at_risk(sets, risk * .col(x, j), problem$left)
    means <- .with_entries(means, 1L, j, .select(sets$dead, sums / total, 0))
  }
  list(
    risk = risk, hazard = problem$deaths / total, means = means,
    loglik = sum(.select(sets$dead, problem$weights * eta - problem$deaths * log(total), 0))
  )
}

# The `score` and the `information`, in which each death counts `emphasis` times.
.cox_derivatives <- function(problem, risks, emphasis = 1) {
  x <- problem$x
  p <- .ncol(x)
  deaths <- problem$deaths * emphasis
  observed <- .select(problem$sets$dead, problem$weights * emphasis, 0)
  expected <- .stored(risks$risk * .exposure(problem$sets, risks$hazard * emphasis, problem$left))
  score <- .zeros(p)
  information <- .identity(p, 0)
  for (j in .positions(p)) {
    score <- .put(score, j, sum(observed * .col(x, j) - deaths * .col(risks$means, j)))
    for (k in .positions(j)) {
      between <- sum(deaths * .col(risks$means, j) * .col(risks$means, k))
      entry <- sum(expected * .col(x, j) * .col(x, k)) - between
      # That is all rounding error for a covariate that no risk set varies in.
      entry <- .select(abs(entry) <= 1e-13 * abs(between), 0, entry)
      information <- .with_entry(.with_entry(information, j, k, entry), k, j, entry)
    }
  }
  list(score = score, information = information)
}

.cox_estimate <- function(problem, start, control) {
  evaluate <- function(beta) {
    risks <- .cox_risks(problem, beta)
    slopes <- .cox_derivatives(problem, risks)
    list(value = -risks$loglik, gradient = -slopes$score, hessian = slopes$information)
  }
  .newton(evaluate, start, control$eps, control$iter.max, control$toler.chol)
}

# Each observation's share of the score, a column for each scaled covariate.
.score_residuals <- function(problem, beta) {
  sets <- problem$sets
  risks <- .cox_risks(problem, beta)
  exposed <- function(x) .exposure(sets, risks$hazard * x, problem$left)
  exposure <- .stored(exposed(1))
  deaths <- .stored(.tied_total(sets, .real(sets$dead)))
  residuals <- .matrix(.zeros(sets$n * .size(beta)), sets$n, .size(beta))
  for (j in .positions(.size(beta))) {
    x <- .col(problem$x, j)
    means <- .col(risks$means, j)
    own <- .select(sets$dead, problem$weights * (x - .tied_total(sets, means) / deaths), 0)
    shares <- own - risks$risk * (x * exposure - exposed(means))
    residuals <- .with_entries(residuals, 1L, j, .by_source(sets, shares))
  }
  residuals
}

# The totals of the rows of `x` in each cluster.
.cluster_totals <- function(x, clusters) {
  if (.absent(clusters)) {
    return(x)
  }
  totals <- .matrix(.zeros(clusters$count * .ncol(x)), clusters$count, .ncol(x))
  for (j in .positions(.ncol(x))) {
    totals <- .with_entries(totals, 1L, j, .code_totals(.col(x, j), clusters$codes, clusters$count))
  }
  totals
}

# t(v) solve(a) v, without the columns that earlier ones explain.
.quadratic_form <- function(a, v, tol) sum(v * .ldl_solve(.ldl(a, tol), v))

# Harrell's pairs, and the standard error of his C by the infinitesimal jackknife.
.cox_concordance <- function(problem, predictors, clusters) {
  sets <- problem$sets
  weights <- problem$weights
  lp <- .stored(.at(predictors, sets$source))
  k <- .positions(.size(lp))
  strata <- .run_ends(sets$begins)
  agreement <- .zeros(.size(lp))
  pairs <- .zeros(.size(lp))
  even <- alike <- twins <- 0
  for (i in k) {
    near <- .span(.at(strata$first, i), .at(strata$last, i))
    dead <- .at(sets$dead, near)
    tied <- .at(sets$dead, i) & dead & .at(sets$last, near) == .at(sets$last, i)
    # It is 1 if row i dies first, and -1 if the other does.
    first <- (.at(sets$dead, i) & near <= .at(sets$last, i)) - (dead & near >= .at(sets$first, i))
    gap <- sign(.at(lp, i) - .at(lp, near))
    both <- .at(weights, i) * .at(weights, near)
    agreement <- .put(agreement, i, sum(both * first * gap))
    pairs <- .put(pairs, i, sum(both * abs(first)))
    even <- even + sum(both * abs(first) * (gap == 0)) / 2
    alike <- alike + sum(both * (tied & gap != 0)) / 2
    twins <- twins + sum(both * (tied & gap == 0 & near != i)) / 2
  }
  total <- sum(pairs) / 2
  lead <- sum(agreement) / 2
  influence <- .by_source(sets, (agreement - lead / total * pairs) / (2 * total))
  c(
    concordant = (total - even + lead) / 2, discordant = (total - even - lead) / 2, tied.x = even,
    tied.y = alike, tied.xy = twins, concordance = (1 + lead / total) / 2,
    std = sqrt(sum(.cluster_totals(.matrix(influence, sets$n, 1L), clusters)^2))
  )
}

.warn_of_divergence <- function(found, problem, control) {
  if (control$iter.max > 1L && !found$converged) {
    warning("Ran out of iterations and did not converge")
  } else if (control$iter.max > 1L) {
    step <- abs(.ldl_solve(found$factors, found$at$gradient)) / problem$scales
    size <- abs(found$x) / problem$scales + problem$sets$enters
    runs <- .is_true(step > control$eps & step > control$toler.inf * size)
    if (any(runs)) {
      warning(
        "Loglik converged before variable  ", which.max(runs), " ; ",
        if (problem$sets$enters) "beta" else "coefficient", " may be infinite. "
      )
    }
  }
}

# The frame of design/design-matrix.R, in which a level that doesn't occur keeps its column, with
# the terms that make `strata` and the `clusters`. `cluster` is a thunk of that argument.
.survival_frame <- function(given, data, baseline, cluster) {
  model <- given$model
  callees <- .callees(model$expressions)
  if (any(callees %in% c("tt", "frailty", "pspline", "ridge"))) {
    .refuse("Penalised and time-transformed terms are not supported.")
  }
  specials <- .survival_specials(given$code, c("strata", "cluster"))
  design <- .design_for(model, given$code, NULL, specials, baseline, drop = FALSE)
  frame <- .frame_from(model, given$code, design)
  kinds <- callees[design$layout$specials]
  if (sum(kinds == "cluster", !.absent(cluster)) > 1L) .refuse("Give the clusters only once.")
  members <- frame$specials[kinds == "cluster"]
  if (!.absent(cluster)) {
    whole <- .model_argument(cluster, "cluster", data, model$formula)
    if (.size(whole) != NROW(unclass(.field(model$whole, 1L)))) stop("variable lengths differ")
    members <- list(whole[model$rows])
    if (anyNA(whole)) .refuse_task("a cluster is missing")
  }
  frame$strata <- frame$specials[kinds == "strata"]
  frame$clusters <- if (length(members) > 0L) .groups_of(members)
  if (!is.finite(sum(frame$x))) stop("data contains an infinite predictor")
  if (!.absent(frame$weights) && !isTRUE(all(frame$weights > 0))) {
    stop("Invalid weights, must be >0")
  }
  frame
}

.is_robust <- function(robust, frame) {
  if (!.known(robust)) .refuse("`robust` must be the same in every task.")
  if (!.absent(robust) || !.absent(frame$clusters)) {
    if (!.absent(frame$clusters) && isFALSE(robust)) .refuse("Clusters need `robust = TRUE`.")
    return(.either(robust, TRUE))
  }
  whole <- .absent(frame$weights) || all(frame$weights == trunc(frame$weights))
  if (!.holds(whole) && whole) .refuse_task("only some tasks have whole weights: give `robust`")
  !.holds(whole)
}

declare(
  coxph,
  package = "survival", effects = "calls", classes = c(frames, "formula"),
  lazy = c("subset", "weights", "cluster"), options = c("contrasts", "na.action")
)
coxph <- function(formula, data = NULL, weights, subset, na.action, init = NULL,
                  control = .cox_control(...), ties = "efron", singular.ok = TRUE, robust = NULL,
                  x = FALSE, method = ties, cluster, ...) {
  given <- .survival_data(formula, data, list(
    subset = if (!missing(subset)) .thunk(subset), weights = if (!missing(weights)) .thunk(weights),
    na.action = if (!missing(na.action)) .action_name(na.action)
  ), "No (non-missing) observations")
  if (!given$censoring %in% c("right", "counting")) {
    stop("Cox model doesn't support \"", given$censoring, "\" survival data")
  }
  method <- .choice(method, c("efron", "breslow"), "exact")
  if (!.known(method) || !.known(x)) .refuse("`ties` and `x` must be the same in every task.")
  control <- do.call(.cox_control, control)
  frame <- .survival_frame(given, data, TRUE, if (!missing(cluster)) .thunk(cluster))
  sets <- .risk_sets(frame$y, .stratum_codes(frame$strata), control$timefix)
  problem <- .cox_problem(frame, sets, method == "efron")
  p <- .ncol(frame$x)
  if (!.absent(init) && .size(init) != p) stop("wrong length for init argument")
  start <- .cycle(.real(.numeric(.either(init, 0))), p) * problem$scales
  found <- .cox_estimate(problem, start, control)
  # R's test of convergence divides by the log likelihood, which is 0 if each dies alone.
  stuck <- any(sets$dead) & found$at$value == 0
  found$converged <- found$converged & !stuck
  found$steps <- .select(stuck, control$iter.max, found$steps)
  .warn_of_divergence(found, problem, control)
  kept <- .ldl_kept(found$factors) | control$iter.max == 0L | stuck
  if (!singular.ok && !all(kept) && any(sets$dead)) {
    stop("X matrix deemed to be singular; variable ", which.min(kept))
  }
  state <- list(
    frame = frame, problem = problem, beta = found$x, kept = kept, control = control,
    call = .fitting_call("survival::coxph")
  )
  .cox_record(state, found, start, method, .is_robust(robust, frame), x)
}

# The deaths that the fit expects of each observation, without its weight.
.expected_deaths <- function(state) {
  problem <- state$problem
  risks <- .cox_risks(problem, state$beta)
  exposure <- .exposure(problem$sets, risks$hazard, problem$left)
  .by_source(problem$sets, risks$risk * exposure) / .either(state$frame$weights, 1)
}

# The covariances of the scaled coefficients. The robust one is that of Lin and Wei (1989,
# doi:10.1080/01621459.1989.10478874), and comes with its `score` test.
.cox_variances <- function(state, found, start, robust) {
  naive <- .ldl_inverse(found$factors)
  if (!robust) {
    return(list(naive = naive, used = naive))
  }
  scores <- function(problem, beta) {
    .cluster_totals(.score_residuals(problem, beta), state$frame$clusters)
  }
  # R takes that test without the offset.
  plain <- state$problem
  plain$offset <- NULL
  first <- scores(plain, start)
  list(
    naive = naive, used = crossprod(scores(state$problem, found$x) %*% naive),
    score = .quadratic_form(crossprod(first), colSums(first), state$control$toler.chol)
  )
}

.cox_record <- function(state, found, start, method, robust, keeps_x) {
  frame <- state$frame
  problem <- state$problem
  tol <- state$control$toler.chol
  labels <- colnames(frame$x)
  status <- .col(frame$y, .ncol(frame$y))
  beta <- found$x / problem$scales
  variances <- .cox_variances(state, found, start, robust)
  unscaled <- function(v) v / .rank_one(problem$scales, problem$scales)
  predictors <- .stored(.cycle(.either(problem$offset, 0), frame$n) - sum(beta * problem$means))
  for (j in .positions(.size(beta))) {
    predictors <- .put_run(predictors, 1L, predictors + .col(frame$x, j) * .at(beta, j))
  }
  fitted <- length(frame$layout$terms) > 0L
  steps <- found$steps + (!found$converged & state$control$iter.max > 0L)
  # Without deaths R's coefficients are logical.
  estimates <- .retag(.select(state$kept, beta, NA_real_), .select(any(problem$sets$dead), 3L, 1L))
  wald <- .quadratic_form(variances$used, found$x - start, tol)
  result <- .varying_record(
    list(
      coefficients = fitted, var = fitted, "loglik", score = fitted, iter = fitted,
      c("linear.predictors", "residuals"), means = fitted, first = fitted && problem$sets$enters,
      info = fitted && problem$sets$enters, c("method", "n", "nevent", "terms", "assign"),
      naive.var = fitted && robust, rscore = fitted && robust, wald.test = fitted, "concordance",
      na.action = frame$omits, x = keeps_x, strata = keeps_x && length(frame$strata) > 0L,
      c("y", "timefix"), weights = !.absent(frame$weights), "formula",
      xlevels = frame$has_factors || length(frame$strata) > 0L, contrasts = frame$has_factors,
      offset = !.absent(frame$offset), "call"
    ),
    coefficients = if (fitted) .named(estimates, labels),
    var = unscaled(variances$used), naive.var = if (robust) unscaled(variances$naive),
    loglik = -c(found$first$value, if (fitted) found$at$value),
    score = .quadratic_form(found$first$hessian, found$first$gradient, tol),
    rscore = variances$score, iter = as.integer(steps * any(problem$sets$dead)),
    wald.test = .named(wald, if (.size(beta) == 1L) labels),
    linear.predictors = predictors,
    residuals = .named(status - .expected_deaths(state), frame$row_names),
    means = .named(problem$means, labels), method = method, n = .count(frame$n),
    nevent = sum(status), concordance = .cox_concordance(problem, predictors, frame$clusters),
    timefix = state$control$timefix, weights = frame$weights
  )
  state$robust <- robust
  state$predictors <- predictors
  .set(result, class = c(if (!fitted) "coxph.null", "coxph"), .state = state)
}
