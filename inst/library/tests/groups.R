# Tests that compare several groups.

# A number for the group of each observation. Some numbers may not occur.
.group_numbers <- function(g) if (is.factor(g)) .bare(g) else match(g, unique(g))

# The values `x` and their `groups`, from a formula, a list of samples, or two vectors.
.grouped <- function(x, g, data) {
  if (.is_formula(x)) {
    variables <- .response_and_group(x, .either(g, data))
    x <- variables[[1L]]
    g <- variables[[2L]]
  } else if (.type(x) == "list") {
    if (length(x) < 2L) stop("'x' must be a list with at least 2 elements")
    g <- rep(seq_along(x), lengths(x))
    x <- unlist(x, use.names = FALSE)
  }
  if (.size(x) != .size(g)) stop("'x' and 'g' must have the same length")
  complete <- .complete_rows(list(.numeric(x), g))
  kept <- function(values) if (.holds(complete)) values else .keep(values, complete)
  list(x = kept(.real(.numeric(x))), groups = kept(.cycle(.group_numbers(g), .size(x))))
}

# The sizes, means and sums of squares of the groups that occur.
.group_moments <- function(x, groups) {
  count <- .extent(max(groups, 0L))
  sizes <- .zeros(count)
  means <- .zeros(count)
  squares <- .zeros(count)
  for (k in .positions(count)) {
    size <- sum(groups == k)
    centre <- sum(.select(groups == k, x, 0)) / size
    sizes <- .put(sizes, k, .real(size))
    means <- .put(means, k, centre)
    squares <- .put(squares, k, sum(.select(groups == k, (x - centre)^2, 0)))
  }
  lapply(list(sizes = sizes, means = means, squares = squares), function(v) .keep(v, sizes > 0))
}

.chi_squared_result <- function(statistic, label, df, method) {
  .test_result(
    .test_fields(),
    statistic = .named(statistic, label), parameter = .named(df, "df"),
    p.value = pchisq(statistic, df, lower.tail = FALSE), method = method
  )
}

declare(
  kruskal.test, bartlett.test, oneway.test, friedman.test,
  effects = "none", classes = c(vectors, frames, "formula"), dims = 2, options = "na.action"
)
# The tie correction is in the variance of the ranks.
kruskal.test <- function(x, g = NULL, data = NULL) {
  if (.type(x) == "list" && length(x) > 1L && any(vapply(x, function(v) all(is.na(v)), NA))) {
    stop("all groups must contain data")
  }
  sample <- .grouped(x, g, data)
  gaps <- .centred(rank(sample$x))
  groups <- .group_moments(gaps, sample$groups)
  if (.size(groups$sizes) < 2L) stop("all observations are in the same group")
  statistic <- (length(gaps) - 1) * sum(groups$sizes * groups$means^2) / sum(gaps^2)
  df <- length(groups$sizes) - 1L
  .chi_squared_result(statistic, "Kruskal-Wallis chi-squared", df, "Kruskal-Wallis rank sum test")
}

bartlett.test <- function(x, g = NULL, data = NULL) {
  sample <- .grouped(x, g, data)
  if (!all(is.finite(sample$x))) .refuse_task("bartlett.test() needs finite values")
  groups <- .group_moments(sample$x, sample$groups)
  k <- length(groups$sizes)
  df <- groups$sizes - 1
  if (any(df == 0) && k > 1L || .type(x) == "list" && k < length(x)) {
    stop("there must be at least 2 observations in each group")
  }
  if (k < 2L) stop("all observations are in the same group")
  gain <- sum(df) * log(sum(groups$squares) / sum(df)) - sum(df * log(groups$squares / df))
  statistic <- gain / (1 + (sum(1 / df) - 1 / sum(df)) / (3 * (k - 1)))
  result <- .record(
    .test_fields("data.name", "method"),
    statistic = .named(statistic, "Bartlett's K-squared"), parameter = .named(k - 1, "df"),
    p.value = pchisq(statistic, k - 1, lower.tail = FALSE),
    method = "Bartlett test of homogeneity of variances"
  )
  .set(result, class = "htest")
}

