# What is asked of the curves of survfit().

# The positions of the steps of each curve.
.curve_spans <- function(state) {
  steps <- state$steps
  if (.absent(state$groups$codes)) {
    return(list(first = 1L, last = .size(steps$time)))
  }
  sizes <- tabulate(steps$curve, state$groups$count)
  list(first = cumsum(sizes) - sizes + 1L, last = cumsum(sizes))
}

# `f` of the positions of each curve's steps, and of its number.
.for_each_curve <- function(state, f) {
  spans <- .curve_spans(state)
  .each(seq_along(spans$first), 0, function(g) f(.span(.at(spans$first, g), .at(spans$last, g)), g))
}

# When a curve first falls to `level`. If it stays just there for a while, it is the middle of that
# time, which ends at `end` if the curve never falls further.
.falling_time <- function(time, curve, level, end = NULL) {
  tol <- sqrt(.Machine$double.eps)
  reaches <- min(.select(.is_true(curve < level + tol), time, Inf))
  passes <- min(.select(.is_true(curve < level - tol), time, Inf))
  middle <- (reaches + .select(passes < Inf, passes, .either(end, reaches))) / 2
  .select(reaches < Inf, middle, NA_real_)
}

# The time up to which each curve's mean is taken, or NULL for no mean.
.mean_horizons <- function(state, rmean) {
  time <- state$steps$time
  last <- .at(time, .curve_spans(state)$last)
  if (is.numeric(rmean)) {
    if (.size(rmean) != 1L) .refuse_task("`rmean` must be one number")
    if (rmean < min(time)) {
      stop("Truncation point for the mean time in state is < smallest survival")
    }
    return(.cycle(.real(rmean), .size(last)))
  }
  if (!.known(rmean)) .refuse("`rmean` must be a number, or the same in every task.")
  rmean <- .choice(rmean, c("none", "common", "individual"))
  if (rmean == "individual") last else if (rmean == "common") .cycle(max(time), .size(last))
}

# The area under each curve, and then its standard error (Klein and Moeschberger 2003, section 4.5).
.restricted_means <- function(state, horizons) {
  steps <- state$steps
  horizon <- .at(horizons, steps$curve)
  closes <- .following(steps$opens, TRUE)
  until <- .select(closes, horizon, .pmin(.following(steps$time, 0), horizon))
  areas <- steps$surv * .pmax(until - steps$time, 0)
  beyond <- .backwards(.running_from(.backwards(areas), .backwards(closes)))
  left <- steps$n.risk - steps$n.event
  variance <- .select(left > 0, beyond^2 * steps$n.event / (steps$n.risk * left), 0)
  first <- .curve_spans(state)$first
  c(
    .pmin(.at(steps$time, first), horizons) + .at(beyond, first),
    sqrt(.code_totals(variance, steps$curve, .size(first)))
  )
}

.curve_table <- function(state, horizons, scale) {
  steps <- state$steps
  each <- function(f) .for_each_curve(state, function(at, g) f(at))
  median_of <- function(curve) {
    if (!.absent(curve)) each(function(at) .falling_time(.at(steps$time, at), .at(curve, at), 0.5))
  }
  times <- c(
    if (!.absent(horizons)) .restricted_means(state, horizons), median_of(steps$surv),
    median_of(steps$lower), median_of(steps$upper)
  )
  values <- c(
    state$n, each(function(at) max(.at(steps$n.risk, at))),
    .at(steps$n.risk, .curve_spans(state)$first), each(function(at) sum(.at(steps$n.event, at))),
    times / scale
  )
  titles <- c(
    "records", "n.max", "n.start", "events", if (!.absent(horizons)) c("rmean", "se(rmean)"),
    "median", if (!.absent(steps$lower)) paste0(state$level, c("LCL", "UCL"))
  )
  .by_curve(state, values, titles, "table")
}

# A matrix with a row for each curve, or a vector if there is only one.
.by_curve <- function(state, values, titles, name) {
  groups <- state$groups
  if (.absent(groups$codes)) {
    return(.named(values, titles))
  }
  table <- .matrix(values, groups$count, length(titles), groups$labels, titles)
  .if_labelled(groups, name, if (state$several) table else .named(values, titles))
}

