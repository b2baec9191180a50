# The rules of the grammar of random programs for conditions, classes, state, recursion and output:
# see helper-programs-generate.R. Only the messages that a program plants are ever read.

signal_variables <- c(
  trail = "integer()",
  mark = "function(k) trail <<- c(trail, k)",
  own_error = "function(value) errorCondition('planted own', class = 'own', value = value)",
  guarded = "function(x) { on.exit(mark(7L)); if (<test>) return(-1L); <signal>; x }",
  layered = "function(x) { on.exit(mark(8L)); <signal>; on.exit(mark(9L), add = TRUE); -x }",
  size = "function(x, ...) UseMethod('size')",
  size.default = "function(x, by = 1L, ...) length(x) * by",
  size.box = "function(x, ...) x$s + NextMethod()",
  size.crate = "function(x, ...) if (<test>) NextMethod(by = 2L) else -NextMethod()",
  size.integer = "function(x, ...) 100L + NextMethod()",
  length.crate = "function(x) 5L",
  mean.box = "function(x, ...) sum(x$v)",
  "`==.box`" = "function(e1, e2) isTRUE(e1$s == e2$s)",
  box = "function(s, v = i, kind = 'box') structure(list(s = s, v = v), class = kind)",
  coin = "function(x) structure(x, class = 'coin')",
  Ops.coin = "function(e1, e2) { x <- NextMethod(); if (.Generic == '*') unclass(x) else x }",
  "`[.coin`" = "function(x, i) coin(unclass(x)[i] + 1L)",
  thing = "<plain thing>",
  state = "local({ e <- new.env(); e$n <- i; e$v <- 1:2; e })",
  account = "(function(n) list(add = function(x) n <<- n + x, get = function() n))(i)",
  triangle = "function(n) if (n <= 0L) <leaf scalar> else n + triangle(n - 1L)",
  branches = "function(n, x) if (n < 2L) x else branches(n - 1L, x) + branches(n - 2L, x + 1L)",
  shrink = "function(x) if (length(x) <= 1L) x else c(shrink(x[-1]), x[1] <operator> i)",
  visit = "function(n) { if (n > 0L) { mark(n); visit(n - 1L); if (<test>) mark(-n) }; n }",
  sink_to = "function(n) if (n <= 0L) <risky> else <shield>(sink_to(n - 1L) + 1L)",
  ping = "function(n, pong) if (n <= 0L) TRUE else pong(n - 1L)",
  pong = "function(n) if (n <= 0L) 0.5 else ping(n - 1L, pong)"
)

