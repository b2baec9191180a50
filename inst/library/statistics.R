# Spread, association and quantiles.

.centred <- function(x) x - .reduce(x, "mean")

# `measure(x, y)` of two vectors, after dealing with NA as `use` says.
.pairwise <- function(x, y, use, measure) {
  if (.size(x) != .size(y)) stop("incompatible dimensions")
  x <- .real(.numeric(x))
  y <- .cycle(.real(.numeric(y)), .size(x))
  if (use == "all.obs" && (anyNA(x) || anyNA(y))) stop("missing observations in cov/cor")
  if (!use %in% c("everything", "all.obs")) {
    complete <- !is.na(x) & !is.na(y)
    x <- .keep(x, complete)
    y <- .keep(y, complete)
  }
  value <- measure(x, y)
  .select(.size(x) < 2L | is.na(value) & (anyNA(x) | anyNA(y)), NA_real_, value)
}

.covariance <- function(x, y) sum(.centred(x) * .centred(y)) / (.size(x) - 1L)

.correlation <- function(x, y) {
  spread <- sqrt(sum(.centred(x)^2)) * sqrt(sum(.centred(y)^2))
  r <- .pmax(.pmin(sum(.centred(x) * .centred(y)) / spread, 1), -1)
  .select(spread == 0, NA_real_, r)
}

# Kendall's tau-b, or its numerator.
.concordance <- function(x, y) {
  total <- 0
  for (k in .positions(.size(x))) total <- total + sum(sign(x - .at(x, k)) * sign(y - .at(y, k)))
  total
}

.association <- function(x, y, use, measure) {
  use <- .choice(use, c("everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs"))
  if (is.null(dim(x)) && is.null(dim(y))) {
    if (is.null(y)) stop("supply both 'x' and 'y' or a matrix-like 'x'")
    return(.pairwise(x, y, use, measure))
  }
  x <- as.matrix(x)
  y <- if (is.null(y)) x else as.matrix(y)
  if (use %in% c("complete.obs", "na.or.complete")) {
    complete <- !is.na(rowSums(x)) & !is.na(rowSums(y))
    x <- x[complete, , drop = FALSE]
    y <- y[complete, , drop = FALSE]
  }
  grid <- .grid(.ncol(x), .ncol(y))
  values <- .each(.positions(.size(grid$row)), 0, function(k) {
    .pairwise(.col(x, .at(grid$row, k)), .col(y, .at(grid$column, k)), use, measure)
  })
  .matrix(values, .ncol(x), .ncol(y), colnames(x), colnames(y))
}

.choice <- function(value, choices) {
  at <- pmatch(value[[1L]], choices)
  if (is.na(at)) stop("'arg' should be one of ", paste(choices, collapse = ", "))
  choices[[at]]
}

match.arg <- function(arg, choices) {
  if (missing(choices)) choices <- .default_of(arg)
  force(arg)
  if (identical(arg, choices)) choices[[1L]] else .choice(arg, choices)
}

.ranks <- function(x) rank(x, na.last = "keep")

cov <- function(x, y = NULL, use = "everything", method = "pearson") {
  .association(x, y, use, switch(.choice(method, c("pearson", "kendall", "spearman")),
    pearson = .covariance,
    spearman = function(a, b) .covariance(.ranks(a), .ranks(b)),
    kendall = .concordance
  ))
}

cor <- function(x, y = NULL, use = "everything", method = "pearson") {
  .association(x, y, use, switch(.choice(method, c("pearson", "kendall", "spearman")),
    pearson = .correlation,
    spearman = function(a, b) .correlation(.ranks(a), .ranks(b)),
    kendall = function(a, b) .concordance(a, b) / sqrt(.concordance(a, a) * .concordance(b, b))
  ))
}

var <- function(x, y = NULL, na.rm = FALSE, use = if (na.rm) "na.or.complete" else "everything") {
  if (!is.null(y) || .size(dim(x)) == 2L || !missing(use)) {
    return(cov(x, if (is.null(y) && is.null(dim(x))) x else y, use))
  }
  x <- .without_na(.real(.numeric(x)), na.rm)
  value <- sum(.centred(x)^2) / (.size(x) - 1L)
  .select(.size(x) < 2L | anyNA(x), NA_real_, value)
}

