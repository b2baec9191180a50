# What functions ask about their arguments before they start.

declare(
  is.object, is.table, is.ts, is.recursive, is.call, is.language, is.name, is.symbol, is.expression,
  is.environment, is.pairlist, is.raw, isS4, data.class,
  effects = "none", classes = "any", dims = Inf
)
is.object <- function(x) !is.null(oldClass(x)) || .is_written_formula(x)
is.table <- function(x) inherits(x, "table")
is.ts <- function(x) inherits(x, "ts") && .size(x) > 0L
is.recursive <- function(x) is.list(x) || .type(x) == "closure"
is.call <- function(x) .is_written_formula(x)
is.language <- is.call
is.pairlist <- function(x) is.null(x)

# Only R has such objects, so it answers wherever the answer could be TRUE.
is.name <- function(x) FALSE
is.symbol <- is.name
is.expression <- is.name
is.environment <- function(x) .is_scope(x)
is.raw <- is.name
isS4 <- is.name

# One that the task's code makes is a closure: see design/formulas.R.
.is_written_formula <- function(x) {
  .type(x) == "closure" && .type(.code(x)) == "other" && .is_formula_code(.code(x))
}

data.class <- function(x) if (is.object(x) || is.array(x)) class(x)[[1L]] else mode(x)

declare(is, package = "methods", effects = "none", classes = "any", dims = Inf)
is <- function(object, class2) {
  if (missing(class2) || !.known(class2)) .refuse("The class must be the same in every task.")
  if (!is.character(class2) || length(class2) != 1L) stop("length(class2) == 1L is not TRUE")
  own <- class(object)
  class2 %in% own || .bare(.on_strings(own[[1L]], .extends, class2))
}

declare(
  isSymmetric,
  effects = "none", classes = numbers, dims = 2, like = "matrix", not_flags = "check.attributes"
)
isSymmetric <- function(object, tol = 100 * .Machine$double.eps, tol1 = 8 * tol,
                        check.attributes = TRUE) {
  if (!is.matrix(object)) stop("no applicable method for 'isSymmetric'")
  n <- .nrow(object)
  if (n != .ncol(object)) {
    return(FALSE)
  }
  alike <- function(x, y, tolerance) {
    isTRUE(all.equal(x, y, tolerance, check.attributes = check.attributes))
  }
  # The first and last two rows must pass on their own too.
  for (k in if (.size(tol1) > 0L && n > 1L) c(1L, 2L, n - 1L, n)) {
    if (!alike(.row(object, k), .col(object, k), tol1)) {
      return(FALSE)
    }
  }
  alike(object, t(object), tol)
}

declare(all.equal, effects = "none", classes = numbers, dims = Inf, like = "numeric")
# Where R would describe the differences this gives NA, which is as good for isTRUE().
.all_equal <- function(target, current, tolerance = sqrt(.Machine$double.eps), scale = NULL,
                       check.attributes = TRUE, check.names = TRUE) {
  if (!isTRUE(check.names) && !isFALSE(check.names)) .refuse_task("`check.names` must be a flag")
  if (!is.numeric(tolerance)) stop("'tolerance' should be numeric")
  if (.size(tolerance) != 1L) stop("length(tolerance) == 1L is not TRUE")
  if (!is.null(scale) && !(is.numeric(scale) && isTRUE(scale > 0))) {
    .refuse_task("`scale` must be one positive number")
  }
  alike <- .size(target) == .size(current) && mode(target) == mode(current) &&
    data.class(target) == data.class(current) &&
    (!check.attributes || .like_attributes(target, current, tolerance, check.names))
  if (.type(target) == "character" || .type(current) == "character") {
    return(.select(alike && identical(.bare(target), .bare(current)), TRUE, NA))
  }
  x <- .plain_numbers(target)
  y <- .plain_numbers(current)
  differs <- .is_true(x != y)
  error <- mean(abs(x - y)[differs])
  size <- if (is.null(scale)) mean(abs(x)[differs]) else scale
  if (!is.null(scale) || is.finite(size) && size > tolerance) error <- error / size
  close <- alike && all(is.na(x) == is.na(y)) && (!any(differs) || .is_true(error <= tolerance))
  .select(close, TRUE, NA)
}
all.equal <- .all_equal

.like_attributes <- function(target, current, tolerance, check_names) {
  alike <- (!check_names || identical(names(target), names(current))) &&
    identical(dim(target), dim(current)) && identical(dimnames(target), dimnames(current))
  for (key in .attribute_names(target, current)) {
    if (key %in% c("names", "dim", "dimnames")) next
    a <- .attr(target, key)
    b <- .attr(current, key)
    numbers <- .type(a) %in% c("integer", "double") && .type(b) %in% c("integer", "double")
    alike <- alike && if (numbers) isTRUE(all.equal(a, b, tolerance)) else identical(a, b)
  }
  alike
}

# The one of `choices` that `value` abbreviates. R also has those that are `unsupported`.
.choice <- function(value, choices, unsupported = NULL) {
  all <- c(choices, unsupported)
  value <- value[[1L]]
  at <- .abbreviated(value, all)
  if (is.na(at)) stop(if (.known(all)) .choices_message(all) else "'arg' should be one of them")
  if (at > length(choices)) .refuse_task("the choice \"", value, "\" is not supported")
  choices[[at]]
}

.abbreviated <- function(values, all) {
  if (.known(all) && .known(values)) {
    pmatch(values, all, duplicates.ok = TRUE)
  } else if (.known(all) && .is_label(values)) {
    .bare(.on_strings(values, pmatch, all, duplicates.ok = TRUE))
  } else {
    if (!all(values %in% all)) .refuse_task("choices that depend on the task can't be abbreviated")
    match(values, all)
  }
}

declare(match.arg, effects = "calls", lazy = "arg")
match.arg <- function(arg, choices, several.ok = FALSE) {
  if (missing(choices)) choices <- .default_of(arg)
  force(arg)
  if (.absent(arg) || !several.ok && identical(arg, choices)) {
    return(choices[[1L]])
  }
  if (.type(arg) != "character") stop("'arg' must be NULL or a character vector")
  if (!several.ok) {
    if (.size(arg) != 1L) stop("'arg' must be of length 1")
    return(.choice(arg, choices))
  }
  if (.size(arg) == 0L) stop("'arg' must be of length >= 1")
  at <- .abbreviated(arg, choices)
  if (all(is.na(at))) .choice(arg, choices)
  choices[at[!is.na(at)]]
}
