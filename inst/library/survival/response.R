# The variables of a model of survival: its response, and the groups that its formula makes.

# Events may be coded as FALSE and TRUE, as 0 and 1, or as 1 and 2.
.event_status <- function(event) {
  if (is.factor(event)) .refuse("Several kinds of event are not supported.")
  if (!is.logical(event) && !is.numeric(event)) {
    stop("Invalid status value, must be logical or numeric")
  }
  status <- .real(.numeric(event))
  if (.holds(is.na(status) | status == 0 | status == 1)) {
    return(status)
  }
  .valid_status(status - (max(status, 0, na.rm = TRUE) == 2), 0:1)
}

.valid_status <- function(status, codes, message = "Invalid status value, converted to NA") {
  if (!all(is.na(status) | status %in% codes)) warning(message)
  .select(status %in% codes, status, NA_real_)
}

.surv_times <- function(x, n, what, mismatch) {
  if (!is.numeric(x)) stop(what, " is not numeric")
  if (.size(x) != n) stop(mismatch, " are different lengths")
  .cycle(.real(.numeric(x)), n)
}

.counting_columns <- function(start, stop, event) {
  n <- .size(start)
  stop <- .surv_times(stop, n, "Stop time", "Start and stop")
  if (.size(event) != n) stop("Start and event are different lengths")
  empty <- .is_true(start >= stop)
  if (any(empty)) warning("Stop time must be > start time, NA created")
  list(start = .select(empty, NA_real_, start), stop = stop, status = .event_status(event))
}

# The status is 0 for censoring on the right, 1 for an event, 2 for censoring on the left, and 3
# for an interval. Without an `event`, an end that is not finite tells.
.interval_columns <- function(from, to, event) {
  n <- .size(from)
  to <- .surv_times(to, n, "Time2", "time and time2")
  if (.absent(event)) {
    bounded <- .select(is.finite(to), .select(.is_true(from == to), 1, 3), 0)
    status <- .select(is.finite(from), bounded, .select(is.finite(to), 2, NA_real_))
    from <- .select(is.finite(from), from, .select(is.finite(to), to, NA_real_))
  } else {
    status <- .surv_times(event, n, "Status", "Time and status")
    status <- .valid_status(status, 0:3, "Status must be 0, 1, 2 or 3; converted to NA")
  }
  backwards <- .is_true(status == 3 & from > to)
  if (any(backwards)) warning("Invalid interval: start > stop, NA created")
  status <- .select(backwards, NA_real_, status)
  list(time1 = from, time2 = .select(.is_true(status == 3), to, 1), status = status)
}

declare(Surv, package = "survival", effects = "none", classes = c(factors, "AsIs"))
Surv <- function(time, time2 = NULL, event = NULL, type = NULL) {
  both <- !.absent(time2) && !.absent(event)
  second <- .either(time2, event)
  types <- c("right", "left", "interval", "counting", "interval2")
  type <- .choice(.either(type, if (both) "counting" else "right"), types, "mstate")
  if (!.known(type)) .refuse("`type` must be the same in every task.")
  if (both != type %in% c("interval", "counting") || type != "right" && .absent(second)) {
    stop("Wrong number of args for this type of survival data")
  }
  n <- .size(time)
  first <- .surv_times(time, n, "Time variable", "")
  if (type %in% c("right", "left") && !.absent(second) && .size(second) != n) {
    stop("Time and status are different lengths")
  }
  columns <- switch(type,
    counting = .counting_columns(first, time2, event),
    interval = .interval_columns(first, time2, event),
    interval2 = .interval_columns(first, second, NULL),
    list(time = first, status = .cycle(.event_status(.either(second, TRUE)), n))
  )
  marked <- length(c(.attributes(time), .attributes(time2), .attributes(event))) > 0L
  .set(
    .matrix(do.call(.join, unname(columns)), n, length(columns), NULL, names(columns)),
    type = if (type == "interval2") "interval" else type,
    inputAttributes = if (marked) .withheld("inputAttributes"), class = "Surv"
  )
}

add_classes(objects = "Surv")
declare(`[.Surv`, length.Surv, is.na.Surv, effects = "none", classes = c(numbers, "Surv"), dims = 2)
`[.Surv` <- function(x, i, j, drop = TRUE) {
  cells <- .matrix(x, .nrow(x), .ncol(x), rownames(unclass(x)), colnames(unclass(x)))
  if (!missing(j)) {
    return(if (missing(i)) cells[, j, drop = drop] else cells[i, j, drop = drop])
  }
  if (missing(i)) {
    return(x)
  }
  .add_attributes(cells[i, , drop = FALSE], x, "dim", "dimnames")
}
length.Surv <- function(x) .count(.nrow(x))
is.na.Surv <- function(x) .bare(rowSums(is.na(unclass(x))) > 0)

