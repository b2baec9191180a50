# Which variables and helpers a piece of code needs from outside.

# Captured strings may name functions, as in `do.call(statistic, x)`. update() runs a fit's call.
mentioned_by_value <- function(value) {
  if (is.language(value)) {
    return(mentioned(value))
  }
  strings <- utils::head(contents_of(value, TRUE)$strings, 100)
  c(
    unlist(lapply(strings, mentioned)), mentioned_in_text(strings),
    if (is.list(value) && is.object(value)) mentioned(unclass(value)[["call"]])
  )
}

# The names in those of the strings that may be parts of a formula.
mentioned_in_text <- function(strings) {
  strings <- as.character(strings)
  strings <- strings[validEnc(strings) & grepl("[~(].", strings, useBytes = TRUE)]
  words <- unlist(regmatches(strings, gregexpr("[[:alpha:].][[:alnum:]._]*", strings)))
  words <- unique(as.character(words)[!startsWith(as.character(words), "..")])
  stats::setNames(c(words, words), rep(c("value", "function"), each = length(words)))
}

# The names that `code` may look up outside itself, each labelled "value" or "function". A variable
# is left out only where it is sure to have been assigned, so the global `x` in `x <- x + 1` counts.
mentioned <- function(code, bound = character()) {
  if (is.name(code)) {
    name <- sub("^[.][.][0-9]+$", "...", as.character(code))
    return(if (!name %in% c("", bound)) c(value = name))
  }
  if (is.character(code)) {
    return(if (isTRUE(nchar(code, "bytes") %in% 1:256 & !is.na(code))) c(`function` = code[[1]]))
  }
  if (!is.call(code)) {
    return(NULL)
  }
  all_of <- function(parts, bound) unlist(lapply(unname(as.list(parts)), mentioned, bound))
  if (!is.name(code[[1]])) {
    return(all_of(code, bound))
  }
  callee <- as.character(code[[1]])
  c(`function` = callee, switch(callee,
    "function" = all_of(c(as.list(code[[2]]), list(code[[3]])), c(bound, names(code[[2]]))),
    "for" = c(mentioned(code[[3]], bound), mentioned(code[[4]], c(bound, as.character(code[[2]])))),
    "{" = mentioned_in_block(as.list(code)[-1], bound),
    "<-" = ,
    "=" = c(mentioned(code[[3]], bound), mentioned_in_target(code[[2]], bound)),
    "<<-" = c(all_of(code[-1], bound), mentioned_in_target(code[[2]], bound)),
    "$" = mentioned(code[[2]], bound),
    "::" = NULL,
    all_of(as.list(code)[-1], bound)
  ))
}

mentioned_in_block <- function(statements, bound) {
  found <- NULL
  for (statement in statements) {
    found <- c(found, mentioned(statement, bound))
    assigns <- is.call(statement) && deparse(statement[[1]])[1] %in% c("<-", "=")
    if (assigns && is.name(statement[[2]])) bound <- c(bound, as.character(statement[[2]]))
  }
  found
}

# `f(x) <- value` reads `x`, and calls `f<-`.
mentioned_in_target <- function(target, bound) {
  if (is.call(target)) {
    setter <- c(`function` = paste0(deparse(target[[1]])[1], "<-"))
    c(setter, mentioned(target, bound), mentioned_in_target(target[[2]], bound))
  }
}
