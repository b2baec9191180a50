# t tests and linear models. Their results are marked as partial: a task may use their fields, and
# is refused one that is absent.

.model_variables <- function(formula, data) {
  lapply(.formula_variables(.code(formula), names(data)), .evaluate, data, formula)
}

.t_statistic <- function(x, y, var.equal) {
  nx <- length(x)
  if (is.null(y)) {
    if (nx < 2L) stop("not enough 'x' observations")
    return(list(means = mean(x), difference = mean(x), stderr = sqrt(var(x) / nx), df = nx - 1))
  }
  ny <- length(y)
  if (min(nx, ny) < 2L - var.equal || nx + ny < 3L) stop("not enough observations")
  if (var.equal) {
    df <- nx + ny - 2
    stderr <- sqrt((sum(.centred(x)^2) + sum(.centred(y)^2)) / df * (1 / nx + 1 / ny))
  } else {
    shares <- c(var(x) / nx, var(y) / ny)
    stderr <- sqrt(shares[1L] + shares[2L])
    df <- stderr^4 / (shares[1L]^2 / (nx - 1) + shares[2L]^2 / (ny - 1))
  }
  list(means = c(mean(x), mean(y)), difference = mean(x) - mean(y), stderr = stderr, df = df)
}

.observed <- function(x) {
  x <- .real(.numeric(x))
  if (.holds(!is.na(x))) x else .without_na(x, TRUE)
}

t.test <- function(x, y = NULL, alternative = "two.sided", mu = 0, paired = FALSE,
                   var.equal = FALSE, conf.level = 0.95, data = NULL) {
  labels <- if (paired) .paired_label() else if (is.null(y)) "mean of x" else c("mean of x", "mean of y")
  if (.type(x) %in% c("closure", "other")) {
    variables <- .model_variables(x, .either(y, data))
    groups <- factor(variables[[2L]])
    if (nlevels(groups) != 2L) stop("grouping factor must have exactly 2 levels")
    codes <- .codes(levels(groups))
    labels <- if (!.is_numeral(levels(groups))) .take(paste("mean in group", .strings()), codes)
    y <- variables[[1L]][which(.bare(groups) == 2L)]
    x <- variables[[1L]][which(.bare(groups) == 1L)]
  }
  if (paired) {
    if (.size(x) != .size(y)) stop("not all arguments have the same length")
    x <- x - y
    y <- NULL
  }
  test <- .t_statistic(.observed(x), if (!is.null(y)) .observed(y), var.equal)
  if (isTRUE(test$stderr < 10 * .Machine$double.eps * max(abs(test$means)))) {
    stop("data are essentially constant")
  }
  t <- (test$difference - mu) / test$stderr
  side <- .choice(alternative, c("two.sided", "less", "greater"))
  reach <- test$stderr * qt(if (side == "two.sided") (1 + conf.level) / 2 else conf.level, test$df)
  limits <- test$difference + c(if (side == "less") -Inf else -reach, if (side == "greater") Inf else reach)
  result <- list(
    statistic = .set(.bare(t), names = "t"),
    parameter = .set(test$df, names = "df"),
    p.value = if (side == "two.sided") 2 * pt(-abs(t), test$df) else pt(t, test$df, lower.tail = side == "less"),
    conf.int = .set(limits, conf.level = conf.level),
    estimate = .set(test$means, names = labels),
    stderr = test$stderr,
    alternative = side
  )
  .set(result, class = "htest", partial = TRUE)
}

.design <- function(layout, variables, n) {
  columns <- if (layout$intercept) list(.cycle(1, n)) else list()
  labels <- if (layout$intercept) "(Intercept)"
  for (term in layout$terms) {
    column <- .cycle(1, n)
    for (k in as.list(term$variables)) column <- .bare(variables[[k]]) * column
    first <- variables[[term$variables[[1L]]]]
    label <- paste0(term$label, if (.type(first) == "logical") "TRUE")
    if (!.absent(.attr(first, "dim"))) {
      if (length(term$variables) > 1L) .refuse("A matrix can't be part of an interaction.")
      suffix <- .either(colnames(first), if (ncol(first) > 1L) seq_len(ncol(first)))
      label <- paste0(label, suffix)
    }
    columns <- .append_field(columns, column)
    labels <- c(labels, label)
  }
  .matrix(do.call(.join, columns), n, length(labels), NULL, labels)
}

