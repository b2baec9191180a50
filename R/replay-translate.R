# Turns a definition of inst/library into a function that R can run. A call of a closure costs more
# than a draw, so the commonest calls are written out in place.

# A call of one of these becomes the body, with its arguments put in. An argument that is needed
# twice is kept in `.x`, so that it is computed once.
inline_forms <- expression( # nolint: cyclocomp_linter. This is a table of short functions.
  # Primitives. In R every value is known.
  .draw = function(name, n, a = 0, b = 0) .Call(`_clmonte_draw_on_host`, name, n, a, b, .double),
  .known = function(x) TRUE,
  .assume = function(test) test,
  .proven = function(test) test,
  .between = function(x, lo, hi) x,
  .is_true = function(x) !is.na(.x <- x) & .x,
  .type = function(x) typeof(x),
  .size = function(x) length(x),
  .bare = function(x) c(unclass(x), use.names = FALSE),
  .as = function(x, type) switch(type, integer = as.integer(x), double = , index = as.double(x)),
  .positions = function(n) seq_len(n),
  .rounds = function(n) seq_len(n),
  .at = function(x, at) x[at],
  .cycle = function(x, n) rep(x, length.out = n),

  # What these come to for known values.
  .real = function(x) as.double(x),
  .driver_exp = function(x) exp(x),
  .driver_log = function(x) log(x),
  .item = function(x, k) x[[k]],
  .is_single = function(x) length(x) == 1L,
  .holds = function(test) !is.na(.x <- all(test)) && .x,
  .nan_unless = function(valid, value) .select(valid, value, NaN),

  # Short cuts for plain numbers. All else goes to the function itself, which has the rules.
  .numeric = function(x) if (is.numeric(.x <- x) && is.null(attributes(.x))) .x else .numeric(.x),
  .parameter = function(x, n) {
    if (is.numeric(.x <- x) && length(.x) == 1L) as.double(.x) else .parameter(.x, n)
  },
  .draw_count = function(n) {
    if (is.numeric(.x <- n) && length(.x) == 1L && !is.na(.x) && .x == 1) 1L else .draw_count(.x)
  },
  .size_argument = function(n, what) {
    if (is.numeric(.x <- n) && length(.x) == 1L && !is.na(.x) && .x >= 0 && .x < 2^31) {
      as.integer(.x)
    } else {
      .size_argument(.x, what)
    }
  },
  rev = function(x) (.x <- x)[length(.x) + 1L - seq_along(.x)]
)

# In single precision, the results of these are rounded as the device rounds them.
rounding_functions <- c(
  "+", "-", "*", "/", "sqrt", ".driver_exp", ".driver_log", "tan", "sum", "cumsum", "qnorm",
  ".real", ".parameter"
)

# An argument of `own`, R's function, that the definition lacks is refused.
host_definition <- function(definition, own, library, double) {
  code <- translated(body(definition), double)
  arguments <- formals(definition)
  for (name in if (is.function(own)) setdiff(names(formals(own)), c(names(arguments), "..."))) {
    arguments[name] <- list(NULL)
    code <- bquote(if (missing(.(as.name(name)))) .(code) else .refuse())
  }
  f <- as.function(c(arguments, list(code)), library)
  # R would never compile the short ones by itself. At this level it does not check, at every call,
  # that `length` and the like are still its own.
  compiler::cmpfun(f, list(optimize = 3L, suppressAll = TRUE))
}

translated <- function(code, double) {
  if (!is.call(code)) {
    return(code)
  }
  for (k in which(vapply(as.list(code), is.call, NA))) {
    code[k] <- list(translated(code[[k]], double))
  }
  name <- if (is.name(code[[1]])) as.character(code[[1]]) else ""
  if (name %in% names(inline_forms)) {
    form <- eval(inline_forms[[name]])
    arguments <- as.list(match.call(form, code))[-1]
    arguments <- c(arguments, formals(form)[setdiff(names(formals(form)), names(arguments))])
    code <- do.call(substitute, list(body(form), arguments))
  } else if (is_update(code)) {
    code <- bquote(.(code[[2]])[.(code[[3]][[3]])] <- .(code[[3]][[4]]))
  }
  if (!double && name %in% rounding_functions) as.call(list(rounded_to_float, code)) else code
}

# Whether the code is `x <- .put(x, at, value)`, which R too can do in place.
is_update <- function(code) {
  identical(code[[1]], quote(`<-`)) && is.call(code[[3]]) &&
    identical(code[[3]][[1]], quote(.put)) && identical(code[[3]][[2]], code[[2]])
}
