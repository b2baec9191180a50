#' Solve linear systems on the device
#'
#' `solve()`, `chol()`, `chol2inv()`, `backsolve()`, `forwardsolve()`, `determinant()` and [det()]
#' work as in R when an operand is on a device. A singular or indefinite matrix gives R's error,
#' with the class `clmonte_singular`. Types and requirements are those of
#' [matrix products][garray-product].
#'
#' @param a,r,l,x A matrix, except that for `backsolve()` and `forwardsolve()` `x` is like `b`.
#' @param b The right-hand side: a vector or a matrix. By default, the identity.
#' @param tol `solve()` refuses a matrix whose reciprocal condition number is estimated to be below
#'   this. By default, the precision of the type. 0 saves the time of the estimate.
#' @param k,upper.tri,transpose As in [base::backsolve()].
#' @param size As in [base::chol2inv()].
#' @param pivot Must be `FALSE`.
#' @param logarithm As in [base::determinant()].
#' @param ... Unused, or passed on.
#' @return A device array. Determinants are on the host.
#' @examplesIf nrow(listContexts()) > 0 && deviceHasLinearAlgebra()
#' a <- g(matrix(c(4, 1, 1, 3), 2))
#' solve(a, c(1, 2))
#' chol(a)
#' det(a)
#' @name garray-solve
#' @aliases solve solve,garray,ANY-method solve,ANY,garray-method solve,garray,garray-method
#'   backsolve backsolve,garray,ANY-method backsolve,ANY,garray-method
#'   backsolve,garray,garray-method backsolve,ANY,ANY-method chol2inv
#'   forwardsolve forwardsolve,garray,ANY-method
#'   forwardsolve,ANY,garray-method forwardsolve,garray,garray-method
#' @usage
#' \S4method{backsolve}{garray,ANY}(r, x, k = ncol(r), upper.tri = TRUE, transpose = FALSE, ...)
#' \S4method{forwardsolve}{garray,ANY}(l, x, k = ncol(l), upper.tri = FALSE, transpose = FALSE)
#' @exportMethod solve backsolve forwardsolve
NULL

#' @rdname garray-solve
#' @method solve garray
#' @export
solve.garray <- function(a, b, tol = NULL, ...) {
  inverts <- missing(b)
  operands <- if (inverts) real_operands(a = a) else real_operands(a = a, b = b)
  a <- as_column(operands$a)
  b <- operands$b
  check_system(a, b)
  if (is.null(tol)) {
    tol <- if (garray_type(a) == "single") 2^-23 else .Machine$double.eps
  }
  check_tolerance(tol)
  labels <- as_dimnames(list(colnames(a), if (inverts) rownames(a) else colnames(b)))
  solution_like(linalg_solve(a, b, tol, labels), b)
}

set_mixed_method("solve", function(a, b, ...) solve.garray(a, b, ...))

check_system <- function(a, b) {
  if (nrow(a) == 0) {
    abort("shape", "'a' is 0-diml")
  }
  if (nrow(a) != ncol(a)) {
    abort("shape", sprintf("'a' (%d x %d) must be square", nrow(a), ncol(a)))
  }
  if (is.null(b)) {
    return()
  }
  if (NCOL(b) == 0) {
    abort("shape", "no right-hand side in 'b'")
  }
  if (NROW(b) != nrow(a)) {
    abort("shape", sprintf(
      "'b' (%.0f x %d) must be compatible with 'a' (%d x %d)", NROW(b), NCOL(b), nrow(a), ncol(a)
    ))
  }
}

check_tolerance <- function(tol) {
  if (!is_one_number(tol) || is.na(tol)) {
    abort_argument("tol", "a number", tol)
  }
}

# The solution for a right-hand side that is a vector is one too.
solution_like <- function(solution, right) {
  is_vector <- !is.null(right) && is.null(dim(right))
  if (is_vector) garray_reshaped(solution, NULL, rownames(solution)) else solution
}

#' @rdname garray-solve
#' @export
chol.garray <- function(x, pivot = FALSE, ...) {
  if (!isFALSE(pivot)) {
    abort("unsupported", "`chol()` can't pivot on the device.", "Use `chol(h(x), pivot = TRUE)`.")
  }
  x <- as_column(real_operands(x = x)$x)
  if (nrow(x) != ncol(x)) {
    abort("shape", "'a' must be a square matrix")
  }
  if (nrow(x) == 0) {
    abort("shape", "'a' must have dims > 0")
  }
  linalg_cholesky(x)
}

solve_triangle <- function(r, x, k, upper.tri, transpose) {
  check_flag(upper.tri, "upper.tri")
  check_flag(transpose, "transpose")
  operands <- real_operands(r = r, x = x)
  r <- as_column(operands$r)
  k <- if (is.null(k)) ncol(r) else k # the default for a vector
  if (length(k) != 1 || !is_whole(k, 1, min(dim(r), NROW(x)))) {
    abort("shape", "invalid 'k' argument")
  }
  solution_like(linalg_backsolve(r, operands$x, k, upper.tri, transpose), operands$x)
}

set_mixed_method(
  "backsolve",
  function(r, x, k = ncol(r), upper.tri = TRUE, transpose = FALSE, ...) {
    solve_triangle(r, x, k, upper.tri, transpose)
  }
)

# The generic's own default counts the columns of `r` too early, and so fails on a plain number.
setMethod(
  "backsolve", c("ANY", "ANY"),
  function(r, x, k = ncol(r), upper.tri = TRUE, transpose = FALSE, ...) {
    r <- as.matrix(r)
    base::backsolve(r, x, k, upper.tri, transpose, ...)
  }
)

set_mixed_method("forwardsolve", function(l, x, k = ncol(l), upper.tri = FALSE, transpose = FALSE) {
  solve_triangle(l, x, k, upper.tri, transpose)
})

#' @rdname garray-solve
#' @export
setMethod("chol2inv", "garray", function(x, size = NCOL(x), ...) {
  check_count(size, "size", 1, min(NROW(x), NCOL(x)))
  tcrossprod(solve_triangle(x, diag(size), size, TRUE, FALSE))
})

#' @rdname garray-solve
#' @export
determinant.gmatrix <- function(x, logarithm = TRUE, ...) {
  check_flag(logarithm, "logarithm")
  if (nrow(x) != ncol(x)) {
    abort("shape", "'x' must be a square matrix")
  }
  factors <- linalg_determinant_factors(real_operands(x = x)$x)
  modulus <- if (logarithm) sum(log(abs(factors))) else prod(abs(factors))
  negative <- !0 %in% factors && sum(factors < 0, na.rm = TRUE) %% 2 == 1
  structure(
    list(modulus = structure(modulus, logarithm = logarithm), sign = if (negative) -1L else 1L),
    class = "det"
  )
}
