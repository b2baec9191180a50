# Formulas. One that is written in a task is a closure of no arguments: .code() gives its code, and
# .evaluate() looks variables up where it was written. A captured one is R's own object, and the two
# primitives treat it alike.

.is_formula <- function(x) .type(x) == "closure" || .type(x) == "other"

# The formula with this code, whose variables are looked up as those of `scope` are.
.formula_in <- function(code, scope) .evaluate(code, NULL, scope)

# Where R would look for the variables of a formula that the user's call makes.
.calling_scope <- function() {
  call <- .users_call()
  if (.is_mapping_call(.code(call))) .global_scope() else call
}

.as_formula <- function(x, scope) {
  if (.is_formula(x) && .is_formula_code(.code(x)) && !.is_bare_code(x)) {
    return(x)
  }
  if (!.known(x)) .refuse("It needs a formula, or a string that is the same in every task.")
  .formula_in(.formula_code(x), scope)
}

# A call that was quoted has no place where its variables are.
.is_bare_code <- function(x) .type(x) == "other" && .absent(.attr(x, ".Environment"))

declare(as.formula, reformulate, all.vars, effects = "calls", classes = "formula")
as.formula <- function(object) .as_formula(object, .calling_scope())

reformulate <- function(termlabels, response = NULL, intercept = TRUE) {
  if (!.known(termlabels) || !.known(response) || !.known(intercept)) {
    .refuse("The terms must be the same in every task.")
  }
  .formula_in(.reformulated(termlabels, response, intercept), .calling_scope())
}

all.vars <- function(expr) {
  if (!.is_formula(expr)) .refuse("It needs a formula.")
  .names_in_code(.code(expr))
}

declare(formula, effects = "calls", classes = "any")
formula <- function(x) {
  if (.type(x) != "list") {
    .as_formula(x, .calling_scope())
  } else if (.known(x)) {
    .formula_of_known(x)
  } else {
    frame <- .state_of(x)$frame
    .formula_in(frame$code, frame$formula)
  }
}

# What update() needs to fit a model again. `maker` is the fitting function, as in "stats::lm".
.fitting_call <- function(maker) list(maker = maker, code = .code(.users_call()))

# As in R, the fit's call is changed, and computed again where update() is called.
declare(update, effects = "calls", classes = "any", lazy = "...")
update <- function(object, formula., ...) {
  here <- .users_call()
  changed <- function(old) {
    .formula_in(.updated_formula(.code(old), .code(.as_formula(formula., old))), old)
  }
  if (.is_formula(object)) {
    return(changed(object))
  }
  call <- .call_of(object)
  replaces <- !missing(formula.) || .uses_new_formula(call$code)
  others <- nargs() > 1L + !missing(formula.)
  code <- .updated_call(call$code, call$maker, if (others) .code(here), replaces)
  if (.absent(code)) .refuse("Both calls must name their functions and spell out their arguments.")
  model <- if (!missing(formula.)) changed(formula(object)) else if (replaces) formula(object)
  .evaluate(code, list(.formula = model), .calling_scope())
}

.call_of <- function(object) {
  call <- .state_of(object)$call
  if (.absent(call)) .refuse("That kind of fit can't be updated in a task.")
  call
}

declare(I, offset, effects = "none", classes = "any", dims = Inf)
I <- function(x) {
  if (is.null(x)) stop("attempt to set an attribute on NULL")
  .set(x, class = unique(c("AsIs", oldClass(x))))
}

offset <- function(object) object
