# Functions of strings. A task can't make a string, so R makes every one that the task might need,
# and the task looks its own up. A `choice` is those `strings`, with the position `at` of each
# element among them.

.choice_of <- function(x) {
  if (.type(x) == "list") .refuse("It needs a vector.")
  if (is.factor(x) || .type(x) == "logical") x <- as.character(x)
  if (.known(x)) {
    return(list(strings = as.character(x), at = seq_along(x)))
  }
  if (.type(x) != "character" && !.holds(.tag(x) != 1L | is.na(x))) {
    .refuse("It is logical in some tasks and numeric in others.")
  }
  codes <- .string_positions(x)
  if (.type(codes) == "double" && any(is.nan(codes))) .refuse_task("NaN can't be part of a string")
  span <- if (.is_label(x)) .label_span(codes) else .number_span(codes)
  strings <- if (.is_label(x)) .strings()[span] else as.character(span)
  at <- .as(codes - span[[1L]] + 1L, "integer")
  if (.proven(!is.na(codes))) {
    list(strings = strings, at = at)
  } else {
    list(strings = c(strings, NA), at = .select(is.na(at), length(strings) + 1L, at))
  }
}

# The whole numbers from `first` to `last` that `x` can be.
.span_within <- function(x, first, last) {
  bounds <- .bounds(x)
  first <- max(ceiling(bounds[[1L]]), first)
  last <- min(floor(bounds[[2L]]), last)
  if (first <= last) first:last else 1L
}

.label_span <- function(codes) {
  span <- .span_within(codes, 1L, length(.strings()))
  # Only a loop that feeds new strings back in can get past those that there are now.
  if (!.proven(codes <= max(span)) && any(codes > max(span), na.rm = TRUE)) {
    .refuse_task("a string can't be built up in a loop")
  }
  span
}

# The narrowest of a few ranges that the tasks keep to. R writes the double 100000 as "1e+05".
.number_span <- function(x, limits = c(1L, 9L, 999L, 99999L)) {
  if (length(limits) == 0L) {
    .refuse("A number can become part of a string only if it is whole and below 100000.")
  }
  last <- limits[[1L]]
  first <- if (last > 9L) -last else 0L
  is_narrow <- isTRUE(.bounds(x)[[2L]] - .bounds(x)[[1L]] < 1000)
  worth_trying <- !is_narrow || length(limits) == 1L
  if (worth_trying && .holds(is.na(x) | x == trunc(x) & x >= first & x <= last)) {
    .span_within(x, first, last)
  } else {
    .number_span(x, limits[-1L])
  }
}

# `f`, which R runs, on each element of `x`.
.on_strings <- function(x, f, ...) {
  choice <- .choice_of(x)
  values <- .take(f(choice$strings, ...), choice$at)
  .set(values, names = .attr(x, "names"), dim = dim(x), dimnames = dimnames(x))
}

.same_everywhere <- function(...) {
  for (x in list(...)) {
    if (!.known(x) || length(x) != 1L) .refuse("Only the strings may depend on the task.")
  }
}

declare(
  nchar, nzchar, toupper, tolower, substr, startsWith, endsWith, grepl, paste, paste0,
  effects = "none", classes = vectors, dims = Inf, options = c("scipen", "OutDec")
)
nchar <- function(x) .on_strings(.not_factor(x), nchar)
nzchar <- function(x) .bare(.on_strings(.not_factor(x), nzchar))
toupper <- function(x) .on_strings(.named_if_strings(x), toupper)
tolower <- function(x) .on_strings(.named_if_strings(x), tolower)

.not_factor <- function(x) if (is.factor(x)) stop("it requires a character vector") else x
.only_strings <- function(x) if (is.character(x)) x else stop("non-character object(s)")
.named_if_strings <- function(x) {
  if (.type(x) == "character") x else .set(x, names = NULL, dim = NULL, dimnames = NULL)
}

substr <- function(x, start, stop) {
  .same_everywhere(start, stop)
  .on_strings(.named_if_strings(x), substr, start, stop)
}

