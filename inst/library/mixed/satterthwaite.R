# The t and F tests of lmerTest, with Satterthwaite's degrees of freedom (Kuznetsova, Brockhoff and
# Christensen 2017, doi:10.18637/jss.v082.i13, section 2).

# Those of the contrasts l, given each product of the covariance and l as a column of `directions`.
# They are 2 v^2 / var(v), for the variance v of the contrast. With sigma profiled out, var(v) is
# the sum of a part for sigma and one for theta.
.satterthwaite_df <- function(found, directions) {
  search <- found$search
  p <- .nrow(directions)
  in_basis <- .inner_products(found$fit$basis_root, directions)
  rooted <- .inner_products(search$root, in_basis) / found$sigma
  curvature <- .ldl(search$hessian)
  .each(.positions(.ncol(directions)), 0, function(k) {
    slopes <- -2 * .columns_times(search$slopes, .rank_one(.col(rooted, k), .col(in_basis, k)))
    spread <- sum(slopes * .ldl_solve(curvature, slopes))
    1 / (spread / sum(.col(rooted, k)^2)^2 + 1 / found$df)
  })
}

# The covariance of the fixed effects, with zeros for those that were left out.
.full_covariance <- function(found) tcrossprod(.inverse_root(found$fit)) * found$sigma^2

.uses_satterthwaite <- function(ddf) {
  if (!.known(ddf)) .refuse("`ddf` must be the same in every task.")
  if (startsWith("Kenward-Roger", ddf[[1L]])) .refuse("Kenward-Roger tests are not supported.")
  .choice(ddf, c("Satterthwaite", "lme4")) == "Satterthwaite"
}

add_classes(records = "summary.lmerModLmerTest")
declare(
  summary.lmerModLmerTest, anova.lmerModLmerTest, drop1.lmerModLmerTest,
  effects = "none", classes = c(fits, "formula")
)
summary.lmerModLmerTest <- function(object, ddf = "Satterthwaite") {
  if (!.uses_satterthwaite(ddf)) {
    return(summary.merMod(object))
  }
  state <- .state_of(object)
  fit <- state$found$fit
  errors <- .standard_errors(fit, state$found$sigma)
  df <- .satterthwaite_df(state$found, .full_covariance(state$found))
  ratios <- fit$beta / errors
  table <- .matrix(
    c(fit$beta, errors, df, ratios, 2 * pt(-abs(ratios), df)), .size(ratios), 5L,
    colnames(state$frame$x), c("Estimate", "Std. Error", "df", "t value", "Pr(>|t|)")
  )
  if (!.holds(fit$kept)) table <- table[fit$kept, , drop = FALSE]
  .mixed_summary(object, table, "summary.lmerModLmerTest")
}

# The F test that the `rows` times the coefficients are 0. The rows are turned into independent
# contrasts, and the denominator's degrees of freedom give F the mean that their squares have.
.contrast_test <- function(found, rows) {
  covariance <- .full_covariance(found)
  q <- .nrow(rows)
  square <- .inner_products(.inner_products(rows, covariance), t(rows))
  rows <- .inner_products(t(rows), .symmetric_eigen((square + t(square)) / 2, FALSE)$vectors)
  directions <- .inner_products(covariance, rows)
  squares <- .columns_times(rows, found$fit$beta)^2 / colSums(rows * directions)
  df <- .satterthwaite_df(found, directions)
  expected <- sum(df / (df - 2))
  pooled <- .select(.is_true(any(df <= 2)), 2, 2 * expected / (expected - q))
  list(f = mean(squares), df = .select(.is_true(max(df) - min(df) < 1e-8), mean(df), pooled))
}

# The tests of some `terms`. `hypotheses` has a row for each coefficient, and a term's hypothesis is
# that its own rows times the coefficients are 0.
.contrast_table_of <- function(state, terms, hypotheses) {
  frame <- state$frame
  if (length(terms) == 0L) .refuse("The model has no terms.")
  if (!all(state$found$fit$kept)) .refuse_task("the fixed effects must have full rank")
  p <- .ncol(frame$x)
  hypotheses <- .matrix(.stored(.bare(hypotheses)), p, p)
  f <- df <- .zeros(length(terms))
  for (k in .positions(length(terms))) {
    test <- .contrast_test(state$found, hypotheses[frame$assign == .at(terms, k), , drop = FALSE])
    f <- .put(f, k, test$f)
    df <- .put(df, k, test$df)
  }
  sizes <- tabulate(frame$assign, length(frame$layout$terms))[terms]
  mean_squares <- f * state$found$sigma^2
  table <- .anova_table(
    `Sum Sq` = mean_squares * sizes, `Mean Sq` = mean_squares, NumDF = sizes, DenDF = df,
    `F value` = f, `Pr(>F)` = pf(f, sizes, df, lower.tail = FALSE),
    rows = frame$layout$labels[terms]
  )
  labels <- colnames(frame$x)
  shown <- lapply(as.list(setNames(terms, frame$layout$labels[terms])), function(number) {
    .matrix(hypotheses, p, p, labels, labels)[frame$assign == number, , drop = FALSE]
  })
  .set(table, hypotheses = shown)
}

