# Analysis of variance, with the strata of Error() (Chambers and Hastie 1992, chapter 5).

add_classes(fits = "aovlist", records = "summary.aovlist")

declare(
  aov,
  effects = "calls", classes = c(frames, "formula"), lazy = c("subset", "weights"),
  options = c("contrasts", "na.action")
)
aov <- function(formula, data = NULL, contrasts = NULL, subset, weights, na.action) {
  given <- list(
    subset = if (!missing(subset)) .thunk(subset), weights = if (!missing(weights)) .thunk(weights),
    contrasts = contrasts, na.action = if (!missing(na.action)) .action_name(na.action)
  )
  formula <- .as_formula(formula, .global_scope())
  parts <- .error_parts(.formula_code(.code(formula), names(data)))
  if (.absent(parts)) {
    .linear_model(.model_frame(formula, data, given), .fitting_call("stats::aov"), c("aov", "lm"))
  } else {
    if (!missing(weights)) stop("weights are not supported in a multistratum aov() fit")
    .stratified_aov(.model_data(formula, data, given, parts$all), parts, contrasts)
  }
}

declare(coef.aovlist, effects = "none", classes = c(fits, "listof"))
coef.aovlist <- function(object) .refuse("Use `summary()` on a model with `Error()`.")

# Whether `test` holds, which must be the same in every task. `likely` is tried first.
.same_in_all_tasks <- function(test, what, likely = TRUE) {
  if (.holds(test == likely)) {
    likely
  } else if (.holds(test != likely)) {
    !likely
  } else {
    .refuse(paste(what, "must be the same in every task."))
  }
}

# The fit within a stratum of `size` dimensions, given the parts of `x` and `y` that lie in it.
.stratum_fit <- function(x, y, size, frame) {
  x <- x * rep(colSums(x^2) > 1e-5, each = nrow(x))
  fit <- .unit(.least_squares(x, y))
  list(
    terms = .term_squares(fit, frame$assign, seq_along(frame$layout$terms)),
    left = size - sum(fit$kept), residual = sum(fit$residuals^2)
  )
}

# Each term of the error has the stratum that its columns span, after those of the terms before it.
.stratified_aov <- function(model, parts, contrasts) {
  frame <- .frame_from(model, parts$model, .design_for(model, parts$model, contrasts))
  if (!.absent(frame$offset)) .refuse("A model with `Error()` can't have an offset.")
  error <- .design_for(model, parts$error)
  y <- .numeric_response(frame)
  space <- .least_squares(error$x, y)
  if (!all(space$kept)) warning("Error() model is singular")
  x <- unname(frame$x)
  inside <- crossprod(space$basis, x)
  strata <- list()
  for (k in .unrolled(length(error$layout$labels))) {
    rows <- space$kept & error$assign == k
    if (.same_in_all_tasks(any(rows), "The strata")) {
      fit <- .stratum_fit(inside * rows, space$effects * rows, sum(rows), frame)
      strata[[error$layout$labels[[k]]]] <- fit
    }
  }
  rest <- frame$n - sum(space$kept)
  if (.same_in_all_tasks(rest > 0L, "The strata")) {
    strata$Within <- .stratum_fit(x - space$basis %*% inside, space$residuals, rest, frame)
  }
  result <- .record(c(if (error$layout$intercept) "(Intercept)", names(strata)))
  .set(result,
    class = c("aovlist", "listof"), call = .withheld("call"),
    .state = list(strata = strata, labels = frame$layout$labels)
  )
}

# The table of a summary. The labels are padded to the longest, or else to `least`.
.aov_table <- function(terms, shown, left, residual, labels, least) {
  labels <- c(labels, "Residuals")
  has_residuals <- .same_in_all_tasks(left > 0L, "Whether there are residuals")
  listed <- c(rep_len(shown, length(labels) - 1L), has_residuals)
  width <- max(nchar(labels)[listed], least)
  padded <- .padded_labels(c(labels, strrep(" ", least)))
  rows <- .pick(padded, which(listed) + (width - 1L) * (length(labels) + 1L))
  table <- if (has_residuals) {
    .sequential_table(terms, shown, left, residual, rows)
  } else {
    df <- .where(terms$df, shown)
    squares <- .where(terms$squares, shown)
    .anova_table(Df = df, `Sum Sq` = squares, `Mean Sq` = squares / df, rows = rows)
  }
  table <- .set_field(table, 1L, as.numeric(.field(table, 1L)))
  .set(list(table), class = c("summary.aov", "listof"))
}

declare(summary.aov, summary.aovlist, effects = "none", classes = c(fits, "listof"))
summary.aov <- function(object) {
  frame <- .frame_of(object)
  terms <- .term_squares(.fit_of(object), frame$assign, seq_along(frame$layout$terms))
  # The intercept has no row, but its label counts.
  result <- .aov_table(
    terms, .usually(terms$df > 0L), object$df.residual, deviance(object), frame$layout$labels,
    frame$layout$intercept * nchar("(Intercept)")
  )
  if (.known(frame$omits) && !frame$omits) {
    result
  } else {
    .set(result, na.action = .withheld("na.action"))
  }
}

summary.aovlist <- function(object) {
  state <- .state_of(object)
  tables <- lapply(state$strata, function(fit) {
    .aov_table(fit$terms, fit$terms$df > 0L, fit$left, fit$residual, state$labels, 0L)
  })
  .set(tables, names = paste("Error:", names(state$strata)), class = "summary.aovlist")
}
