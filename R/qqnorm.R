#' Normal quantile-quantile plot of a large sample
#'
#' Like [stats::qqnorm()], with the sorting and the quantiles done on the device. Of a large sample
#' it draws the 1,000 least and greatest values, and between them only as many as can be told apart.
#'
#' On a device without doubles, values that are equal as floats are ranked by position.
#'
#' @param y A numeric vector, on the host or on a device. It may hold `NA`.
#' @param ylim,main,xlab,ylab,... As in [plot.default()]. `ylim` defaults to the range of the finite
#'   values.
#' @param mu,sigma The mean and standard deviation of the normal distribution.
#' @param lower.tail If 0 or `FALSE`, the quantiles are those of the upper tail.
#' @param Nglobal,Nlocal Accepted for clrng's sake. The launch is sized for the device.
#' @param type `"double"` or `"float"`: the precision of the quantiles.
#' @param verbose Whether to say what is run, and where.
#' @param plot.it,datax As in [stats::qqnorm()].
#' @return Invisibly, a list of host vectors: the quantile `x` of every value, in the order of the
#'   sample, and the sample `y`.
#' @examplesIf nrow(listContexts()) > 0
#' qqnormGpu(rt(1e5, df = 5))
#' @export
qqnormGpu <- function(y, ylim = NULL, mu = 0, sigma = 1, lower.tail = 1, main = "Normal Q-Q Plot",
                      xlab = "Theoretical Quantiles", ylab = "Sample Quantiles", Nglobal = NULL,
                      Nlocal = NULL, type = getOption("clrng.type"), verbose = FALSE, ...,
                      plot.it = TRUE, datax = FALSE) {
  sample <- h(y)
  check_host_data(sample, "y")
  check_normal(mu, sigma, lower.tail)
  type <- resolve_draw_type(type)
  check_verbose(verbose)
  check_flag(plot.it, "plot.it")
  check_flag(datax, "datax")
  absent <- which(is.na(sample))
  count <- length(sample) - length(absent)
  if (count == 0) abort("argument", "`y` is empty or has only `NA`.")

  ranking <- order(if (is_garray(y)) y else g(as.vector(sample)))
  if (verbose > 0) {
    cli::cli_alert_info(
      "Ranking {format_count(count)} values on {listContexts()$device[garray_context(ranking)]}."
    )
  }
  scores <- normal_scores(ranking, count, mu, sigma, lower.tail, type)
  scores[absent] <- NA
  if (plot.it) {
    if (is.null(ylim)) ylim <- range(sample, finite = TRUE)
    shown <- distinct_points(sample, as.vector(ranking)[seq_len(count)], ylim)
    if (datax) {
      plot_some(sample, scores, shown, main = main, xlab = ylab, ylab = xlab, xlim = ylim, ...)
    } else {
      plot_some(scores, sample, shown, main = main, xlab = xlab, ylab = ylab, ylim = ylim, ...)
    }
  }
  invisible(if (datax) list(x = sample, y = scores) else list(x = scores, y = sample))
}

check_normal <- function(mu, sigma, lower.tail) {
  is_finite <- function(x) is_one_number(x) && is.finite(x)
  if (!is_finite(mu)) abort_argument("mu", "one finite number", mu)
  if (!is_finite(sigma) || sigma < 0) abort_argument("sigma", "one finite number from 0", sigma)
  if (!isTRUE(lower.tail %in% 0:1)) abort_argument("lower.tail", "1 or 0", lower.tail)
}

# A host vector with a score for each of the first `count` positions in `ranking`, and 0 elsewhere.
normal_scores <- function(ranking, count, mu, sigma, lower.tail, type) {
  scores <- to_device(0, "y", type, garray_context(ranking), count = length(ranking))
  run_own_kernel(
    "normal_scores.cl", c(CLMONTE_FP64 = as.integer(garray_type(scores) == "double")), count,
    scores, ranking, count, as.double(mu), as.double(sigma), lower.tail
  )
  h(scores)
}

# The positions worth drawing: both tails, and the points beside each line of a fine grid.
distinct_points <- function(sample, ranking, ylim, tail = 1000, lines = 2000) {
  count <- length(ranking)
  if (count <= 2 * tail + 4 * lines) {
    return(sort(ranking))
  }
  edge <- stats::qnorm(tail / count)
  across <- floor(count * stats::pnorm(seq(edge, -edge, length.out = lines)))
  up <- findInterval(seq(ylim[1], ylim[2], length.out = lines), sample[ranking])
  ranks <- c(seq_len(tail), count + 1 - seq_len(tail), across, up, up + 1)
  sort(ranking[unique(ranks[ranks <= count])])
}

# Parameters that are recycled over the points must follow those that are shown.
plot_some <- function(x, y, shown, ..., col = graphics::par("col"), bg = NA,
                      pch = graphics::par("pch"), cex = 1, lwd = graphics::par("lwd")) {
  follow <- function(values) {
    if (length(values) > 1) values[(shown - 1) %% length(values) + 1] else values
  }
  graphics::plot(
    x[shown], y[shown], ...,
    col = follow(col), bg = follow(bg), pch = follow(pch), cex = follow(cex), lwd = follow(lwd)
  )
}
