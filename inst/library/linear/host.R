# What R itself works out for linear and generalised linear models.

# See least-squares.R.
.orthonormal_basis <- function(x, tol) {
  factors <- qr(x, tol)
  kept <- seq_len(ncol(x)) %in% factors$pivot[seq_len(factors$rank)]
  q <- matrix(0, nrow(x), ncol(x))
  q[, kept] <- qr.Q(factors)[, seq_len(factors$rank)]
  list(q = q, r = crossprod(q, unname(x)) + diag(!kept, ncol(x)), kept = kept)
}

.limit_names <- function(level) {
  paste(format(50 + c(-50, 50) * level, trim = TRUE, scientific = FALSE, digits = 3), "%")
}

# The code of the first `n` unnamed arguments of a call of `name`, or NULL if it doesn't show them.
.argument_texts <- function(code, name, n) {
  args <- as.list(code)[-1]
  if (!is.null(names(args))) args <- args[names(args) %in% c("", "object")]
  texts <- vapply(args, .code_text, "", USE.NAMES = FALSE)
  if (.callee(code) == name && length(texts) == n && !"..." %in% texts) texts
}

.family_object <- function(name, ...) {
  do.call(getExportedValue(if (name == "negative.binomial") "MASS" else "stats", name), list(...))
}

# A family object as families.R describes one, or NULL if it is not one that R or MASS made.
.family_description <- function(family) {
  variances <- c(
    gaussian = "constant", binomial = "mu(1-mu)", quasibinomial = "mu(1-mu)", poisson = "mu",
    quasipoisson = "mu", Gamma = "mu^2", inverse.gaussian = "mu^3", negative.binomial = "theta"
  )
  name <- sub("^Negative Binomial.*", "negative.binomial", family$family)
  variance <- unname(c(variances, quasi = family$varfun)[name])
  is_power <- startsWith(family$link, "mu^")
  power <- if (is_power) log(family$linkfun(exp(1))) else 1
  theta <- if (name == "negative.binomial") environment(family$variance)$.Theta
  arguments <- c(
    name, theta = theta, list(link = if (is_power) stats::power(power) else family$link),
    variance = if (name == "quasi") variance
  )
  fresh <- tryCatch(do.call(.family_object, arguments), error = function(e) NULL)
  code <- function(x) lapply(unclass(x), function(part) if (is.function(part)) body(part) else part)
  if (!is.na(variance) && identical(code(family), code(fresh))) {
    list(
      name = name, label = family$family, link = if (is_power) "power" else family$link,
      link_label = family$link, variance = variance, power = power, theta = c(theta, 0)[[1]]
    )
  }
}

# The numbers of the terms that drop1() tries. `scope` is NULL, labels or the code of a formula.
.droppable_terms <- function(code, scope) {
  terms <- .formula_terms(code, NULL)
  if (is.null(scope)) scope <- stats::drop.scope(terms)
  if (!is.character(scope)) scope <- labels(stats::terms(stats::update.formula(code, scope)))
  match(scope, labels(terms))
}

# The labels padded to each of the widths 1 to that of the longest, end to end.
.padded_labels <- function(labels) {
  widths <- rep(seq_len(max(nchar(labels))), each = length(labels))
  paste0(labels, strrep(" ", pmax(widths - nchar(labels), 0)))
}

# The `model` of a formula, the formula of its `error` strata, and a formula with `all` their
# variables. NULL if it has no Error().
.error_parts <- function(code) {
  terms <- stats::terms(stats::as.formula(code), "Error")
  at <- attr(terms, "specials")$Error
  if (length(at) == 0) {
    return(NULL)
  }
  if (length(at) > 1) stop("there are ", length(at), " Error terms: only 1 is allowed")
  error <- attr(terms, "variables")[[at + 1]]
  model <- .updated_formula(code, bquote(. ~ . - .(error)))
  strata <- if (attr(terms, "intercept") == 1) error[[2]] else bquote(.(error[[2]]) - 1)
  list(
    model = model, error = call("~", strata),
    all = call("~", model[[2]], call("+", model[[3]], error[[2]]))
  )
}

# Which terms, the intercept first, have no variables but those of the term `number`.
.marginal_terms <- function(terms, number) {
  c(TRUE, vapply(terms, function(term) all(term$variables %in% terms[[number]]$variables), NA))
}

# These depend on the version of R.
.r_squared_counts_offset <- function() {
  data <- data.frame(y = c(1, 3, 2, 7), x = 1:4, z = c(1, 0, 0, 3))
  r_squared <- function(formula) summary(stats::lm(formula, data))$r.squared
  offset <- stats::offset
  abs(r_squared(y ~ x + offset(z)) - r_squared(y - z ~ x)) > 1e-6
}

.tests_deviance_unasked <- function() {
  ncol(stats::anova(stats::glm(y ~ x, stats::poisson(), list(y = c(1, 3, 2), x = 1:3)))) > 4
}
