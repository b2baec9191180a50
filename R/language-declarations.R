# What the library says of each function that users may call, in a `declare()` above its
# definition. That takes the functions' names, and then the fields below. The compiler refuses a
# call that goes beyond the declaration, so every default is the safe one.
#
#   effects    "none": R may compute it ahead. "draws": it takes random numbers. "calls": it may run
#              the user's code. "control": it changes variables, or the flow. Or else "unknown".
#   lazy       the arguments that the definition computes when it chooses, and "..." for the rest
#   classes    the classes of arguments that the definition treats as R does, or "any"
#   dims       the most dimensions that an argument may have
#   options    the options that R's function reads. The definition honours or refuses each.
#   not_flags  arguments that default to TRUE or FALSE but take other values too
#   labels     whether it names an argument after the variable that it is
#   like       the class of the S3 method whose arguments the definition takes
#   package    the package whose function it is, unless that is R. Where two packages export one
#              name, a definition is called `package::name`.
#
# A definition called `generic.class` that declares that class is a method, as in R. One for a
# group, such as `Ops.class`, gets the name of the function before the arguments.
declaration <- function(effects = "unknown", lazy = character(), classes = character(), dims = 0,
                        options = character(), not_flags = character(), labels = FALSE,
                        like = "default", package = character()) {
  as.list(environment())
}

# Names that a declaration may use for sets of classes. A library file adds its own classes to a set
# with a call such as `add_classes(fits = "coxph")`, and `added` has the arguments of all those.
class_sets <- function(added = list()) {
  with_added <- function(set, ...) c(..., unlist(added[names(added) == set], use.names = FALSE))
  factors <- c("factor", "ordered")
  tables <- with_added("tables", "table", "summaryDefault")
  series <- c("ts", "mts", "matrix", "array")
  numbers <- with_added("numbers", tables, series, "AsIs", "dist")
  frames <- with_added("frames", "data.frame", "tbl_df", "tbl", "anova")
  fits <- with_added("fits", "lm", "aov", "glm")
  records <- with_added(
    "records", fits, "htest", "rle", "list", "listof", "summary.lm", "summary.aov", "summary.glm",
    "acf", "eigen"
  )
  vectors <- c(numbers, factors)
  objects <- with_added("objects", vectors, frames, records)
  mget(c(
    "factors", "tables", "series", "numbers", "frames", "fits", "records", "vectors", "objects"
  ))
}

# The `names` of the functions in a call of declare(), and their `declaration`.
read_declaration <- function(code, sets) {
  args <- as.list(code)[-1]
  is_field <- nzchar(names(args))
  list(
    names = vapply(args[!is_field], as.character, "", USE.NAMES = FALSE),
    declaration = do.call(declaration, lapply(args[is_field], eval, sets, baseenv()))
  )
}
