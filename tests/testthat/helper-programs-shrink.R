# Makes a program that the compiler gets wrong as small as will still show the fault.

# The versions of `code` with an argument in place of the call, or with one argument less.
simpler_calls <- function(code) {
  head <- as.character(code[[1]])[1]
  parts <- rev(seq_along(code)[-1])
  parts <- parts[!vapply(as.list(code)[parts], function(x) is.name(x) && !nzchar(x), NA)]
  switch(head,
    "{" = c(if (length(parts) == 1) list(code[[2]]), lapply(parts[-1], function(k) code[-k])),
    "function" = ,
    "<-" = ,
    "<<-" = list(),
    c(
      unname(as.list(code)[parts]),
      if (head %in% c("c", "list") && length(parts) > 1) lapply(parts, function(k) code[-k]),
      if (length(names_in(code)) > 2) quote(i)
    )
  )
}

# Every version of `code` in which one call is simpler, the outer and later calls first.
simpler_code <- function(code) {
  calls <- rev(which(vapply(as.list(code), is.call, NA)))
  inner <- lapply(calls, function(k) {
    lapply(simpler_code(code[[k]]), function(part) `[<-`(code, k, list(part)))
  })
  c(simpler_calls(code), unlist(inner, recursive = FALSE))
}

is_block <- function(code) is.call(code) && identical(code[[1]], quote(`{`))

is_unused <- function(line, later) {
  assigns <- is.call(line) && identical(line[[1]], quote(`<-`)) && is.name(line[[2]])
  assigns && !sub("<-$", "", line[[2]]) %in% later && !needs_method(as.character(line[[2]]), later)
}

# The block `code` without the assignments to variables that nothing after them mentions.
without_unused <- function(code) {
  for (k in rev(seq_along(code)[-c(1, length(code))])) {
    if (is_unused(code[[k]], names_in(code[-seq_len(k)]))) code <- code[-k]
  }
  code
}

# `faulty` takes a list of programs and says which show the fault. It gets `batch` at a time, so
# that they can share a kernel. Only programs that are `plausible` reach it. Each smaller program
# that is found is passed to `progress`.
shrunk_program <- function(program, faulty, plausible = function(program) TRUE, batch = 6,
                           progress = identity) {
  tidy <- function(code) if (is_block(code)) without_unused(code) else code
  if (!faulty(list(as_program(tidy(body(program)))))) tidy <- identity
  tried <- character()
  repeat {
    candidates <- list()
    for (code in Filter(is_block, simpler_code(body(program)))) {
      candidate <- as_program(tidy(code))
      text <- deparse1(body(candidate))
      if (!text %in% tried && plausible(candidate)) candidates <- c(candidates, candidate)
      tried <- c(tried, text)
      if (length(candidates) == batch) break
    }
    if (length(candidates) == 0) {
      return(program)
    }
    smaller <- candidates[faulty(candidates)]
    if (length(smaller) > 0) {
      sizes <- vapply(smaller, function(x) length(names_in(body(x))), 0)
      progress(program <- smaller[[which.min(sizes)]])
      tried <- setdiff(tried, vapply(smaller, function(x) deparse1(body(x)), ""))
    }
  }
}

# The lines that report the program of `seed`, which has the verdict `found`.
fault_report <- function(seed, program, found, plan = getOption("clmonte.plan", "auto")) {
  c(
    sprintf("# Seed %d, plan \"%s\": lapplyGpu(%s, program)", seed, plan, deparse(program_tasks)),
    paste("#", utils::head(found$why, 3)), program_text(program)
  )
}

# The report of a smaller program that differs from R in the same way as the program of `seed`, and
# meets no new error in R. `progress` gets the report of each step.
shrunk_report <- function(seed, progress = identity) {
  program <- random_program(seed)
  found <- program_verdicts(list(program))[[1]]
  if (found$kind != "different") {
    found$why <- "It differs from R only in a kernel that it shares with the seeds around it."
    return(fault_report(seed, program, found))
  }
  errors <- function(x) {
    utils::capture.output(outcomes <- suppressMessages(outcomes_of(x, program_tasks)))
    vapply(Filter(is_failure, outcomes), conditionMessage, "")
  }
  known <- errors(program)
  plausible <- function(x) {
    seeded <- !has_draws(body(x)) || identical(body(x)[[2]], quote(set.seed(i)))
    seeded && all(errors(x) %in% known)
  }
  latest <- list()
  faulty <- function(programs) {
    verdicts <- program_verdicts(programs)
    latest <<- stats::setNames(verdicts, vapply(programs, function(x) deparse1(body(x)), ""))
    vapply(verdicts, function(x) identical(x$fails, found$fails), NA)
  }
  report <- fault_report(seed, program, found)
  shrunk_program(program, faulty, plausible, progress = function(smaller) {
    progress(report <<- fault_report(seed, smaller, latest[[deparse1(body(smaller))]]))
  })
  report
}