.term_containment <- function(frame) {
  .containment(frame$layout, as.logical(.each_term(frame$codings, .absent)))
}

# The hypotheses of type III (Kuznetsova, Brockhoff and Christensen 2017, appendix B). An entry is a
# product over the variables of its column. A factor that the row has too gives its contrast with
# the first level, and any other factor its average.
.marginal_hypotheses <- function(frame) {
  terms <- frame$layout$terms
  if (any(.each_term(terms, function(term) term$all_levels)) || !frame$layout$intercept) {
    .refuse("Tests of type III need an intercept, and every term's margins.")
  }
  assign <- frame$assign
  p <- length(assign)
  row <- rep(seq_len(p), p)
  column <- rep(seq_len(p), each = p)
  entries <- .term_containment(frame)[assign[row] + 1L + assign[column] * (length(terms) + 1L)]
  # A term's columns count through those of its variables, the first varying fastest.
  rest <- seq_len(p) - match(assign, assign)
  for (at in as.list(frame$layout$used)) {
    has <- c(FALSE, .each_term(terms, function(term) at %in% term$variables))[assign + 1L]
    coding <- frame$codings[[at]]
    width <- if (.absent(coding)) NCOL(frame$model$variables[[at]]) else length(coding$levels) - 1L
    place <- .stored(rest %% width + 1L)
    rest <- .stored(rest %/% (1L + has * (width - 1L)))
    part <- if (.absent(coding)) {
      .at(place, row) == .at(place, column)
    } else {
      values <- .stored(.contrast_columns(seq_len(width + 1L), coding, FALSE)$data)
      values <- .matrix(values, width + 1L, width)
      j <- .at(place, column)
      contrast <- .entry(values, .at(place, row) + 1L, j) - .entry(values, 1L, j)
      .select(.at(has, row), contrast, .at(colMeans(values), j))
    }
    entries <- .stored(entries * .select(.at(has, column), part, 1))
  }
  entries
}

# The same for types I and II, where a term comes after some others and before the rest. Row k of
# `places` orders the terms for the test of term k. The intercept is first in both.
.ordered_hypotheses <- function(state, places) {
  if (!.absent(state$frame$weights)) .refuse("Tests of types I and II can't have weights.")
  assign <- state$frame$assign
  root <- state$found$fit$basis_root
  p <- .nrow(root)
  root <- root * upper.tri(root, TRUE)
  hypotheses <- .identity(p, 0)
  for (number in .positions(.nrow(places) - 1L)) {
    columns <- .stored(order(.entry(places, number + 1L, assign + 1L)))
    r <- .gram_schmidt(.columns_at(root, columns), .zeros(p), 0)$r
    for (i in .positions(p)) {
      for (j in .span(i, p * (.at(assign, .at(columns, i)) == number))) {
        entry <- .entry(r, i, j) / .entry(r, i, i)
        hypotheses <- .with_entry(hypotheses, .at(columns, i), .at(columns, j), entry)
      }
    }
  }
  hypotheses
}

.hypotheses_of_type <- function(state, type) {
  if (type == "III") {
    return(.marginal_hypotheses(state$frame))
  }
  within <- .term_containment(state$frame)
  places <- if (type == "I") col(within) else within + (within & row(within) != col(within))
  hypotheses <- .ordered_hypotheses(state, places)
  if (type == "I" || nrow(within) == 2L) {
    return(hypotheses)
  }
  # A term that no other contains is tested by its plain coefficients.
  last <- (rowSums(within) == 1L)[state$frame$assign + 1L]
  .select(rep(last, length(last)), .bare(.identity(.nrow(hypotheses))), .bare(hypotheses))
}

anova.lmerModLmerTest <- function(object, ..., type = "III", ddf = "Satterthwaite") {
  if (.size(list(...)) > 0L || !.uses_satterthwaite(ddf)) {
    return(anova.merMod(object, ...))
  }
  types <- c("I", "II", "III")
  at <- if (.known(type)) match(type, c(types, 1:3))
  if (!isTRUE(at > 0L)) .refuse("Only the tests of types I, II and III are supported.")
  type <- rep(types, 2L)[[at]]
  state <- .state_of(object)
  terms <- seq_along(state$frame$layout$terms)
  table <- .contrast_table_of(state, terms, .hypotheses_of_type(state, type))
  title <- paste("Type", type, "Analysis of Variance Table with Satterthwaite's method")
  .set(table, heading = title)
}

drop1.lmerModLmerTest <- function(object, ddf = "Satterthwaite") {
  if (!.uses_satterthwaite(ddf)) .refuse("Use `lme4::lmer()` for tests of likelihood ratios.")
  state <- .state_of(object)
  frame <- state$frame
  table <- .contrast_table_of(state, .droppable_terms(frame$fixed, NULL), diag(1, ncol(frame$x)))
  title <- "Single term deletions using Satterthwaite's method:"
  .set(table, heading = c(title, "\nModel:", .code_text(frame$code)), ddf = "Satterthwaite")
}
