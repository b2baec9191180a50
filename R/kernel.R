#' Run your own OpenCL kernel
#'
#' Builds a kernel written in OpenCL C and returns an R function with the kernel's arguments. The
#' device's compiler supplies their names and types, and the layout of structs.
#'
#' **A kernel is native code, and is trusted like it.** Nothing checks its indices. A faulty one can
#' corrupt memory, hang the device or crash R, so run only source that you would compile and run as
#' C.
#'
#' @section Arguments of the kernel:
#' | in the kernel | pass |
#' |---|---|
#' | `int n`, `float x`, any scalar | one number or logical |
#' | `float4 v` | as many numbers |
#' | `options o`, a struct | a named list, or a data frame of one row |
#' | `__global float* x` | a device array of that type, or a host vector or matrix |
#' | `__global float3* p` | the same, as a matrix of three rows |
#' | `__global uchar* b` | a raw vector, or host numbers |
#' | `__global cell* c` | [records][grecords-class], a data frame, or a list of records |
#' | `__local float* tile` | the number of elements |
#' | `__global Stream* s` | streams from [createStreamsGpu()], one or more for each work item |
#'
#' `__constant` pointers take what `__global` ones do. Matrices lie by columns. Integer and logical
#' device arrays are `int`, and `NA` there is `INT_MIN`. Host values may be rounded to a
#' floating-point type; any other change, such as a fraction or an overflow, is an error.
#'
#' Every field of a struct needs a column of its name, in any order. An array or vector field takes
#' a matrix column. Field `x` of an inner struct `pos` takes the column `pos.x`. If `pos` is an
#' array of structs, `pos.x` is a matrix column, with the values of each of them in turn.
#'
#' A `float3`, or any other 3-vector, takes the room of four values. The package adds and removes
#' the gaps, which for a device array is a copy. A matrix of four rows goes as it is.
#'
#' @section Work items:
#' By default there is one work item for each element of the first array, and no more, so the kernel
#' needs no bounds check. The function's last arguments, `.global` and `.local`, set the global and
#' the work-group size in one to three dimensions.
#'
#' @section Random numbers:
#' `#include <clmonte/random.cl>` defines `real`, which is `double` where [deviceHasDouble()] and
#' else `float`, the type `Stream`, and these functions. Each takes a pointer to a stream in global
#' or private memory, advances it, and returns a `real`. Parameters mean what they do in R.
#'
#' * `random_unif(s)`, `random_norm(s)`, `random_exp(s)`: the standard forms.
#' * `random_index(s, n)`: an `int` from 0 to `n - 1`.
#' * `random_beta(s, shape1, shape2)`, `random_binom(s, size, prob)`,
#'   `random_cauchy(s, location, scale)`, `random_chisq(s, df)`, `random_f(s, df1, df2)`,
#'   `random_gamma(s, shape, scale)`, `random_geom(s, prob)`, `random_lnorm(s, meanlog, sdlog)`,
#'   `random_logis(s, location, scale)`, `random_nbinom(s, size, prob)`, `random_pois(s, lambda)`,
#'   `random_t(s, df)`, `random_weibull(s, shape, scale)`.
#'
#' Whatever else the header defines is internal and may change.
#'
#' @param file The path of a source file, in UTF-8 or Latin-1. When it or a header is edited, the
#'   next call builds the kernel again.
#' @param name The kernel's name. It may be left out if the source has only one.
#' @param code Source text, in place of `file`.
#' @param options Options for the compiler, such as `"-DSIZE=8"`. Headers are looked for beside the
#'   file that includes them (for `code`, in the working directory), then in each `-I` folder.
#' @return A function. It returns the kernel's writable arguments (`__global` and not `const`) as a
#'   named list, invisibly. Device objects are updated in place, and the call does not wait for the
#'   device. Host objects are left alone, and their new values are in the list.
#' @seealso `vignette("kernels", package = "clmonte")`
#' @examplesIf nrow(listContexts()) > 0
#' multiply <- kernelGpu(code = "
#'   typedef struct { int valuex; int valuey; int valuez; } cell;
#'
#'   __kernel void multiply(__global cell* c) {
#'     const size_t i = get_global_id(0);
#'     c[i].valuez = c[i].valuex * c[i].valuey;
#'   }")
#' cells <- g(data.frame(valuex = 1:4, valuey = 2L, valuez = 0L))
#' multiply(cells)
#' h(cells)
#' @export
kernelGpu <- function(file = NULL, name = NULL, code = NULL, options = "") {
  check_kernel_origin(file, code)
  if (!is.null(name) && !is_string(name)) abort_argument("name", "a string", name)
  if (!is_text(options)) abort_argument("options", "text", options)
  kernel <- list2env(parent = emptyenv(), list(
    file = if (!is.null(file)) normalizePath(file), code = code, name = name, folder = getwd(),
    options = paste(options, collapse = " ")
  ))
  build <- build_kernel(kernel, NULL)
  kernel$name <- build$name
  kernel$arguments <- names(build$parameters)
  kernel_function(kernel)
}

