# Calls of every function on the values of helper-awkward-values.R, made from its declaration and
# its arguments. A *call* has the `name` of the function and its `args`, each a family or some code.

# These take code, or give functions or only effects. Random programs try them.
unswept_functions <- c(
  "$", "$<-", "local", "with", "replicate", "match.arg", "match.fun", "do.call", "Vectorize",
  "Negate", "ecdf", "set.seed", "within", "xtabs"
)

# R's own crash or hang on some of the values.
unswept_functions <- c(unswept_functions, "mvfft", "nextn")

swept_functions <- function(table = language()$table) {
  runs <- lengths(table$definition) > 0 | table$name %in% native_functions()
  names <- intersect(table$name[runs], functions_with(c("none", "calls", "draws"), table))
  setdiff(names[!startsWith(names, ".")], unswept_functions)
}

# The same for a name whatever other functions there are.
name_number <- function(name) sum(utf8ToInt(name) * seq_len(nchar(name))^2)

# The data families that the declaration admits. "dates" is there to be refused.
admitted_families <- function(declaration) {
  admits <- function(x) {
    classed <- any(c("any", oldClass(x)) %in% declaration$classes) || inherits(x, "Date")
    (classed || !is.object(x)) && (is.data.frame(x) || length(dim(x)) <= declaration$dims)
  }
  Filter(function(family) admits(awkward_families[[family]][[2]]), data_families)
}

# The arguments that a task may give, with R's defaults. Two stand for a `...` that takes data.
swept_formals <- function(about, name) {
  signature <- if (is.null(about$signature)) args(about$own) else about$signature
  own <- if (!is.null(signature)) formals(signature)
  formals <- as.list(if (is.null(about$definition)) own else formals(about$definition))
  shared <- intersect(names(formals), names(own))
  menus <- shared[vapply(own[shared], is_menu, NA)]
  formals[menus] <- own[menus]
  if (is.null(about$definition)) formals$ncp <- NULL
  at <- match("...", names(formals), 0)
  is_data <- at == 1 || name %in% c("mapply", "Map", "ave")
  if (is_data) formals <- append(formals, alist(..1 = , ..2 = NULL), at)
  takes_formula <- "formula" %in% names(formals) || name %in% c("matrix", "array")
  formals[!names(formals) %in% c("...", if (!takes_formula) "data")]
}

is_required <- function(default) is.name(default) && !nzchar(default)

# Such as c("two.sided", "less", "greater").
is_menu <- function(default) is.call(default) && length(default) > 2 && is.character(default[[2]])

choices_for <- function(name, argument, default, families) {
  given <- c(argument_choices[paste(name, argument)], argument_choices[argument])
  given <- Find(Negate(is.null), given)
  if (!is.null(given)) {
    given
  } else if (is_required(default)) {
    as.list(families)
  } else if (isTRUE(default) || isFALSE(default)) {
    list(!default, "flag")
  } else if (is_menu(default)) {
    lapply(as.list(default)[-(1:2)], function(word) call("(", word))
  } else if (is.character(default)) {
    list()
  } else if (is.numeric(default)) {
    list("number", "integers")
  } else {
    as.list(families)
  }
}

# The first argument gets each of its choices in turn, and so does each later one that takes no
# data. A later one that does gets three. The other arguments are left out or chosen at random.
awkward_calls <- function(name, seed = 1, table = language()$table) {
  withr::local_seed(name_number(name) + 100003 * seed)
  about <- describe_function(table, match(name, table$name))
  formals <- swept_formals(about, name)
  families <- admitted_families(about$declaration)
  choices <- Map(choices_for, name, names(formals), formals, list(families))
  names(choices) <- names(formals)
  required <- vapply(formals, is_required, NA) | seq_along(formals) == 1
  some <- function(options, count) {
    plain <- vapply(options, function(x) !is.character(x) || x %in% data_families[1:8], NA)
    utils::head(options[order(stats::rexp(length(options), 1 + 5 * plain))], count)
  }
  calls <- list()
  for (k in seq_along(choices)) {
    for (choice in if (k == 1) choices[[k]] else some(choices[[k]], 3)) {
      used <- lengths(choices) > 0 & stats::runif(length(choices)) < ifelse(required, 0.95, 0.1)
      used[c(1, k)] <- TRUE
      args <- lapply(choices[used], function(options) some(options, 1)[[1]])
      args[[names(choices)[k]]] <- choice
      calls <- c(calls, list(concrete_call(name, args, about)))
    }
  }
  calls
}

