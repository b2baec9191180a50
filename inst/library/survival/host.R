# What R itself works out for the models of survival.

# The names that strata() gives its `n` arguments, and whether the user `chose` any. NULL if the
# call doesn't show them.
.strata_names <- function(code, n) {
  args <- as.list(code)[-1]
  tags <- if (is.null(names(args))) character(length(args)) else names(args)
  texts <- ifelse(tags == "", .variable_names(args), tags)[tags != "shortlabel"]
  if (.callee(code) == "strata" && length(texts) == n && !"..." %in% texts) {
    list(names = unname(texts), chose = any(!tags %in% c("", "shortlabel")))
  }
}

# A label for each combination of the `levels`, the last varying fastest.
.combination_labels <- function(levels, names, short) {
  grid <- rev(expand.grid(rev(stats::setNames(levels, names)), KEEP.OUT.ATTRS = FALSE))
  levels(survival::strata(stats::setNames(grid, names), shortlabel = short))
}

# Which of the `specials` are special in this formula. Older versions of survival take one that is
# written with the package's name for an ordinary variable.
.survival_specials <- function(code, specials) {
  written <- vapply(.formula_variables(code, NULL), function(one) .code_text(as.list(one)[[1]]), "")
  qualified <- specials[paste0("survival::", specials) %in% written]
  setdiff(specials, if (length(qualified) > 0 && !.knows_qualified_specials()) qualified)
}

.knows_qualified_specials <- function() {
  data <- data.frame(t = 1:6, x = c(1, 3, 2, 2, 1, 3), g = 0:1)
  length(stats::coef(survival::coxph(survival::Surv(t) ~ x + survival::strata(g), data))) == 1
}

# The function that each of the expressions calls, or "".
.callees <- function(expressions) vapply(expressions, .callee, "")

# Whether the right side of a formula only lists its variables, and whether it crosses any.
.listing_form <- function(code) {
  terms <- .formula_terms(code, NULL)
  list(
    crosses = any(attr(terms, "order") > 1),
    plain = length(labels(terms)) == length(attr(terms, "variables")) - 2
  )
}

.probability_labels <- function(probs) format(100 * probs)
.level_label <- function(level) paste0(".", round(100 * level, 2))
.restricted_mean_option <- function() getOption("survfit.rmean", "common")

# The `shape` of the errors of survreg(), whether they are those of `logs`, and the `scale`, or 0 if
# it is estimated. NULL if the arguments are not supported.
.survreg_law <- function(dist, scale, control) {
  shapes <- c(
    weibull = "extreme", exponential = "extreme", rayleigh = "extreme", lognormal = "normal",
    loggaussian = "normal", loglogistic = "logistic", extreme = "extreme", gaussian = "normal",
    logistic = "logistic"
  )
  at <- if (is.character(dist)) pmatch(dist, names(shapes))
  control <- do.call(survival::survreg.control, control)
  fixed <- c(0, 1, 0.5, 0, 0, 0, 0, 0, 0)[at]
  is_plain <- control$iter.max >= 30 && control$rel.tolerance <= 1e-9
  if (is_plain && isTRUE(scale == 0 | scale > 0 & fixed == 0) && isTRUE(at > 0)) {
    list(name = names(shapes)[[at]], shape = shapes[[at]], logs = at <= 6, scale = scale + fixed)
  }
}
