# What R itself works out from the formula and the control of a mixed model.

.is_bar <- function(code) .callee(code) %in% c("|", "||")
.unbracketed <- function(code) if (.callee(code) == "(") .unbracketed(code[[2]]) else code
.sum_of_code <- function(parts) Reduce(function(a, b) call("+", a, b), parts)

# The groupings that `a/b/c` stands for, the innermost first.
.nested_groupings <- function(code) {
  code <- .unbracketed(code)
  if (.callee(code) != "/") {
    return(list(code))
  }
  outer <- .nested_groupings(code[[2]])
  c(call(":", code[[3]], outer[[1]]), outer)
}

# The variables of a grouping such as `a:b`, in a list.
.crossed_variables <- function(code) {
  code <- .unbracketed(code)
  if (.callee(code) == ":") do.call(c, lapply(code[-1], .crossed_variables)) else list(code)
}

# The random terms that one bar stands for. Each has a formula of its `effects`, the `name` of its
# grouping and the code of that grouping's `variables`.
.bar_terms <- function(bar) {
  effects <- list(bar[[2]])
  if (.callee(bar) == "||") {
    terms <- .formula_terms(call("~", bar[[2]]), NULL)
    slopes <- lapply(labels(terms), function(label) call("+", 0, str2lang(label)))
    effects <- c(if (attr(terms, "intercept") == 1) list(1), slopes)
  }
  do.call(c, lapply(effects, function(effect) {
    lapply(.nested_groupings(bar[[3]]), function(grouping) {
      .random_term(effect, .code_text(grouping), .crossed_variables(grouping))
    })
  }))
}

.random_term <- function(effect, name, variables) {
  list(
    effects = call("~", effect), name = name, variables = variables,
    labels = .variable_names(variables), text = paste(.code_text(effect), "|", name)
  )
}

# The `fixed` formula, the `random` terms, and a formula with `all` their variables. NULL if a term
# has a form that is not supported.
.mixed_model <- function(fixed, random) {
  groupings <- do.call(c, lapply(random, `[[`, "variables"))
  effects <- do.call(c, lapply(random, function(term) .formula_variables(term$effects, NULL)))
  all <- call("~", fixed[[2]], .sum_of_code(c(list(fixed[[3]]), effects, groupings)))
  is_plain <- !any(vapply(groupings, .callee, "") %in% c("+", "-", "*", "/", "^", "%in%")) &&
    !any(vapply(groupings, is.atomic, NA)) && !any(vapply(effects, .callee, "") == "offset") &&
    !any(vapply(.formula_variables(all, NULL), .is_bar, NA))
  if (is_plain) list(fixed = fixed, random = random, all = all)
}

# That for a formula of lme4, whose random terms are added to the others.
.barred_model <- function(code) {
  bars <- list()
  without_bars <- function(code) {
    inner <- .unbracketed(code)
    if (.is_bar(inner)) {
      bars <<- c(bars, inner)
      NULL
    } else if (.callee(inner) %in% c("+", "-") && length(inner) == 3) {
      left <- without_bars(inner[[2]])
      right <- if (.callee(inner) == "+") without_bars(inner[[3]]) else inner[[3]]
      if (is.null(right)) left else call(.callee(inner), if (is.null(left)) 1 else left, right)
    } else {
      code
    }
  }
  fixed <- call("~", code[[2]], c(without_bars(code[[3]]), 1)[[1]])
  .mixed_model(fixed, do.call(c, lapply(bars, .bar_terms)))
}

# That for nlme. `...` has the random formulas, the outermost level first. Each has a bar, or else
# the name of its grouping. A term's `level` is the name of the innermost variable of its grouping.
.levelled_model <- function(.fixed, ...) {
  random <- list(...)
  terms <- outer <- list()
  for (k in seq_along(random)) {
    code <- .unbracketed(random[[k]][[length(random[[k]])]])
    barred <- .callee(code) == "|"
    if (!barred && !isTRUE(nzchar(names(random)[k]))) {
      return(NULL)
    }
    grouping <- if (barred) .nested_groupings(code[[3]])[[1]] else as.name(names(random)[[k]])
    if (barred && ":" %in% all.names(code[[3]])) {
      return(NULL)
    }
    for (variable in rev(.crossed_variables(grouping))) {
      outer <- c(outer, variable)
      term <- .random_term(if (barred) code[[2]] else code, .code_text(variable), outer)
      terms <- c(terms, list(term))
    }
  }
  if (!anyDuplicated(outer)) .mixed_model(.fixed, terms)
}

