# Checks of arguments that several functions share. Each error names the argument.

format_count <- function(x) {
  format(x, big.mark = ",", scientific = FALSE, trim = TRUE)
}

# A short account of a value, for a message.
describe <- function(x) {
  if (is.null(x) || (is.atomic(x) && is.null(attributes(x)) && length(x) <= 6)) {
    sprintf("`%s`", deparse1(x))
  } else if (is.vector(x) && is.atomic(x)) {
    sprintf("a vector of %s %s values", format_count(length(x)), typeof(x))
  } else {
    sprintf("an object of class `%s`", class(x)[1])
  }
}

abort_argument <- function(name, expected, value, hints = character()) {
  abort("argument", sprintf("`%s` must be %s, not %s.", name, expected, describe(value)), hints)
}

# One number on the host.
is_one_number <- function(x) {
  is.atomic(x) && is.numeric(x) && length(x) == 1
}

is_whole <- function(x, min = 0, max = .Machine$integer.max) {
  is.numeric(x) && is.atomic(x) && !anyNA(x) && all(x >= min & x <= max & x == trunc(x))
}

# R's longest vector.
max_length <- 2^52

check_count <- function(x, name, min = 0, max = .Machine$integer.max) {
  if (length(x) != 1 || !is_whole(x, min, max)) {
    abort_argument(name, sprintf("a whole number from %d to %s", min, format_count(max)), x)
  }
}

check_flag <- function(x, name) {
  if (!isTRUE(x) && !isFALSE(x)) {
    abort_argument(name, "`TRUE` or `FALSE`", x)
  }
}

check_verbose <- function(verbose) {
  if (length(verbose) != 1 || !is_host_data(verbose) || is.na(verbose)) {
    abort_argument("verbose", "`FALSE`, `TRUE` or 2", verbose)
  }
}

# gpuR says "float" for gmatrix's "single", and gmatrix allows first letters.
type_spellings <- c(
  double = "double", d = "double",
  single = "single", s = "single", float = "single", f = "single",
  integer = "integer", i = "integer",
  logical = "logical", l = "logical"
)

# gmatrix also numbers the types, from 0.
numbered_types <- c("double", "single", "integer", "logical")

# The package's own name for `type`, which must be one of `allowed`.
match_type <- function(type, allowed = c("double", "single", "integer", "logical"), name = "type") {
  matched <- if (is.character(type) && length(type) == 1) {
    unname(type_spellings[type])
  } else if (is_whole(type, 0, 3)) {
    numbered_types[type + 1]
  }
  if (!isTRUE(matched %in% allowed)) {
    choices <- sub("\"single\"", "\"float\" (or \"single\")", dQuote(allowed, FALSE))
    abort_argument(name, paste("one of", toString(choices)), type)
  }
  matched
}

# A single host value under a name, such as `narm = TRUE`, is meant as an option and not as data.
check_no_options <- function(values) {
  for (name in setdiff(names(values), "")) {
    if (!is_garray(values[[name]]) && length(values[[name]]) == 1) {
      abort(
        "argument", sprintf("there is no argument `%s` for device arrays.", name),
        "If it is data, leave out its name."
      )
    }
  }
}
