# Tests of means, variances and correlations.

# `fields` are those that R's result has before `method` and `data.name`, and `more` those after.
.test_result <- function(fields, ..., more = NULL) {
  .set(.record(c(fields, "method", "data.name", more), ...), class = "htest")
}

.test_fields <- function(...) c("statistic", "parameter", "p.value", ...)

.named <- function(x, labels) .set(.bare(x), names = labels)

.side <- function(alternative) .choice(alternative, c("two.sided", "less", "greater"))

# `tail(lower)` is the probability of the statistic or less, or of the statistic or more.
.p_value <- function(side, tail) {
  switch(side,
    two.sided = min(1, 2 * tail(TRUE), 2 * tail(FALSE)),
    less = tail(TRUE),
    greater = tail(FALSE)
  )
}

# The same for a distribution that is symmetric about 0, where one tail is enough.
.symmetric_p_value <- function(side, statistic, cdf) {
  # Signs in place of branches, so that one kernel serves every side.
  signed <- function(flips) statistic * (1 - 2 * flips)
  (1 + (side == "two.sided")) * cdf(.pmin(signed(side == "greater"), signed(side != "less")))
}

# `limits(p)` gives the two limits that each leave out a probability of p. A one-sided interval
# goes to one end of `range`.
.interval <- function(side, level, range, limits) {
  if (level < 0 || level > 1) stop("'conf.level' must be a single number between 0 and 1")
  ends <- .bare(limits((1 - level) / (1 + (side == "two.sided"))))
  .set(.select(c(side == "less", side == "greater"), range, ends), conf.level = level)
}

.observed <- function(x) {
  x <- .real(.numeric(x))
  if (.holds(!is.na(x))) x else .without_na(x, TRUE)
}

.finite_sample <- function(x, name) {
  x <- .numeric(x)
  if (!.holds(is.finite(x))) x <- .keep(x, is.finite(x))
  if (.size(x) < 2L) stop("not enough '", name, "' observations")
  x
}

.response_and_group <- function(formula, data) {
  variables <- .model_variables(formula, data)
  if (.size(variables) != 2L) .refuse("The formula must be `response ~ group`.")
  if (.size(variables[[1L]]) != .size(variables[[2L]])) stop("variable lengths differ")
  .apply_na_action(data, .complete_rows(variables))
  variables
}

# The samples `x` and `y`, or the two groups of a formula `x`, whose data may be given as `y`.
.samples <- function(x, y, data) {
  if (!.is_formula(x)) {
    return(list(x = x, y = y, levels = NULL))
  }
  variables <- .response_and_group(x, .either(y, data))
  values <- variables[[1L]]
  groups <- variables[[2L]]
  levels <- if (is.factor(groups)) .model_levels(.set(groups, class = "factor"))
  levels <- .either(levels, levels(factor(groups)))
  if (.size(levels) != 2L) stop("grouping factor must have exactly 2 levels")
  codes <- .cycle(match(groups, levels), .size(values))
  list(x = .keep(values, codes == 1L), y = .keep(values, codes == 2L), levels = levels[1:2])
}

.differences <- function(x, y, unequal = "not all arguments have the same length") {
  if (is.null(y)) stop("'y' is missing for paired test")
  if (.size(x) != .size(y)) stop(unequal)
  .numeric(x) - .cycle(.numeric(y), .size(x))
}

.one_sample_t <- function(x) {
  n <- length(x)
  if (n < 2L) stop("not enough 'x' observations")
  list(means = mean(x), difference = mean(x), stderr = sqrt(.squares(x) / (n - 1) / n), df = n - 1)
}

# Student's statistic, or Welch's with the degrees of freedom of Satterthwaite.
.two_sample_t <- function(x, y, pooled) {
  m <- length(x)
  n <- length(y)
  if (m < 2L - pooled) stop("not enough 'x' observations")
  if (n < 2L - pooled) stop("not enough 'y' observations")
  if (m + n < 3L) stop("not enough observations")
  if (pooled) {
    df <- m + n - 2
    variance <- (.squares(x) + .squares(y)) / df * (1 / m + 1 / n)
  } else {
    of_x <- .squares(x) / (m - 1) / m
    of_y <- .squares(y) / (n - 1) / n
    variance <- of_x + of_y
    df <- variance^2 / (of_x^2 / (m - 1) + of_y^2 / (n - 1))
  }
  means <- c(mean(x), mean(y))
  list(means = means, difference = means[[1L]] - means[[2L]], stderr = sqrt(variance), df = df)
}

