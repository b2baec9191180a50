#' Variances and correlations of device arrays
#'
#' [var()], [sd()], [cov()] and [cor()] take device arrays, with R's arguments. They subtract the
#' means first, so that large values cost no digits.
#'
#' The methods `"kendall"` and `"spearman"` work on a host copy. A column without variance gives a
#' correlation of `NA`, with no warning.
#'
#' @return A host number for vectors, and otherwise a [gmatrix][garray-class].
#' @examplesIf nrow(listContexts()) > 0
#' sd(g(1e9 + 1:3))
#' \donttest{
#' cor(g(as.matrix(cars)))
#' }
#' @importFrom stats cor cov sd var
#' @name garray-moments
NULL

#' @rdname garray-moments
#' @usage NULL
#' @export
setMethod("sd", "garray", function(x, na.rm = FALSE) sqrt(variance(x, na.rm)))

variance <- function(x, na.rm) {
  centre <- mean(x, na.rm = na.rm)
  count <- count_values(x, na.rm)
  if (count < 2 || (is.na(centre) && !na.rm && anyNA(x))) {
    return(NA_real_)
  }
  if (is.finite(centre)) sum((x - centre)^2, na.rm = na.rm) / (count - 1) else NaN
}

var_method <- function(x, y = NULL, na.rm = FALSE, use) {
  if (!missing(use)) {
    return(association(x, if (is.null(y)) x else y, use, "pearson", FALSE))
  }
  if (is.null(y) && is.null(dim(x))) {
    return(variance(x, na.rm))
  }
  association(x, y, if (na.rm) "na.or.complete" else "everything", "pearson", FALSE)
}

cov_method <- function(x, y = NULL, use = "everything",
                       method = c("pearson", "kendall", "spearman")) {
  association(x, y, use, match.arg(method), .Generic == "cor")
}

#' @rdname garray-moments
#' @usage NULL
#' @export
setMethod("var", c("garray", "ANY"), var_method)

#' @rdname garray-moments
#' @usage NULL
#' @export
setMethod("var", c("host_data", "garray"), var_method)

#' @rdname garray-moments
#' @usage NULL
#' @export
setMethod("cov", c("garray", "ANY"), cov_method)

#' @rdname garray-moments
#' @usage NULL
#' @export
setMethod("cov", c("host_data", "garray"), cov_method)

#' @rdname garray-moments
#' @usage NULL
#' @export
setMethod("cor", c("garray", "ANY"), cov_method)

#' @rdname garray-moments
#' @usage NULL
#' @export
setMethod("cor", c("host_data", "garray"), cov_method)

uses_of_missing <- c(
  "everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs"
)

# Covariances, or correlations if `scaled`, between the columns of `x` and of `y`.
association <- function(x, y, use, method, scaled) {
  matched <- uses_of_missing[pmatch(use[1], uses_of_missing)]
  if (is.na(matched)) {
    abort_argument("use", paste("one of", toString(dQuote(uses_of_missing, FALSE))), use)
  }
  if (is.null(y)) {
    check_matrix(x, "x")
  } else if (NROW(x) != NROW(y)) {
    abort("shape", sprintf("incompatible dimensions: %.0f and %.0f rows.", NROW(x), NROW(y)))
  }
  a <- as_garray(x, "x", y)
  result <- if (method == "pearson") {
    pearson(as_column(a), if (!is.null(y)) as_column(as_garray(y, "y", a)), matched, scaled)
  } else {
    as_garray((if (scaled) cor else cov)(h(x), h(y), matched, method), "x", a)
  }
  if (is.null(dim(x)) && is.null(dim(y))) as.vector(result) else result
}

# `b` is NULL for `a` with itself.
pearson <- function(a, b, use, scaled) {
  sides <- complete_rows(if (is.null(b)) list(a) else list(a, b), use)
  pairwise <- use == "pairwise.complete.obs"
  result <- all_pairs(sides, pairwise, scaled)
  result <- ifelse(is.na(result), NA, if (scaled) pmax(pmin(result, 1), -1) else result)
  sides <- rep_len(sides, 2)
  labels <- dimnames_if_any(colnames(sides[[1]]), colnames(sides[[2]]))
  result <- garray_reshaped(result, vapply(sides, ncol, 0L), labels)
  if (scaled && is.null(b) && !pairwise && nrow(sides[[1]]) > 1) {
    diag(result) <- 1
  }
  result
}

# `sides` holds two matrices, or one that is paired with itself.
all_pairs <- function(sides, pairwise, scaled) {
  a <- sides[[1]]
  b <- sides[[length(sides)]]
  count <- prod(ncol(a), ncol(b))
  if (nrow(a) < 2 || count == 0) {
    recycle(as_garray(NA_real_, "x", a), count)
  } else if (ncol(b) > 1 && !pairwise && deviceHasLinearAlgebra()) {
    by_product(lapply(sides, function(x) garray_store(centred(x, FALSE))), scaled)
  } else {
    garray_concatenate(lapply(seq_len(ncol(b)), function(j) by_column(a, b[, j], pairwise, scaled)))
  }
}

complete_rows <- function(sides, use) {
  if (use %in% c("everything", "pairwise.complete.obs") || !any(vapply(sides, anyNA, NA))) {
    return(sides)
  }
  complete <- which(Reduce(`+`, lapply(sides, function(x) rowSums(is.na(x)))) == 0)
  if (use == "all.obs") {
    abort("argument", "missing observations in cov/cor.")
  }
  if (use == "complete.obs" && length(complete) == 0) {
    abort("argument", "no complete element pairs.")
  }
  lapply(sides, function(x) garray_store(x[complete, , drop = FALSE]))
}

centred <- function(x, na.rm) {
  x - spread_over_columns(colMeans(x, na.rm), x@shape)
}

# As rep(values, each = shape[1]), or the one value that does as much when recycled.
spread_over_columns <- function(values, shape) {
  if (shape[2] == 1) plain(values) else lazy_gather(values, cells(shape, values)$column)
}

by_product <- function(sides, scaled) {
  products <- crossprod(sides[[1]], sides[[length(sides)]])
  if (!scaled) {
    return(products / (nrow(sides[[1]]) - 1))
  }
  norms <- lapply(sides, function(x) sqrt(colSums(x^2)))
  products / outer(norms[[1]], norms[[length(norms)]])
}

# Each column of `a` with the vector `b`.
by_column <- function(a, b, pairwise, scaled) {
  count <- nrow(a)
  if (pairwise) {
    b <- ifelse(is.na(a), NA, b)
    a <- ifelse(is.na(b), NA, a)
    count <- colSums(!is.na(a))
  }
  a <- centred(a, pairwise)
  b <- centred(as_column(b), pairwise)
  products <- colSums(a * plain(b), pairwise)
  if (scaled) {
    products / sqrt(colSums(a^2, pairwise)) / sqrt(colSums(b^2, pairwise))
  } else {
    products / pmax(count - 1, 0)
  }
}
