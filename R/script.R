#' Run a script's simulation loops on the device
#'
#' `withGpu()` evaluates a block of code where it is called, and moves its simulation loops to the
#' device, also those in your own functions that it calls. `sourceGpu()` does the same for a file.
#' They work on copies of the code, and change no function, namespace or search path.
#'
#' A loop is a `for`, or a call of one of the functions listed below. Its body may hold what a task
#' may: see [gpu_language]. Loops within a loop that draws are part of that loop's rounds. A `while`
#' or `repeat` outside any such loop runs in R, and the loops within it move.
#'
#' @section How a `for` runs:
#' * **Side by side**, if no round's draws and heavy work need an earlier round. R then fills the
#'   cells, appends, adds up and prints, in the order of the rounds.
#' * **In order** on the device, as for a Markov chain.
#' * **In R**, if the device can't run it, or if it draws nothing and would take R under two
#'   seconds.
#'
#' Afterwards every variable is as R would leave it. A variable that each round sets anew, such as a
#' sample or a fit, gets its last value when it is first used: R then repeats that one round.
#'
#' A failing round gives R's error, and leaves what the earlier rounds left. As the error leaves
#' `withGpu()`, its message and its field `round` name the round. A moved loop gives its warnings
#' when it ends, each once, with the number of rounds that raised it.
#'
#' @section Random numbers:
#' A loop that draws takes one seed from R's generator, so [set.seed()] governs it. Round `k` then
#' draws what task `k` of [sapplyGpu()] would, however the loop runs. A loop that draws nothing
#' leaves R's generator alone.
#'
#' Nested `for` loops over a grid count as one loop, whose rounds are numbered in R's order. They
#' form a grid if the outer body is only the inner loop, perhaps after assignments such as
#' `n <- sizes[a]`, and if the inner loop has no `break` and always goes over the same values.
#'
#' @eval map_section()
#'
#' @param expr A block of code.
#' @param .fallback Whether R runs a loop that draws and that the device can't run. With `FALSE`,
#'   that is an error of class `clmonte_unsupported`.
#' @inheritParams sapplyGpu
#' @param file The path of a script, or a connection.
#' @param local,print.eval,chdir,encoding As in [source()].
#' @return `withGpu()` gives the value of `expr`, and `sourceGpu()` what [source()] gives.
#'
#'   One message of class `clmonte_loops` tells which loops moved, which didn't, and why. Its field
#'   `loops` is a data frame with the `loop`, its `rounds`, `how` it ran and `why`.
#' @seealso [studyGpu()] for a design with many conditions.
#' @examplesIf nrow(listContexts()) > 0
#' set.seed(1)
#' withGpu({
#'   longest <- numeric(10000)
#'   for (i in 1:10000) longest[i] <- max(cumsum(rnorm(100)))
#' })
#' mean(longest > 10)
#' @export
withGpu <- function(expr, .fallback = getOption("clmonte.fallback", TRUE), .type = NULL,
                    .parallel = FALSE) {
  if (missing(expr)) abort("argument", "`expr` is missing. It is the code to run.")
  code <- substitute(expr)
  env <- parent.frame()
  with_script(.fallback, .type, .parallel, evaluate(script_code(code), env))
}

#' @rdname withGpu
#' @export
sourceGpu <- function(file, local = FALSE, print.eval = FALSE, chdir = FALSE, encoding = "unknown",
                      .fallback = getOption("clmonte.fallback", TRUE), .type = NULL,
                      .parallel = FALSE) {
  if (!is.environment(local)) check_flag(local, "local")
  check_flag(print.eval, "print.eval")
  check_flag(chdir, "chdir")
  env <- if (is.environment(local)) local else if (local) parent.frame() else globalenv()
  statements <- read_script(file, encoding)
  if (chdir && is.character(file)) {
    folder <- setwd(dirname(file))
    on.exit(setwd(folder))
  }
  last <- NULL
  with_script(.fallback, .type, .parallel, for (statement in statements) {
    last <- withVisible(eval(script_code(statement), env))
    if (print.eval && last$visible) print(last$value)
  })
  invisible(last)
}

read_script <- function(file, encoding) {
  if (inherits(file, "connection")) {
    return(parse(text = readLines(file, warn = FALSE)))
  }
  if (!is.character(file) || length(file) != 1 || !utils::file_test("-f", file)) {
    abort_argument("file", "the path of a script, or a connection", file)
  }
  input <- file(file, encoding = if (identical(encoding, "unknown")) "native.enc" else encoding)
  on.exit(close(input))
  lines <- readLines(input, warn = FALSE)
  parse(text = lines, srcfile = if (getOption("keep.source")) srcfilecopy(file, lines) else file)
}

# The `current` run of withGpu(), if any, and `in_loop`, which is TRUE while one of its loops runs.
scripts <- list2env(list(current = NULL, in_loop = FALSE))

# Whether loops that start now may move. Those within a loop are part of its rounds.
is_moving <- function() !is.null(scripts$current) && !scripts$in_loop

