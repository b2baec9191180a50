# Functions that work on each group of observations.

.grouping <- function(index, n) {
  factors <- lapply(if (.type(index) == "list") index else list(index), as.factor)
  crossed <- .cross(factors)
  if (.size(crossed$cells) != n) stop("arguments must have same length")
  cells <- if (.known(crossed$cells)) crossed$cells else .cycle(crossed$cells, n)
  list(cells = cells, size = crossed$size, margins = lapply(factors, levels))
}

# The function of `x` and k that gives the observations of `x` in cell k. Where the cells are known,
# each group costs only its own size.
.group_reader <- function(cells, size) {
  if (!.known(cells) || !.known(size) || size > 1e6) {
    return(function(x, k) .observations_at(x, .is_true(cells == k)))
  }
  rows <- order(cells)
  counts <- tabulate(cells, size)
  starts <- cumsum(counts) - counts
  function(x, k) {
    count <- if (length(unique(counts)) == 1L) counts[[1L]] else .item(counts, k)
    .observations_at(x, .pick(rows, seq_len(count) + .item(starts, k)))
  }
}

.observations_at <- function(x, at) if (is.data.frame(x)) x[at, , drop = FALSE] else x[at]

declare(tapply, ave, effects = "calls", classes = c(vectors, frames), dims = Inf)
# Single values make a vector, and anything else a list.
tapply <- function(X, INDEX, FUN, ..., default = NA, simplify = TRUE) {
  if (missing(FUN) || .absent(FUN)) .refuse("It needs `FUN`.")
  if (is.data.frame(X)) .refuse("Use `by()` on a data frame.")
  FUN <- match.fun(FUN)
  .over_groups(X, .grouping(INDEX, .size(X)), function(part) FUN(part, ...), default, simplify)
}

.over_groups <- function(x, groups, f, default, simplify) {
  if (!.known(simplify) || !.is_single(default)) .refuse("`simplify` and `default` must be fixed.")
  members_of <- .group_reader(groups$cells, groups$size)
  values <- .cycle(default, groups$size)
  has_values <- FALSE
  results <- .set(list(), .extra = .count(groups$size))
  all_single <- TRUE
  # A stack can't hold a fit. The loop is then written out, and fills these fields.
  fields <- NULL
  for (k in .rounds(groups$size)) {
    members <- members_of(x, k)
    if (.known(k) && .holds(NROW(members) > 0L) || NROW(members) > 0L) {
      value <- f(members)
      if (.known(k) && .known(groups$size) && .type(value) == "list") {
        if (.absent(fields)) fields <- vector("list", groups$size)
        fields <- .set_field(fields, k, value)
      } else if (simplify && .type(value) != "list" && .holds(.size(value) == 1L)) {
        values <- .put(values, k, .at(value, 1L))
        has_values <- TRUE
      } else {
        results <- .with_open_element(results, k, value)
        all_single <- all_single & .size(value) == 1L
      }
    }
  }
  if (!.absent(fields)) {
    if (!.absent(.attr(results, ".items")) || has_values) .refuse(.unlike_elements())
    values <- fields
  } else if (!.absent(.attr(results, ".items"))) {
    if (simplify && all_single) .refuse_task("it must give a list in every task, or in none")
    values <- results
  }
  .set(.table_of(values, groups$margins), class = NULL)
}

add_classes(tables = c("by", "xtabs"))

# The call that R keeps in a result of the function `name`, which the user's code must call itself.
.call_to_record <- function(name, method = name) {
  call <- .recorded_call(.code(.users_call()), name, method)
  if (.absent(call)) .refuse("It must be called by its name, with its arguments spelled out.")
  call
}

