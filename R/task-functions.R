# Each member of the apply family becomes one function of the task's number, which the compiler and
# a replay both run. Its environment holds what the tasks need and no more, since it may be sent to
# a worker.

task_items <- function(X, name = "X") {
  if (is_garray(X) || is.factor(X) || is.null(X)) {
    return(X)
  }
  if (!typeof(X) %in% c("logical", "integer", "double", "character", "list")) {
    abort_argument(name, "a vector, a list or a device array", X)
  }
  if (is.list(X)) as.list(X) else X
}

item_task <- function(X, FUN, ...) {
  list(X, FUN, ...)
  function(i) FUN(X[[i]], ...)
}

tuple_task <- function(vectors, FUN, more, count) {
  force(FUN)
  items <- lapply(seq_along(vectors), function(k) {
    n <- length(vectors[[k]])
    call("[[", call("[[", quote(vectors), k), if (n == count) quote(i) else bquote((i - 1L) %% .(n) + 1L))
  })
  extras <- lapply(seq_along(more), function(k) call("[[", quote(more), k))
  arguments <- c(stats::setNames(items, names(vectors)), stats::setNames(extras, names(more)))
  as.function(c(alist(i = ), as.call(c(quote(FUN), arguments))))
}

# As in replicate(), the expression is the body of a function of `...`.
expression_task <- function(code, environment) {
  FUN <- as.function(c(alist(... = ), list(code)), environment)
  function(i) FUN(0L)
}

# Checks each value against vapply()'s template, and gives it that type and shape.
conforming_task <- function(task, template, use_names) {
  force(task)
  type <- typeof(template)
  size <- length(template)
  shape <- if (size != 1) dim(template)
  keeps_names <- use_names && size != 1
  function(i) {
    value <- task(i)
    if (length(value) != size) stop("values must be length ", size, ", but it is ", length(value))
    promotes <- is.logical(value) || type == "double" && is.integer(value)
    if (typeof(value) != type && !(promotes && type != "character")) {
      stop("values must be type '", type, "', but it is '", typeof(value), "'")
    }
    result <- as.vector(unclass(value), type)[seq_len(size)]
    if (!is.null(shape)) {
      dim(result) <- shape
      if (keeps_names) dimnames(result) <- if (is.null(dimnames(template))) dimnames(value) else dimnames(template)
    } else if (keeps_names) {
      names(result) <- if (is.null(names(template))) names(value) else names(template)
    }
    result
  }
}
