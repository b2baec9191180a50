# From a formula and its data to a design matrix. A fitting function starts with .model_frame(), as
# lm() does, and gives it thunks of its arguments `subset`, `weights` and `offset`.
#
# It declares those thunks `lazy`, and `options = c("contrasts", "na.action")`. The frame has:
#
#   y, response_class   the response, which may be a matrix, and the class that it had
#   x, assign           the design, with column names, and the number of each column's term
#   weights, offset     vectors or NULL. The offset is the sum of the formula's and the argument's.
#   n, row_names        of the observations that count. `omits` says whether an NA left one out.
#   layout              the terms' `labels`, and whether there is an `intercept`
#   specials            the values of the terms that were set aside, named by their code
#
# `specials` names the functions whose terms are set aside, such as "strata". With `baseline`, the
# model has no intercept, but its factors are coded as if it had. .new_design() gives `x` and
# `offset` for new data, and .by_observation() names and pads a result as R does. A fit whose
# `.state` has the `frame`, and `call = .fitting_call("package::function")`, works with formula(),
# model.matrix() and update().
#
# What is the same in every task stays known, since R can compute ahead all that makes the design.

# The columns that one variable stands for: their `data`, one after another, and their `labels`.
.variable_columns <- function(variable, label, coding, all_levels) {
  if (.absent(coding)) {
    width <- NCOL(variable)
    if (width > 1L) label <- .prefixed(label, .either(colnames(variable), seq_len(width)))
    return(list(data = .real(.numeric(variable)), labels = label))
  }
  if (.size(coding$levels) < 2L) {
    stop("contrasts can be applied only to factors with 2 or more levels")
  }
  same <- is.factor(variable) && .known(levels(variable)) && .known(coding$levels) &&
    identical(levels(variable), coding$levels)
  codes <- if (same) as.integer(variable) else match(variable, coding$levels)
  if (!same && any(is.na(codes) & !is.na(variable))) stop("factor ", label, " has new levels")
  columns <- .contrast_columns(codes, coding, all_levels)
  ends <- columns$labels
  labels <- if (.is_label(ends)) paste0(label, ends) else .prefixed(label, ends)
  list(data = columns$data, labels = labels)
}

# The product of each column of `a` with each of `b`.
.interaction <- function(a, b, n) {
  partners <- rep(seq_along(b$labels), each = length(a$labels))
  list(
    data = rep(a$data, length(b$labels)) * as.vector(matrix(b$data, n)[, partners, drop = FALSE]),
    labels = paste(rep(a$labels, length(b$labels)), b$labels[partners], sep = ":")
  )
}

# The design matrix `x`, for each of its columns the number of its term, and the formula's offset.
.design <- function(layout, variables, codings, n) {
  data <- rep(1, if (layout$intercept) n else 0L)
  labels <- if (layout$intercept) "(Intercept)"
  assign <- rep(0L, layout$intercept)
  for (number in .unrolled(length(layout$terms))) {
    term <- layout$terms[[number]]
    block <- NULL
    for (k in .unrolled(length(term$variables))) {
      at <- term$variables[[k]]
      columns <- .variable_columns(
        variables[[at]], term$labels[[k]], codings[[at]], term$all_levels[[k]]
      )
      block <- if (k == 1L) columns else .interaction(block, columns, n)
    }
    data <- c(if (number > 1L || layout$intercept) data, block$data)
    labels <- c(labels, block$labels)
    assign <- c(assign, rep(number, length(block$labels)))
  }
  offset <- NULL
  for (at in layout$offsets) offset <- .offset_sum(offset, variables[[at]])
  x <- matrix(data, n, length(labels), dimnames = list(NULL, labels))
  list(x = x, assign = assign, offset = offset)
}

.offset_sum <- function(a, b) {
  if (.absent(b)) a else if (.absent(a)) .real(.numeric(b)) else a + .numeric(b)
}

# The design of the formula `code`, whose variables are among those of the `model` data.
.design_for <- function(model, code, contrasts = NULL, specials = NULL, baseline = FALSE,
                        drop = TRUE) {
  categorical <- as.logical(unlist(lapply(model$variables, function(x) {
    is.factor(x) || .type(x) %in% c("logical", "character")
  })))
  layout <- .formula_layout(code, model$names, categorical, specials, baseline)
  if (layout$repeats_response) .refuse("The response can't be a term too.")
  if (layout$crosses_special) .refuse("A special term can't be part of an interaction.")
  if (!.absent(contrasts) && (.type(contrasts) != "list" || is.null(names(contrasts)))) {
    .refuse("`contrasts` must be a named list.")
  }
  codings <- lapply(.unrolled(length(model$names)), function(k) {
    if (k %in% layout$used) {
      .coding(model$variables[[k]], model$whole[[k]], contrasts[[model$names[[k]]]], drop)
    }
  })
  design <- .design(layout, model$variables, codings, model$n)
  list(
    x = design$x, assign = design$assign, offset = design$offset, layout = layout,
    codings = codings, has_factors = any(categorical[layout$used])
  )
}

