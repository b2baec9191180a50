# What R itself works out from a formula's code, and from levels that are the same in every task.

.formula_terms <- function(formula, columns) {
  data <- if (!is.null(columns)) as.data.frame(stats::setNames(as.list(columns), columns))
  if (!is.null(data)) names(data) <- columns
  stats::terms(stats::as.formula(formula), data = data)
}

.code_text <- function(code) paste(deparse(code, 500L, backtick = !is.name(code)), collapse = " ")

# The name of the function that `code` calls, without its package, or "".
.callee <- function(code) {
  head <- if (is.call(code)) code[[1]]
  if (is.call(head) && identical(head[[1]], quote(`::`))) head <- head[[3]]
  if (is.name(head)) as.character(head) else ""
}

.symbol_name <- function(code) if (is.name(code)) as.character(code) else ""

.is_formula_code <- function(code) .callee(code) == "~"

.has_response <- function(code) length(code) == 3

# The expressions in a formula, the response first.
.formula_variables <- function(formula, columns) {
  as.list(attr(.formula_terms(formula, columns), "variables"))[-1]
}

.variable_names <- function(code) vapply(code, .code_text, "")

# The bare code of a formula or a string, with any dot written out as the `columns`.
.formula_code <- function(formula, columns = NULL) {
  if (!is.null(columns)) formula <- stats::formula(.formula_terms(formula, columns))
  as.call(as.list(unclass(stats::as.formula(formula))))
}

.formula_lines <- function(code) deparse(code)
.formula_text <- function(code) paste(deparse(code), collapse = "\n")
.reformulated <- function(...) .formula_code(stats::reformulate(...))
.updated_formula <- function(old, new) .formula_code(stats::update.formula(old, new))
.names_in_code <- function(code) all.vars(code)
.formula_of_known <- function(x) stats::formula(x)

# A formula whose variables are looked for from the workspace on.
.global_scope <- function() stats::as.formula("~1", globalenv())

# Whether the function that a user's call names calls others in a frame of its own.
.is_mapping_call <- function(code) {
  .callee(code) %in% c("lapply", "sapply", "vapply", "Map", "mapply", "tapply", "apply", "by")
}

# The call that update() makes of the call `old` of the function `maker`, or NULL if `old` doesn't
# show its arguments. `update` is the user's call of update(), where that changes arguments. With
# `new_formula` the formula is the variable `.formula`.
.updated_call <- function(old, maker, update, new_formula) {
  maker <- str2lang(maker)
  shows_arguments <- function(code, name) {
    .callee(code) == name && !any(vapply(as.list(code), identical, NA, quote(...)))
  }
  if (!shows_arguments(old, as.character(maker[[3]])) ||
    !is.null(update) && !shows_arguments(update, "update")) {
    return(NULL)
  }
  code <- as.list(match.call(eval(maker), old))
  if (!is.null(update)) {
    changes <- as.list(match.call(function(object, formula., ...) NULL, update))[-1]
    changes <- changes[!names(changes) %in% c("object", "formula.")]
    if (any(names(changes) %in% c("", "evaluate"))) {
      return(NULL)
    }
    for (name in names(changes)) code[[name]] <- changes[[name]]
  }
  if (new_formula) code[[names(formals(eval(maker)))[[1]]]] <- quote(.formula)
  as.call(c(maker, code[-1]))
}

.uses_new_formula <- function(code) any(vapply(as.list(code), identical, NA, quote(.formula)))

# The terms of a formula. Each has the `variables` whose product it is, as positions in `names`, and
# for each of these whether it gets a column for `all_levels`. `categorical` says which variables
# have levels. Terms that call one of the `specials` are set aside. With `baseline`, the factors are
# coded as if there were an intercept.
.formula_layout <- function(formula, names, categorical, specials = NULL, baseline = FALSE) {
  terms <- .formula_terms(formula, NULL)
  code <- as.list(attr(terms, "variables"))[-1]
  at <- match(.variable_names(code), names)
  labels <- attr(terms, "term.labels")
  uses <- matrix(attr(terms, "factors"), length(code), length(labels))
  special <- vapply(code, .callee, "") %in% specials
  aside <- colSums(uses[special, , drop = FALSE]) > 0
  intercept <- attr(terms, "intercept") == 1
  # Without an intercept, the first factor takes its place.
  if (!intercept && !baseline) uses[utils::head(which(uses > 0 & categorical[at]), 1)] <- 2L
  list(
    intercept = intercept && !baseline,
    labels = labels[!aside],
    offsets = as.list(at[attr(terms, "offset")]),
    specials = at[special],
    used = at[rowSums(uses[, !aside, drop = FALSE]) > 0],
    crosses_special = any(colSums(uses[, aside, drop = FALSE] > 0) > 1),
    repeats_response = .has_response(formula) && any(uses[1, ] > 0),
    response = if (.has_response(formula)) .code_text(formula[[2]]),
    text = .formula_text(formula),
    terms = lapply(which(!aside), function(term) {
      used <- which(uses[, term] > 0)
      list(
        variables = at[used], all_levels = uses[used, term] == 2,
        labels = rownames(attr(terms, "factors"))[used]
      )
    })
  )
}

# The code that gives a variable for new data. poly() and scale() find what they learnt from the
# data of the fit in the list `.learnt`, unless the `value` of the variable is known now.
.prediction_code <- function(code, value, attributes) {
  if (!is.null(value)) {
    return(stats::makepredictcall(value, code))
  }
  if (.callee(code) == "poly" && "coefs" %in% attributes) code$coefs <- quote(.learnt$coefs)
  if (.callee(code) == "scale") {
    code <- match.call(scale, code)
    if ("scaled:center" %in% attributes) code$center <- quote(.learnt$center)
    if ("scaled:scale" %in% attributes) code$scale <- quote(.learnt$scale)
  }
  code
}

# The name of the function of R that a model gives its incomplete observations to, or "".
.na_action <- function() {
  action <- getOption("na.action", "na.fail")
  if (is.character(action)) action <- get0(action, asNamespace("stats"), mode = "function")
  known <- c("na.omit", "na.exclude", "na.fail", "na.pass")
  c(known[vapply(mget(known, asNamespace("stats")), identical, NA, action)], "")[[1]]
}

.default_contrast <- function(ordered) getOption("contrasts")[[1 + ordered]]

# A row for each level, and a column for each contrast. `contrast` is a function's name or a matrix.
.contrast_matrix <- function(contrast, levels) {
  data <- data.frame(f = factor(levels, levels))
  values <- stats::model.matrix(~f, data, list(f = contrast))[, -1, drop = FALSE]
  list(values = unname(values), labels = substring(colnames(values), 2))
}

# Those matrices for 2 to `most` levels, end to end. The one for k levels follows `starts[k]`.
.contrast_table <- function(contrast, most) {
  all <- lapply(2:most, function(k) .contrast_matrix(contrast, seq_len(k)))
  values <- lapply(all, `[[`, "values")
  list(
    values = unlist(values), starts = cumsum(c(0L, 0L, lengths(values))),
    labels = all[[most - 1]]$labels
  )
}

# The attribute that `contrasts<-` gives a factor with these levels.
.contrasts_attribute <- function(levels, value) {
  attr(stats::`contrasts<-`(factor(levels, levels), value = value), "contrasts")
}

.with_known_contrasts <- function(x, value) stats::`contrasts<-`(x, value = value)

# A contrast as the attribute of a design matrix shows it.
.contrast_as_kept <- function(contrast, levels) {
  if (is.matrix(contrast)) rownames(contrast) <- levels
  contrast
}

.design_of_known <- function(fit) stats::model.matrix(fit)
