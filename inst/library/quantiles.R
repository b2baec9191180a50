# Medians and quantiles. Their arithmetic follows the order of R's, so that a statistic ties with
# the same statistic computed outside the task.

declare(IQR, mad, effects = "none", classes = numbers, dims = Inf)
declare(median, quantile, fivenum, effects = "none", classes = setdiff(numbers, "AsIs"), dims = Inf)
median <- function(x, na.rm = FALSE) {
  x <- .without_na(.numeric(x), na.rm)
  n <- .size(x)
  if (n == 0L || anyNA(x)) {
    return(.take(x, NA_integer_))
  }
  middle <- .order_statistics(x, (n + 1L) %/% 2L)
  if (n %% 2L == 1L) middle$low else middle$low / 2 + middle$high / 2
}

# Only R can spell a percentage, so a task looks its own up among the tenths of a percent.
.quantile_names <- function(probs) {
  if (.size(probs) == 0L) {
    NULL
  } else if (.known(probs)) {
    .percent_names(probs)
  } else if (.holds(abs(1000 * probs - round(1000 * probs)) < 1e-9)) {
    .take(paste0(0L:1000L / 10, "%"), round(1000 * probs) + 1)
  }
}

quantile <- function(x, probs = seq(0, 1, 0.25), na.rm = FALSE, names = TRUE, type = 7L) {
  if (inherits(x, "table")) {
    return(.table_quantiles(x, probs, na.rm, names, type))
  }
  x <- .without_na(.numeric(x), na.rm)
  if (anyNA(x)) stop("missing values and NaN's not allowed if 'na.rm' is FALSE")
  if (anyNA(probs)) .refuse_task("`probs` can't be NA")
  if (any(probs < -2e-14 | probs > 1 + 2e-14)) stop("'probs' outside [0,1]")
  probs <- pmin(pmax(.bare(probs), 0), 1)
  at <- .quantile_position(probs, .size(x), type)
  values <- if (.size(x) == 0L) {
    keeps_type <- type != 2L && type <= 4L && !is.null(x)
    .cycle(if (keeps_type) .take(x, NA_integer_) else NA_real_, .size(probs))
  } else {
    ends <- .order_statistics(x, at$j)
    found <- .quantile_between(ends$low, ends$high, at$g)
    # The other types give integers where they blend nothing.
    if (type == 7L) found$values else .retag(found$values, max(.tag(x), 3L * any(found$blends)))
  }
  .set(values, names = if (names) .quantile_names(probs))
}

# Several quantiles of a one-way table are another.
.table_quantiles <- function(x, probs, na.rm, names, type) {
  values <- quantile(.bare(x), probs, na.rm, names, type)
  if (is.null(dim(x))) .refuse_task("use as.vector() on the table")
  if (!.may_be_1d(x) || .is_one(.size(probs)) && names) {
    return(values)
  }
  if (!names || type != 7L || .size(x) < 2L) .refuse_task("use as.vector() on the table")
  .set(.bare(values), dim = length(values), dimnames = list(names(values)), class = "table")
}

IQR <- function(x, na.rm = FALSE, type = 7L) {
  ends <- quantile(as.numeric(x), c(0.25, 0.75), na.rm = na.rm, names = FALSE, type = type)
  ends[[2L]] - ends[[1L]]
}

mad <- function(x, center = median(x), constant = 1.4826, na.rm = FALSE) {
  x <- .without_na(.numeric(x), na.rm)
  constant * median(abs(x - center))
}

# Tukey's hinges are the medians of the two halves, which share the middle value.
fivenum <- function(x, na.rm = TRUE) {
  if (!.absent(names(x))) .refuse("Use `unname()` on the values.")
  x <- .without_na(.numeric(x), na.rm)
  n <- .size(x)
  if (n == 0L || anyNA(x)) {
    return(rep(NA, 5L))
  }
  hinge <- (ceiling(n / 2) + 1) / 2
  depths <- c(1, hinge, (n + 1) / 2, n + 1 - hinge, n)
  sorted <- .sorted(x)
  (.at(sorted, floor(depths)) + .at(sorted, ceiling(depths))) / 2
}

declare(ecdf, effects = "calls", classes = numbers, dims = Inf)
ecdf <- function(x) {
  sorted <- sort(.numeric(x))
  if (.size(sorted) == 0L) stop("'x' must have 1 or more non-missing values")
  function(v) findInterval(v, sorted) / length(sorted)
}

.vector_summary <- function(x) {
  if (.type(x) == "logical" || !.absent(dim(x))) .refuse("It needs a vector of numbers, or a fit.")
  if (!is.numeric(x)) .refuse_task("summary() needs numbers, or a fit")
  present <- .observed(x)
  quartiles <- quantile(present, names = FALSE)
  values <- c(quartiles[1:3], mean(present), quartiles[4:5])
  names(values) <- c("Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.")
  if (!.holds(!is.na(x)) && anyNA(x)) values <- c(values, .named(sum(is.na(x)), .missing_label()))
  .set(values, class = c("summaryDefault", "table"))
}
