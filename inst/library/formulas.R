# From a formula and its data to a design matrix.

.is_formula <- function(x) .type(x) == "closure" || .type(x) == "other"

# The values of a formula's expressions, the response first. `columns` is what a dot stands for.
.model_variables <- function(formula, data, columns = names(data), response = TRUE) {
  code <- .formula_variables(.code(formula), columns)
  lapply(if (response) code else code[-1L], function(one) {
    value <- .evaluate(one, data, formula)
    if (is.factor(value)) {
      value
    } else if (.known(value) && is.character(value)) {
      # Its levels then stay known when the task decides which observations count.
      factor(value)
    } else {
      unclass(value)
    }
  })
}

.observations <- function(variable, rows) {
  if (is.matrix(variable)) variable[rows, , drop = FALSE] else variable[rows]
}

# The levels that occur in a categorical variable, or NULL for a numeric one.
.model_levels <- function(variable) {
  if (.type(variable) == "logical") {
    return(c("FALSE", "TRUE"))
  }
  if (!is.factor(variable) && .type(variable) != "character") {
    return(NULL)
  }
  if (inherits(variable, "ordered") || !.absent(.attr(variable, "contrasts"))) {
    .refuse("Only treatment contrasts are supported.")
  }
  all_occur <- is.factor(variable) && .holds(tabulate(variable, nlevels(variable)) > 0L)
  if (all_occur) levels(variable) else levels(factor(variable))
}

# The columns that one variable stands for: their `data`, one after another, and their `labels`.
.variable_columns <- function(variable, label, levels, all_levels) {
  if (.absent(levels)) {
    width <- NCOL(variable)
    if (width > 1L) label <- .prefixed(label, .either(colnames(variable), seq_len(width)))
    return(list(data = .real(.numeric(variable)), labels = label))
  }
  if (.size(levels) < 2L) stop("contrasts can be applied only to factors with 2 or more levels")
  codes <- match(variable, levels)
  if (any(is.na(codes) & !is.na(variable))) stop("factor ", label, " has new levels")
  used <- if (all_levels) seq_along(levels) else seq_len(length(levels) - 1L) + 1L
  list(data = .real(.bare(outer(codes, used, "=="))), labels = .prefixed(label, levels[used]))
}

# The product of each column of `a` with each of `b`.
.interaction <- function(a, b, n) {
  if (!.known(a$labels) || !.known(b$labels)) {
    .refuse("The factors in an interaction need fixed levels. Use `factor(x, levels = )`.")
  }
  partners <- rep(seq_along(b$labels), each = length(a$labels))
  list(
    data = rep(a$data, length(b$labels)) * as.vector(matrix(b$data, n)[, partners, drop = FALSE]),
    labels = paste(a$labels, b$labels[partners], sep = ":")
  )
}

# The design matrix `x`, and for each of its columns the number of its term. It stays known if the
# variables are, since R can compute ahead all the functions that make it.
.design <- function(layout, variables, levels, n) {
  data <- if (layout$intercept) rep(1, n)
  labels <- if (layout$intercept) "(Intercept)"
  assign <- if (layout$intercept) 0L
  for (number in .unrolled(length(layout$terms))) {
    term <- layout$terms[[number]]
    block <- NULL
    for (k in .unrolled(length(term$variables))) {
      at <- term$variables[[k]]
      columns <- .variable_columns(
        variables[[at]], layout$variables[[at]], levels[[at]], term$all_levels[[k]]
      )
      block <- if (k == 1L) columns else .interaction(block, columns, n)
    }
    data <- c(data, block$data)
    labels <- c(labels, block$labels)
    assign <- c(assign, rep(number, length(block$labels)))
  }
  list(x = matrix(data, n, length(labels), dimnames = list(NULL, labels)), assign = assign)
}

# The names that R gives to what it computes for each observation.
.observation_names <- function(data, response, rows) {
  own <- .attr(data, "row.names")
  own <- if (.type(own) == "character") own else if (!is.data.frame(data)) names(response)
  if (!.absent(own)) own[rows] else if (.known(rows)) as.character(rows) else .as(rows, "numeral")
}

# The library leaves out the observations that are not `complete`, as R does by default.
.apply_na_action <- function(data, complete) {
  action <- .na_action()
  # A data frame may name its own. What na.omit() leaves there is only a note.
  if (action == "" || .type(.attr(data, "na.action")) %in% c("character", "closure")) {
    .refuse("Only the `na.action` functions of R are supported, in `options()`.")
  }
  if (action != "na.omit" && !all(complete)) {
    if (action == "na.fail") stop("missing values in object")
    .refuse_task("missing values need `options(na.action = \"na.omit\")`")
  }
}

# What a model is fitted to, without the observations that `subset` or an NA leaves out.
.model_frame <- function(formula, data, subset, weights) {
  if (!.is_formula(formula)) .refuse("It needs a formula.")
  variables <- .model_variables(formula, data)
  response <- .field(variables, 1L)
  if (NCOL(response) != 1L) .refuse("The response must be one vector.")
  complete <- .complete_rows(c(variables, if (!.absent(weights)) list(weights)))
  rows <- seq_along(response)
  all_complete <- .holds(complete)
  omits <- FALSE
  if (!.absent(subset) || !all_complete) {
    if (!.absent(subset)) rows <- rows[subset]
    usable <- .is_true(.take(complete, rows))
    omits <- !(all_complete && .holds(usable)) && !all(usable)
    rows <- .keep(rows, usable)
    variables <- lapply(variables, .observations, rows)
    weights <- weights[rows]
  }
  .apply_na_action(data, !omits)
  if (.size(rows) == 0L) stop("0 (non-NA) cases")
  levels <- c(list(NULL), lapply(variables[-1L], .model_levels))
  categorical <- unlist(lapply(levels, function(x) !.absent(x)))
  layout <- .formula_layout(.code(formula), names(data), categorical)
  if (any(categorical) && !layout$treatment) .refuse("Only treatment contrasts are supported.")
  design <- .design(layout, variables, levels, .size(rows))
  list(
    y = .field(variables, 1L), x = design$x, assign = design$assign, weights = .bare(weights),
    row_names = .observation_names(data, response, rows),
    formula = formula, columns = names(data), layout = layout, levels = levels,
    omits = omits, has_factors = any(categorical), has_predictors = length(variables) > 1L
  )
}

# The design matrix of a fitted model for other data.
.new_design <- function(frame, newdata) {
  variables <- .model_variables(frame$formula, newdata, frame$columns, response = FALSE)
  for (variable in variables) {
    # poly() and scale() would have to remember the data of the fit.
    if (!.absent(.attr(variable, "dim"))) .refuse("Terms that are matrices can't take new data.")
  }
  n <- if (.size(variables) == 0L) nrow(newdata) else .size(.complete_rows(variables))
  .design(frame$layout, c(list(NULL), variables), frame$levels, n)$x
}

declare(I, effects = "none", classes = "any", dims = Inf)
I <- function(x) {
  if (is.null(x)) stop("attempt to set an attribute on NULL")
  .set(x, class = unique(c("AsIs", oldClass(x))))
}