signal_rules <- list(
  "leaf scalar" = c("i", "2L", "0.5", "a", "TRUE"),
  signal = c(
    "if (<test>) stop('planted error')", "if (<test>) warning('planted warning')",
    "if (<test>) stop(own_error(<leaf scalar>))", "if (<test>) stop('planted ', i)",
    "if (<test>) signalCondition(own_error(i))", "stopifnot(<test>)", "mark(1L)",
    "if (<test>) warning(warningCondition('planted odd', class = 'odd'))"
  ),
  risky = list(
    leaf = c(
      "{ <signal>; <leaf scalar> }", "{ <signal>; <leaf scalar> }", "floor(sqrt(i - 3))",
      "c(1L, 2L, 3L)[[i]]", "round(8 * solve(matrix(c(1, 2, 2, i), 2))[[1]] + 0.123)",
      "max(seq_len(i %% 3L))", "(i * 1000000000L)",
      "(if (c(TRUE, NA, FALSE)[i %% 3L + 1L]) 1 else 2)"
    ),
    node = c(
      "{ <signal>; <scalar> }", "{ <signal>; mark(2L); <risky> }", "(<risky> <operator> <risky>)",
      "guarded(<risky>)", "layered(<leaf scalar>)", "<handled>", "<handled>", "sum(<vector>)",
      "sum(sapply(seq_len(<size>), function(k) k + <risky>))", "either(<test>, <risky>, <risky>)",
      "length(<matrix>)", "(if (<test>) <risky> else <scalar>)"
    )
  ),
  shield = c("identity", "suppressWarnings", "(function(x) tryCatch(x, error = function(e) 50L))"),
  recovery = c(
    "<leaf scalar>", "NA", "{ mark(3L); -1L }", "<risky>", "(a <<- 9L)", "inherits(e, 'own')"
  ),
  muffle = "invokeRestart('muffleWarning')",
  handled = c(
    "tryCatch(<risky>, error = function(e) <recovery>)",
    "tryCatch(<risky>, warning = function(e) <recovery>)",
    "tryCatch(<risky>, condition = function(e) <recovery>)",
    "tryCatch(<risky>, own = function(e) e$value, error = function(e) <recovery>)",
    "tryCatch(<risky>, warning = function(e) <recovery>, error = is.null, finally = mark(4L))",
    "tryCatch(<risky>, odd = function(e) 6L, finally = mark(4L))", "suppressWarnings(<risky>)",
    "tryCatch(<risky>, error = function(e) if (<test>) stop(e) else 1L)",
    "withCallingHandlers(<risky>, error = function(e) mark(5L))",
    "withCallingHandlers(<risky>, odd = function(w) { mark(6L); <muffle> })",
    "withCallingHandlers(<risky>, warning = function(w) { b <<- 3L; <muffle> })",
    "withCallingHandlers(<risky>, warning = function(w) stop('planted from a handler'))",
    "{ r <- try(<risky>, silent = TRUE); if (inherits(r, 'try-error')) -2L else r }",
    "{ r <- tryCatch(<risky>, error = function(e) NULL); if (is.null(r)) -3L else r }",
    "{ r <- tryCatch(<risky>, error = identity); if (inherits(r, 'own')) r$value else is.list(r) }",
    "withRestarts({ if (<test>) invokeRestart('skip', i); <risky> }, skip = function(x) -x)"
  ),
  caught = "tryCatch(<handled>, error = function(e) -9L)",
  "plain thing" = c("box(i)", "box(0.5, 1:i, c('crate', 'box'))", "box(2L, c(p = i), 'box')"),
  thing = list(
    leaf = c("thing", "thing", "<plain thing>"),
    node = c("box(<scalar>, <vector>)", "(if (<test>) <thing> else <thing>)")
  ),
  coins = list(
    leaf = c("coin(c(i, 2L))", "coin(0.5)"),
    node = c(
      "(<coins> + <scalar>)", "(<scalar> - <coins>)", "coin(<coins> * <coins>)", "(-<coins>)",
      "<coins>[<position>]", "coin(<some vector>)", "abs(<coins>)"
    )
  ),
  "method call" = c(
    "size(<thing>)", "size(<thing>, by = <scalar>)", "size(i)", "size(c(0.5, i), 3L)",
    "mean(<thing>)", "length(<thing>)", "(box(<scalar>) == box(2L))", "inherits(<thing>, 'crate')",
    "sum(unclass(<coins>))", "sum(<coins> * 2L)", "size(<coins>)", "any(<coins> > <scalar>)",
    "<thing>$s", "sum(sapply(list(<thing>, i), size))", "size(if (<test>) <thing> else i)"
  ),
  "kept state" = c(
    "state$n", "sum(state$v)", "account$add(<scalar>)", "account$get()", "tick()",
    "(function(e) e$n <- e$n + <scalar>)(state)", "get('n', envir = state)",
    "local({ n <- <scalar>; more <- function() n <<- n * 2L; more(); if (<test>) more(); n })",
    "(function(x) eval(substitute(x + x), parent.frame()))(tick())"
  ),
  depth = c("i", "(i %% 3L)", "(7L - i)", "<count>"),
  "recursive call" = c(
    "triangle(<depth>)", "branches(<depth>, <scalar>)", "sum(shrink(<vector>))", "visit(<depth>)",
    "tryCatch(sink_to(<depth>), error = function(e) -1L)", "pong(<depth>)",
    "(function(n, x) if (n <= 0L) x else Recall(n - 1L, x + <leaf scalar>))(<depth>, <scalar>)"
  ),
  said = c("<scalar>", "<vector>", "<label>", "<strings>", "i", "'text'"),
  speech = c(
    "cat(<said>, <said>, '\\n')", "cat('at', <said>, '\\n', sep = '|')", "message('at ', <said>)",
    "print(<said>)", "print(<matrix>)", "print(<factor>)", "print(<record>)", "writeLines(<label>)",
    "cat(sprintf('%d: %.2f\\n', i, <leaf scalar> / 3))", "cat(paste('half', <scalar> / 2), '\\n')",
    "suppressMessages(message(<said>))", "if (<test>) warning('planted warning')",
    "tryCatch(message('planted'), message = function(m) cat('caught', i, '\\n'))",
    "warning('planted ', i %% 2L)", "print(cut(c(i, 7), 2))", "print(c(i, 1i))"
  )
)

