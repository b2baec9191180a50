# What the compiler's own forms call, and conditions on vectors.

.loop_items <- function(x) {
  if (is.factor(x)) {
    as.character(x)
  } else if (.may_be_complex(x)) {
    .open_map(.size(x), function(k) x[[k]])
  } else if (.type(x) != "list") {
    .bare(x)
  } else if (.is_open(x) || .has_fields(x) || .known(x) && .stack(x)$kind == "mixed") {
    .laid_out(x)
  } else {
    .open_map(.size(x), function(k) x[[k]])
  }
}

.is_case <- function(key, label) {
  if (.size(key) != 1L) stop("EXPR must be a length 1 vector")
  isTRUE(.bare(if (is.character(label)) key else as.integer(key)) == label)
}

.require <- function(test, message) if (!is.logical(test) || !isTRUE(all(test))) stop(message)

declare(identity, invisible, force, effects = "none", classes = "any", dims = Inf)
identity <- function(x) x
invisible <- function(x = NULL) x
force <- function(x) x

declare(ifelse, effects = "none", classes = vectors, dims = Inf, lazy = c("yes", "no"))
# R evaluates a branch only if some element takes it, and that decides which numbers are drawn.
ifelse <- function(test, yes, no) {
  if (missing(yes) || missing(no)) .refuse("It needs both `yes` and `no`.")
  if (is.factor(test)) stop("invalid to change the storage mode of a factor")
  if (.type(test) == "list") test <- as.logical(test)
  holds <- as.logical(test)
  n <- .size(holds)
  if (.known(test)) {
    if (any(holds, na.rm = TRUE)) force(yes) else yes <- NA
    if (any(!holds, na.rm = TRUE)) force(no) else no <- NA
    if (.known(yes) && .known(no)) {
      return(.in_r_ifelse(test, yes, no))
    }
  } else if (.is_single(holds)) {
    value <- if (is.na(holds)) NA else if (holds) .first(yes) else .first(no)
    return(.copy_attributes(value, test))
  }
  some_yes <- any(holds, na.rm = TRUE)
  some_no <- any(!holds, na.rm = TRUE)
  arms <- list(.arm(.when(some_yes, yes), some_yes, n), .arm(.when(some_no, no), some_no, n))
  .check_strings_taken(arms[[1L]], some_yes, arms[[2L]], some_no)
  .check_strings_taken(arms[[2L]], some_no, arms[[1L]], some_yes)
  arms <- .alike(arms)
  value <- .select(is.na(holds), NA, .select(holds, arms[[1L]], arms[[2L]]))
  # A branch that no element takes has no say in the type.
  alike <- .type(arms[[1L]]) == .type(arms[[2L]]) && .known(.tag(value))
  if (!alike || !.holds(if (.proven(!is.na(holds))) n > 0L else !is.na(.take(holds, 1L)))) {
    value <- .retag(value, max(1L, .tag(arms[[1L]]) * some_yes, .tag(arms[[2L]]) * some_no))
  }
  .copy_attributes(value, test)
}

# Numbers are stored as strings beside strings, which is right only if some element takes those.
.check_strings_taken <- function(strings, taken, other, other_taken) {
  mixed <- .type(strings) == "character" && .type(other) != "character"
  if (mixed && !.proven(is.na(other)) && !taken && other_taken) {
    .refuse_task("it gives strings in some tasks and numbers in others")
  }
}

.first <- function(x) {
  if (is.null(x)) stop("replacement has length zero")
  if (.is_single(x)) .bare(x) else .take(.bare(x), 1L)
}

# A branch of ifelse() that may not have been evaluated must not be read.
.arm <- function(branch, evaluated, n) {
  value <- .bare(.field(branch, 1L))
  if (is.null(value) && evaluated) stop("replacement has length zero")
  if (.absent(value)) {
    NA
  } else if (.is_single(value)) {
    value
  } else if (.field(branch, 2L)) {
    .only_where(evaluated, .cycle(value, n))
  } else {
    .cycle(value, n)
  }
}

# Whether a vector is so short that registers hold it, and sharing it would not pay.
.is_short <- function(x) .proven(.size(x) <= 32L)

.stored <- function(x) .grow(x, .size(x))

# Room for n elements like those of `model`, all of which the caller must put.
.unfilled <- function(model, n) .grow(.cycle(model, 0L), n)

# `x` with `values` at the positions `at`, which all differ.
.scatter <- function(x, at, values) {
  for (k in .apart(.size(at))) x <- .put(x, .at(at, k), .at(values, k))
  x
}