# The `code` of a call on the fields of `a`, and up to 24 `items` for `a`. An argument after the
# first is sometimes a constant, since the library has other paths for what is known.
concrete_call <- function(name, args, about) {
  families <- lapply(Filter(is.character, args), function(family) awkward_families[[family]])
  for (argument in names(families)[-1]) {
    if (stats::runif(1) < 0.3) {
      args[argument] <- list(str2lang(deparse1(sample(families[[argument]], 1)[[1]])))
      families[[argument]] <- NULL
    }
  }
  args[names(families)] <- lapply(names(families), function(x) call("$", quote(a), as.name(x)))
  count <- min(prod(lengths(families)), 24)
  spread <- lapply(families, function(x) x[sample(rep_len(sample(length(x)), count))])
  items <- unique(lapply(seq_len(count), function(k) lapply(spread, `[[`, k)))
  by_position <- startsWith(names(args), "..") | is.null(about$signature) &
    names(args) %in% c("e1", "e2", "x", "y", "i", "j", if (name == ":") c("from", "to"))
  names(args)[by_position] <- ""
  code <- as.call(c(as.name(name), args))
  list(name = name, code = code, items = items, draws = about$declaration$effects == "draws")
}

# What is compared of a function's `value`, where that is not all of it. The draws differ from R's,
# and ?gpu_language lists the other differences.
compared_part <- function(call) {
  if (call$draws) {
    lost <- if (call$name != "sample") quote(is.na(value))
    return(bquote(list(typeof(value), length(value), dim(value), is.null(names(value)), .(lost))))
  }
  switch(if (endsWith(call$name, ".test")) "test" else call$name,
    test = quote(as.double(value$p.value)),
    lm = , aov = , glm = , lm.fit = quote(value$coefficients),
    sapply = , mapply = , apply = quote(if (length(value) > 0) value),
    acf = quote(c(value$acf)),
    all.equal = quote(isTRUE(value)),
    dist = quote(c(value)),
    eigen = quote(value$values),
    na.omit = quote(list(c(value), dim(value))),
    uniroot = quote(value$root),
    quote(value)
  )
}

# The call as a trial: see helper-trials.R.
# With `warnings`, what is compared is whether it warns.
call_trial <- function(call, warnings = FALSE) {
  code <- bquote({
    value <- .(call$code)
    .(if (warnings) FALSE else compared_part(call))
  })
  if (warnings) code <- bquote(tryCatch(.(code), warning = function(w) TRUE))
  # Items for which R asks for gigabytes, as in x[3e9] <- 1, are left out.
  limit <- mem.maxVSize()
  mem.maxVSize(2000)
  on.exit(mem.maxVSize(limit))
  trial <- new_trial(function_of("a", code, globalenv()), call$items, tolerance = 1e-9)
  too_long <- "memory (exh|limit)|cannot allocate|negative length vectors"
  fits <- !grepl(too_long, vapply(trial$expected, outcome_text, ""))
  trial[c("items", "expected")] <- list(trial$items[fits], trial$expected[fits])
  trial
}

call_verdicts <- function(calls, batch = 6, warnings = FALSE) {
  trials <- lapply(calls, call_trial, warnings)
  verdicts <- rep(list(list(kind = "refused", why = "R lacks the memory.")), length(calls))
  some <- item_counts(trials) > 0
  replace(verdicts, some, trial_verdicts(trials[some], batch))
}

call_report <- function(call, found) c(paste("#", deparse1(call$code)), utils::head(found$why, 9))