.model_frame <- function(formula, data, given = list(), specials = NULL, baseline = FALSE) {
  formula <- .as_formula(formula, .global_scope())
  code <- .formula_code(.code(formula), names(data))
  if (!.has_response(code)) .refuse("The formula needs a response.")
  model <- .model_data(formula, data, given)
  if (model$n == 0L) stop("0 (non-NA) cases")
  .frame_from(model, code, .design_for(model, code, given$contrasts, specials, baseline))
}

.frame_from <- function(model, code, design) {
  specials <- design$layout$specials
  list(
    y = .field(model$variables, 1L), response_class = oldClass(.field(model$whole, 1L)),
    x = design$x, assign = design$assign, weights = model$weights,
    offset = .offset_sum(design$offset, model$offset), n = model$n, row_names = model$row_names,
    omits = model$omits, padding = model$padding, layout = design$layout, codings = design$codings,
    specials = setNames(model$variables[specials], model$names[specials]),
    has_factors = design$has_factors, has_predictors = length(model$names) > 1L,
    formula = model$formula, code = code, model = model
  )
}

# A variable of a fitted model for other data.
.new_variable <- function(model, k, newdata) {
  whole <- model$whole[[k]]
  learnt <- list(
    coefs = .attr(whole, "coefs"), center = .attr(whole, "scaled:center"),
    scale = .attr(whole, "scaled:scale")
  )
  code <- .prediction_code(
    model$expressions[[k]], if (.known(whole)) whole, if (!.known(whole)) names(.attributes(whole))
  )
  value <- .evaluate(code, c(as.list(newdata), list(.learnt = learnt)), model$formula)
  kind <- function(x) {
    if (is.factor(x) || .type(x) == "character") "factor" else if (is.logical(x)) "logical" else ""
  }
  if (kind(value) != kind(whole)) {
    stop("variable '", model$names[[k]], "' was fitted with another type than was supplied")
  }
  .plain_variable(value)
}

# The variables at the positions `wanted` for other data, with NULL for the rest, and their length.
.new_variables <- function(model, wanted, newdata) {
  if (.type(newdata) != "list") .refuse("`newdata` must be a data frame or a list.")
  variables <- lapply(.unrolled(length(model$names)), function(k) {
    if (k %in% wanted) .new_variable(model, k, newdata)
  })
  n <- if (length(wanted) == 0L) nrow(newdata) else .size(.complete_rows(variables[wanted]))
  list(variables = variables, n = n, row_names = .observation_names(newdata, NULL, seq_len(n)))
}

# The design `x`, the `offset` and the `row_names` of a fitted model for other data.
.new_design <- function(frame, newdata) {
  new <- .new_variables(frame$model, c(frame$layout$used, unlist(frame$layout$offsets)), newdata)
  design <- .design(frame$layout, new$variables, frame$codings, new$n)
  argument <- .model_argument(frame$model$offset_code, "offset", newdata, frame$formula)
  if (!.absent(argument) && .size(argument) != new$n) .refuse_task("the offset has another length")
  list(x = design$x, offset = .offset_sum(design$offset, argument), row_names = new$row_names)
}

declare(model.matrix, effects = "calls", classes = "any", options = c("contrasts", "na.action"))
model.matrix <- function(object, data = NULL, contrasts.arg = NULL) {
  if (.type(object) == "list") {
    if (nargs() > 1L) .refuse("A fit can't be given other data.")
    if (.known(object)) {
      return(.design_of_known(object))
    }
    design <- .state_of(object)$frame
    model <- design$model
  } else {
    if (!.is_formula(object)) .refuse("It needs a formula or a fit.")
    is_frame <- .type(data) == "list" && "terms" %in% names(.attributes(data))
    model <- .model_data(object, data, list(na.action = if (is_frame) "na.pass"))
    if (is_frame) model$row_names <- .state_of(data)$model$row_names
    code <- .formula_code(.code(object), names(data))
    design <- .design_for(model, code, contrasts.arg, drop = FALSE)
  }
  .shown_design(design, model)
}

# A design with the attributes that R gives it.
.shown_design <- function(design, model) {
  coded <- which(!as.logical(unlist(lapply(design$codings, .absent))))
  contrasts <- lapply(design$codings[coded], function(coding) {
    .contrast_as_kept(coding$contrast, if (.known(coding$levels)) coding$levels)
  })
  parts <- list(
    design$x,
    dimnames = list(model$row_names, colnames(design$x)), assign = design$assign,
    contrasts = if (length(coded) > 0L) setNames(contrasts, model$names[coded])
  )
  do.call(if (.known(parts)) structure else .set, parts)
}
