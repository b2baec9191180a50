#' Any elementwise function that the device knows
#'
#' `elementwiseGpu()` applies a function such as [dweibull()], [atan2()] or [lchoose()] on the
#' device, wherever its arguments are. For device arrays it is enough to call
#' [the function itself][garray-masks].
#'
#' Most are fused like any [other operation][garray-operators]. Those that need more than one
#' formula, such as [phyper()], run at once, with a [task][sapplyGpu] for each element.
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
  is_name <- is_string(FUN) && grepl("^[a-z]", FUN)
  if (!is_name || !FUN %in% masked_elementwise && length(operation_operands(FUN)) == 0) {
    abort_argument("FUN", "the name of an elementwise function that the device has", FUN)
  }
  signature <- args(own_function(FUN))
  given <- as.list(match.call(signature, as.call(list(signature, ...))))[-1]
  if (!any_garray(given) && length(given) > 0) {
    given[[1]] <- to_device(given[[1]], names(given)[1])
  }
  elementwise(FUN, given)
}

# R's function `name` of the named arguments `given`, some of which are device arrays.
elementwise <- function(name, given) {
  defaults <- formals(args(own_function(name)))
  for (row in c(name, paste0(".", name, c("", "_mu")))) {
    wanted <- operation_operands(row)
    # A default may use another argument, as `scale = 1 / rate` does.
    used <- c(wanted, unlist(lapply(defaults[setdiff(wanted, names(given))], all.vars)))
    if (length(wanted) > 0 && all(names(given) %in% used)) {
      collect <- as.function(c(defaults, as.call(c(list, sapply(wanted, as.name)))), baseenv())
      return(apply_function(row, with_single_flags(do.call(collect, given, TRUE))))
    }
  }
  elementwise_in_tasks(name, with_single_flags(given))
}

with_single_flags <- function(operands) {
  for (flag in intersect(names(operands), distribution_flags)) {
    operands[[flag]] <- as.logical(h(operands[[flag]]))[1]
    check_flag(operands[[flag]], flag)
  }
  operands
}

elementwise_in_tasks <- function(name, given) {
  data <- given[setdiff(names(given), distribution_flags)]
  sizes <- vapply(data, length, 0)
  if (any(sizes == 0)) {
    return(elementwise_on_copies(name, given))
  }
  beside <- Find(is_garray, data)
  varying <- names(data)[sizes > 1 | vapply(data, is_garray, NA)]
  values <- given
  arguments <- sapply(names(given), as.name)
  for (argument in varying) {
    values[[argument]] <- recycle(as_garray(data[[argument]], argument, beside), max(sizes))
    arguments[[argument]] <- call("[[", as.name(argument), quote(.element))
  }
  scope <- list2env(c(values, .function = own_function(name)), parent = baseenv())
  task <- function(.element) NULL
  body(task, scope) <- as.call(c(quote(.function), arguments))
  result <- without_draws(sapplyGpu(task_numbers(max(sizes), beside), task, .output = "device"))
  shaped_like(in_precision_of(result, data), data[[which.max(sizes)]])
}

elementwise_on_copies <- function(name, given) {
  result <- as_garray(on_copies(name, given), name, Find(is_garray, given))
  in_precision_of(result, given)
}

# As elementwise(), but R computes what the device can't.
elementwise_anyhow <- function(name, given) {
  tryCatch(
    elementwise(name, given),
    clmonte_unsupported = function(refusal) elementwise_on_copies(name, given)
  )
}

# Singles give singles, unless they meet doubles on the device.
in_precision_of <- function(result, operands) {
  types <- vapply(Filter(is_garray, operands), garray_type, "")
  is_single <- is_real_array(result) && "single" %in% types && !"double" %in% types
  if (is_single) convertType(result, "single") else result
}
