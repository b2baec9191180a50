# Random R programs, for comparing the task compiler with R's interpreter.
#
# The grammar knows which variables hold one value (a, b, d, m) and which hold any number (u, v, w),
# so that few programs stop with an error. Draws are rounded to a few bits, which keeps sums exact:
# otherwise a comparison could turn on the order of additions.

# Each <rule> in a production is expanded in turn. Past the depth limit only `leaf` is used.
program_grammar <- list(
  scalar = list(
    leaf = c(
      "a", "b", "d", "a", "b", "i", "i", "l$s", "<count>", "2L", "-1L", "0L", "0.5", "3", "TRUE",
      "<rare>", "<draw>"
    ),
    node = c(
      "(<scalar> <operator> <scalar>)", "(<scalar> <operator> <scalar>)", "(-<scalar>)",
      "(<scalar> <comparison> <scalar>)", "(<scalar> %% 3L)", "(<scalar> %/% <count>)",
      "abs(<scalar>)", "min(<scalar>, <scalar>)", "<test>", "length(<vector>)", "sum(<vector>)",
      "sum(<vector>, na.rm = TRUE)", "max(<vector>, 0L)", "c(<vector>, 1L)[<position>]",
      "c(<array>, 0L)[[1]]", "(if (<test>) <scalar> else <scalar>)", "<helper call>",
      "<helper call>", "bump(<scalar>)", "tick()", "as.integer(<scalar>)",
      "switch(<position>, <scalar>, <scalar>, <scalar>, 7L)",
      "switch(c('p', 'q', 'r', 's')[<position>], p = , q = <scalar>, r = <scalar>, <scalar>)",
      "(<scalar> && <scalar>)", "(<scalar> || <scalar>)", "ifelse(<test>, <scalar>, <scalar>)",
      "{ z <- <long draw>; round(<long summary>) }", "any(<vector> > <scalar>)"
    )
  ),
  rare = c("NA", "NA_integer_", "NA_real_", "2147483647L", "FALSE", "1L", "2"),
  operator = c("+", "-", "*", "+"),
  comparison = c("<", ">", "==", "!=", ">="),
  count = c("2L", "3", "(i %% 3L)", "(i %% 4L + 1L)", "(length(<array>) %% 5L)", "five"),
  position = c("1", "2L", "3", "(i %% 4L + 1L)", "sample(4, 1)", "(length(<array>) %% 4L + 1L)"),
  draw = c("floor(8 * runif(1))", "round(2 * rnorm(1))", "sample(5, 1)", "floor(rgamma(1, 2))"),
  "long draw" = c("runif(<long>)", "rnorm(<long>)", "rgamma(<long>, 2)", "sample(9, <long>, TRUE)"),
  long = c("301", "(290 + 7 * i)", "4099", "(4090 + 3 * i)", "70"),
  "long summary" = c(
    "sum(z)", "sum(z * z) - max(z)", "sum(z[z > 1])", "sum(z * rev(z))", "9 * z[66] + sum(z)",
    "sum(abs(diff(z)))", "sum(z * runif(length(z)))", "sum(z * c(1, 2, -1))"
  ),
  test = list(
    leaf = c("(i %% 2L == 0L)", "(i > 3L)", "(runif(1) < 0.5)", "isTRUE(a > b)", "is.na(d)"),
    node = c(
      "isTRUE(<scalar> <comparison> <scalar>)", "isTRUE(<scalar> <comparison> <scalar>)",
      "(<test> && <test>)", "(<test> || <test>)", "(!<test>)", "(length(<vector>) > 2L)",
      "is.null(<array>)", "is.integer(<scalar>)"
    )
  ),
  array = c("<target>", "<target>", "<target>", "l$v"),
  target = c("u", "v", "w"),
  vector = list(
    leaf = c(
      "<array>", "<array>", "<array>", "<array>", "captured", "seq_len(<count>)", "c(a, b, 2L)",
      "numeric(<count>)", "(i:3)", "floor(4 * runif(<count>))", "round(rnorm(<count>))",
      "floor(rgamma(<count>, 3))", "sample(<count> + 1L)", "(seq_len(40) %% (i + 1L))"
    ),
    node = c(
      "(<vector> <operator> <vector>)", "(<vector> <operator> <scalar>)", "rev(<vector>)",
      "(<vector> <comparison> <scalar>)", "c(<vector>, <scalar>)", "c(<vector>, <vector>)",
      "<vector>[-1]", "<vector>[seq_len(<count>)]", "(function(x) x[x > <scalar>])(<vector>)",
      "rep(<scalar>, <count>)", "cumsum(<vector>)", "(if (<test>) <vector> else <vector>)",
      "which(<vector> > 1)", "<scalar>", "poke(<vector>, <scalar>)", "<vector>[c(TRUE, FALSE)]",
      "sapply(seq_len(<count> + 1L), function(k) k * <scalar>)", "replicate(2, <scalar>)"
    )
  ),
  "helper call" = c(
    "f(<scalar>)", "f(<scalar>, <scalar>)", "f(b = <scalar>, <scalar>)", "g(<scalar>)",
    "g(<scalar>, u = <vector>)", "g(<scalar>, <scalar>, <vector>)"
  ),
  name = c("a", "b", "d", "l$s"),
  statement = list(
    leaf = c(
      "<name> <- <scalar>", "<name> <- <scalar>", "<target> <- <vector>", "<target> <- <vector>",
      "<target> <- <array>", "<array>[<position>] <- <scalar>", "<array>[<position>] <- <scalar>",
      "{ t <- u; u <- v; v <- t }", "{ t <- a; a <- b; b <- t }", "u <- rev(u)", "w <- NULL",
      "v <- c(v, <scalar>)", "w[length(w) + 1] <- <scalar>", "u[which(u > 1)] <- <scalar>",
      "{ w <- u * 2L; u[1] <- <scalar> }", "v[2:1] <- c(v, 0L, 1L)[1:2]", "bump(<scalar>)",
      "l <- list(s = <scalar>, v = c(<vector>, 1L))", "l$v <- c(1L, <vector>)",
      "if (<test>) <jump>",
      "{ if (i > 2L) m <- <scalar>; <statement>; if (i > 3L) a <- m }"
    ),
    node = c(
      "if (<test>) <block>", "if (<test>) <block> else <block>",
      "for (k in seq_len(<count>)) { <loop body>; d <- d + k }",
      "for (d in <vector>[1:3]) <loop body>",
      "{ n<id> <- 0; while (n<id> < 3 && <test>) { n<id> <- n<id> + 1; <loop body> } }",
      "{ n<id> <- 0L; repeat { if ((n<id> <- n<id> + 1L) > <count>) break; <loop body> } }",
      "switch(<position>, <block>, <block>)"
    )
  ),
  block = c("{ <statement> }", "{ <statement>; <statement> }"),
  result = "list(a, b, d, u, v, w, l, total)"
)

