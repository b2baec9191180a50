# Types, lengths and conversions. A tag is 0 for NULL, then logical, integer, double, character
# and list.

# A length or position as R gives it: an integer, unless it is too large for one.
.count <- function(n) {
  if (.known(n)) {
    n
  } else if (.holds(n <= 2147483647L)) {
    .between(.as(n, "integer"), n, n)
  } else {
    .as(n, "double")
  }
}

# Whether the code may go on as if every element of `test` were TRUE. See .assume().
.holds <- function(test) {
  if (.known(test)) {
    isTRUE(all(test))
  } else if (.proven(test)) {
    TRUE
  } else {
    !.proven(!test) && .assume(all(test))
  }
}

# Whether a length is 1. Where only the run can tell, that is assumed to be rare.
.is_one <- function(n) if (.known(n)) n == 1L else !.assume(n != 1L) && n == 1L

# Whether `x` is known to have one element, or to be NULL.
.is_single <- function(x) .known(.size(x)) && .size(x) == 1L
.absent <- function(x) .known(x) && is.null(x)

.numeric <- function(x) {
  if (.type(x) == "character" || .type(x) == "list" || is.factor(x)) {
    stop("non-numeric argument")
  }
  .bare(x)
}

.real <- function(x) if (.known(x)) as.double(x) else .as(x, "double")

# A whole number that sets a size.
.size_argument <- function(n, what) {
  if (.size(n) != 1L || is.na(n) || n < 0L) stop("invalid '", what, "' argument")
  .extent(n)
}

length <- function(x) .count(.size(x))
is.null <- function(x) .tag(x) == 0L
is.logical <- function(x) .tag(x) == 1L
is.integer <- function(x) .tag(x) == 2L
is.double <- function(x) .tag(x) == 3L
is.character <- function(x) .tag(x) == 4L
is.list <- function(x) .tag(x) == 5L
is.function <- function(x) .type(x) == "closure"
is.numeric <- function(x) !is.factor(x) && .tag(x) >= 2L && .tag(x) <= 3L
is.factor <- function(x) inherits(x, "factor")
is.data.frame <- function(x) inherits(x, "data.frame")
is.matrix <- function(x) .size(.attr(x, "dim")) == 2L
is.vector <- function(x) is.null(.attr(x, "dim")) && is.null(.attr(x, "class")) && !is.null(x)
inherits <- function(x, what) !.absent(.attr(x, "class")) && any(what %in% .attr(x, "class"))
typeof <- function(x) {
  c("NULL", "logical", "integer", "double", "character", "list", "closure")[.tag(x) + 1L]
}

isTRUE <- function(x) is.logical(x) && .size(x) == 1L && .is_true(.at(x, 1L))
isFALSE <- function(x) is.logical(x) && .size(x) == 1L && .is_true(!.at(x, 1L))
anyNA <- function(x) any(is.na(x))
identity <- function(x) x
invisible <- function(x = NULL) x
force <- function(x) x
suppressWarnings <- function(expr) expr

identical <- function(x, y) {
  if (.type(x) == "list" || .type(y) == "list") .refuse("Lists can't be compared.")
  same <- function(a, b) {
    (.type(a) == "character") == (.type(b) == "character") &&
      .size(a) == .size(b) && all(.same(.codes(a), .codes(b)))
  }
  .tag(x) == .tag(y) && same(x, y) && same(names(x), names(y)) && same(dim(x), dim(y)) &&
    same(levels(x), levels(y))
}

# Strings are converted on the host, all that there are, and each task looks its own up.
.convert <- function(x, type, convert) {
  if (.type(x) == "list") {
    .convert(unlist(x), type, convert)
  } else if (.type(x) == "character" && !.is_numeral(x)) {
    .take(suppressWarnings(convert(.strings())), .codes(x))
  } else {
    .as(x, type)
  }
}

as.numeric <- function(x) .convert(x, "double", as.numeric)
as.double <- as.numeric
as.integer <- function(x) .convert(x, "integer", as.integer)
as.logical <- function(x) .convert(if (is.factor(x)) as.character(x) else x, "logical", as.logical)

as.character <- function(x) {
  if (is.factor(x)) {
    .take(levels(x), x)
  } else if (.type(x) == "character") {
    .bare(x)
  } else if (.type(x) == "logical") {
    .take(c("FALSE", "TRUE"), .bare(x) + 1L)
  } else if (.type(x) == "double" || .holds(is.na(x) | abs(x) < 100000L)) {
    .as(x, "numeral")
  } else {
    .refuse("Integers of 100000 or more can't be made into strings.")
  }
}

as.vector <- function(x, mode = "any") {
  switch(mode,
    any = if (.type(x) == "list") x else if (is.factor(x)) as.character(x) else .bare(x),
    numeric = ,
    double = as.double(x),
    integer = as.integer(x),
    logical = as.logical(x),
    character = as.character(x),
    .refuse("That mode is not supported.")
  )
}

vector <- function(mode = "logical", length = 0L) {
  if (mode == "list") .refuse("The length of a list must be the same in every task.")
  .cycle(vector(mode, 1L), .size_argument(length, "length"))
}
numeric <- function(length = 0L) vector("numeric", length)
double <- numeric
integer <- function(length = 0L) vector("integer", length)
logical <- function(length = 0L) vector("logical", length)
character <- function(length = 0L) vector("character", length)
