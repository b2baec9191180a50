# Each member of the apply family becomes one function of the task's number, which the compiler and
# a replay both run. Its environment holds what the tasks need and no more, since it may be sent to
# a worker.

vector_types <- c(
  "logical", "integer", "double", "complex", "character", "raw", "list", "expression"
)

task_items <- function(X, name = "X") {
  if (is_garray(X) || is.factor(X) || is.null(X)) {
    return(X)
  }
  if (!typeof(X) %in% c(vector_types, "pairlist", "environment")) {
    abort_argument(name, "a vector, a list or a device array", X)
  }
  if (is.atomic(X)) X else as.list(X)
}

item_task <- function(X, FUN, ...) {
  # Within a task in R, the function may be a stand-in of R/replay.R.
  FUN <- restored(FUN)
  list(X, ...)
  function(i) {
    item <- X[[i]]
    FUN(item, ...)
  }
}

tuple_task <- function(vectors, FUN, more, count) {
  FUN <- restored(FUN)
  items <- lapply(seq_along(vectors), function(k) {
    vector <- bquote(vectors[[.(k)]])
    recycled <- bquote((i - 1L) %% length(.(vector)) + 1L)
    call("[[", vector, if (length(vectors[[k]]) == count) quote(i) else recycled)
  })
  extras <- lapply(seq_along(more), function(k) call("[[", quote(more), k))
  arguments <- c(stats::setNames(items, names(vectors)), stats::setNames(extras, names(more)))
  as.function(c(formals(function(i) NULL), as.call(c(quote(FUN), arguments))))
}

# As in replicate(), the expression is the body of a function of `...`.
expression_task <- function(code, environment) {
  FUN <- as.function(c(formals(function(...) NULL), list(code)), environment)
  function(i) FUN(0L)
}

# Checks each value against vapply()'s template, and gives it that type and shape.
conforming_task <- function(task, template, use_names) {
  force(task)
  type <- typeof(template)
  size <- length(template)
  numeric_types <- c("logical", "integer", "double", "complex")
  accepted <- union(numeric_types[seq_len(match(type, numeric_types, 0))], type)
  shape <- if (size != 1) dim(template)
  labels <- if (use_names && size != 1) template_labels(template) else function(value) NULL
  function(i) {
    value <- task(i)
    if (length(value) != size) stop("values must be length ", size, ", but it is ", length(value))
    if (!typeof(value) %in% accepted) {
      stop("values must be type '", type, "', but it is '", typeof(value), "'")
    }
    result <- as.vector(unclass(value), type)[seq_len(size)]
    if (is.null(shape)) {
      `names<-`(result, labels(value))
    } else {
      `dimnames<-`(`dim<-`(result, shape), labels(value))
    }
  }
}

# A function that gives a value's names or dimnames. The template's come first.
template_labels <- function(template) {
  own <- if (is.null(dim(template))) names else dimnames
  fixed <- own(template)
  function(value) if (is.null(fixed)) own(value) else fixed
}