declare(by, effects = "calls", classes = c(vectors, frames), dims = 2)
by <- function(data, INDICES, FUN, ..., simplify = TRUE) {
  FUN <- match.fun(FUN)
  call <- .call_to_record("by", if (is.data.frame(data)) "by.data.frame" else "by.default")
  title <- .argument_text(call, "INDICES")
  if (.is_matrix_column(data) && !is.data.frame(data)) {
    if (.ncol(data) < 2L) .refuse_task("by() needs a vector in place of a single column")
    # R calls its other method, which records its own code.
    title <- "INDICES"
    call <- .withheld("call")
    data <- as.data.frame(data)
  }
  if (.type(INDICES) != "list") INDICES <- .set(list(INDICES), names = title)
  groups <- .grouping(INDICES, NROW(data))
  results <- .over_groups(data, groups, function(part) FUN(part, ...), NA, simplify)
  .set(results, call = call, class = "by")
}

ave <- function(x, ..., FUN = mean) {
  FUN <- match.fun(FUN)
  if (.size(list(...)) == 0L) {
    x[] <- FUN(x)
    return(x)
  }
  if (is.data.frame(x)) .refuse("It needs a vector.")
  for (group in list(...)) {
    if (.type(group) != "list" && .size(group) != .size(x)) .refuse_task("the lengths must agree")
  }
  groups <- .grouping(list(...), .size(x))
  members_of <- .group_reader(groups$cells, groups$size)
  result <- x
  for (k in .positions(groups$size)) {
    members <- members_of(seq_along(x), k)
    # An empty group counts too, since its value may change the type.
    result[members] <- FUN(x[members])
  }
  result
}

declare(split, unsplit, effects = "none", classes = c(vectors, frames, "formula"), dims = 2)
split <- function(x, f, drop = FALSE, sep = ".") {
  if (is.null(x)) stop("first argument must be a vector")
  if (.is_formula(f) && is.data.frame(x)) {
    formula <- f
    f <- lapply(.formula_variables(.code(f), NULL), function(code) .evaluate(code, x, formula))
  }
  f <- .splitting_factor(f, drop, sep)
  n <- if (is.data.frame(x)) nrow(x) else length(x)
  if (.size(f) == 0L && n > 0L) stop("group length is 0 but data length > 0")
  .warn_if(n %% .pmax(.size(f), 1L) != 0L, "data length is not a multiple of split variable")
  members_of <- .group_reader(rep_len(as.integer(f), n), nlevels(f))
  group <- function(k) members_of(x, k)
  groups <- if (.known(levels(f)) && nlevels(f) <= 100L) {
    lapply(.unrolled(nlevels(f)), group)
  } else {
    .open_map(.size(levels(f)), group)
  }
  .set(groups, names = levels(f))
}

.splitting_factor <- function(f, drop, sep = ".") {
  if (.is_formula(f)) .refuse("Give the groups themselves, and not a formula.")
  if (.type(f) == "list") {
    return(interaction(f, drop = drop, sep = sep))
  }
  if (drop) factor(f) else as.factor(f)
}

unsplit <- function(value, f, drop = FALSE) {
  f <- .splitting_factor(f, drop)
  if (.type(value[[1L]]) == "list") .refuse("It needs a list of vectors.")
  x <- value[[1L]][rep(NA_integer_, length(f))]
  for (k in .indices(levels(f))) {
    x[which(as.integer(f) == k)] <- value[[(k - 1L) %% length(value) + 1L]]
  }
  x
}

declare(rowsum, effects = "none", classes = c(vectors, frames), dims = 2)
rowsum <- function(x, group, reorder = TRUE, na.rm = FALSE) {
  if (length(group) != NROW(x)) stop("incorrect length for 'group'")
  if (anyNA(group)) .refuse_task("rowsum() takes no missing group")
  if (!is.data.frame(x) && !is.numeric(x)) stop("'x' must be numeric")
  keys <- if (reorder) sort(unique(group)) else unique(group)
  members_of <- .group_reader(match(group, keys), length(keys))
  totals <- function(column) {
    sums <- .cycle(if (.type(column) == "double") 0 else 0L, .size(keys))
    for (k in .rounds(.size(keys))) {
      sums <- .put(sums, k, .as(sum(members_of(.numeric(column), k), na.rm = na.rm), .type(sums)))
    }
    .retag(sums, max(.tag(column), 2L))
  }
  if (is.data.frame(x)) {
    columns <- lapply(x, function(column) totals(.vector_column(column)))
    return(`row.names<-`(.frame(columns), as.character(keys)))
  }
  x <- as.matrix(x)
  sums <- .collect(.ncol(x), function(j) totals(.col(x, j)))
  .matrix(sums, .size(keys), .ncol(x), as.character(keys), colnames(x))
}

