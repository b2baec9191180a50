# Spread and association.

.centred <- function(x) x - .reduce(x, "mean")
.squares <- function(x) sum(.centred(x)^2)

# `measure(x, y)` of two vectors, after dealing with NA as `use` says.
.pairwise <- function(x, y, use, measure) {
  if (.size(x) != .size(y)) stop("incompatible dimensions")
  x <- .real(.numeric(x))
  y <- .cycle(.real(.numeric(y)), .size(x))
  if (use == "pairwise.complete.obs" && .size(x) == 0L) stop("'x' is empty")
  if (use == "all.obs" && (anyNA(x) || anyNA(y))) stop("missing observations in cov/cor")
  if (!use %in% c("everything", "all.obs")) {
    complete <- !is.na(x) & !is.na(y)
    x <- .keep(x, complete)
    y <- .keep(y, complete)
  }
  if (use == "complete.obs" && .size(x) == 0L) stop("no complete element pairs")
  value <- measure(x, y)
  has_na <- !.proven(!is.na(x) & !is.na(y)) && is.na(value) && (anyNA(x) || anyNA(y))
  .select(.size(x) < 2L | has_na, NA_real_, value)
}

.covariance <- function(x, y) sum(.centred(x) * .centred(y)) / (.size(x) - 1L)

# `x` at a scale where its squares neither overflow nor vanish. A power of 2 changes no digit.
.moderate <- function(x) {
  squares <- .squares(x)
  if (.holds(is.na(squares) | squares > 1e-30 & squares < 1e30)) {
    return(list(values = x, squares = squares))
  }
  power <- floor(log2(max(abs(x), 0)) / 2)
  step <- 2^-.select(is.finite(power), power, 0)
  list(values = x * step * step, squares = .squares(x * step * step))
}

.correlation <- function(x, y) {
  first <- .moderate(x)
  second <- .moderate(y)
  x <- first$values
  y <- second$values
  spread <- sqrt(first$squares) * sqrt(second$squares)
  r <- .pmax(.pmin(sum(.centred(x) * .centred(y)) / spread, 1), -1)
  .warn_if_constant(spread == 0 & .size(x) > 1L)
  .select(spread == 0, NA_real_, r)
}

.warn_if_constant <- function(test) .warn_if(test, "the standard deviation is zero")

# Kendall's tau-b, or its numerator.
.concordance <- function(x, y) {
  signs <- function(values, k) .real(values > .at(values, k)) - (values < .at(values, k))
  total <- 0
  for (k in .positions(.size(x))) total <- total + sum(signs(x, k) * signs(y, k))
  total
}

# `scaled` is given for Pearson's measures only.
.association <- function(x, y, use, measure, own = NULL, scaled = NULL) {
  use <- .choice(
    use, c("everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs")
  )
  if (.size(dim(x)) == 2L || .size(dim(y)) == 2L) {
    return(.between_columns(x, y, use, measure, own, scaled))
  }
  if (is.null(y)) stop("supply both 'x' and 'y' or a matrix-like 'x'")
  .pairwise(x, y, use, measure)
}

# A power of two near `size`. Dividing by it is exact, and keeps squares within range.
.binary_unit <- function(size) .select(is.finite(size) & size > 0, 2^floor(log2(size)), 1)

# The columns less their means, each in a unit of its own.
.centred_columns <- function(x) {
  gaps <- .matrix(.unfilled(0, .size(x)), .nrow(x), .ncol(x))
  units <- lengths <- .unfilled(0, .ncol(x))
  for (j in .positions(.ncol(x))) {
    column <- .real(.col(x, j))
    centre <- .reduce(column, "mean")
    unit <- .binary_unit(.reduce(abs(column), "max"))
    gaps <- .with_entries(gaps, 1L, j, (column - centre) / unit)
    units <- .put(units, j, unit)
    lengths <- .put(lengths, j, sqrt(sum(.col(gaps, j)^2)))
  }
  list(gaps = gaps, units = units, lengths = lengths)
}

# The covariances between columns, or if `scaled` the correlations, from one product.
.pearson_matrix <- function(x, y, scaled) {
  left <- .centred_columns(.real_matrix(x))
  right <- if (.absent(y)) left else .centred_columns(.real_matrix(y))
  products <- .column_products(left$gaps, if (!.absent(y)) right$gaps)
  grid <- .grid(.ncol(left$gaps), .ncol(right$gaps))
  if (!scaled) {
    return(products / (.nrow(x) - 1L) * (.at(left$units, grid$row) * .at(right$units, grid$column)))
  }
  spread <- .at(left$lengths, grid$row) * .at(right$lengths, grid$column)
  .warn_if_constant(spread == 0)
  r <- .select(spread == 0, NA_real_, .pmax(.pmin(products / spread, 1), -1))
  .select(.absent(y) & grid$row == grid$column, 1, r)
}