signal_topics <- list(
  conditions = list(
    value = c("<caught>", "<caught>", "list(<caught>, trail)", "<handled>"),
    assignment = c(
      "<name> <- <caught>", "<name> <- <caught>", "w <- c(w, <caught>)", "mark(<caught>)",
      "tryCatch({ <statement>; <signal>; d <- 5L }, error = function(e) mark(0L))",
      "tryCatch({ <signal>; if (<test>) <jump>; a <- 4L }, error = identity, finally = mark(4L))",
      "try({ u[1] <- <risky>; <signal>; u <- rev(u) }, silent = TRUE)",
      "u <- tryCatch(<vector>, warning = function(w) 0L, error = function(e) NULL)",
      "v <- sapply(1:3, function(k) if (k == i) <caught> else k)"
    )
  ),
  classes = list(
    value = c("<method call>", "<method call>", "<thing>", "<coins>", "class(<thing>)"),
    assignment = c(
      "<name> <- <method call>", "<name> <- <method call>", "thing$s <- <scalar>",
      "thing <- <thing>", "thing$v[2] <- <method call>", "u <- unclass(<coins>)",
      "class(thing) <- c('crate', 'box')"
    )
  ),
  state = list(
    value = c("<kept state>", "c(<kept state>, <kept state>)"),
    assignment = c(
      "<name> <- <kept state>", "w <- c(w, <kept state>)", "state$n <- <scalar>",
      "state$v[<position>] <- <kept state>", "assign('n', <scalar>, envir = state)",
      "account$add(<kept state>)", "{ other <- state; other$n <- other$n + 1L; a <- state$n }"
    )
  ),
  recursion = list(
    value = c("<recursive call>", "shrink(<vector>)", "list(<recursive call>, trail)"),
    assignment = c(
      "<name> <- <recursive call>", "w <- c(w, <recursive call>)", "u <- shrink(<vector>)",
      "mark(<recursive call>)"
    )
  ),
  output = list(
    value = c("{ <speech>; <scalar> }", "{ <speech>; <caught> }"),
    assignment = c("<speech>", "<speech>", "<speech>", "<name> <- <scalar>", "<rare statement>")
  )
)

has_output <- function(code) any(c("cat", "print", "message", "writeLines") %in% names_in(code))

# All that `map` shows when it runs the program on every task: the lines that it prints and says,
# and unless it fails, the warnings that were planted and the values.
transcript_of <- function(map, program) {
  warned <- character()
  lines <- utils::capture.output(outcome <- tryCatch(
    withCallingHandlers(map(program_tasks, program),
      message = function(m) {
        cat("message:", conditionMessage(m))
        invokeRestart("muffleMessage")
      },
      warning = function(w) {
        warned <<- c(warned, sub(" \\(in .*", "", conditionMessage(w)))
        invokeRestart("muffleWarning")
      }
    ),
    error = identity
  ))
  if (is_refusal(outcome)) {
    outcome
  } else if (is_failure(outcome)) {
    list(lines = lines, failed = TRUE)
  } else {
    list(lines = lines, warned = sort(unique(warned[startsWith(warned, "planted")])), outcome)
  }
}

# The verdict on a program that prints, which needs a kernel of its own.
output_verdict <- function(program) {
  replayed <- function(X, FUN) lapplyGpu(X, FUN, .replay = seq_along(X))
  expected <- transcript_of(if (has_draws(body(program))) replayed else lapply, program)
  on_device <- function(X, FUN) lapplyGpu(X, FUN, .fallback = FALSE)
  trial <- list(items = list(program_tasks), expected = list(expected), tolerance = 1e-12)
  verdict(trial, list(transcript_of(on_device, program)))
}