program_template <- "function(i) {
  total <- 0L
  bump <- function(by) total <<- total + by
  tick <- (function(n) function() n <<- n + 1L)(i)
  poke <- function(x, value) { x[2] <- value; x }
  a <- i; b <- TRUE; d <- 1L; u <- c(i, 2L, 5L); v <- seq_len(i %%%% 3L); w <- NULL
  l <- list(s = 1L, v = c(0.5, i))
  f <- function(a, b = a + 1L) %s
  g <- function(a, d = total, u = c(a, d)) %s
  %s
}"

# `context` says what may be written here: `jumps`, and whether to call `helpers`.
expand_rule <- function(rule, depth, context) {
  pick <- function(choices) choices[sample.int(length(choices), 1)]
  if (rule == "loop body") {
    context$jumps <- c(context$jumps[1], "break", "next", "break", "next")
    rule <- "block"
  }
  if (rule == "helper call" && !context$helpers) rule <- "scalar"
  productions <- if (rule == "jump") context$jumps else program_grammar[[rule]]
  if (is.list(productions)) {
    kind <- if (rule == "statement") "statement" else "value"
    productions <- productions[[if (stats::runif(1) < depth[[kind]] / 4) "node" else "leaf"]]
    depth[[kind]] <- depth[[kind]] - 1
  }
  expand_text(pick(productions), depth, context)
}