# Runs `code`, during which loops move. The run has the settings, the `loops` that it has met, the
# `masks` that are in use, the `copies` of functions, and the last `failure` of a round.
with_script <- function(fallback, type, parallel, code) {
  check_flag(fallback, ".fallback")
  check_flag(parallel, ".parallel")
  if (!is.null(type)) match_type(type, c("double", "single"), ".type")
  if (scripts$in_loop || !is.null(running$redirection)) {
    return(code)
  }
  run <- list2env(parent = emptyenv(), list(
    fallback = fallback, type = type, parallel = parallel, loops = list(), masks = list(),
    copies = utils::hashtab("address"), originals = utils::hashtab("address"), failure = NULL
  ))
  outer <- scripts$current
  on.exit({
    scripts$current <- outer
    if (length(run$loops) > 0) message(loops_message(run$loops))
  })
  scripts$current <- run
  withCallingHandlers(code, error = function(e) name_round(e, run$failure))
}

# Runs the rounds of one loop, during which all code means what it does without withGpu().
within_loop <- function(code) {
  masks <- scripts$current$masks
  was_in_loop <- scripts$in_loop
  on.exit({
    scripts$in_loop <- was_in_loop
    for (mask in masks) switch_mask(mask, !was_in_loop)
  })
  scripts$in_loop <- TRUE
  for (mask in masks) switch_mask(mask, FALSE)
  code
}

# Unlike eval(), this adds no frame for `env`, so that return() and on.exit() reach the real one.
evaluate <- function(code, env) do.call(`{`, list(code), envir = env)

# The script's own handlers see R's error as it is. The round is named only if none takes it.
note_failure <- function(error, label, round, where = NULL) {
  run <- scripts$current
  run$failure <- list(error = error, label = label, round = round, where = where)
}

name_round <- function(error, failure) {
  if (!is.list(error) || !identical(error, failure$error)) {
    return()
  }
  round <- if (is.na(failure$round)) "a round" else paste("round", sprintf("%.0f", failure$round))
  where <- if (length(failure$where) > 0) paste(", where", toString(failure$where)) else ""
  hint <- sprintf("%s It happened in %s of `%s`%s.", cli::symbol$info, round, failure$label, where)
  last <- length(error$message)
  error$message[last] <- paste(error$message[last], hint, sep = "\n")
  if (identical(error$call, body(evaluate))) error["call"] <- list(NULL)
  error$round <- failure$round
  stop(task_error(error, failure$round))
}

# Adds to the summary. A loop that is met again, and runs in the same way, keeps its one line.
note_loop <- function(label, rounds, how, why = "") {
  run <- scripts$current
  key <- paste(label, how, why)
  rounds <- rounds + if (is.null(run$loops[[key]])) 0 else run$loops[[key]]$rounds
  run$loops[[key]] <- list(loop = label, rounds = as.double(rounds), how = how, why = why)
}

loops_message <- function(entries) {
  column <- function(name) unlist(lapply(entries, `[[`, name), use.names = FALSE)
  loops <- list2DF(lapply(stats::setNames(nm = names(entries[[1]])), column))
  moved <- loops$how != "in R"
  rounds <- paste(format_count(loops$rounds), ifelse(loops$rounds == 1, "round ", "rounds "))
  lines <- sprintf(
    "%s `%s`: %s%s%s", ifelse(moved, cli::symbol$tick, cli::symbol$bullet), loops$loop,
    ifelse(is.na(loops$rounds), "", rounds), loops$how,
    ifelse(nzchar(loops$why), paste(",", loops$why), "")
  )
  first <- sprintf("Loops moved to the device: %d of %d.", sum(moved), length(moved))
  structure(
    list(message = paste0(c(first, lines), "\n", collapse = ""), call = NULL, loops = loops),
    class = c("clmonte_loops", "simpleMessage", "message", "condition")
  )
}

short_code <- function(code, width = 50) {
  lines <- deparse(code, width.cutoff = 80L, nlines = 2L)
  text <- trimws(lines[1])
  if (nchar(text) > width || length(lines) > 1) paste(strtrim(text, width), "...") else text
}

# Why a loop that draws is left to R, after "as". With `.fallback = FALSE` it is an error instead.
reason_to_stay <- function(label, cause) {
  is_refusal <- inherits(cause, "condition")
  if (!scripts$current$fallback) {
    lines <- if (is_refusal) conditionMessage(cause) else paste0(cause, ".")
    abort(
      "unsupported", sprintf("can't move `%s` to the device: %s", label, lines),
      if (!is_refusal) "With `.fallback = TRUE`, R runs it.",
      call = quote(withGpu())
    )
  }
  paste("as", if (is_refusal) refusal_reason(cause) else cause)
}

refusal_reason <- function(refusal) {
  if (inherits(refusal, "clmonte_no_device")) {
    return("there is no device")
  }
  calls <- quoted_calls(refused_calls(refusal))
  paste(
    "the device can't", if (calls == "`FUN`") "return what a round keeps" else paste("run", calls)
  )
}

quoted_calls <- function(calls) {
  shown <- utils::head(ifelse(grepl("`", calls), calls, sprintf("`%s`", calls)), 2)
  paste0(toString(shown), if (length(calls) > 2) " and more")
}
