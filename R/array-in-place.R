in_place_functions <- c(
  "abs", "acos", "acosh", "asin", "asinh", "atan", "atanh", "ceiling", "cos", "cosh", "exp",
  "expm1", "floor", "gamma", "lgamma", "log", "log10", "log1p", "log2", "round", "sign", "sin",
  "sinh", "sqrt", "tan", "tanh"
)

#' Elementwise functions that change their argument
#'
#' `expIp(x)` makes `x` hold `exp(x)`, and so on for `r toString(paste0(in_place_functions, "Ip"))`.
#' They are there for scripts written for gmatrix: `x <- exp(x)` is as fast.
#'
#' A variable made by `y <- x` is the same array, and changes too. Anything computed from `x`, such
#' as `x + 1` or [gdup()]`(x)`, keeps its values.
#'
#' @usage expIp(x)
#' @param x A [gvector or gmatrix][garray-class].
#' @return `x`, invisibly.
#' @examplesIf nrow(listContexts()) > 0
#' x <- g(c(1, 4, 9))
#' sqrtIp(x)
#' x
#' @name garray-in-place
#' @eval paste(c("@aliases", "@export"), paste0(in_place_functions, "Ip", collapse = " "))
NULL

in_place <- function(name) {
  force(name)
  function(x) {
    check_garray(x, "x")
    overwrite(x, match.fun(name)(x))
    invisible(x)
  }
}

list2env(
  stats::setNames(lapply(in_place_functions, in_place), paste0(in_place_functions, "Ip")),
  environment()
)