declare(
  t.test, var.test, cor.test,
  effects = "none", classes = c(vectors, frames, "formula"), dims = 2, options = "na.action"
)
t.test <- function(x, y = NULL, alternative = "two.sided", mu = 0, paired = FALSE,
                   var.equal = FALSE, conf.level = 0.95, data = NULL) {
  if (.size(mu) != 1L || is.na(mu)) stop("'mu' must be a single number")
  samples <- .samples(x, y, data)
  if (paired) {
    test <- .one_sample_t(.observed(.differences(samples$x, samples$y)))
    labels <- .paired_label()
    method <- "Paired t-test"
  } else if (is.null(samples$y)) {
    test <- .one_sample_t(.observed(samples$x))
    labels <- "mean of x"
    method <- "One Sample t-test"
  } else {
    test <- .two_sample_t(.observed(samples$x), .observed(samples$y), var.equal)
    labels <- c("mean of x", "mean of y")
    method <- if (var.equal) " Two Sample t-test" else "Welch Two Sample t-test"
    if (!.absent(samples$levels)) labels <- .prefixed("mean in group ", samples$levels)
  }
  if (test$stderr < 10 * .Machine$double.eps * max(abs(test$means))) {
    stop("data are essentially constant")
  }
  t <- (test$difference - .bare(mu)) / test$stderr
  side <- .side(alternative)
  .test_result(
    .test_fields("conf.int", "estimate", "null.value", "stderr", "alternative"),
    statistic = .named(t, "t"),
    parameter = .named(test$df, "df"),
    p.value = .symmetric_p_value(side, t, function(q) pt(q, test$df)),
    conf.int = .interval(side, conf.level, c(-Inf, Inf), function(p) {
      test$difference + c(1, -1) * (qt(p, test$df) * test$stderr)
    }),
    estimate = .named(test$means, labels),
    stderr = test$stderr,
    alternative = side, method = method
  )
}

var.test <- function(x, y = NULL, ratio = 1, alternative = "two.sided", conf.level = 0.95,
                     data = NULL) {
  samples <- .samples(x, y, data)
  x <- .finite_sample(samples$x, "x")
  y <- .finite_sample(samples$y, "y")
  df <- c(length(x), length(y)) - 1L
  estimate <- var(x) / var(y)
  f <- estimate / ratio
  side <- .side(alternative)
  .test_result(
    .test_fields("conf.int", "estimate", "null.value", "alternative"),
    statistic = .named(f, "F"),
    parameter = .named(df, c("num df", "denom df")),
    p.value = .p_value(side, function(lower) pf(f, df[[1L]], df[[2L]], lower.tail = lower)),
    conf.int = .interval(side, conf.level, c(0, Inf), function(p) {
      estimate / qf(c(1 - p, p), df[[1L]], df[[2L]])
    }),
    estimate = .named(estimate, "ratio of variances"),
    alternative = side, method = "F test to compare two variances"
  )
}

cor.test <- function(x, y, alternative = "two.sided", method = "pearson", conf.level = 0.95) {
  if (.is_formula(x) || .association_method(method) != "pearson") {
    .refuse("Only Pearson's test of two vectors is supported.")
  }
  if (.size(x) != .size(y)) stop("'x' and 'y' must have the same length")
  if (NROW(x) != NROW(y)) stop("not all arguments have the same length")
  complete <- .complete_rows(list(.numeric(x), .numeric(y)))
  n <- if (.holds(complete)) length(x) else sum(complete)
  if (n < 3L) stop("not enough finite observations")
  r <- cor(.bare(x), .bare(y), use = if (.holds(complete)) "everything" else "complete.obs")
  t <- r * sqrt((n - 2L) / (1 - r^2))
  side <- .side(alternative)
  has_interval <- .holds(n > 3L) || n > 3L
  always <- .test_fields("estimate", "null.value", "alternative", "method", "data.name")
  result <- .varying_record(
    list(always, conf.int = has_interval),
    statistic = .named(t, "t"),
    parameter = .named(n - 2L, "df"),
    p.value = .symmetric_p_value(side, t, function(q) pt(q, n - 2L)),
    estimate = .named(r, "cor"),
    alternative = side, method = "Pearson's product-moment correlation",
    # Fisher's transformation makes r nearly normal.
    conf.int = if (has_interval) {
      .interval(side, conf.level, c(-1, 1), function(p) {
        tanh(atanh(r) + c(1, -1) * qnorm(p) / sqrt(n - 3L))
      })
    }
  )
  .set(result, class = "htest")
}

declare(p.adjust, effects = "none", classes = numbers, dims = Inf)
p.adjust <- function(p, method = "holm") {
  supported <- c("holm", "hochberg", "bonferroni", "BH", "BY", "fdr", "none")
  method <- .choice(method, supported, "hommel")
  values <- .real(.numeric(p))
  # The places of those that are not NA, from the smallest on.
  sorting <- .at(order(values), .positions(sum(!is.na(values))))
  sorted <- .at(values, sorting)
  n <- length(sorted)
  k <- seq_len(n)
  step_up <- function(x) rev(cummin(rev(x)))
  adjusted <- switch(method,
    holm = cummax((n + 1L - k) * sorted),
    hochberg = step_up((n + 1L - k) * sorted),
    bonferroni = n * sorted,
    BY = step_up(sum(1 / k) * n / k * sorted),
    none = sorted,
    step_up(n / k * sorted)
  )
  # What is not adjusted is not capped either.
  values <- .scatter(values, sorting, pmin(adjusted, .select(n > 1L & method != "none", 1, Inf)))
  .set(values, names = names(p))
}