startsWith <- function(x, prefix) {
  .same_everywhere(prefix)
  .bare(.on_strings(.only_strings(x), startsWith, prefix))
}

endsWith <- function(x, suffix) {
  .same_everywhere(suffix)
  .bare(.on_strings(.only_strings(x), endsWith, suffix))
}

grepl <- function(pattern, x, ignore.case = FALSE, fixed = FALSE) {
  .same_everywhere(pattern, ignore.case, fixed)
  .bare(.on_strings(x, function(strings) grepl(pattern, strings, ignore.case, fixed = fixed)))
}

declare(sub, gsub, trimws, effects = "none", classes = vectors, dims = Inf)
sub <- function(pattern, replacement, x, ignore.case = FALSE, perl = FALSE, fixed = FALSE) {
  .same_everywhere(pattern, replacement, ignore.case, perl, fixed)
  edit <- function(strings) sub(pattern, replacement, strings, ignore.case, perl, fixed)
  .on_strings(.named_if_strings(x), edit)
}

gsub <- function(pattern, replacement, x, ignore.case = FALSE, perl = FALSE, fixed = FALSE) {
  .same_everywhere(pattern, replacement, ignore.case, perl, fixed)
  edit <- function(strings) gsub(pattern, replacement, strings, ignore.case, perl, fixed)
  .on_strings(.named_if_strings(x), edit)
}

trimws <- function(x, which = "both") {
  .same_everywhere(which)
  .on_strings(.named_if_strings(x), trimws, which)
}

.check_choices <- function(count) {
  if (count > 1e5) .refuse("It could give too many different strings.")
}

.pasted_choice <- function(a, b, sep) {
  count <- length(a$strings)
  .check_choices(as.double(count) * length(b$strings))
  list(
    strings = paste(a$strings, rep(b$strings, each = count), sep = sep),
    at = a$at + (b$at - 1L) * count
  )
}

paste <- function(..., sep = " ", collapse = NULL) {
  .same_everywhere(sep, .either(collapse, ""))
  parts <- list(...)
  n <- .extent(do.call(max, lapply(unname(parts), length)))
  all <- marks <- NULL
  for (part in parts) {
    if (is.null(collapse) && .may_be_interval(.either(levels(part), part))) {
      part <- as.character(part)
      made <- .is_true(.codes(part) < 0)
      marks <- .either(marks, 0) * 3 + .cycle(.select(made, 1 + (-.codes(part)) %% 7999993, 0), n)
      part <- .as(.select(made, NA, .codes(part)), "character")
    }
    choice <- .choice_of(part)
    if (!.holds(.size(part) > 0L | n == 0L)) {
      choice <- list(
        strings = c(choice$strings, ""),
        at = if (.size(part) > 0L) choice$at else length(choice$strings) + 1L
      )
    }
    choice$at <- .cycle(choice$at, n)
    all <- if (is.null(all)) choice else .pasted_choice(all, choice, sep)
  }
  if (!is.null(collapse)) {
    return(.collapsed(all, collapse))
  }
  pasted <- .take(paste(all$strings), all$at)
  # With an interval of cut() in it, the string is one that can't be spelled: see intervals.R.
  if (.absent(marks)) pasted else .select(.is_true(marks > 0), .as_labels(marks + all$at), pasted)
}

paste0 <- function(..., collapse = NULL) paste(..., sep = "", collapse = collapse)

# The strings of every length are listed shortest first, so that the elements are the digits of the
# position in bijective numeration.
.collapsed <- function(choice, collapse) {
  base <- length(choice$strings)
  n <- .size(choice$at)
  longest <- min(.bounds(n)[[2L]], if (!.known(n)) floor(log(4096, max(base, 2L))))
  .check_choices(base^longest)
  if (n > longest) .refuse_task("paste() can collapse at most ", longest, " such strings")
  position <- 0L
  for (digit in choice$at) position <- position * base + digit
  .take(.collapsed_strings(choice$strings, longest, collapse), position + 1L)
}