expand_text <- function(text, depth, context) {
  text <- gsub("<id>", depth[["statement"]], text, fixed = TRUE)
  rules <- gregexpr("<[a-z][a-z ]*>", text)
  regmatches(text, rules) <- list(vapply(regmatches(text, rules)[[1]], function(rule) {
    expand_rule(substr(rule, 2, nchar(rule) - 1), depth, context)
  }, ""))
  text
}

# A function of the task's number. It sets its own seed, so it draws the same in any company.
random_program <- function(seed, statements = 4) {
  withr::local_seed(seed)
  helper <- function() {
    context <- list(jumps = "return(<scalar>)", helpers = FALSE)
    expand_text("{ <statement>; <scalar> + a }", c(statement = 2, value = 1), context)
  }
  main <- expand_text(
    paste0("set.seed(i); ", strrep("<statement>; ", statements), "<result>"),
    c(statement = 3, value = 2), list(jumps = "return(<result>)", helpers = TRUE)
  )
  code <- str2lang(sprintf(program_template, helper(), helper(), main))
  eval(code, list(captured = c(2, NA, -1, 4, 0.25, 3), five = 5L), globalenv())
}

# R doesn't promise which of NA and NaN arithmetic on both gives.
comparable <- function(x) {
  if (is.list(x)) lapply(x, comparable) else list(typeof(x), replace(x, is.na(x), NA))
}

program_tasks <- 1:6

# NULL if the program stops with an error in R.
replayed_program <- function(program) {
  tryCatch(
    suppressWarnings(lapplyGpu(program_tasks, program, .replay = program_tasks)),
    error = function(e) NULL
  )
}

# For each program, the values of its tasks. They share one kernel.
compiled_programs <- function(programs) {
  calls <- lapply(seq_along(programs), function(k) bquote(programs[[.(k)]](i)))
  together <- function(i) NULL
  body(together) <- as.call(c(quote(list), calls))
  values <- lapplyGpu(program_tasks, together)
  lapply(seq_along(programs), function(k) lapply(values, `[[`, k))
}

# Whether the program runs in R, and gives something else or an error on the device.
is_miscompiled <- function(program) {
  expected <- replayed_program(program)
  !is.null(expected) && !isTRUE(all.equal(
    comparable(tryCatch(lapplyGpu(program_tasks, program), error = conditionMessage)),
    comparable(expected)
  ))
}

# Every version of `code` that has one statement less, or a part in place of a branch or loop.
simpler_code <- function(code) {
  if (!is.call(code)) {
    return(list())
  }
  parts <- seq_along(code)[-1]
  head <- as.character(code[[1]])[1]
  own <- switch(head,
    "{" = lapply(rev(parts[-length(parts)]), function(k) code[-k]),
    "if" = as.list(code)[-(1:2)],
    "for" = ,
    "while" = list(code[[length(code)]])
  )
  inner <- lapply(rev(parts[vapply(as.list(code)[parts], is.call, NA)]), function(k) {
    lapply(simpler_code(code[[k]]), function(part) `[[<-`(code, k, part))
  })
  c(own, unlist(inner, recursive = FALSE))
}

# A smaller program that still `fails`, to show in place of the one that was generated.
shrunk_program <- function(program, fails = is_miscompiled) {
  k <- 1
  while (k <= length(candidates <- simpler_code(body(program)))) {
    candidate <- program
    body(candidate) <- candidates[[k]]
    if (fails(candidate)) program <- candidate else k <- k + 1
  }
  program
}
