#' Any elementwise function that the device knows
#'
#' Functions such as [dweibull()], [atan2()] and [lchoose()] can't be given methods.
#' `elementwiseGpu()` applies them to device arrays, fused like any
#' [other operation][garray-operators].
#'
#' @param FUN The name of a function of base R or stats, as a string: a special function, or the
#'   density, probability or quantile function of a distribution.
#' @param ... Its arguments, on the host or on a device.
#' @return A [gvector or gmatrix][garray-class].
#' @examplesIf nrow(listContexts()) > 0
#' elementwiseGpu("dweibull", g(1:3), shape = 2, log = TRUE)
#' elementwiseGpu("atan2", 1, gseq(-1, 1))
#' @export
elementwiseGpu <- function(FUN, ...) {
  is_name <- is.character(FUN) && length(FUN) == 1 && grepl("^[a-z]", FUN)
  wanted <- if (is_name) operation_operands(FUN)
  if (length(wanted) == 0) {
    abort_argument("FUN", "the name of an elementwise function that the device has", FUN)
  }
  # R's own function matches the arguments and supplies the defaults.
  collect <- args(get(FUN, asNamespace("stats"), mode = "function"))
  body(collect) <- as.call(c(list, sapply(wanted, as.name)))
  given <- names(match.call(collect, as.call(list(collect, ...))))[-1]
  ignored <- setdiff(given, c(wanted, unlist(lapply(formals(collect)[wanted], all.vars))))
  if (length(ignored) > 0) {
    abort("unsupported", sprintf("the device's `%s()` takes no `%s`.", FUN, ignored[1]))
  }
  operands <- collect(...)
  if (!any_garray(operands)) {
    operands[[1]] <- to_device(operands[[1]], wanted[1])
  }
  apply_function(FUN, operands)
}