# Welch (1951), "On the comparison of several mean values: an alternative approach".
oneway.test <- function(formula, data = NULL, var.equal = FALSE) {
  if (!.is_formula(formula)) stop("'formula' missing or incorrect")
  sample <- .grouped(formula, NULL, data)
  groups <- .group_moments(sample$x, sample$groups)
  k <- length(groups$sizes)
  if (k < 2L) stop("not enough groups")
  if (any(groups$sizes < 2)) stop("not enough observations")
  pooled <- sum(groups$squares) / (sum(groups$sizes) - k)
  weights <- groups$sizes / .select(var.equal, pooled, groups$squares / (groups$sizes - 1))
  shares <- .select(var.equal, groups$sizes / sum(groups$sizes), weights / sum(weights))
  unrest <- sum((1 - shares)^2 / (groups$sizes - 1)) / (k^2 - 1)
  f <- sum(weights * (groups$means - sum(shares * groups$means))^2) / (k - 1)
  f <- .select(var.equal, f, f / (1 + 2 * (k - 2) * unrest))
  df <- .select(var.equal, sum(groups$sizes) - k, 1 / (3 * unrest))
  note <- if (var.equal) "" else " (not assuming equal variances)"
  .test_result(
    .test_fields(),
    statistic = .named(f, "F"), parameter = .named(c(k - 1, df), c("num df", "denom df")),
    p.value = pf(f, k - 1, df, lower.tail = FALSE),
    method = paste0("One-way analysis of means", note)
  )
}

# The values as a matrix with a row for each block.
.block_matrix <- function(y, groups, blocks) {
  if (anyNA(groups) || anyNA(blocks)) stop("NA's are not allowed in 'groups' or 'blocks'")
  if (.size(y) != .size(groups) || .size(y) != .size(blocks)) {
    stop("'y', 'groups' and 'blocks' must have the same length")
  }
  count <- function(x) if (is.factor(x)) nlevels(x) else length(unique(x))
  n <- count(blocks)
  cells <- .group_numbers(blocks) + n * (.group_numbers(groups) - 1L)
  if (any(tabulate(cells, n * count(groups)) != 1L)) {
    stop("not an unreplicated complete block design")
  }
  .matrix(.scatter(.zeros(.size(y)), cells, .real(.numeric(y))), n, count(groups))
}

friedman.test <- function(y, groups = NULL, blocks = NULL, data = NULL) {
  if (.is_formula(y)) {
    variables <- lapply(.block_variables(.code(y)), .evaluate_in, .either(groups, data), y)
    if (!all(.complete_rows(variables))) .refuse_task("with a formula, no value may be missing")
    y <- .block_matrix(variables[[1L]], variables[[2L]], variables[[3L]])
  } else if (!is.matrix(y)) {
    y <- .block_matrix(y, groups, blocks)
  }
  k <- .ncol(y)
  y <- .matrix(.stored(.real(.numeric(y))), .nrow(y), k)
  complete <- .complete_rows(list(y))
  if (sum(complete) < 2L || k < 2L) .refuse_task("friedman.test() needs two blocks and two groups")
  between <- total <- 0
  for (j in .positions(k)) {
    # Twice the ranks of a column within the rows, less their mean.
    gaps <- .zeros(.nrow(y))
    for (other in .positions(k)) {
      above <- .is_true(.col(y, j) > .col(y, other)) - .is_true(.col(y, j) < .col(y, other))
      gaps <- .put_run(gaps, 1L, gaps + above * complete)
    }
    between <- between + sum(gaps)^2
    total <- total + sum(gaps^2)
  }
  statistic <- (k - 1) * between / total
  .chi_squared_result(statistic, "Friedman chi-squared", ncol(y) - 1, "Friedman rank sum test")
}
