# What is asked of a fit of survreg().

declare(
  summary.survreg, vcov.survreg, logLik.survreg, nobs.survreg, extractAIC.survreg, fitted.survreg,
  residuals.survreg, weights.survreg, predict.survreg,
  effects = "calls", classes = c("survreg", frames)
)

summary.survreg <- function(object) {
  state <- .state_of(object)
  values <- c(state$fit$beta, if (state$law$scale == 0) log(object$scale))
  errors <- sqrt(.bare(diag(object$var)))
  z <- values / errors
  table <- .matrix(
    c(values, errors, z, 2 * pnorm(-abs(z))), .size(z), 4L,
    state$labels, c("Value", "Std. Error", "z", "p")
  )
  result <- .varying_record(
    list(
      c("call", "df", "loglik", "iter"),
      na.action = state$frame$omits,
      c("idf", "scale", "coefficients", "var", "table", "correlation", "parms", "n"),
      c("chi", "robust")
    ),
    df = object$df, loglik = object$loglik, idf = object$idf, scale = object$scale,
    coefficients = object$coefficients, var = object$var, table = table,
    n = nobs.survreg(object), chi = 2 * diff(object$loglik), robust = FALSE
  )
  .set(result, class = "summary.survreg")
}

vcov.survreg <- function(object) {
  labels <- .state_of(object)$labels
  .matrix(object$var, length(labels), length(labels), labels, labels)
}

logLik.survreg <- function(object) .log_likelihood(object$loglik[[2L]], df = object$df)
nobs.survreg <- function(object) .count(.frame_of(object)$n)
extractAIC.survreg <- function(fit, k = 2) c(fit$df, k * fit$df - 2 * fit$loglik[[2L]])
fitted.survreg <- function(object) predict.survreg(object)
weights.survreg <- function(object) object$weights

residuals.survreg <- function(object, type = "response") {
  if (!identical(type, "response")) .refuse("Only `type = \"response\"` is supported.")
  frame <- .frame_of(object)
  if (.ncol(frame$y) == 3L) .refuse("The residuals of intervals are not supported.")
  lp <- object$linear.predictors
  .by_observation(frame, .col(frame$y, 1L) - if (.state_of(object)$law$logs) exp(lp) else lp)
}

predict.survreg <- function(object, newdata = NULL, type = "response", se.fit = FALSE,
                            p = c(0.1, 0.9)) {
  state <- .state_of(object)
  frame <- state$frame
  if (!.known(type) || !.known(se.fit) || !.known(length(p))) {
    .refuse("The options must be the same in every task.")
  }
  if (!.absent(frame$offset) || !.absent(frame$padding)) {
    .refuse("A fit with an offset or `na.exclude()` is not supported.")
  }
  type <- .choice(type, c("response", "link", "lp", "linear", "quantile", "uquantile"), "terms")
  at <- if (.absent(newdata)) frame else .new_design(frame, newdata)
  if (!.absent(newdata) && !all(state$fit$kept)) .refuse_task("a coefficient is NA")
  lp <- .linear_predictor(state$fit, at$x)
  errors <- if (endsWith(type, "quantile")) {
    switch(state$law$shape, extreme = log(-log1p(-p)), logistic = qlogis(p), qnorm(p))
  } else {
    0
  }
  n <- .size(lp)
  shifts <- rep(.bare(errors) * object$scale, each = n)
  values <- .cycle(lp, .size(shifts)) + shifts
  as_time <- state$law$logs && type %in% c("response", "quantile")
  if (as_time) values <- exp(values)
  shaped <- function(x, named) {
    if (length(errors) == 1L) .named(x, if (named) at$row_names) else drop(matrix(x, n))
  }
  fit <- shaped(values, !.absent(newdata))
  if (!se.fit) {
    return(fit)
  }
  slopes <- unname(at$x)[rep(seq_len(n), length(errors)), , drop = FALSE]
  if (state$law$scale == 0) slopes <- cbind(slopes, shifts)
  spread <- sqrt(.bare(rowSums(slopes %*% object$var * slopes)))
  list(fit = fit, se.fit = shaped(if (as_time) spread * values else spread, TRUE))
}
