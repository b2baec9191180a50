# What an elementwise operation keeps of its operands' attributes. See ?Arithmetic and ?Comparison.

# The compiler calls this after the operation called `name`, if an operand has attributes.
.with_operand_attributes <- function(name, result, x, y = NULL, ...) {
  rule <- .attribute_rule(name)
  if (rule %in% c("first", "first of two")) {
    return(.like_first_as_long(result, list(x, y, ...), rule == "first of two"))
  }
  if (rule != "shape") .check_times(x, y, .size(result))
  result <- .inherit_attributes(result, x, y, rule != "times")
  if (rule == "all" || name == "!" && .type(x) == "logical") {
    .inherit_others(.inherit_others(result, x), y)
  } else if (rule == "times" && name != "!") {
    .like_series(.like_series(result, y), x)
  } else {
    result
  }
}

# Whether `x` has n elements. One value is expected to be recycled, and a vector not to be.
.has_length <- function(x, n) {
  if (.is_single(x)) .is_one(n) else .holds(.size(x) == n) || .size(x) == n
}

# An empty result gets attributes only from the first operand, and only if there are two.
.like_first_as_long <- function(result, operands, of_two = FALSE) {
  marked <- FALSE
  for (x in operands) marked <- marked || .size(.attributes(x)) > 0L
  if (!marked) {
    return(result)
  }
  if (!.holds(.size(result) > 0L) && .size(result) == 0L) {
    first <- .field(operands, 1L)
    return(if (of_two && .size(first) == 0L) .copy_attributes(result, first) else result)
  }
  for (x in operands) {
    if (.has_length(x, .size(result))) {
      return(.copy_attributes(result, x))
    }
  }
  result
}

# The length of an elementwise function of all the `operands`.
.recycled_size <- function(operands) {
  total <- 0
  for (x in operands) total <- total + .numeric(x)
  .size(total)
}

# An operand passes its attribute on only to a result of its own length.
.attribute_for <- function(x, name, n) {
  value <- .attr(x, name)
  if (!.absent(value) && .size(x) == n) value
}

# With `recycles`, an array of one element may go with a longer vector.
.array_attribute <- function(x, name, n, recycles) {
  value <- .attr(x, name)
  if (.absent(value) || .assume(.size(x) == n)) {
    value
  } else {
    if (!is.null(value) && .size(x) != n && !(recycles && .size(x) == 1L) && n != 0L) {
      .stop_for_dims(.size(x), n)
    }
    .attribute_for(x, name, n)
  }
}

# Names and dimensions, which every operation keeps.
.inherit_attributes <- function(result, x, y = NULL, recycles = TRUE) {
  n <- .size(result)
  shapes <- list(.attr(x, "dim"), .attr(y, "dim"))
  if (!is.null(shapes[[1L]]) && !is.null(shapes[[2L]]) && !identical(shapes[[1L]], shapes[[2L]])) {
    stop("non-conformable arrays")
  }
  either <- function(get, name, ...) .either(get(x, name, n, ...), get(y, name, n, ...))
  .set(result,
    dim = either(.array_attribute, "dim", recycles),
    dimnames = either(.array_attribute, "dimnames", recycles),
    names = if (is.null(shapes[[1L]]) && is.null(shapes[[2L]])) either(.attribute_for, "names")
  )
}

.inherit_others <- function(result, x) {
  has_others <- .size(.other_attributes(x)) > 0L
  if (has_others && .has_length(x, .size(result))) .with_others(result, x) else result
}

# An operation on a data frame works column by column. A vector or matrix is spread over the cells.
.operate_on_frames <- function(name, operation, x, y) {
  model <- if (is.data.frame(x)) x else y
  rows <- .extent(nrow(model))
  column <- function(operand, k) {
    if (is.data.frame(operand)) {
      if (any(dim(operand) != dim(model))) {
        stop(sQuote(name), " only defined for equally-sized data frames")
      }
      return(.vector_column(.field(operand, k)))
    }
    if (.type(operand) == "list" || is.factor(operand)) .refuse("It needs numbers or a data frame.")
    if (.size(operand) == 0L) .refuse_task("the vector that goes with a data frame is empty")
    if (rows == 0L && .size(operand) > 1L) .refuse_task("the data frame has no rows")
    .at(.cycle(operand, rows * .size(model)), .positions(rows) + (k - 1L) * rows)
  }
  columns <- lapply(.unrolled(.size(model)), function(k) {
    if (missing(y)) operation(column(x, k)) else operation(column(x, k), column(y, k))
  })
  result <- .frame(.set(columns, names = names(model)), if (missing(y)) model)
  result <- .with_row_names(result, .row_names(model))
  if (.attribute_rule(name) == "all") result else as.matrix(result)
}
