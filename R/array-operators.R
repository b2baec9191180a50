#' Elementwise operations on device arrays
#'
#' Arithmetic, comparisons, logic and mathematical functions work on a
#' [gvector or gmatrix][garray-class] as they do on ordinary vectors, with R's recycling, `NA`,
#' names and dimensions. The other operand may be on the host.
#'
#' Nothing is computed until a result is needed. A whole expression then runs as one kernel, inside
#' the sum or the copy that needs it, and that kernel serves again for any other values and sizes.
#'
#' @section Methods:
#' The groups [Arith][S4groupGeneric], `Compare`, `Logic`, `Math` and `Math2`; `!`; [log()] with a
#' `base`; [is.na()], [is.nan()], [is.finite()] and [is.infinite()].
#'
#' @section Differences from R:
#' * A `NaN` or an integer overflow comes without a warning.
#' * Singles stay single beside integers and host numbers, and become doubles beside device doubles.
#' * Arithmetic on singles may turn `NA` into `NaN`. [is.na()] holds for both.
#'
#' @param e1,e2 Vectors or matrices, on the host or on a device.
#' @return A device array. `e1 %lgspadd% e2` is `log(exp(e1) + exp(e2))`, without overflow.
#' @examplesIf nrow(listContexts()) > 0
#' x <- g(c(a = 1, b = 4, c = NA))
#' sqrt(x) * 2 + 1:3
#' @name garray-operators
NULL

apply_operator <- function(e1, e2) {
  lazy_operator(.Generic, list(e1, e2))
}

utils::globalVariables(".Generic")

apply_unary <- function(name, x) {
  lazy_call(name, list(x), x@shape, x@labels)
}

# As R's mathematical functions do, takes the attributes of the first operand that is long enough.
apply_function <- function(name, operands) {
  result <- lazy_call(name, operands)
  shaped_like(result, Find(function(x) length(x) == length(result), operands))
}

shaped_like <- function(x, model) {
  if (length(dim(model)) == 2) {
    garray_reshaped(x, dim(model), dimnames(model))
  } else {
    garray_reshaped(x, NULL, names(model))
  }
}

# Called from C++ for an operand that is not a bare vector of numbers.
host_operand <- function(x) {
  if (is.null(x)) {
    return(logical())
  }
  if (!is_host_data(x)) {
    abort("argument", sprintf("can't combine a device array with %s.", describe(x)))
  }
  # A class may store its numbers in a form of its own, so it does the conversion.
  if (is.object(x) && is.double(x)) as.double(x) else x
}

warn_recycling <- function() {
  warning("longer object length is not a multiple of shorter object length", call. = FALSE)
}

is_real_array <- function(x) {
  garray_type(x) %in% c("double", "single")
}

# R keeps integers through some functions, and which those are depends on its version.
with_type_from_r <- function(result, name, x, ...) {
  if (is_real_array(x)) {
    return(result)
  }
  one <- as.vector(1, garray_type(x))
  convertType(result, typeof(suppressWarnings(match.fun(name)(one, ...))))
}

#' @rdname garray-operators
#' @usage NULL
#' @export
setMethod("Ops", c("garray", "garray"), apply_operator)

#' @rdname garray-operators
#' @usage NULL
#' @export
setMethod("Ops", c("garray", "ANY"), apply_operator)

#' @rdname garray-operators
#' @usage NULL
#' @export
setMethod("Ops", c("ANY", "garray"), apply_operator)

#' @rdname garray-operators
#' @usage NULL
#' @export
setMethod("-", c("garray", "missing"), function(e1, e2) apply_unary(".negate", e1))

#' @rdname garray-operators
#' @usage NULL
#' @export
setMethod("+", c("garray", "missing"), function(e1, e2) e1 * 1L)

#' @rdname garray-operators
#' @usage NULL
#' @export
setMethod("!", "garray", function(x) apply_unary("!", x))

#' @rdname garray-operators
#' @usage NULL
#' @export
setMethod("Math", "garray", function(x) with_type_from_r(apply_unary(.Generic, x), .Generic, x))

#' @rdname garray-operators
#' @usage NULL
#' @export
setMethod("log", "garray", function(x, ...) logarithm(x, ...))

logarithm <- function(x, base) {
  if (missing(base)) {
    apply_unary(".log", x)
  } else if (is.atomic(base) && length(base) == 1 && base %in% c(2, 10)) {
    apply_unary(paste0("log", base), x)
  } else {
    apply_function("/", list(log(x), log(base)))
  }
}

#' @rdname garray-operators
#' @usage NULL
#' @export
setMethod("Math2", "garray", function(x, digits) {
  if (missing(digits)) {
    digits <- if (.Generic == "round") 0 else 6
  }
  result <- if (.Generic == "round" && identical(digits, 0)) {
    apply_unary(".rint", x)
  } else {
    apply_function(paste0(".", .Generic), list(x, digits))
  }
  with_type_from_r(result, .Generic, x, h(digits[1]))
})

#' @rdname garray-operators
#' @usage NULL
#' @export
setMethod("is.na", "garray", function(x) apply_unary("is.na", x))

#' @rdname garray-operators
#' @usage NULL
#' @export
setMethod("is.nan", "garray", function(x) apply_unary("is.nan", x))

#' @rdname garray-operators
#' @usage NULL
#' @export
setMethod("is.finite", "garray", function(x) apply_unary("is.finite", x))

#' @rdname garray-operators
#' @usage NULL
#' @export
setMethod("is.infinite", "garray", function(x) apply_unary("is.infinite", x))

#' @rdname garray-operators
#' @export
`%lgspadd%` <- function(e1, e2) {
  # Equal infinities have no difference.
  gap <- ifelse(e1 == e2, 0, abs(e1 - e2))
  log1p(exp(-gap)) + pmax(e1, e2)
}