# The parameters of terms with `widths` effects each are the lower triangles of their factors, by
# columns. This gives each parameter's `term`, and its `row` and `column` among all the effects.
.triangle_cells <- function(widths) {
  term <- rep(seq_along(widths), widths)
  cells <- which(outer(term, term, "==") & lower.tri(diag(length(term)), TRUE), arr.ind = TRUE)
  list(term = term[cells[, 1]], row = unname(cells[, 1]), column = unname(cells[, 2]))
}

.theta_names <- function(grouping, effects) {
  cells <- .triangle_cells(length(effects))
  below <- ifelse(cells$row > cells$column, paste0(effects[cells$row], "."), "")
  paste0(grouping, ".", below, effects[cells$column])
}

# lme4 sorts the terms by their numbers of levels. `more[i, j]` is whether term i has more than j.
.term_order <- function(more) {
  rank <- rowSums(more)
  if (any(diff(rank) > 0)) rev(order(rank)) else seq_along(rank)
}

.distinct_term_names <- function(names) if (anyDuplicated(names)) make.names(names, TRUE) else names

# What a control of lme4 asks for, or NULL if it asks for more than a way to the same optimum.
.mixed_control <- function(control) {
  checks <- c(control$checkControl, lapply(control$checkConv, `[[`, "action"))
  checks <- vapply(checks, `[[`, "", 1)
  optional <- c(
    levels = "check.nlev.gtr.1", few_levels = "check.nobs.vs.nlev",
    few_effects = "check.nobs.vs.nRE", varies = "check.response.not.const"
  )
  is_one_of <- function(names, allowed) all(checks[intersect(names, names(checks))] %in% allowed)
  limits <- unlist(control$optCtrl[names(control$optCtrl) %in% c("maxfun", "maxeval", "maxit")])
  supported <- c(
    inherits(control, "merControl"), !is.null(control$optimizer), all(limits >= 1000),
    !isTRUE(control$use.last.params), !isFALSE(control$nAGQ0initStep),
    is_one_of(optional, c("stop", "ignore")),
    is_one_of(c("check.nobs.vs.rankZ", "check.nlev.gtreq.5"), "ignore"),
    is_one_of("check.rankX", c("message+drop.cols", "silent.drop.cols")),
    is_one_of(c("check.scaleX", "check.conv.grad", "check.conv.hess"), c("warning", "ignore")),
    is_one_of("check.conv.singular", c("message", "warning", "ignore"))
  )
  if (all(supported)) {
    derivatives <- control$calc.derivs
    c(lapply(optional, function(name) checks[name] %in% "stop"), list(
      derivatives = derivatives, scales = checks[["check.scaleX"]] == "warning",
      rank = checks[["check.rankX"]] == "message+drop.cols", modes = control$tolPwrss,
      convergence = derivatives && checks[["check.conv.grad"]] == "warning",
      singular = if (derivatives) checks[["check.conv.singular"]] else "ignore",
      tolerance = c(control$checkConv$check.conv.singular$tol, 1e-4)[[1]]
    ))
  }
}

.default_mixed_control <- function(name) .mixed_control(getExportedValue("lme4", name)())

# Whether a control of nlme only guides the search for the optimum.
.is_plain_lme_control <- function(control) {
  control <- utils::modifyList(nlme::lmeControl(), as.list(control))
  min(control$maxIter, control$msMaxIter) >= 50 && !isTRUE(control$sigma > 0) && !control$msVerbose
}

# Whether the column's term has the variables of the row's, and otherwise only factors. The
# intercept comes first, and neither contains nor is contained.
.containment <- function(layout, is_numeric) {
  variables <- lapply(layout$terms, `[[`, "variables")
  contains <- function(own, other) all(own %in% other) && all(!is_numeric[other] | other %in% own)
  inner <- outer(variables, variables, Vectorize(contains))
  rbind(FALSE, cbind(FALSE, inner, deparse.level = 0))
}

.slot_of_known <- function(object, name) methods::slot(object, name)

# Whether `re.form` asks for no random effects.
.has_no_effects <- function(code) {
  identical(code, NA) || .is_formula_code(code) && identical(as.list(code)[-1], list(0))
}

# The line of a heading that names the data of a fitting call, or NULL.
.data_text <- function(call) {
  data <- match.call(eval(str2lang(call$maker)), call$code)$data
  if (!is.null(data)) paste("Data:", .code_text(data))
}

# The call of lme() as its fit shows it.
.lme_call <- function(code) {
  code <- match.call(nlme::lme, code)
  code[[1]] <- quote(lme.formula)
  paste(deparse(code), collapse = "")
}
