#' Estimate a mean by simulation
#'
#' Evaluates `expr` many times on the device, as [replicateGpu()] does and with the same draws, but
#' keeps only the running mean and variance. Memory does not grow with the number of replicates.
#'
#' A value that is 0 or 1, or logical, in every replicate is a proportion, and gets the exact
#' interval of Clopper and Pearson, as in [binom.test()]. Any other gets the normal interval, which
#' is too narrow if it rests on a rare event that has been seen only a few times. While no two
#' replicates have differed, a run with `se` goes on for up to 1e9 of them, or `5 / se` if some of
#' the work is left to R.
#'
#' @param expr An expression that gives a number or a logical, or a fixed number of them.
#' @param n The number of replicates. With `se`, the most to run.
#' @param se Run until the standard error of every estimate is at most this.
#' @param level The confidence level of the interval.
#' @inheritParams sapplyGpu
#' @param na.rm Whether to leave out the replicates that are `NA`. Otherwise one such replicate
#'   makes the estimate `NA`, as in [mean()]. They are counted either way.
#' @param x,object The result of `estimateGpu()`.
#' @param parm Which estimates, by number or name.
#' @param ... For `plot()`, graphical parameters. For `print()`, arguments such as `digits`.
#' @return A list of class `clmonte_estimate`: `estimate`, `se`, `n`, `interval` (a matrix with a
#'   row for each estimate), `level`, `missing` (how many of the `n` were `NA`, for each estimate),
#'   `proportion` (whether each is one), and `trace` (the `n`, `estimate` and `se` along the way).
#' @examplesIf nrow(listContexts()) > 0
#' set.seed(1)
#' circle <- estimateGpu(4 * (runif(1)^2 + runif(1)^2 < 1), se = 0.002)
#' circle
#' confint(circle, level = 0.99)
#' plot(circle)
#' @export
estimateGpu <- function(expr, n = NULL, se = NULL, level = 0.95, .type = NULL, .parallel = FALSE,
                        .fallback = getOption("clmonte.fallback", TRUE), na.rm = FALSE) {
  if (is.null(n) && is.null(se)) {
    abort("argument", "give `n`, the number of replicates, or `se`, the standard error to reach.")
  }
  if (!is.null(n)) check_count(n, "n", min = 1, max = max_length)
  if (!is.null(se) && !(is.numeric(se) && length(se) == 1 && isTRUE(se > 0))) {
    abort_argument("se", "a positive number", se)
  }
  check_level(level)
  check_flag(.parallel, ".parallel")
  check_flag(na.rm, "na.rm")
  code <- substitute(expr)
  task <- expression_task(code, parent.frame())
  job <- with_fallback(task_job(task, min(n, max_length), .type), .fallback, code)
  trace <- with_notes(job, run_estimate(job, se, na.rm, .parallel))
  counts <- vapply(trace, `[[`, 0, "n")
  n <- max(counts)
  trace <- lapply(trace, estimates_of, na.rm)
  last <- trace[[length(trace)]]
  by_row <- function(part) do.call(rbind, lapply(trace, `[[`, part))
  named <- function(x) stats::setNames(x, names(last$estimate))
  structure(class = "clmonte_estimate", list(
    estimate = last$estimate, se = last$se, n = n,
    interval = interval_of(last$estimate, last$se, last$used, last$proportion, level),
    level = level, missing = named(n - last$used), proportion = named(last$proportion),
    trace = c(list(n = counts), sapply(c("estimate", "se", "used"), by_row, simplify = FALSE))
  ))
}

check_level <- function(level) {
  if (!is.numeric(level) || length(level) != 1 || !isTRUE(level > 0 && level < 1)) {
    abort_argument("level", "a number between 0 and 1", level)
  }
}

# Each estimate is the mean of `used` replicates. For a proportion, see Clopper and Pearson (1934),
# doi:10.1093/biomet/26.4.404.
interval_of <- function(estimate, se, used, proportion, level) {
  tails <- (1 + c(-1, 1) * level) / 2
  limits <- estimate + se %o% stats::qnorm(tails)
  exact <- which(proportion & !is.na(estimate))
  events <- round(estimate[exact] * used[exact])
  limits[exact, 1] <- stats::qbeta(tails[1], events, used[exact] - events + 1)
  limits[exact, 2] <- stats::qbeta(tails[2], events + 1, used[exact] - events)
  dimnames(limits) <- list(names(estimate), paste(signif(100 * tails, 6), "%"))
  limits
}

#' @rdname estimateGpu
#' @importFrom stats confint
#' @export
confint.clmonte_estimate <- function(object, parm, level = object$level, ...) {
  check_level(level)
  used <- object$n - object$missing
  interval_of(object$estimate, object$se, used, object$proportion, level)[parm, , drop = FALSE]
}

#' @rdname estimateGpu
#' @export
print.clmonte_estimate <- function(x, ...) {
  cat("Monte Carlo estimate from", format_count(x$n), "replicates\n")
  table <- cbind(estimate = x$estimate, se = x$se, x$interval)
  if (is.null(rownames(table))) rownames(table) <- character(nrow(table))
  print(table, ...)
  writeLines(missing_lines(x))
  invisible(x)
}

missing_lines <- function(x) {
  k <- which(x$missing > 0)
  if (length(k) == 0) {
    return(character())
  }
  labels <- if (is.null(names(x$estimate))) character(length(x$estimate)) else names(x$estimate)
  labels <- ifelse(nzchar(labels), sprintf("`%s`", labels), paste("value", seq_along(labels)))
  counts <- sprintf(
    "%s of the replicates %s NA%s.", format_count(x$missing[k]),
    ifelse(x$missing[k] == 1, "was", "were"),
    if (length(labels) > 1) paste(" in", labels[k]) else ""
  )
  some <- k[x$missing[k] < x$n]
  advice <- if (all(is.na(x$estimate[some]))) "`na.rm = TRUE` leaves" else "The estimate leaves"
  c(counts, if (length(some) > 0) paste(advice, "them out."))
}

#' @rdname estimateGpu
#' @export
plot.clmonte_estimate <- function(x, parm = 1, ...) {
  n <- x$trace$n
  k <- stats::setNames(seq_along(x$estimate), names(x$estimate))[[parm[1]]]
  estimate <- x$trace$estimate[, k]
  limits <- interval_of(estimate, x$trace$se[, k], x$trace$used[, k], x$proportion[[k]], x$level)
  settings <- list(
    x = n, y = estimate, type = "b", log = "x", xlab = "replicates", ylab = "estimate",
    ylim = range(estimate, limits, finite = TRUE),
    panel.first = quote(graphics::polygon(
      c(n, rev(n)), c(limits[, 1], rev(limits[, 2])),
      col = "grey88", border = NA
    ))
  )
  do.call(graphics::plot, utils::modifyList(settings, list(...)))
  invisible(x)
}