# Least squares by modified Gram-Schmidt on [x y], which is as stable as Householder's method
# (Bjorck 1967, doi:10.1007/BF01934122). A column that the earlier ones explain is left out.
.least_squares <- function(x, y) {
  n <- .nrow(x)
  p <- .ncol(x)
  q <- .matrix(.join(.bare(x), y), n, p + 1L)
  r <- .matrix(.cycle(0, p * (p + 1L)), p, p + 1L)
  kept <- .cycle(TRUE, p)
  for (k in .positions(p)) {
    norm <- sqrt(sum(.col(q, k)^2))
    keeps <- .is_true(norm > 1e-7 * sqrt(sum(.col(x, k)^2)))
    kept <- .put(kept, k, keeps)
    r <- .with_entry(r, k, k, .select(keeps, norm, 1))
    for (j in .span(k + 1L, (p + 1L) * keeps)) {
      overlap <- sum(.col(q, k) * .col(q, j)) / norm
      r <- .with_entry(r, k, j, overlap)
      for (i in .positions(n)) {
        q <- .with_entry(q, i, j, .entry(q, i, j) - overlap / norm * .entry(q, i, k))
      }
    }
  }
  beta <- .substitute(r, .matrix(.col(r, p + 1L), p, 1L), p)
  list(beta = .select(kept, .bare(beta), NA_real_), residuals = .col(q, p + 1L), r = r, kept = kept)
}

lm <- function(formula, data = NULL) {
  layout <- .formula_layout(.code(formula), names(data))
  variables <- .model_variables(formula, data)
  y <- .real(.field(variables, 1L))
  n <- .size(y)
  complete <- !is.na(y)
  if (NCOL(.field(variables, 1L)) != 1L) .refuse("The response must be one vector.")
  for (variable in variables) {
    if (is.factor(variable) || .type(variable) == "character") .refuse("The terms must be numeric.")
    if (NROW(variable) != n) stop("variable lengths differ")
    complete <- complete & !is.na(if (is.matrix(variable)) rowSums(variable) else .bare(variable))
  }
  x <- .design(layout, variables, n)
  rows <- seq_len(n)
  if (!.holds(complete)) {
    rows <- which(complete)
    x <- x[rows, , drop = FALSE]
    y <- y[rows]
  }
  fit <- .least_squares(x, y)
  row_names <- if (.known(rows)) as.character(rows) else .as(rows, "numeral")
  result <- list(
    coefficients = .set(fit$beta, names = colnames(x)),
    residuals = .set(fit$residuals, names = row_names),
    fitted.values = .set(y - fit$residuals, names = row_names),
    rank = sum(fit$kept),
    df.residual = length(y) - sum(fit$kept),
    .r = fit$r,
    .intercept = layout$intercept
  )
  .set(result, class = "lm", partial = TRUE)
}

I <- function(x) x
coef <- function(object) object$coefficients
coefficients <- coef
residuals <- function(object) object$residuals
resid <- residuals
fitted <- function(object) object$fitted.values
deviance <- function(object) sum(object$residuals^2)
sigma <- function(object) sqrt(deviance(object) / object$df.residual)

vcov <- function(object) {
  beta <- object$coefficients
  p <- .size(beta)
  inverse <- .substitute(object$.r, diag(as.numeric(!is.na(.bare(beta))), p), p)
  unknown <- outer(is.na(beta), is.na(beta), `|`)
  .copy_attributes(.select(.bare(unknown), NA_real_, .bare(tcrossprod(inverse)) * sigma(object)^2), unknown)
}

confint <- function(object, parm, level = 0.95) {
  beta <- object$coefficients
  reach <- qt((1 + level) / 2, object$df.residual) * sqrt(diag(vcov(object)))
  limits <- .matrix(c(beta - reach, beta + reach), .size(beta), 2L, names(beta), .limit_names(level))
  if (missing(parm)) limits else limits[parm, , drop = FALSE]
}

summary <- function(object) {
  if (!inherits(object, "lm")) .refuse("Only the summary of a linear model is supported.")
  beta <- object$coefficients
  errors <- sqrt(diag(vcov(object)))
  df <- object$df.residual
  table <- cbind(
    Estimate = beta, `Std. Error` = errors, `t value` = beta / errors,
    `Pr(>|t|)` = 2 * pt(abs(beta / errors), df, lower.tail = FALSE)
  )
  if (!.holds(!is.na(beta))) table <- table[!is.na(beta), , drop = FALSE]
  fitted <- .bare(object$fitted.values)
  explained <- sum((if (object$.intercept) .centred(fitted) else fitted)^2)
  terms <- object$rank - object$.intercept
  r_squared <- if (terms == 0L) 0 else explained / (explained + deviance(object))
  result <- list(
    coefficients = table,
    residuals = object$residuals,
    sigma = sigma(object),
    df = c(object$rank, df, length(beta)),
    r.squared = r_squared,
    adj.r.squared = 1 - (1 - r_squared) * (terms + df) / df,
    fstatistic = c(value = explained / terms / sigma(object)^2, numdf = terms, dendf = df)
  )
  .set(result, class = "summary.lm", partial = TRUE)
}
