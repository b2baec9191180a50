# Principal components.

.formula_columns <- function(formula, data) {
  variables <- lapply(.listed_terms(.code(formula), names(data)), .evaluate_in, data, formula)
  for (variable in variables) {
    if (!is.numeric(variable)) stop("PCA applies only to numerical variables")
  }
  complete <- .complete_rows(variables)
  .apply_na_action(data, complete)
  if (!all(complete)) .refuse_task("with a formula, prcomp() needs complete data")
  `rownames<-`(do.call(cbind, variables), as.character(seq_along(complete)))
}

.evaluate_in <- function(code, data, formula) .evaluate(code, data, formula)

add_classes(records = c("prcomp", "summary.prcomp"))
declare(
  prcomp,
  effects = "calls", classes = c(numbers, frames, "formula"), dims = 2,
  not_flags = c("center", "scale."), options = "na.action"
)
prcomp <- function(x, retx = TRUE, center = TRUE, scale. = FALSE, tol = NULL, rank. = NULL,
                   data = NULL) {
  by_formula <- .is_formula(x)
  if (by_formula && .type(retx) == "list") {
    data <- retx
    retx <- TRUE
  }
  if (!.known(retx)) .refuse("`retx` must be the same in every task.")
  x <- scale(if (by_formula) .formula_columns(x, data) else as.matrix(x), center, scale.)
  centre <- .either(.attr(x, "scaled:center"), FALSE)
  spread <- .either(.attr(x, "scaled:scale"), FALSE)
  if (is.numeric(spread) && .is_true(any(spread == 0))) {
    stop("cannot rescale a constant/zero column to unit variance")
  }
  if (!is.null(rank.) && rank. < 1L) stop("rank. > 0 is not TRUE")
  count <- .extent(min(dim(x), rank.))
  x <- .matrix(.stored(x), .nrow(x), .ncol(x), rownames(x), colnames(x))
  found <- .svd(x, NULL, count)
  if (!is.null(tol)) count <- .extent(min(count, sum(found$d > tol * .at(found$d, 1L))))
  labels <- .component_labels(.bounds(.size(found$d))[[2L]])[seq_len(count)]
  rotation <- .matrix(.columns_at(found$v, .positions(count)), .ncol(x), count, colnames(x), labels)
  result <- .record(
    c("sdev", "rotation", "center", "scale", if (retx) "x", if (by_formula) "call"),
    sdev = found$d / sqrt(max(1L, nrow(x) - 1L)), rotation = rotation, center = centre,
    scale = spread, x = if (retx) x %*% rotation
  )
  .set(result, class = "prcomp")
}

.component_labels <- function(most) {
  if (most > 10000L) .refuse("The number of columns must have a bound.")
  paste0("PC", seq_len(most))
}

declare(summary.prcomp, predict.prcomp, effects = "none", classes = c("prcomp", frames), dims = 2)
summary.prcomp <- function(object) {
  shares <- object$sdev^2 / sum(object$sdev^2)
  importance <- rbind(
    `Standard deviation` = object$sdev, `Proportion of Variance` = round(shares, 5L),
    `Cumulative Proportion` = round(cumsum(shares), 5L)
  )
  labels <- colnames(object$rotation)
  object$importance <- `colnames<-`(
    importance, c(labels, character(length(shares) - length(labels)))
  )
  .set(object, class = "summary.prcomp")
}

predict.prcomp <- function(object, newdata) {
  if (missing(newdata)) {
    if (is.null(object$x)) stop("no scores are available: refit with 'retx=TRUE'")
    return(object$x)
  }
  if (.size(dim(newdata)) != 2L) stop("'newdata' must be a matrix or data frame")
  labels <- rownames(object$rotation)
  if (is.null(labels)) {
    if (ncol(newdata) != nrow(object$rotation)) {
      stop("'newdata' does not have the correct number of columns")
    }
  } else {
    if (!all(labels %in% colnames(newdata))) {
      stop("'newdata' does not have named columns matching one or more of the original columns")
    }
    newdata <- newdata[, labels, drop = FALSE]
  }
  scale(newdata, object$center, object$scale) %*% object$rotation
}
