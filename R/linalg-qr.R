#' QR decomposition on the device
#'
#' `qr()` of a device array gives a `gqr`, with the parts `qr`, `qraux`, `rank` and `pivot` that
#' [base::qr()] gives by default; reach them with `$` or `@`. As there, a column that depends on
#' earlier ones moves to the end and gets the coefficient `NA`. Types and requirements are those of
#' [matrix products][garray-product].
#'
#' `gqr.coef()` is `qr.coef()`, under gmatrix's name for it.
#'
#' @param x A device array; for `$`, a `gqr`.
#' @param tol The share of its length that a column must add to the earlier ones to count as
#'   independent. By default 1e-7, as in R, or 1e-5 for singles.
#' @param LAPACK Must be `FALSE`.
#' @param qr,a,object A `gqr`.
#' @param y,b The right-hand side: a vector or matrix on the host or on the same device.
#' @param complete,Dvec As in [base::qr.Q()].
#' @param name The name of a part.
#' @param ... Unused.
#' @return `qr()` returns a `gqr`, and the others a device array.
#' @examplesIf nrow(listContexts()) > 0 && deviceHasLinearAlgebra()
#' fit <- qr(g(cbind(intercept = 1, speed = cars$speed)))
#' qr.coef(fit, cars$dist)
#' @name gqr-class
#' @aliases qr.coef qr.Q qr.R
#' @exportClass gqr
setClass("gqr", slots = c(qr = "gmatrix", qraux = "gvector", rank = "integer", pivot = "integer"))

#' @rdname gqr-class
#' @export
qr.garray <- function(x, tol = NULL, LAPACK = FALSE, ...) {
  if (!isFALSE(LAPACK)) {
    abort("unsupported", "`qr()` has no `LAPACK = TRUE` on the device.", "Use it on `h(x)`.")
  }
  x <- as_column(real_operands(x = x)$x)
  if (is.null(tol)) {
    tol <- if (garray_type(x) == "single") 1e-5 else 1e-7
  }
  check_tolerance(tol)
  parts <- linalg_qr(x)
  if (is.null(parts)) {
    abort("argument", "NA/NaN/Inf in 'x'")
  }
  rank <- min(dim(x))
  pivot <- seq_len(ncol(x))
  if (any(abs(parts$diagonal) <= tol * parts$norms[seq_len(rank)])) {
    # The small triangle has the lengths and angles of the columns, so R can choose among them.
    # A call of the generic would make R CMD check take qr.Q() and its kin for methods of it.
    choice <- qr.default(h(linalg_upper_triangle(parts$qr, rank, NULL)), tol = tol)
    rank <- choice$rank
    pivot <- choice$pivot
    if (is.unsorted(pivot)) parts <- linalg_qr(x[, pivot, drop = FALSE])
  }
  methods::new("gqr", qr = parts$qr, qraux = parts$qraux, rank = rank, pivot = pivot)
}

#' @rdname gqr-class
#' @export
setMethod("$", "gqr", function(x, name) if (methods::.hasSlot(x, name)) methods::slot(x, name))

#' @rdname gqr-class
#' @export
setMethod("show", "gqr", function(object) {
  cat(sprintf("<gqr: %d x %d of rank %d>\n", nrow(object@qr), ncol(object@qr), object@rank))
})

#' @rdname gqr-class
#' @export
gqr.coef <- function(qr, y) {
  if (!inherits(qr, "gqr")) {
    abort_argument("qr", "the result of `qr()` on a device array", qr)
  }
  operands <- real_operands(qr = qr@qr, qraux = qr@qraux, y = y)
  y <- operands$y
  if (NROW(y) != nrow(qr@qr)) {
    abort("shape", "'qr' and 'y' must have the same number of rows")
  }
  rotated <- linalg_apply_transposed_q(operands$qr, operands$qraux, y)
  solved <- linalg_backsolve(operands$qr, rotated, qr@rank, TRUE, FALSE)
  place <- match(seq_along(qr@pivot), qr@pivot)
  coefficients <- solved[replace(place, place > qr@rank, NA), , drop = FALSE]
  dimnames(coefficients) <- as_dimnames(list(colnames(qr@qr)[place], colnames(y)))
  solution_like(coefficients, y)
}

#' @rdname gqr-class
#' @export
setMethod("qr.coef", "gqr", function(qr, y) gqr.coef(qr, y))

#' @rdname gqr-class
#' @method solve gqr
#' @export
solve.gqr <- function(a, b, ...) {
  if (a@rank < min(dim(a@qr))) {
    abort("singular", "singular matrix 'a' in 'solve'")
  }
  if (missing(b)) {
    if (nrow(a@qr) != ncol(a@qr)) {
      abort("shape", "only square matrices can be inverted")
    }
    b <- diag(nrow(a@qr))
  }
  solution <- gqr.coef(a, b)
  solution[is.na(solution)] <- 0
  solution
}

#' @rdname gqr-class
#' @export
setMethod("solve", c("gqr", "garray"), function(a, b, ...) solve.gqr(a, b))

#' @rdname gqr-class
#' @export
setMethod("qr.R", "gqr", function(qr, complete = FALSE, ...) {
  check_flag(complete, "complete")
  rows <- if (complete) nrow(qr@qr) else min(dim(qr@qr))
  labels <- dimnames(qr@qr)
  if (!is.null(labels)) labels[1] <- list(labels[[1]][seq_len(rows)])
  linalg_upper_triangle(qr@qr, rows, as_dimnames(labels))
})

#' @rdname gqr-class
#' @export
setMethod("qr.Q", "gqr", function(qr, complete = FALSE, Dvec) {
  check_flag(complete, "complete")
  cols <- if (complete) nrow(qr@qr) else min(dim(qr@qr))
  q <- linalg_expand_q(qr@qr, qr@qraux, cols, NULL)
  if (missing(Dvec)) q else gmatTimesDiagVec(q, Dvec[seq_len(cols)])
})
