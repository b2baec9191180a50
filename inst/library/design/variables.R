# The variables of a model, and which of their observations count.

.plain_variable <- function(value) {
  if (is.factor(value)) {
    value
  } else if (.known(value) && is.character(value)) {
    # Its levels then stay known when the task decides which observations count.
    factor(value)
  } else {
    unclass(value)
  }
}

# The values of a formula's expressions, the response first. `columns` is what a dot stands for.
.model_variables <- function(formula, data, columns = names(data), response = TRUE) {
  code <- .formula_variables(.code(formula), columns)
  lapply(if (response) code else code[-1L], function(one) {
    .plain_variable(.evaluate(one, data, formula))
  })
}

# An argument that is looked up among the columns of the data first.
.in_data <- function(code, data) .evaluate(.code(code), data, code)

# The same for an argument of a model, for which R then looks where the formula was written. A thunk
# that has only the argument's `name` stands for a value that came without code.
.model_argument <- function(thunk, name, data, formula) {
  if (!.absent(thunk)) {
    .evaluate(.code(thunk), data, if (.symbol_name(.code(thunk)) == name) thunk else formula)
  }
}

.observations <- function(variable, rows) {
  if (is.matrix(variable)) variable[rows, , drop = FALSE] else variable[rows]
}

# The names that R gives to what it computes for each observation.
.observation_names <- function(data, response, rows) {
  own <- .attr(data, "row.names")
  own <- if (.type(own) == "character") own else if (!is.data.frame(data)) names(response)
  if (!.absent(own)) own[rows] else if (.known(rows)) as.character(rows) else .as(rows, "numeral")
}

declare(na.exclude, na.fail, na.pass, effects = "none")

# The name of the function that an argument `na.action` gives.
.action_name <- function(action) {
  name <- if (.absent(action)) "na.pass" else if (.type(action) == "closure") .name_of(action)
  name <- .either(name, action)
  if (!.known(name) || !name %in% c("na.omit", "na.exclude", "na.fail", "na.pass")) {
    .refuse("Only the `na.action` functions of R are supported.")
  }
  name
}

.default_action <- function(data) {
  # A data frame may name its own. What na.omit() leaves there is only a note.
  if (.type(.attr(data, "na.action")) %in% c("character", "closure")) {
    .refuse("A data frame can't have its own `na.action`.")
  }
  .action_name(.na_action())
}

# For the callers that leave out the observations that are not `complete`, as R does by default.
.apply_na_action <- function(data, complete) {
  action <- .default_action(data)
  if (action != "na.omit" && !all(complete)) {
    if (action == "na.fail") stop("missing values in object")
    .refuse_task("missing values need `options(na.action = \"na.omit\")`")
  }
}

# The `rows` that count among those that `subset` takes. `usable` says which of these they are.
.chosen_rows <- function(values, subset, action) {
  complete <- .complete_rows(values)
  rows <- seq_len(NROW(.field(values, 1L)))
  if (!.absent(subset)) rows <- rows[subset]
  usable <- if (.absent(subset)) complete else .is_true(.take(complete, rows))
  if (action == "na.pass" || .holds(usable)) {
    return(list(rows = rows, taken = rows, usable = NULL, omits = FALSE))
  }
  if (action == "na.fail") {
    if (!all(usable)) stop("missing values in object")
    return(list(rows = rows, taken = rows, usable = NULL, omits = FALSE))
  }
  list(rows = .keep(rows, usable), taken = rows, usable = usable, omits = !all(usable))
}

# A model frame has its variables under the names of their code.
.variable_values <- function(code, names, data, formula) {
  is_frame <- .type(data) == "list" && "terms" %in% names(.attributes(data))
  lapply(.unrolled(length(code)), function(k) {
    ready <- is_frame && names[[k]] %in% names(data)
    if (ready) data[[names[[k]]]] else .evaluate(code[[k]], data, formula)
  })
}