# For each curve and each of the `times` that it reaches: the step in force, or 0 before the first.
.steps_at_times <- function(state, times, extend) {
  steps <- state$steps
  spans <- .curve_spans(state)
  if (.size(times) == 0L || !isFALSE(is.unsorted(times)) || !is.finite(sum(times))) {
    .refuse_task("`times` must be finite and in order")
  }
  grid <- .grid(.size(times), .size(spans$first))
  time <- .at(times, grid$row)
  curve <- grid$column
  last <- .at(steps$time, spans$last)
  if (!extend && any(last < .at(times, 1L))) {
    stop("no points selected for one or more curves, consider using the extend argument")
  }
  if (!.holds(extend | time <= .at(last, curve))) {
    shown <- which(extend | time <= .at(last, curve))
    time <- .at(time, shown)
    curve <- .at(curve, shown)
  }
  passed <- .each(seq_along(time), 0L, function(k) {
    at <- .span(.at(spans$first, .at(curve, k)), .at(spans$last, .at(curve, k)))
    sum(.at(steps$time, at) <= .at(time, k))
  })
  at <- .select(passed > 0L, .at(spans$first, curve) + passed - 1L, 0L)
  coming <- .select(.is_true(.take(steps$time, at) == time), at, .at(spans$first, curve) + passed)
  size <- .select(coming <= .at(spans$last, curve), .take(steps$n.risk, coming), 0)
  list(at = at, time = time, curve = .as(curve, "integer"), n.risk = size)
}

.steps_with_events <- function(steps, censored) {
  at <- which(censored | steps$n.event > 0)
  list(
    at = at, time = .at(steps$time, at), curve = .at(steps$curve, at),
    n.risk = .at(steps$n.risk, at)
  )
}

declare(summary.survfit, effects = "none", classes = "survfit", options = "survfit.rmean")
summary.survfit <- function(object, times = NULL, censored = FALSE, scale = 1, extend = FALSE,
                            rmean = .restricted_mean_option()) {
  state <- .state_of(object)
  steps <- state$steps
  shown <- if (.absent(times)) {
    .steps_with_events(steps, censored)
  } else {
    .steps_at_times(state, .real(.numeric(times)), extend)
  }
  value <- function(x, start) if (!.absent(x)) .select(shown$at > 0L, .take(x, shown$at), start)
  since_last <- function(counts) {
    totals <- .stored(value(.running_from(counts, steps$opens), 0))
    totals - .select(.opens_run(shown$curve), 0, .previous(totals, 0))
  }
  rows <- list(
    time = shown$time / scale, n.risk = shown$n.risk, n.event = since_last(steps$n.event),
    n.censor = since_last(steps$n.censor), surv = value(steps$surv, 1),
    std.err = value(steps$std.err * steps$surv, 0), cumhaz = value(steps$cumhaz, 0),
    std.chaz = value(steps$std.chaz, 0), lower = value(steps$lower, 1),
    upper = value(steps$upper, 1)
  )
  horizons <- .mean_horizons(state, rmean)
  result <- .curve_record(
    state, rows, .set(shown$curve, levels = state$groups$labels, class = "factor"),
    list("table", rmean.endtime = !.absent(horizons)),
    table = .curve_table(state, horizons, scale), rmean.endtime = horizons / scale
  )
  .set(result, class = "summary.survfit")
}

declare(quantile.survfit, median.survfit, effects = "none", classes = "survfit")
quantile.survfit <- function(x, probs = c(0.25, 0.5, 0.75), conf.int = TRUE) {
  state <- .state_of(x)
  steps <- state$steps
  if (!.known(probs) || !.known(conf.int)) .refuse("The options must be the same in every task.")
  if (any(probs < 0 | probs > 1)) stop("Invalid probability")
  if (any(probs == 0)) .refuse("`probs` must be above 0.")
  of <- function(curve) {
    values <- lapply(probs, function(p) {
      .for_each_curve(state, function(at, g) {
        time <- .at(steps$time, at)
        .falling_time(time, .at(curve, at), 1 - p, max(time))
      })
    })
    .by_curve(state, unlist(values), .probability_labels(probs), "quantile")
  }
  if (!conf.int || .absent(steps$lower)) {
    return(of(steps$surv))
  }
  list(quantile = of(steps$surv), lower = of(steps$lower), upper = of(steps$upper))
}

median.survfit <- function(x) quantile.survfit(x, 0.5, FALSE)
