#' Estimate a mean by simulation
#'
#' Evaluates `expr` many times on the device, as [replicateGpu()] does and with the same draws, but
#' keeps only the running mean and variance. Memory does not grow with the number of replicates.
#'
#' The interval is the normal one. It is too narrow if a rare event has been seen only a few times.
#' While no two replicates have differed, a run with `se` goes on for up to 1e9 of them.
#'
#' @param expr An expression that gives a number or a logical, or a fixed number of them.
#' @param n The number of replicates. With `se`, the most to run.
#' @param se Run until the standard error of every estimate is at most this.
#' @param level The confidence level of the interval.
#' @inheritParams sapplyGpu
#' @param x,object The result of `estimateGpu()`.
#' @param parm Which estimates, by number or name.
#' @param ... For `plot()`, graphical parameters. For `print()`, arguments such as `digits`.
#' @return A list of class `clmonte_estimate`: `estimate`, `se`, `n`, `interval` (a matrix with a
#'   row for each estimate), `level`, and `trace` (the `n`, `estimate` and `se` along the way).
#' @examplesIf nrow(listContexts()) > 0
#' set.seed(1)
#' circle <- estimateGpu(4 * (runif(1)^2 + runif(1)^2 < 1), se = 0.002)
#' circle
#' confint(circle, level = 0.99)
#' plot(circle)
#' @export
estimateGpu <- function(expr, n = NULL, se = NULL, level = 0.95, .type = NULL, .parallel = FALSE,
                        .fallback = getOption("clmonte.fallback", TRUE)) {
  if (is.null(n) && is.null(se)) {
    abort("argument", "give `n`, the number of replicates, or `se`, the standard error to reach.")
  }
  if (!is.null(n)) check_count(n, "n", min = 1, max = max_length)
  if (!is.null(se) && !(is.numeric(se) && length(se) == 1 && isTRUE(se > 0))) {
    abort_argument("se", "a positive number", se)
  }
  check_level(level)
  check_flag(.parallel, ".parallel")
  job <- task_job(expression_task(substitute(expr), parent.frame()), min(n, max_length), .type)
  job <- with_fallback(job, .fallback)
  trace <- run_estimate(job, se, .parallel)
  report_notes(job)
  last <- trace[[length(trace)]]
  by_row <- function(part) do.call(rbind, lapply(trace, part))
  structure(class = "clmonte_estimate", list(
    estimate = last$mean, se = standard_error(last), n = last$n,
    interval = normal_interval(last$mean, standard_error(last), level), level = level,
    trace = list(
      n = vapply(trace, `[[`, 0, "n"),
      estimate = by_row(function(moments) moments$mean), se = by_row(standard_error)
    )
  ))
}

check_level <- function(level) {
  if (!is.numeric(level) || length(level) != 1 || !isTRUE(level > 0 && level < 1)) {
    abort_argument("level", "a number between 0 and 1", level)
  }
}

normal_interval <- function(estimate, se, level) {
  tails <- (1 + c(-1, 1) * level) / 2
  limits <- estimate + se %o% stats::qnorm(tails)
  dimnames(limits) <- list(names(estimate), paste(signif(100 * tails, 6), "%"))
  limits
}

#' @rdname estimateGpu
#' @importFrom stats confint
#' @export
confint.clmonte_estimate <- function(object, parm, level = object$level, ...) {
  check_level(level)
  normal_interval(object$estimate, object$se, level)[parm, , drop = FALSE]
}

#' @rdname estimateGpu
#' @export
print.clmonte_estimate <- function(x, ...) {
  cat("Monte Carlo estimate from", format_count(x$n), "replicates\n")
  table <- cbind(estimate = x$estimate, se = x$se, x$interval)
  if (is.null(rownames(table))) rownames(table) <- character(nrow(table))
  print(table, ...)
  invisible(x)
}

#' @rdname estimateGpu
#' @export
plot.clmonte_estimate <- function(x, parm = 1, ...) {
  n <- x$trace$n
  estimate <- x$trace$estimate[, parm[1]]
  limits <- normal_interval(estimate, x$trace$se[, parm[1]], x$level)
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
