# The awkward values that helper-awkward-calls.R gives to every function. A *family* is a list of
# values of one kind, which can be the items of one call, so the compiler knows none of them.

awkward_families <- local({
  square <- function(...) matrix(c(...), sqrt(...length()))
  labelled <- function(x, rows, columns) `dimnames<-`(x, list(rows, columns))
  people <- data.frame(x = c(3L, 1L, 4L, NA, 2L, 1L), y = c(0.5, 2, NA, -1, 8, 4))
  list(
    number = list(0, 1, -1, 0.25, 2.5, -2.5, 3, NA_real_, NaN, Inf, -Inf, 1e300, 1e-300, 3e9),
    integer = list(0L, 1L, -1L, 2L, 7L, NA_integer_, 2147483647L, -2147483647L),
    numbers = list(
      numeric(), 2, NA_real_, c(0.5, 0.25), c(3, 1, 2), c(2, 2, 2), c(1, NA, -4), c(NaN, 0, 1, NA),
      c(Inf, 1, -Inf, 2), c(Inf, Inf), c(3e9, -1e100, 1e-100), c(4, -1.5, 0, 4, 7, 2.5)
    ),
    integers = list(
      integer(), 2L, NA_integer_, c(0L, -3L), c(3L, 1L, 2L), c(2L, NA, 2L),
      c(2147483647L, 1L, -2147483647L), c(4L, 1L, 0L, 4L, 7L, 1L)
    ),
    logicals = list(logical(), TRUE, FALSE, NA, c(FALSE, TRUE), c(TRUE, NA, FALSE), rep(TRUE, 4)),
    mixed = list(NULL, NA, c(TRUE, FALSE, TRUE), 2L, c(3L, NA, 1L), 0.5, c(2, 1, 2.5)),
    strings = list(character(), "p", "", NA_character_, c("q", "p", "q"), c("10", NA, "2.5", "T")),
    named = list(
      c(p = 1)[0], c(p = 2), c(p = NA_real_), c(q = 3, p = 1, r = 2), c(p = 1, NA, p = 0.5),
      c(r = 4, q = 4, p = -1, s = 2)
    ),
    matrices = list(
      matrix(0, 0, 0), matrix(0, 0, 2), matrix(0, 2, 0), square(2), matrix(c(3, 1, 2), 1),
      matrix(c(3, 1, 2), 3), square(4, 1, 1, 3), square(1, NA, 2, 5), square(1, 2, 2, 4),
      square(Inf, 0, 0, 1), matrix(c(4, 1, 6, 2, 5, 4), 3)
    ),
    "named matrices" = list(
      labelled(square(2L), "p", "q"), labelled(square(4L, 1L, 1L, 3L), c("p", "q"), c("r", "s")),
      labelled(matrix(c(3L, NA, 2L), 1), "p", c("q", "r", "s")),
      labelled(matrix(c(4L, 1L, 6L, 2L, 5L, 4L), 3), c("p", "q", "r"), c("p", "q"))
    ),
    factors = lapply(
      list(character(), "q", NA, c("q", "p", "q"), c("p", NA, "r", "p")), factor, c("r", "p", "q")
    ),
    ordered = lapply(list("q", c("q", "p", "q"), c("p", NA, "r")), ordered, c("r", "p", "q")),
    tables = list(table(c("p", "q", "p")), table(c("r", "p", "q", "r", "r", "q"))),
    series = list(stats::ts(c(3, 1, 2)), stats::ts(c(2, NA, 5, 4), start = 3)),
    dates = list(.Date(c(3, 1, 2)), .Date(NA_real_)),
    lists = list(list(p = 1, q = c(2, NA)), list(p = numeric(), q = 3), list(p = 2, q = 1)),
    frames = lapply(list(0, 1, 1:2, 1:6), function(rows) `row.names<-`(people[rows, ], NULL)),
    # Only arguments of particular names get these.
    size = list(0, 1, 2, 3, 2.5, 7, -1, NA_real_, Inf),
    sizes = list(integer(), 2L, c(2L, 1L), c(1L, 0L, 2L), c(1L, NA), c(-1L, 2L), 3:1),
    share = list(0, 1, 0.5, 0.125, 0.9, -0.5, 2, NA_real_),
    shares = list(numeric(), 0.5, c(0, 1), c(0.5, 0.25, 0.25), c(0.75, NA), c(-1, 2), c(0, 0, 0)),
    flag = list(TRUE, FALSE, NA)
  )
})

# The families that are data, of which a function gets those that its declaration allows.
data_families <- setdiff(names(awkward_families), c("size", "sizes", "share", "shares", "flag"))

# What an argument gets instead, by its name or by "function argument". A string names a family, and
# code stands for itself. Sizes are never huge, since R would fill the memory.
argument_choices <- local({
  choices <- list()
  give <- function(names, ...) choices[strsplit(names, ", ")[[1]]] <<- list(list(...))
  words <- function(names, ...) {
    do.call(give, c(names, lapply(list(...), function(x) call("(", x))), quote = TRUE)
  }
  give(
    paste(
      "n, nn, nrow, ncol, length, length.out, each, lag, differences, after, nbins, digits, start",
      "stop, dimension, lag.max, m, k, size, from, to, by, length<- value, diag x, sides, rule",
      "MARGIN, margin, nomatch, parm, deparse.level",
      sep = ", "
    ),
    "size"
  )
  give("times, nvec, dim, .dim, dim<- value, bin, sample x, combn x", "sizes", "size")
  give("na.last, exact, symmetric, ordered, check.conv", TRUE, FALSE, "flag")
  give("trim, conf.level, level", "share")
  give("p, prob, probs", "share", "shares")
  give("names, names<- value, levels<- value, rownames<- value, colnames<- value", "strings")
  give("labels, dnn, prefix, suffix", "strings")
  give("dimnames, dimnames<- value", quote(list(c("p", "q"), NULL)), quote(list(NULL, "p")))
  give("FUN, f", quote(sum), quote(range), quote(function(x, ...) x > 1))
  give("outer FUN, sweep FUN, Reduce f, mapply FUN, Map f", quote(`+`), quote(pmax))
  give("split f", "factors", "integers", "strings", "logicals")
  give("FUN.VALUE", 0, NA, quote(c(p = 0, q = 0)))
  give("optimize f, optimise f, uniroot f", quote(function(x) x^3 - 2))
  give("formula", quote(y ~ x))
  give("data, newdata", "frames")
  give("matrix data, array data", "numbers", "strings", "matrices", "factors", "mixed")
  give("family", quote(poisson))
  give("quantile type, IQR type", 1, 2, 3, 4, 5, 6, 8, 9)
  give("f.lower, f.upper, trace, tol, maxiter")
  give("subset subset", "logicals")
  words("mode, storage.mode<- value", "logical", "integer", "double", "character", "list")
  words("what", "numeric", "matrix", "factor")
  words("which", "names", "dim", "levels")
  words("pattern, sep, collapse", "p", "")
  words("norm type", "I", "F", "M")
  words("use", "complete.obs", "pairwise.complete.obs")
  words("p.adjust method", "bonferroni", "BH", "hochberg", "BY")
  words("dist method", "manhattan", "maximum")
  choices
})