# The type of the response of the `model` data.
.censoring_of <- function(model) {
  response <- .field(model$whole, 1L)
  if (!inherits(response, "Surv")) stop("Response must be a survival object")
  type <- .attr(response, "type")
  if (!.known(type)) .refuse("The type of censoring must be the same in every task.")
  type
}

# The formula's `code`, the `model` data as design/variables.R makes it, and the `censoring`.
.survival_data <- function(formula, data, given, if_empty) {
  formula <- .as_formula(formula, .global_scope())
  code <- .formula_code(.code(formula), names(data))
  if (!.has_response(code)) .refuse("The formula needs a response.")
  model <- .model_data(formula, data, given, code)
  if (model$n == 0L) stop(if_empty)
  list(code = code, model = model, censoring = .censoring_of(model))
}

# The variables on the right of a formula that only lists them, under their names.
.listed_variables <- function(given) {
  form <- .listing_form(given$code)
  if (form$crosses) stop("Interaction terms are not valid for this function")
  if (!form$plain || "cluster" %in% .callees(given$model$expressions)) {
    .refuse("The formula can only list the variables that make the groups.")
  }
  setNames(given$model$variables[-1L], given$model$names[-1L])
}

# Each element's place among the levels that `x` may have, and those `levels` if they are known.
.possible_levels <- function(x) {
  if (!.absent(dim(x))) .refuse("A matrix can't make groups.")
  if (!.known(x) && .type(x) == "logical") {
    return(list(codes = .bare(x) + 1L, size = 2L, levels = c("FALSE", "TRUE")))
  }
  if (!.known(x) && is.numeric(x) && .holds(is.na(x) | x == trunc(x) & x >= 0 & x <= 9)) {
    return(list(codes = as.integer(x) + 1L, size = 10L, levels = as.character(0:9)))
  }
  x <- as.factor(x)
  list(codes = as.integer(x), size = nlevels(x), levels = levels(x))
}

# The combinations of the `variables` that occur: their `count`, each observation's `codes`, and
# the `labels`, which are NULL where a task can't spell them.
.groups_of <- function(variables, names = NULL, short = FALSE) {
  parts <- lapply(variables, .possible_levels)
  cells <- size <- 1L
  for (part in parts) {
    cells <- (cells - 1L) * part$size + part$codes
    size <- size * part$size
  }
  occurs <- tabulate(cells, size) > 0L
  levels <- lapply(parts, function(part) part$levels)
  labels <- if (!.absent(names)) .group_labels(levels, names, short)
  list(
    codes = .pick(cumsum(occurs), cells), count = sum(occurs),
    labels = if (!.absent(labels)) labels[occurs]
  )
}

.group_labels <- function(levels, names, short) {
  first <- .field(levels, 1L)
  if (all(unlist(lapply(levels, .known)))) {
    .combination_labels(do.call(list, levels), names, short)
  } else if (length(levels) > 1L) {
    NULL
  } else if (short) {
    first
  } else if (.is_label(first)) {
    .prefixed(paste0(names, "="), first)
  } else if (.holds(.codes(first) %in% 0:999)) {
    .take(paste0(names, "=", 0:999), .codes(first) + 1L)
  }
}

# A field that shows the labels of groups.
.if_labelled <- function(groups, name, value) if (.absent(groups$labels)) .withheld(name) else value

declare(strata, cluster, package = "survival", effects = "calls", classes = vectors)
strata <- function(..., na.group, shortlabel = NULL, sep) {
  if (!missing(na.group) || !missing(sep)) .refuse("`na.group` and `sep` are not supported.")
  variables <- unname(list(...))
  for (x in variables) {
    if (.type(x) == "list") .refuse("Give each variable as an argument of its own.")
    if (.size(x) != .size(.field(variables, 1L))) stop("all arguments must be the same length")
  }
  shown <- .strata_names(.code(.users_call()), length(variables))
  if (.absent(shown) || !.known(shortlabel)) .refuse("The call must spell out its arguments.")
  worded <- all(unlist(lapply(variables, function(x) is.factor(x) || .type(x) == "character")))
  groups <- .groups_of(variables, shown$names, .either(shortlabel, worded && !shown$chose))
  parts <- list(
    groups$codes,
    levels = .if_labelled(groups, "levels", groups$labels), class = "factor"
  )
  do.call(if (.known(groups$codes) && .known(groups$labels)) structure else .set, parts)
}

cluster <- function(x) x

# The strata that some terms make together, as codes that need not all occur. NULL for no terms.
.stratum_codes <- function(terms) {
  if (length(terms) == 1L) {
    .bare(.field(terms, 1L))
  } else if (length(terms) > 1L) {
    .groups_of(terms)$codes
  }
}