# The variables of a formula, without the observations that `subset` or an NA leaves out. `given`
# may have thunks for `subset`, `weights` and `offset`, and the name of an `na.action`. The
# expressions are those of `code`, if that is not the formula's own.
.model_data <- function(formula, data, given = list(), code = .code(formula)) {
  if (.type(data) != "list" && !.absent(data)) .refuse("`data` must be a data frame or a list.")
  expressions <- .formula_variables(code, names(data))
  labels <- .variable_names(expressions)
  whole <- .variable_values(expressions, labels, data, formula)
  variables <- lapply(whole, .plain_variable)
  extra <- function(name) .model_argument(given[[name]], name, data, formula)
  subset <- extra("subset")
  weights <- extra("weights")
  offset <- extra("offset")
  values <- c(variables, if (!.absent(weights)) list(weights), if (!.absent(offset)) list(offset))
  if (.size(values) == 0L) values <- list(logical(if (is.data.frame(data)) nrow(data) else 0L))
  action <- if (.absent(given$na.action)) .default_action(data) else given$na.action
  chosen <- .chosen_rows(values, subset, action)
  if (!.absent(subset) || !.absent(chosen$usable)) {
    variables <- lapply(variables, .observations, chosen$rows)
    weights <- weights[chosen$rows]
    offset <- offset[chosen$rows]
  }
  response <- if (.has_response(code)) .field(whole, 1L)
  row_names <- function(rows) .observation_names(data, response, rows)
  pads <- action == "na.exclude" && !.absent(chosen$usable)
  list(
    formula = formula, expressions = expressions, names = labels, whole = whole,
    variables = variables, weights = .bare(weights), offset = .bare(offset),
    offset_code = if (!.absent(offset)) given$offset, n = .size(chosen$rows), rows = chosen$rows,
    row_names = row_names(chosen$rows), omits = chosen$omits,
    padding = if (pads) list(usable = chosen$usable, row_names = row_names(chosen$taken))
  )
}

# A value for each observation, by name. With na.exclude(), those left out get `blank`.
.by_observation <- function(frame, values, blank = NA_real_) {
  padding <- frame$padding
  if (.absent(padding)) {
    return(.set(.bare(values), names = frame$row_names))
  }
  padded <- .select(padding$usable, .take(values, cumsum(padding$usable)), blank)
  .set(padded, names = padding$row_names)
}

declare(
  model.frame,
  effects = "calls", classes = "any", lazy = c("subset", "weights", "offset"), options = "na.action"
)
model.frame <- function(formula, data = NULL, subset, na.action, drop.unused.levels = FALSE,
                        weights, offset) {
  if (.type(formula) == "list") {
    if (nargs() > 1L) .refuse("A fit can't be given other data.")
    return(.frame_of_model(.state_of(formula)$frame$model, TRUE))
  }
  given <- list(
    subset = if (!missing(subset)) .thunk(subset), weights = if (!missing(weights)) .thunk(weights),
    offset = if (!missing(offset)) .thunk(offset),
    na.action = if (!missing(na.action)) .action_name(na.action)
  )
  model <- .model_data(.as_formula(formula, .global_scope()), data, given)
  .frame_of_model(model, drop.unused.levels)
}

.frame_of_model <- function(model, drop_levels) {
  columns <- lapply(.unrolled(length(model$names)), function(k) {
    value <- model$variables[[k]]
    whole <- model$whole[[k]]
    if (.type(whole) == "character") {
      as.character(value)
    } else if (is.factor(value)) {
      unused <- drop_levels && !.holds(tabulate(value, nlevels(value)) > 0L)
      if (unused) factor(value) else value
    } else {
      .set(value, names = NULL, class = oldClass(whole))
    }
  })
  columns <- .set(columns, names = model$names)
  if (!.absent(model$weights)) columns$`(weights)` <- model$weights
  if (!.absent(model$offset)) columns$`(offset)` <- model$offset
  if (.size(columns) == 0L || is.matrix(.field(columns, 1L))) {
    .refuse("The first variable of a model frame must be a vector.")
  }
  .set(.frame(columns), terms = .withheld("terms"), .state = list(model = model))
}

declare(model.response, effects = "none", classes = frames)
model.response <- function(data) {
  model <- .state_of(data)$model
  if (.has_response(.code(model$formula))) .set(data[[1L]], names = model$row_names)
}
