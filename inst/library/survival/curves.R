# Survival curves: that of Kaplan and Meier (1958, doi:10.1080/01621459.1958.10501452) with
# Greenwood's variance, and that of the cumulative hazard of Nelson and Aalen. The *steps* of all
# the curves lie end to end, each with the number of its `curve`.

# The times, counts and hazards of the steps. With `corrects`, tied deaths come one after another.
.curve_steps <- function(sets, stratum, weights, corrects) {
  signed <- sets$sign * .by_row(sets, weights, 1)
  exits <- .cycle(sets$sign > 0, .size(signed))
  at <- .stored(rev(which(sets$opens & (!sets$enters | .tied_total(sets, .real(exits)) > 0))))
  total <- function(x) .stored(.at(.tied_total(sets, x), at))
  size <- .stored(.at(.at_risk(sets, signed), at))
  deaths <- total(.select(sets$dead, signed, 0))
  curve <- .stored(.at(.by_row(sets, stratum, 1L), at))
  steps <- list(
    curve = curve, opens = .opens_run(curve), time = .at(sets$time, at), n.risk = size,
    n.event = deaths, n.censor = total(.select(exits & !sets$dead, signed, 0)),
    hazard = .select(deaths > 0, deaths / size, 0), spread = .select(deaths > 0, deaths / size^2, 0)
  )
  if (corrects) {
    left <- .at_risk(sets, signed, .efron_shares(sets))
    hazard <- .select(sets$dead, .death_weights(sets, weights) / left, 0)
    steps$hazard <- total(hazard)
    steps$spread <- total(.select(sets$dead, hazard / left, 0))
  }
  steps
}

# `error` is that of log(surv), and `z` a quantile of the normal.
.curve_limit <- function(surv, error, z, type) {
  inside <- .select(surv > 0, surv, NA_real_)
  angle <- asin(sqrt(inside)) + z * error / 2 * sqrt(inside / (1 - inside))
  switch(type,
    log = pmin(inside * exp(z * error), 1),
    `log-log` = .select(surv < 1, inside^exp(z * error / log(inside)), NA_real_),
    plain = pmin(pmax(surv + z * error * surv, 0), 1),
    logit = plogis(qlogis(inside) + z * error / (1 - inside)),
    sin(pmin(pmax(angle, 0), pi / 2))^2
  )
}

.interval_type <- function(level, type) {
  type <- .choice(type, c("log", "log-log", "plain", "none", "logit", "arcsin"))
  if (!.known(type) || !.known(level) || !is.numeric(level)) {
    .refuse("`conf.int` and `conf.type` must be a level and a string for all tasks.")
  }
  if (level <= 0 || level >= 1) stop("confidence intervals must be between 0 and 1")
  type
}

.with_limits <- function(steps, level, type) {
  if (type != "none") {
    steps$lower <- .curve_limit(steps$surv, steps$std.err, qnorm((1 - level) / 2), type)
    steps$upper <- .curve_limit(steps$surv, steps$std.err, qnorm((1 + level) / 2), type)
  }
  steps
}

add_classes(records = c("survfit", "summary.survfit"))
declare(
  survfit,
  package = "survival", like = "formula", effects = "calls", classes = c(frames, "formula"),
  lazy = c("subset", "weights"), options = "na.action"
)
declare(
  survfit.formula,
  effects = "calls", classes = c(frames, "formula"), lazy = c("subset", "weights"),
  options = "na.action"
)
survfit.formula <- function(formula, data = NULL, weights, subset, na.action, stype = 1, ctype = 1,
                            timefix = TRUE, conf.int = 0.95, conf.type = "log", type = NULL) {
  given <- .survival_data(formula, data, list(
    subset = if (!missing(subset)) .thunk(subset), weights = if (!missing(weights)) .thunk(weights),
    na.action = if (!missing(na.action)) .action_name(na.action)
  ), "data set has no non-missing observations")
  if (!given$censoring %in% c("right", "counting")) .refuse("Only right censoring is supported.")
  if (!.absent(type)) {
    type <- .choice(type, c("kaplan-meier", "fleming-harrington", "fh2"))
    stype <- 1 + (type != "kaplan-meier")
    ctype <- 1 + (type == "fh2")
  }
  if (!.known(c(stype, ctype)) || !all(c(stype, ctype) %in% 1:2)) {
    .refuse("`stype` and `ctype` must be 1 or 2, and the same in every task.")
  }
  conf.type <- .interval_type(conf.int, conf.type)
  model <- given$model
  if (!.absent(model$weights) && !isTRUE(all(model$weights == abs(trunc(model$weights))))) {
    .refuse_task("the weights must be counts")
  }
  variables <- .listed_variables(given)
  grouped <- length(variables) > 0L
  groups <- if (grouped) .groups_of(variables, names(variables)) else list(count = 1L)
  sets <- .risk_sets(.field(model$variables, 1L), groups$codes, timefix)
  steps <- .curve_steps(sets, groups$codes, model$weights, ctype == 2)
  along <- function(x, ...) .running_from(x, steps$opens, ...)
  share <- .select(steps$n.event > 0, steps$n.event / steps$n.risk, 0)
  steps$cumhaz <- along(steps$hazard)
  steps$std.chaz <- sqrt(along(steps$spread))
  steps$surv <- if (stype == 1) along(1 - share, `*`) else exp(-steps$cumhaz)
  greenwood <- .select(share > 0, share / (steps$n.risk - steps$n.event), 0)
  steps$std.err <- if (stype == 1) sqrt(along(greenwood)) else steps$std.chaz
  state <- list(
    steps = .with_limits(steps, conf.int, conf.type), groups = groups,
    several = .holds(groups$count > 1L) || groups$count > 1L,
    n = if (.absent(groups$codes)) .count(model$n) else tabulate(groups$codes, groups$count),
    type = given$censoring, level = conf.int, conf.type = conf.type, omits = model$omits
  )
  sizes <- .named(tabulate(steps$curve, groups$count), groups$labels)
  .set(.curve_record(state, state$steps, sizes), class = "survfit", .state = state)
}
survfit <- survfit.formula

# What a fit and its summary share. `more` is the layout of the fields after those.
.curve_record <- function(state, steps, strata, more = list(), ...) {
  limited <- state$conf.type != "none"
  layout <- list(
    c("n", "time", "n.risk", "n.event", "n.censor", "surv", "std.err", "cumhaz", "std.chaz"),
    strata = state$several, c("type", "logse", "conf.int", "conf.type"), lower = limited,
    upper = limited, na.action = state$omits, "call"
  )
  .varying_record(
    c(layout, more),
    n = state$n, time = steps$time, n.risk = steps$n.risk, n.event = steps$n.event,
    n.censor = steps$n.censor, surv = steps$surv, std.err = steps$std.err, cumhaz = steps$cumhaz,
    std.chaz = steps$std.chaz, type = state$type, logse = TRUE, conf.int = state$level,
    conf.type = state$conf.type, lower = steps$lower, upper = steps$upper,
    strata = if (!.absent(state$groups$codes)) .if_labelled(state$groups, "strata", strata), ...
  )
}