.between_columns <- function(x, y, use, measure, own, scaled) {
  with_itself <- is.null(y)
  x <- as.matrix(x)
  y <- if (with_itself) x else as.matrix(y)
  if (.nrow(x) != .nrow(y)) stop("incompatible dimensions")
  if (use %in% c("complete.obs", "na.or.complete")) {
    complete <- rowSums(is.na(x)) + rowSums(is.na(y)) == 0
    x <- x[complete, , drop = FALSE]
    y <- y[complete, , drop = FALSE]
  }
  by_product <- !.absent(scaled) && use != "all.obs" && use != "pairwise.complete.obs" &&
    .proven(.nrow(x) > 1L) && !.is_small_product(.ncol(x), .nrow(x), .ncol(y))
  if (by_product) {
    values <- .pearson_matrix(x, if (!with_itself) y, scaled)
    return(.matrix(values, .ncol(x), .ncol(y), colnames(x), colnames(y)))
  }
  grid <- .grid(.ncol(x), .ncol(y))
  # `own` is what a column has with itself, even if it is constant or holds NA.
  settled <- with_itself && !is.null(own) && use != "pairwise.complete.obs" && .nrow(x) > 1L
  values <- .each(.positions(.size(grid$row)), 0, function(k) {
    i <- .at(grid$row, k)
    j <- .at(grid$column, k)
    if (settled && i == j) own else .pairwise(.col(x, i), .col(y, j), use, measure)
  })
  .matrix(values, .ncol(x), .ncol(y), colnames(x), colnames(y))
}

.ranks <- function(x) rank(x, na.last = "keep")

.association_method <- function(method) .choice(method, c("pearson", "kendall", "spearman"))

declare(
  cov, cor, cov2cor, var, acf, mahalanobis,
  effects = "none", classes = c(numbers, frames), dims = 2
)
cov <- function(x, y = NULL, use = "everything", method = "pearson") {
  measure <- switch(.association_method(method),
    pearson = .covariance,
    spearman = function(a, b) .covariance(.ranks(a), .ranks(b)),
    kendall = .concordance
  )
  .association(x, y, use, measure, scaled = if (.association_method(method) == "pearson") FALSE)
}

cor <- function(x, y = NULL, use = "everything", method = "pearson") {
  measure <- switch(.association_method(method),
    pearson = .correlation,
    spearman = function(a, b) .correlation(.ranks(a), .ranks(b)),
    kendall = function(a, b) {
      pairs <- .concordance(a, a) * .concordance(b, b)
      .warn_if_constant(pairs == 0 & .size(a) > 1L)
      .select(pairs == 0, NA_real_, .concordance(a, b) / sqrt(pairs))
    }
  )
  .association(x, y, use, measure, 1, if (.association_method(method) == "pearson") TRUE)
}

declare(cov.wt, effects = "none", classes = c(numbers, frames), dims = 2, not_flags = "center")
cov.wt <- function(x, wt, cor = FALSE, center = TRUE, method = "unbiased") {
  if (!is.matrix(x) && !is.data.frame(x)) stop("'x' must be a matrix or a data frame")
  if (!.known(cor)) .refuse("`cor` must be the same in every task.")
  x <- as.matrix(x)
  if (!all(is.finite(x))) stop("'x' must contain finite values only")
  shares <- if (missing(wt)) rep(1 / nrow(x), nrow(x)) else wt
  if (length(shares) != nrow(x)) stop("length of 'wt' must equal the number of rows in 'x'")
  if (any(shares < 0) || sum(shares) == 0) stop("weights must be non-negative and not all zero")
  if (!missing(wt)) shares <- shares / sum(shares)
  if (is.logical(center)) {
    center <- if (center) colSums(shares * x) else 0
  } else if (length(center) != ncol(x)) {
    stop("length of 'center' must equal the number of columns in 'x'")
  }
  spread <- crossprod(sqrt(shares) * sweep(x, 2L, center, check.margin = FALSE))
  if (.choice(method, c("unbiased", "ML")) == "unbiased") spread <- spread / (1 - sum(shares^2))
  result <- list(cov = spread, center = center, n.obs = nrow(x))
  if (!missing(wt)) result$wt <- shares
  if (cor) result$cor <- spread / tcrossprod(sqrt(.bare(diag(spread))))
  result
}