is_text <- function(x) {
  is.character(x) && !anyNA(x)
}

is_string <- function(x) {
  is_text(x) && length(x) == 1
}

check_kernel_origin <- function(file, code) {
  if (is.null(file) == is.null(code)) {
    abort("argument", "give either `file` or `code`.")
  }
  if (is.null(file)) {
    if (!is_text(code)) abort_argument("code", "source text", code)
  } else if (!is_string(file) || !is_file(file) || file.access(file, 4) != 0) {
    abort_argument("file", "the path of a readable file", file, "Pass source text as `code`.")
  }
}

# The function holds `kernel` in its body, so it can be saved or sent to another process.
kernel_function <- function(kernel) {
  symbols <- lapply(kernel$arguments, as.name)
  required <- stats::setNames(rep(list(substitute()), length(symbols)), kernel$arguments)
  # An argument of the kernel may have any name that has no dot, `list` included.
  values <- as.call(c(quote(.values), symbols))
  body <- call(".call_kernel", kernel, values, quote(.global), quote(.local))
  made <- as.function(c(required, alist(.global = NULL, .local = NULL), body), topenv())
  structure(made, class = c("gkernel", "function"))
}

.values <- list

#' @export
print.gkernel <- function(x, ...) {
  kernel <- body(x)[[2]]
  origin <- if (is.null(kernel$file)) "" else paste(" from", kernel$file)
  cat(sprintf("<kernel `%s`%s>\n", kernel$name, origin))
  for (parameter in kernel$build$parameters) {
    cat(sprintf("  %s: %s, %s\n", parameter$name, parameter$type, parameter$kind))
  }
  invisible(x)
}

# Builds the kernel for a context, from its files as they are now. If they are gone, as on another
# machine, the text that was last read still serves.
build_kernel <- function(kernel, context) {
  source <- kernel$source
  if (is.null(source) || any(is_file(source$files))) {
    source <- read_kernel_source(kernel$file, kernel$code, kernel$options, kernel$folder)
  }
  name <- choose_kernel(kernel$name, program_kernels(source$text, source$options, context))
  pointer <- kernel_build(source$text, source$options, name, source$files, context)
  found <- kernel_parameters(pointer)
  if (!is.null(kernel$arguments) && !identical(found$name, kernel$arguments)) {
    abort(
      "argument", sprintf("the arguments of kernel `%s` have changed.", name),
      "Call `kernelGpu()` again."
    )
  }
  kernel$source <- source
  kernel$build <- list(
    name = name, text = source$text, options = source$options, context = kernel_context(pointer),
    pointer = pointer, writable = found$kind == "writable",
    parameters = Map(new_parameter, found$name, found$type, found$kind)
  )
}

choose_kernel <- function(name, available) {
  available <- strsplit(available, ";", fixed = TRUE)[[1]]
  chosen <- if (is.null(name)) available else intersect(name, available)
  if (length(available) == 0) abort("argument", "the source has no `__kernel` function.")
  if (length(chosen) != 1) {
    abort(
      "argument",
      if (is.null(name)) "`name` is needed." else sprintf("there is no kernel `%s`.", name),
      sprintf("The source has %s.", quoted(available))
    )
  }
  chosen
}

.call_kernel <- function(kernel, values, global, local) {
  build <- kernel$build
  if (!kernel_call(build$pointer, build$parameters, values, global, local, FALSE)) {
    values <- prepare_and_call(kernel, values, global, local)
    build <- kernel$build
  }
  names(values) <- kernel$arguments
  invisible(values[build$writable])
}

# A first call, or one with host data. Returns the arguments as they are afterwards.
prepare_and_call <- function(kernel, values, global, local) {
  context <- context_of_first(values)
  build <- kernel$build
  if (!kernel_is_current(build$pointer, context)) build <- build_kernel(kernel, context)
  prepared <- list()
  for (i in seq_along(values)) {
    prepared[[i]] <- prepare_argument(values[[i]], build$parameters[[i]], build, prepared)
  }
  kernel_call(build$pointer, build$parameters, lapply(prepared, `[[`, "value"), global, local, TRUE)
  for (i in seq_along(values)) {
    if (!is.null(prepared[[i]]$finish)) values[[i]] <- prepared[[i]]$finish()
  }
  values
}

# A kernel runs where its device arguments are. NULL is the current context.
context_of_first <- function(values) {
  for (x in values) {
    if (is_grecords(x)) x <- records_state(x)$words
    if (is_garray(x)) {
      return(garray_context(x))
    }
  }
  NULL
}
