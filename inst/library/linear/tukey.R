# The studentised range, and Tukey's comparisons of means with Kramer's allowance for unequal groups
# (1956, doi:10.2307/3001469).

# The chance that the range of k normal values is below w, for w = q s, averaged over the
# distribution of s. Both integrands are smooth and die away quickly, over the largest value and
# over log(s), so the trapezoidal rule converges exponentially (Trefethen and Weideman 2014,
# doi:10.1137/130932132).
.range_chance <- function(q, k, df) {
  z <- seq(-6.5, 8.25, by = 0.25)
  exact <- .is_true(df > 25000)
  spacing <- min(0.1, 0.5 / sqrt(df))
  above <- .select(exact, 0, ceiling(sqrt(25 / df) / spacing))
  below <- .select(exact, 0, above + ceiling(25 / df / spacing))
  total <- mass <- 0
  for (node in .positions(above + below + 1)) {
    u <- (node - 1 - below) * spacing
    weight <- .select(exact, 1, exp(df * (u - expm1(2 * u) / 2)))
    within <- pmax(pnorm(z) - pnorm(z - q * exp(u)), 0)
    total <- total + weight * sum(dnorm(z) * within^(k - 1))
    mass <- mass + weight
  }
  min(0.25 * k * total / mass, 1)
}

.studentised_range <- function(q, k, df) {
  if (!.is_true(df >= 2 & k >= 2) || is.na(q)) NaN else if (q <= 0) 0 else .range_chance(q, k, df)
}

# The secant method, on scales that make the distribution nearly a straight line.
.studentised_quantile <- function(p, k, df) {
  if (!.is_true(p > 0 & p < 1 & df >= 2 & k >= 2)) {
    return(.select(.is_true(p == 0), 0, .select(.is_true(p == 1), Inf, NaN)))
  }
  x <- log(sqrt(2) * qt((1 + p^(1 / (k - 1))) / 2, df))
  earlier <- x
  earlier_miss <- 0
  for (round in .positions(40L)) {
    miss <- qlogis(min(.range_chance(exp(x), k, df), 1 - 1e-15)) - qlogis(p)
    step <- .select(round == 1L, 0.05, miss * (earlier - x) / (miss - earlier_miss))
    earlier <- x
    earlier_miss <- miss
    x <- x + .select(is.finite(step), max(min(step, 1), -1), 0)
    if (!.is_true(abs(step) > 1e-9)) break
  }
  exp(x)
}

.over_ranges <- function(f, x, nmeans, df) {
  n <- .recycled_size(list(x, nmeans, df))
  at <- function(values, k) .at(.cycle(.real(.numeric(values)), n), k)
  values <- .each(.positions(n), 0, function(k) f(at(x, k), at(nmeans, k), at(df, k)))
  .like_first_as_long(values, list(x, nmeans, df))
}

declare(ptukey, qtukey, effects = "none", classes = numbers, dims = Inf)
ptukey <- function(q, nmeans, df, lower.tail = TRUE) {
  p <- .over_ranges(.studentised_range, q, nmeans, df)
  if (lower.tail) p else 1 - p
}

qtukey <- function(p, nmeans, df, lower.tail = TRUE) {
  .over_ranges(.studentised_quantile, if (lower.tail) p else 1 - p, nmeans, df)
}

# The cell of each observation in the table of a term's factors, and the `labels` of the cells.
.term_cells <- function(frame, term) {
  cells <- labels <- NULL
  for (at in as.list(term$variables)) {
    levels <- frame$codings[[at]]$levels
    codes <- match(frame$model$variables[[at]], levels)
    count <- length(labels)
    cells <- if (.absent(cells)) codes else cells + (codes - 1L) * count
    labels <- if (.absent(labels)) {
      levels
    } else {
      paste(rep(labels, length(levels)), rep(levels, each = count), sep = ":")
    }
  }
  list(cells = cells, labels = labels)
}

# The means are those of the projections on the term and on the terms that are marginal to it.
.term_comparisons <- function(object, number, level) {
  frame <- .frame_of(object)
  fit <- .fit_of(object)
  marginal <- .marginal_terms(frame$layout$terms, number)[frame$assign + 1L]
  projection <- .column_total(fit$basis, fit$effects * marginal)
  table <- .term_cells(frame, frame$layout$terms[[number]])
  k <- length(table$labels)
  sizes <- tabulate(table$cells, k)
  totals <- .each(.positions(k), 0, function(cell) sum(.select(table$cells == cell, projection, 0)))
  means <- .select(sizes > 0L, totals / sizes, NA_real_)
  later <- rep(seq_len(k), k)
  earlier <- rep(seq_len(k), each = k)
  pairs <- later > earlier
  later <- later[pairs]
  earlier <- earlier[pairs]
  differences <- .at(means, later) - .at(means, earlier)
  errors <- sqrt(.residual_variance(object) / 2 * (1 / sizes[later] + 1 / sizes[earlier]))
  # R finds the quantile once if the degrees of freedom are known.
  full <- .known(frame$n) && .known(.ncol(frame$x)) && .holds(fit$kept)
  df <- if (full) frame$n - .ncol(frame$x) else object$df.residual
  reach <- qtukey(level, k, df) * errors
  chances <- ptukey(abs(differences) / errors, k, df, lower.tail = FALSE)
  .matrix(
    c(differences, differences - reach, differences + reach, chances), .size(differences), 4L,
    paste(table$labels[later], table$labels[earlier], sep = "-"), c("diff", "lwr", "upr", "p adj")
  )
}

add_classes(records = c("TukeyHSD", "multicomp"))
declare(TukeyHSD.aov, effects = "none", classes = fits)
TukeyHSD.aov <- function(x, which = NULL, conf.level = 0.95) {
  frame <- .frame_of(x)
  if (!.absent(frame$weights) || !.absent(frame$offset) || !frame$layout$intercept) {
    .refuse("The model needs an intercept, and no weights or offset.")
  }
  labels <- frame$layout$labels
  is_factor <- unlist(lapply(frame$model$variables, function(variable) {
    if (.type(variable) == "logical") .refuse("Make logical variables factors.")
    is.factor(variable) || .type(variable) == "character"
  }))
  of_factors <- unlist(lapply(frame$layout$terms, function(term) all(is_factor[term$variables])))
  if (!any(of_factors)) stop("no factors in the fitted model")
  if (!all(of_factors)) warning("non-factors ignored: ", toString(labels[!of_factors]))
  numbers <- setNames(seq_along(labels), labels)
  if (!.absent(which)) numbers <- numbers[which]
  if (!.known(numbers) || anyNA(numbers)) .refuse("`which` must name fixed terms.")
  numbers <- as.list(numbers[of_factors[numbers]])
  .set(lapply(numbers, function(number) .term_comparisons(x, number, conf.level)),
    class = c("TukeyHSD", "multicomp"), orig.call = .withheld("orig.call"), conf.level = conf.level,
    ordered = FALSE
  )
}
