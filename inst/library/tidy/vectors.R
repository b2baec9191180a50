# dplyr's functions of vectors.

declare(
  `dplyr::if_else`, `dplyr::between`, `dplyr::desc`, `dplyr::n_distinct`, `dplyr::lag`,
  `dplyr::lead`, `dplyr::first`, `dplyr::last`,
  package = "dplyr", effects = "none", classes = factors
)

# Values to choose among, of one type. Releases from 1.1.0 on widen numbers, and take NA for any.
.choosable <- function(values) {
  first <- .field(values, 1L)
  for (value in values) {
    if (!.absent(names(.tidy_column(value)))) .refuse("Use `unname()` on the values.")
    is_blank <- function(x) .type(x) == "logical" && .proven(is.na(x))
    widens <- .type(value) != "character" && .type(first) != "character" ||
      is_blank(value) || is_blank(first)
    if (is.factor(value)) .refuse("Use strings in place of factors.")
    if (!(widens && .is_recent_dplyr()) && .tag(value) != .tag(first)) {
      .refuse_task("the values must have one type")
    }
    if (is_blank(first)) first <- value
  }
  .alike(values)
}

.tidy_condition <- function(test) {
  if (.is_recent_dplyr() && !.absent(names(test))) .refuse("Use `unname()` on the condition.")
  if (!is.logical(.tidy_column(test))) .refuse_task("a condition must be logical")
  .bare(test)
}

`dplyr::if_else` <- function(condition, true, false, missing = NULL) {
  test <- .tidy_condition(condition)
  values <- .choosable(if (.absent(missing)) list(true, false) else list(true, false, missing))
  values <- lapply(values, .recycled_column, length(test))
  chosen <- .select(test, values[[1L]], values[[2L]])
  chosen <- .select(is.na(test), if (.absent(missing)) NA else values[[3L]], chosen)
  .retag(chosen, do.call(max, lapply(values, function(value) .tag(value))))
}

declare(`dplyr::case_when`, package = "dplyr", effects = "calls", classes = "formula")
`dplyr::case_when` <- function(..., .default = NULL) {
  if (!.absent(.default) && !.is_recent_dplyr()) .refuse("This dplyr has no `.default`.")
  tests <- values <- list()
  n <- 1L
  for (case in list(...)) {
    if (.absent(case)) next
    is_code <- .type(case) == "other" || .type(case) == "closure" && !.known(case)
    sides <- if (is_code && .name_of(case) == "") .formula_sides(.code(case))
    if (.absent(sides) || .injects_code(.code(case))) .refuse("It needs formulas with two sides.")
    test <- .tidy_condition(.evaluate(sides[[1L]], NULL, case))
    value <- .evaluate(sides[[2L]], NULL, case)
    tests <- .append_field(tests, test)
    values <- .append_field(values, value)
    n <- .common_size(.common_size(n, length(test)), length(value))
  }
  if (length(tests) == 0L) .refuse("It needs a case.")
  values <- .choosable(if (.absent(.default)) values else .append_field(values, .default))
  chosen <- if (.absent(.default)) NA else .recycled_column(values[[length(values)]], n)
  for (k in rev(.unrolled(length(tests)))) {
    holds <- .is_true(.recycled_column(tests[[k]], n))
    chosen <- .select(holds, .recycled_column(values[[k]], n), chosen)
  }
  .retag(chosen, do.call(max, lapply(values, function(value) .tag(value))))
}

`dplyr::between` <- function(x, left, right) {
  if (.size(left) != 1L || .size(right) != 1L || is.na(left) || is.na(right)) {
    .refuse_task("`left` and `right` must be single numbers")
  }
  x <- .numeric(if (.is_recent_dplyr() && !.absent(names(x))) .refuse("Use `unname()`.") else x)
  x >= .numeric(left) & x <= .numeric(right)
}

declare(`dplyr::near`, package = "dplyr", effects = "none", classes = numbers, dims = 2)
`dplyr::near` <- function(x, y, tol = sqrt(.Machine$double.eps)) abs(x - y) < tol

declare(`dplyr::cummean`, package = "dplyr", effects = "none")
`dplyr::cummean` <- function(x) cumsum(.real(.numeric(x))) / seq_along(x)

`dplyr::desc` <- function(x) {
  if (is.factor(x) || !is.numeric(x)) .refuse("Outside `arrange()` it needs numbers.")
  -x
}

declare(`dplyr::row_number`, package = "dplyr", effects = "calls", classes = factors)
`dplyr::row_number` <- function(x) {
  if (missing(x)) `dplyr::n`()
  if (!.absent(names(x))) .refuse("Use `unname()`.")
  key <- .order_code(x, FALSE)
  k <- seq_along(key)
  .select(is.na(key), NA_integer_, .scatter(k, order(key), k))
}

`dplyr::n_distinct` <- function(..., na.rm = FALSE) {
  if (length(list(...)) != 1L) .refuse("It takes one vector.")
  x <- .tidy_column(..1)
  length(unique(if (na.rm) x[!is.na(x)] else x))
}

`dplyr::lag` <- function(x, n = 1L, default = NA) .lagged(x, n, -1L, default)
`dplyr::lead` <- function(x, n = 1L, default = NA) .lagged(x, n, 1L, default)

.lagged <- function(x, n, direction, default) {
  if (!.absent(names(.tidy_column(x)))) .refuse("Use `unname()`.")
  if (!is.numeric(n) || .size(n) != 1L || !isTRUE(n >= 0L && n == trunc(n) && n < 2^30)) {
    .refuse_task("`n` must be a whole number, and not negative")
  }
  at <- seq_along(x) + direction * as.integer(n)
  values <- .take(.bare(x), at)
  if (.absent(default) || .known(default) && identical(default, NA)) {
    return(.like_factor(values, x))
  }
  is_double <- is.double(x) && is.numeric(default)
  if (is.factor(x) || .size(default) != 1L || .tag(default) != .tag(x) && !is_double) {
    .refuse_task("`default` must be one value of the type of `x`")
  }
  .retag(.select(at >= 1L & at <= length(x), values, .bare(default)), .tag(x))
}

`dplyr::first` <- function(x) .end_of(x, 1L)
`dplyr::last` <- function(x) .end_of(x, length(x))

.end_of <- function(x, at) .like_factor(.take(.bare(.tidy_column(x)), at), x)