cov2cor <- function(V) {
  if (!is.matrix(V) || .nrow(V) != .ncol(V)) stop("'V' is not a square numeric matrix")
  scales <- 1 / sqrt(.bare(diag(V)))
  .no_number(.bare(diag(V)) < 0)
  .warn_if(!is.finite(scales), .cov2cor_warning())
  `diag<-`(scales * V * rep(scales, each = .filled_square_size(V)), 1)
}

var <- function(x, y = NULL, na.rm = FALSE, use = if (na.rm) "na.or.complete" else "everything") {
  if (!is.null(y) || .size(dim(x)) == 2L || !missing(use)) {
    return(cov(x, if (is.null(y) && .size(dim(x)) != 2L) x else y, use))
  }
  if (is.null(x)) stop("'x' is NULL")
  x <- .without_na(.real(.numeric(x)), na.rm)
  value <- .squares(x) / (.size(x) - 1L)
  has_na <- !.proven(!is.na(x)) && is.na(value) && anyNA(x)
  .select(.size(x) < 2L | has_na, NA_real_, value)
}

declare(sd, effects = "none", classes = numbers, dims = Inf)
sd <- function(x, na.rm = FALSE) sqrt(var(.real(.numeric(x)), na.rm = na.rm))

acf <- function(x, lag.max = floor(10 * log10(length(x))), type = "correlation", plot = TRUE) {
  if (plot) .refuse("Use `plot = FALSE`.")
  if (NCOL(x) > 1L) .refuse("Only one series is supported.")
  if (anyNA(x)) stop("missing values in object")
  gaps <- .centred(.real(.numeric(x)))
  n <- .size(x)
  lags <- .size_argument(min(lag.max, n - 1L), "lag.max") + 1L
  sums <- .each(.positions(lags) - 1L, 0, function(lag) {
    earlier <- .positions(n - lag)
    sum(.at(gaps, earlier) * .at(gaps, earlier + lag))
  })
  scaled <- .choice(type, c("correlation", "covariance"), "partial") == "correlation"
  values <- if (scaled) .select(n == 1L, 1, sums / .at(sums, 1L)) else sums / length(x)
  values <- .set(values, dim = c(.count(lags), 1L, 1L))
  .set(.record(c("acf", "type", "n.used", "lag", "series", "snames"), acf = values), class = "acf")
}

mahalanobis <- function(x, center, cov, inverted = FALSE) {
  points <- if (is.vector(x)) matrix(x, 1L) else as.matrix(x)
  if (.ncol(points) == 0L) .refuse_task("mahalanobis() needs a coordinate")
  gaps <- sweep(points, 2L, center)
  precision <- if (inverted) cov else solve(cov)
  .set(.bare(rowSums(gaps %*% precision * gaps)), names = rownames(points))
}

declare(
  scale,
  effects = "none", classes = c(numbers, frames), dims = 2, not_flags = c("center", "scale")
)
scale <- function(x, center = TRUE, scale = TRUE) {
  for (flag in list(center, scale)) {
    if (is.logical(flag) && !isTRUE(flag) && !isFALSE(flag)) stop("a flag must be TRUE or FALSE")
  }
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

declare(na.omit, complete.cases, effects = "none", classes = c(vectors, frames), dims = 2)
na.omit <- function(object) {
  if (.is_series(object)) {
    return(.trimmed_series(object))
  }
  if (.size(dim(object)) != 2L) {
    return(object[!is.na(object)])
  }
  object[complete.cases(object), , drop = FALSE]
}

complete.cases <- function(...) {
  variables <- list()
  for (part in list(...)) {
    if (is.null(part) && .size(list(...)) > 1L) .refuse_task("complete.cases() can't skip NULL")
    variables <- c(variables, if (.type(part) == "list") part else list(part))
  }
  .complete_rows(variables)
}

# Which observations have no NA in any of the vectors and matrices.
.complete_rows <- function(variables) {
  n <- NROW(.field(variables, 1L))
  complete <- .cycle(TRUE, n)
  for (variable in variables) {
    if (NROW(variable) != n) stop("variable lengths differ")
    gaps <- is.na(variable)
    if (is.matrix(gaps) && !.proven(!gaps)) gaps <- rowSums(gaps) > 0
    complete <- complete & !.cycle(gaps, n)
  }
  complete
}
