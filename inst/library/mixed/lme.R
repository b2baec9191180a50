# lme() of nlme, with nested groups and independent errors of one variance (Pinheiro and Bates 2000,
# Mixed-Effects Models in S and S-PLUS, chapter 2). The terms of its frame are its levels, the
# outermost first.

add_classes(
  fits = "lme", records = c("summary.lme", "intervals.lme", "ranef.lme"),
  frames = c("anova.lme", "ranef.lme", "coef.lme"),
  numbers = c("VarCorr.lme", "random.effects", "VarCov")
)
declare(lmeControl, intervals, getVarCov, package = "nlme", effects = "none", classes = "any")

# For each column of the design, the outermost level within whose groups it is constant, or else
# one more than the levels.
.column_levels <- function(frame) {
  x <- unname(frame$x)
  levels <- 1L
  for (term in frame$random) {
    firsts <- x[match(term$codes, term$codes), , drop = FALSE]
    levels <- levels + (colSums(abs(x - firsts) > 1e-10 * abs(x)) > 0)
  }
  levels
}

# The degrees of freedom for columns that are estimated at those `levels` (section 2.4.2).
.denominator_df <- function(frame, levels) {
  counts <- as.numeric(c(.group_counts(frame$random), frame$n))
  intercept <- frame$layout$intercept
  slopes <- frame$assign > 0L
  last <- length(counts)
  df <- diff(c(0, counts)) - tabulate(levels * slopes, last)
  df <- df + if (intercept) -(seq_len(last) == 1L) else seq_len(last) == last
  ifelse(slopes, df[levels], max(df))
}

# The numbers of the terms, with 0 for the intercept.
.term_numbers <- function(layout) c(if (layout$intercept) 0L, seq_along(layout$labels))

# A term is at the innermost level of its columns.
.fixed_df <- function(frame) {
  levels <- .column_levels(frame)
  terms <- .term_numbers(frame$layout)
  of_terms <- .each_term(as.list(terms), function(term) max(levels * (frame$assign == term)))
  list(
    X = setNames(.denominator_df(frame, levels), colnames(frame$x)),
    terms = setNames(
      .denominator_df(frame, of_terms[match(frame$assign, terms)])[match(terms, frame$assign)],
      c("(Intercept)", frame$layout$labels)[terms + 1L]
    )
  )
}

.levelled_frame <- function(fixed, data, random, given) {
  fixed <- .as_formula(fixed, .global_scope())
  code <- .formula_code(.code(fixed), names(data))
  if (!.has_response(code)) .refuse("The formula needs a response.")
  formulas <- lapply(if (.type(random) == "list") random else list(random), function(one) {
    if (!.is_formula(one)) .refuse("`random` must be a formula, or a list of them.")
    .formula_code(.code(one))
  })
  parts <- do.call(.levelled_model, c(list(code), formulas))
  if (!.absent(parts) && !all(all.vars(.formula_in(parts$all, fixed)) %in% names(data))) {
    .refuse("The variables of `lme()` must be in `data`.")
  }
  frame <- .mixed_frame(fixed, data, given, parts)
  if (!.absent(frame$offset)) stop("offset() terms are not supported")
  frame
}

declare(
  lme,
  package = "nlme", effects = "calls", lazy = "subset", classes = c(frames, "formula"),
  options = "contrasts", like = "formula"
)
lme <- function(fixed, data = NULL, random = NULL, subset, method = "REML", na.action = na.fail,
                control = list(), contrasts = NULL, keep.data = TRUE) {
  if (!.known(control) || !.is_plain_lme_control(control)) {
    .refuse("That `control` is not supported.")
  }
  frame <- .levelled_frame(fixed, data, random, list(
    subset = if (!missing(subset)) .thunk(subset), contrasts = contrasts,
    na.action = .action_name(na.action)
  ))
  method <- .choice(method, c("REML", "ML"))
  innermost <- frame$random[[length(frame$random)]]
  if (max(tabulate(innermost$codes, innermost$count)) < length(innermost$effects)) {
    stop("fewer observations than random effects in all level ", length(frame$random), " groups")
  }
  problem <- .mixed_problem(frame)
  state <- list(
    frame = frame, problem = problem, found = .unit(.linear_mixed_fit(problem, method == "REML")),
    reml = method == "REML", call = .fitting_call("nlme::lme")
  )
  if (!all(state$found$fit$kept)) stop("Singularity in backsolve at level 0, block 1")
  if (!state$found$converged) stop("nlminb problem, convergence error code = 1")
  .lme_record(state, method)
}

# `...` has the fields that a summary adds.
.lme_record <- function(state, method, ..., class = "lme") {
  frame <- state$frame
  numbers <- .unrolled(length(frame$random))
  titles <- .each_term(frame$random, function(term) term$name)
  fitted <- lapply(c(0L, numbers), function(level) .lme_predictor(state, NULL, level)$values)
  fitted <- .matrix(unlist(fitted), frame$n, length(fitted), frame$row_names, c("fixed", titles))
  result <- .record(
    c(
      "modelStruct", "dims", "contrasts", "coefficients", "varFix", "sigma", "apVar", "logLik",
      "numIter", "groups", "call", "terms", "method", "fitted", "residuals", "fixDF", "na.action",
      "data", names(list(...))
    ),
    coefficients = .record(
      c("fixed", "random"),
      fixed = .fixed_effects(state),
      random = if (.has_level_names(frame)) {
        setNames(lapply(numbers, function(k) as.matrix(.level_table(state, k, identity))), titles)
      } else {
        .withheld("random")
      }
    ),
    varFix = .fixed_covariance(state), sigma = state$found$sigma,
    logLik = -state$found$criterion / 2, method = method, fitted = fitted,
    residuals = .numeric_response(frame) - fitted, fixDF = .fixed_df(frame), ...
  )
  .set(result, class = class, .state = state)
}

# Whether the names of the groups cost nothing.
.has_level_names <- function(frame) {
  length(frame$random) == 1L || .known(frame$random[[length(frame$random)]]$codes)
}

.level_table <- function(state, level, f) {
  .group_table(f(.term_effects(state, level)), state$frame$random[[level]], "/")
}

.lme_predictor <- function(state, newdata, level) {
  .mixed_predictor(state, newdata, seq_len(level), function() NA_real_)
}