declare(
  aggregate,
  effects = "calls", classes = c(vectors, frames, "formula"), dims = 2, lazy = "..."
)
aggregate <- function(x, ...) {
  if (.is_series(x)) .refuse("It takes no time series.")
  if (.is_formula(x)) .aggregate_formula(x, ...) else .aggregate_columns(x, ...)
}

declare(.aggregate_formula, lazy = "subset")
.aggregate_formula <- function(x, data = NULL, FUN, ..., subset, na.action = "na.omit") {
  if (!.has_response(.code(x))) stop("argument 'x' must have both left and right hand sides")
  if (is.matrix(data)) data <- as.data.frame(data)
  given <- list(subset = if (!missing(subset)) .thunk(subset), na.action = .action_name(na.action))
  model <- .model_data(x, data, given, .aggregated_code(.code(x), names(data)))
  variables <- .set(lapply(model$whole, .rows_of, model$rows), names = model$names)
  response <- .field(variables, 1L)
  columns <- if (.is_matrix_column(response)) as.data.frame(response) else .frame(variables[1L])
  .aggregate_columns(columns, variables[-1L], FUN, ...)
}

.aggregate_columns <- function(x, by, FUN, ..., simplify = TRUE, drop = TRUE) {
  if (.is_formula(by)) .refuse("It needs a formula first, or a list of groups.")
  FUN <- match.fun(FUN)
  if (!isTRUE(simplify) || !isTRUE(drop)) .refuse("`simplify` and `drop` must be TRUE.")
  if (!is.data.frame(x)) x <- if (.is_matrix_column(x)) as.data.frame(x) else data.frame(x = x)
  if (.type(by) != "list") stop("'by' must be a list")
  by <- do.call(list, .fixed(by))
  if (nrow(x) == 0L) stop("no rows to aggregate")
  for (key in by) if (length(key) != nrow(x)) stop("arguments must have same length")
  cells <- if (.size(by) == 0L) rep(1L, nrow(x)) else .grouping(by, nrow(x))$cells
  present <- .distinct(cells)
  if (.size(present) == 0L) .refuse_task("every row has a missing group")
  members_of <- .group_reader(match(cells, present), length(present))
  summarised <- function(column) {
    one <- function(k) {
      value <- FUN(members_of(.vector_column(column), k), ...)
      if (.type(value) == "list") .refuse("The function must return a vector.")
      if (.is_one(.size(value))) unname(value) else value
    }
    values <- .collect(.size(present), one)
    if (.absent(.attr(values, "dim"))) values else t(values)
  }
  keys <- lapply(unname(by), function(key) unname(.rows_of(key, match(present, cells))))
  labels <- c(.key_names(names(by), length(by)), names(x))
  .frame(.set(c(keys, lapply(unname(as.list(x)), summarised)), names = labels))
}

declare(xtabs, effects = "calls", classes = c(frames, "formula"), lazy = "subset")
xtabs <- function(formula, data = NULL, subset) {
  formula <- .as_formula(formula, .global_scope())
  given <- list(subset = if (!missing(subset)) .thunk(subset), na.action = "na.omit")
  model <- .model_data(formula, data, given)
  variables <- .set(lapply(model$whole, .rows_of, model$rows), names = model$names)
  if (model$omits) .refuse_task("xtabs() takes no missing value")
  counts <- if (.has_response(.code(formula))) {
    values <- .vector_column(.field(variables, 1L))
    tapply(values, variables[-1L], sum, default = 0L)
  } else {
    table(variables)
  }
  .set(counts, class = c("xtabs", "table"), call = .call_to_record("xtabs"))
}