sd <- function(x, na.rm = FALSE) sqrt(var(.numeric(x), na.rm = na.rm))

median <- function(x, na.rm = FALSE) {
  x <- .without_na(.numeric(x), na.rm)
  n <- .size(x)
  if (n == 0L || anyNA(x)) {
    return(.take(x, NA_integer_))
  }
  middle <- .order_statistics(x, (n + 1L) %/% 2L)
  if (n %% 2L == 1L) middle$low else middle$low / 2 + middle$high / 2
}

# Hyndman and Fan (1996), doi:10.2307/2684934: the quantile is (1 - g) x[j] + g x[j + 1].
.quantile_position <- function(probs, n, type) {
  if (type == 7L) {
    position <- 1 + pmax(n - 1, 0) * probs
    return(list(j = floor(position), g = position - floor(position)))
  }
  fuzz <- 4 * .Machine$double.eps
  a <- c(0, 0, -0.5, 0, 0.5, 0, 1, 1 / 3, 3 / 8)[[type]]
  b <- c(1, 1, 1.5, 1, 0.5, 0, 1, 1 / 3, 3 / 8)[[type]]
  position <- a + probs * (n + 1 - a - b)
  j <- floor(position + fuzz)
  rest <- position - j
  g <- switch(min(type, 4L),
    as.numeric(rest > 0),
    ((rest > 0) + 1) / 2,
    as.numeric(rest != 0 | j %% 2 == 1),
    .select(abs(rest) < fuzz, 0, rest)
  )
  list(j = pmin(pmax(j, 1), n), g = .select(j < 1, 0, g))
}

quantile <- function(x, probs = seq(0, 1, 0.25), na.rm = FALSE, names = TRUE, type = 7L) {
  x <- .without_na(.numeric(x), na.rm)
  if (anyNA(x)) stop("missing values and NaN's not allowed if 'na.rm' is FALSE")
  if (anyNA(probs) || any(probs < -2e-14 | probs > 1 + 2e-14)) stop("'probs' outside [0,1]")
  # Spelling a percentage takes R, so quantiles at computed levels have no names.
  labels <- if (names && .known(probs)) .percent_names(probs)
  at <- .quantile_position(pmin(pmax(.bare(probs), 0), 1), .size(x), type)
  values <- if (.size(x) == 0L) {
    .cycle(NA_real_, .size(probs))
  } else {
    ends <- .order_statistics(x, at$j)
    blend <- .select(at$g == 1, ends$high, (1 - at$g) * ends$low + at$g * ends$high)
    .select(at$g == 0 | ends$low == ends$high, ends$low, blend)
  }
  .set(values, names = labels)
}

IQR <- function(x, na.rm = FALSE, type = 7L) {
  diff(quantile(x, c(0.25, 0.75), na.rm = na.rm, names = FALSE, type = type))
}

mad <- function(x, center = median(x), constant = 1.4826, na.rm = FALSE) {
  x <- .without_na(.numeric(x), na.rm)
  constant * median(abs(x - center))
}

scale <- function(x, center = TRUE, scale = TRUE) {
  x <- .real_matrix(as.matrix(x))
  shift <- if (isTRUE(center)) colMeans(x, na.rm = TRUE) else if (!isFALSE(center)) center
  if (!is.null(shift)) x <- sweep(x, 2L, shift)
  spread <- if (isTRUE(scale)) {
    sqrt(colSums(x^2, na.rm = TRUE) / pmax(colSums(!is.na(x)) - 1, 1))
  } else if (!isFALSE(scale)) {
    scale
  }
  if (!is.null(spread)) x <- sweep(x, 2L, spread, "/")
  .set(x, `scaled:center` = shift, `scaled:scale` = spread)
}

na.omit <- function(object) {
  if (!is.null(dim(object))) .refuse("Only vectors are supported.")
  object[!is.na(object)]
}
