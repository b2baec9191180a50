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
  rows <- t(unname(rows))
  q <- ncol(rows)
  if (q > 1L) rows <- rows %*% eigen(crossprod(rows, covariance %*% rows), symmetric = TRUE)$vectors
  directions <- .inner_products(covariance, rows)
  squares <- .columns_times(rows, found$fit$beta)^2 / colSums(rows * directions)
  df <- .satterthwaite_df(found, directions)
  expected <- sum(df / (df - 2))
  pooled <- .select(.is_true(any(df <= 2)), 2, 2 * expected / (expected - q))
  list(f = mean(squares), df = .select(.is_true(max(df) - min(df) < 1e-8), mean(df), pooled))
}

# `hypothesis(number)` gives the rows for each of the `terms`.
.contrast_table_of <- function(state, terms, hypothesis) {
  frame <- state$frame
  if (!.known(frame$assign)) .refuse("The fixed effects must be the same in every task.")
  if (length(terms) == 0L) .refuse("The model has no terms.")
  if (!all(state$found$fit$kept)) .refuse_task("the fixed effects must have full rank")
  labels <- colnames(frame$x)
  hypotheses <- lapply(as.list(terms), function(number) {
    own <- frame$assign == number
    .matrix(hypothesis(number), sum(own), length(own), labels[own], labels)
  })
  tests <- lapply(hypotheses, function(rows) .unit(.contrast_test(state$found, rows)))
  f <- .each_term(tests, function(test) test$f)
  df <- .each_term(tests, function(test) test$df)
  sizes <- tabulate(frame$assign)[terms]
  mean_squares <- f * state$found$sigma^2
  table <- .anova_table(
    `Sum Sq` = mean_squares * sizes, `Mean Sq` = mean_squares, NumDF = sizes, DenDF = df,
    `F value` = f, `Pr(>F)` = pf(f, sizes, df, lower.tail = FALSE),
    rows = frame$layout$labels[terms]
  )
  .set(table, hypotheses = setNames(hypotheses, frame$layout$labels[terms]))
}

.type_three_rows <- function(frame, number) {
  is_plain <- !any(.each_term(frame$layout$terms, function(term) term$all_levels))
  if (!is_plain || !frame$layout$intercept) {
    .refuse("Tests of type III need an intercept, and every term's margins.")
  }
  widths <- .each_term(frame$model$variables, NCOL)
  contrasts <- lapply(frame$codings, function(coding) {
    if (!.absent(coding)) .contrast_matrix(coding$contrast, coding$levels)$values
  })
  # Only a list that R has put together can be given to it.
  do.call(.marginal_hypothesis, c(list(frame$layout, widths, frame$assign, number), contrasts))
}

.type_one_rows <- function(state, number) {
  if (!.absent(state$frame$weights)) .refuse("Tests of type I can't have weights.")
  root <- state$found$fit$basis_root
  (root * upper.tri(root, TRUE) / .bare(diag(root)))[state$frame$assign == number, , drop = FALSE]
}

anova.lmerModLmerTest <- function(object, ..., type = "III", ddf = "Satterthwaite") {
  if (.size(list(...)) > 0L || !.uses_satterthwaite(ddf)) {
    return(anova.merMod(object, ...))
  }
  if (!.known(type) || !isTRUE(type %in% c("III", "3", "I", "1"))) {
    .refuse("Only the tests of types I and III are supported.")
  }
  state <- .state_of(object)
  marginal <- type %in% c("III", "3")
  table <- .contrast_table_of(state, seq_along(state$frame$layout$terms), function(number) {
    if (marginal) .type_three_rows(state$frame, number) else .type_one_rows(state, number)
  })
  .set(table, heading = paste(
    "Type", if (marginal) "III" else "I", "Analysis of Variance Table with Satterthwaite's method"
  ))
}

drop1.lmerModLmerTest <- function(object, ddf = "Satterthwaite") {
  if (!.uses_satterthwaite(ddf)) .refuse("Use `lme4::lmer()` for tests of likelihood ratios.")
  state <- .state_of(object)
  frame <- state$frame
  table <- .contrast_table_of(state, .droppable_terms(frame$fixed, NULL), function(number) {
    diag(length(frame$assign))[frame$assign == number, , drop = FALSE]
  })
  title <- "Single term deletions using Satterthwaite's method:"
  .set(table, heading = c(title, "\nModel:", .code_text(frame$code)), ddf = "Satterthwaite")
}
