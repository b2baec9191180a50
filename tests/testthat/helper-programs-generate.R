# Random R programs, for comparing the task compiler with R's interpreter. A program is a function
# of `i`, which is one of `program_tasks`.
#
# The grammar is in the other files helper-programs-*.R. A rule is a vector of productions, which
# are R code in which each <rule> is expanded in turn. A rule that refers to itself has two such
# vectors, `leaf` and `node`, and past the depth limit only `leaf` is used.

program_tasks <- 1:6

# `context` has the `rules`, and the `depth` that is left for statements and for values.
expand_rule <- function(rule, context) {
  if (rule == "loop body") {
    context$rules$jump <- c(context$rules$jump[1], "break", "next", "break", "next")
    rule <- "block"
  } else if (rule == "helper body") {
    context$rules[c("jump", "own call")] <- list("return(<scalar>)", "<scalar>")
    # The `signal_variables` may call such a helper, so it must not call them.
    if (context$signals) context$rules$assignment <- program_topics$control$assignment
    context$depth <- c(statement = 1, value = 1)
  }
  productions <- context$rules[[rule]]
  if (is.list(productions)) {
    kind <- if (rule == "statement") "statement" else "value"
    deeper <- stats::runif(1) < c(0, 0.45, 0.85)[max(context$depth[[kind]], 0) + 1]
    productions <- productions[[if (deeper) "node" else "leaf"]]
    context$depth[[kind]] <- if (deeper) context$depth[[kind]] - 1 else 0
  }
  expand_text(productions[[sample.int(length(productions), 1)]], context)
}

expand_text <- function(text, context) {
  text <- gsub("<id>", context$depth[["statement"]], text, fixed = TRUE)
  while ((at <- regexpr("<[a-z][a-z ]*>", text)) > 0) {
    end <- at + attr(at, "match.length")
    part <- expand_rule(substr(text, at + 1, end - 2), context)
    text <- paste0(substr(text, 1, at - 1), part, substring(text, end))
  }
  text
}

# The names in `code`. Unlike all.names(), this looks at the defaults of functions within it.
names_in <- function(code) {
  if (is.call(code) || is.pairlist(code)) {
    unlist(lapply(code, names_in), use.names = FALSE)
  } else if (is.name(code)) {
    as.character(code)
  }
}

needs_method <- function(name, used) {
  parts <- strsplit(gsub("`", "", name), ".", fixed = TRUE)[[1]]
  makers <- switch(c(parts, "")[[2]], box = , crate = c("box", "thing"), coin = "coin")
  length(parts) == 2 && (parts[[1]] == "size" && "size" %in% used || any(makers %in% used))
}

# The assignments that make the `program_variables` that are `used`, and those that they use.
program_preamble <- function(used, context) {
  lines <- list()
  variables <- c(program_variables, signal_variables)
  for (name in rev(names(variables))) {
    # A method is needed wherever its generic is, or the function that makes its class.
    if (gsub("[`<-]", "", name) %in% used || needs_method(name, used)) {
      line <- str2lang(paste(name, "<-", expand_text(variables[[name]], context)))
      used <- c(used, names_in(line))
      lines <- c(line, lines)
    }
  }
  lines
}

# The code of a list of the variables that the text `statements` may change.
program_result <- function(statements) {
  shown <- c(
    a = "a", b = "b", d = "d", bump = "total", u = "u", v = "v", w = "w", s = "s", m = "m", f = "f",
    tab = "tab", l = "l", o = "unlist(o), lengths(o)", df = "df", cube = "cube", cz = "cz",
    thing = "thing", state = "state$n, state$v"
  )
  patterns <- sprintf("(^|[{;)] |\\()%s( in |([[$)][^;]*)? <<?- )", names(shown))
  patterns[names(shown) == "bump"] <- "bump"
  shown <- shown[vapply(patterns, grepl, NA, statements)]
  marks <- grepl("mark|guarded|layered|visit|sink_to", statements)
  sprintf("list(%s)", toString(c(shown, if (marks) "trail")))
}

as_program <- function(code) {
  function_of("i", code, list2env(program_constants, parent = globalenv()))
}

has_draws <- function(code) any(c("runif", "rnorm", "rgamma", "sample") %in% names_in(code))

# A program either runs some statements and returns what they changed, or runs at most one and
# returns a value. One that draws sets its own seed, so it draws the same in any company.
random_program <- function(seed, topics = getOption("clmonte.program_topics", ".")) {
  withr::local_seed(seed)
  all <- c(program_topics, object_topics, signal_topics)
  all <- all[grepl(topics, names(all))]
  weights <- c(control = 3, vectors = 5, strings = 1, matrices = 3, conditions = 4)[names(all)]
  name <- sample(names(all), 1, prob = replace(weights, is.na(weights), 2))
  topic <- all[[name]]
  draws <- stats::runif(1) < 0.1
  rules <- c(
    scalar_rules, vector_rules, string_rules, matrix_rules, factor_rules, list_rules, frame_rules,
    array_rules, complex_rules, verb_rules, signal_rules, call_rules, statement_rules, topic,
    if (draws) drawing_rules else fixed_rules
  )
  context <- list(
    rules = rules, depth = c(statement = 2, value = 2), signals = name %in% names(signal_topics)
  )
  if (stats::runif(1) < 0.5) {
    context$rules$jump <- "return(RESULT)"
    text <- expand_text("<statement>; <assignment>", context)
    text <- gsub("RESULT", program_result(text), paste0(text, "; RESULT"), fixed = TRUE)
  } else {
    context$rules$jump <- "d <- 2L"
    text <- expand_text(sample(c("<assignment>; <value>", "list(<value>, <value>)"), 1), context)
  }
  main <- as.list(str2expression(text))
  lines <- c(program_preamble(names_in(as.call(c(quote(c), main))), context), main)
  if (has_draws(as.call(c(quote(c), lines)))) lines <- c(quote(set.seed(i)), lines)
  as_program(as.call(c(quote(`{`), lines)))
}

# Code that makes the program, with the values that it captures.
program_text <- function(program) {
  captured <- program_constants[names(program_constants) %in% names_in(body(program))]
  c(
    sprintf("%s <- %s", names(captured), vapply(captured, deparse1, "")),
    paste("program <- function(i)", paste(deparse(body(program), 100), collapse = "\n"))
  )
}

# The program as a trial: see helper-trials.R. Only a replay can tell what one that draws gives.
program_trial <- function(program) {
  replayed <- function(i) lapplyGpu(program_tasks, program, .replay = i)[[1]]
  new_trial(program, program_tasks, if (has_draws(body(program))) replayed else program)
}

program_verdicts <- function(programs, batch = 6) {
  prints <- vapply(programs, function(program) has_output(body(program)), NA)
  verdicts <- vector("list", length(programs))
  verdicts[prints] <- lapply(programs[prints], output_verdict)
  replace(verdicts, !prints, trial_verdicts(lapply(programs[!prints], program_trial), batch))
}
