# The rules of the grammar of random programs that make values: see helper-programs-generate.R.
#
# They stay clear of the differences from R that ?gpu_language lists. Numbers have few bits, so that
# no comparison turns on the order of a sum, and what is inexact is rounded away from ties. sapply()
# and table() get at least one element, a table is subset through c(), and row names are not read.

scalar_rules <- list(
  scalar = list(
    leaf = c(
      "a", "b", "d", "a", "b", "i", "i", "i", "<count>", "2L", "-1L", "0L", "0.5", "3", "TRUE",
      "<rare>", "<drawn scalar>"
    ),
    node = c(
      "(<scalar> <operator> <scalar>)", "(<scalar> <operator> <scalar>)", "(-<scalar>)",
      "(<scalar> <comparison> <scalar>)", "(<scalar> %% 3L)", "(<scalar> %/% <count>)",
      "<rounding>(<scalar> / 2)", "min(<scalar>, <scalar>)", "<test>", "length(<vector>)",
      "<summary>(<vector>)", "<summary>(<vector>, na.rm = TRUE)", "max(<vector>, 0L)",
      "c(<vector>, 1L)[<position>]", "c(<array>, 0L)[[1]]", "<conversion>(<scalar>)",
      "(if (<test>) <scalar> else <scalar>)", "ifelse(<test>, <scalar>, <scalar>)",
      "switch(<position>, <scalar>, <scalar>, <scalar>, 7L)",
      "switch(<label>, p = , q = <scalar>, r = <scalar>, <scalar>)",
      "(<scalar> && <scalar>)", "(<scalar> || <scalar>)", "xor(<scalar>, <test>)",
      "any(<vector> > <scalar>)", "all(<vector> > <scalar>)", "match(<scalar>, <vector>)",
      "round(16 * <statistic>(<vector>) + 0.123)", "anyDuplicated(<vector>)",
      "<helper call>", "<helper call>", "<helper call>", "<foreign scalar>", "<foreign scalar>"
    )
  ),
  "foreign scalar" = c(
    "nchar(<label>)", "sum(<matrix>)", "nrow(<matrix>)", "NCOL(<vector>)", "nlevels(<factor>)",
    "max(<table>)", "<table>[[1]]", "<record>$s", "l$s", "l$inner$z", "length(<list>)",
    "nrow(<frame>)", "with(<frame>, sum(x * y))", "with(<record>, s + length(v))",
    "Reduce(`<operator>`, <vector>, <scalar>)", "Position(function(x) isTRUE(x > 2), <vector>)",
    "do.call(<summary>, list(<vector>, <scalar>))", "local({ a <- <scalar>; a + b })"
  ),
  rare = c("NA", "NA_integer_", "NA_real_", "2147483647L", "FALSE", "1L", "2", "Inf", "c(p = i)"),
  operator = c("+", "-", "*", "+"),
  comparison = c("<", ">", "==", "!=", ">=", "<="),
  rounding = c("abs", "floor", "ceiling", "trunc", "round", "sign"),
  summary = c("sum", "sum", "min", "max"),
  statistic = c("mean", "median", "var"),
  conversion = c("as.integer", "as.numeric", "as.logical", "unname", "as.vector"),
  flag = c("TRUE", "FALSE"),
  count = c("2L", "3", "(i %% 3L)", "(i %% 4L + 1L)", "(length(<array>) %% 5L)", "five"),
  size = c("1L", "2L", "3", "(i %% 3L + 1L)", "(i %% 2L + 2L)"),
  position = c("1", "2L", "3", "(i %% 4L + 1L)", "(i %% 2L + 1)", "(length(<array>) %% 4L + 1L)"),
  test = list(
    leaf = c(
      "(i %% 2L == 0L)", "(i > 3L)", "(i != 2L)", "(i %% 3L == 1L)", "isTRUE(a > b)", "is.na(d)",
      "<drawn test>"
    ),
    node = c(
      "isTRUE(<scalar> <comparison> <scalar>)", "(<scalar> <comparison> <scalar>)",
      "(<test> && <test>)", "(<test> || <test>)", "(!<test>)", "(length(<vector>) > 2L)",
      "<predicate>(<vector>)", "<predicate>(<anything>)", "(<scalar> %in% <vector>)",
      "(<label> %in% <strings>)", "identical(<vector>, <vector>)", "is.null(names(<vector>))",
      "anyNA(<vector>)", "setequal(<vector>, <vector>)", "inherits(<anything>, 'factor')"
    )
  ),
  predicate = c(
    "is.null", "is.integer", "is.double", "is.logical", "is.numeric", "is.character", "is.matrix",
    "is.vector", "is.list", "is.factor"
  ),
  anything = c("<vector>", "<strings>", "<matrix>", "<factor>", "<table>", "<list>", "<frame>")
)

vector_rules <- list(
  array = c("u", "v", "w", "u", "v"),
  "plain vector" = c(
    "c(i, 2L, 5L)", "seq_len(i %% 3L)", "(i:3)", "c(0.5, i, NA, -2)", "c(p = i, q = 2L, r = NA)",
    "c(p = 1.5, i, r = 0)", "(c(3L, 1L, NA, 1L) > i %% 3L)", "captured[seq_len(i)]",
    "named[seq_len(i %% 4L)]", "(named * i)", "(if (i > 3L) c(1.5, 2) else c(4L, i, 1L))",
    "(if (i %% 2L == 0L) c(q = TRUE) else i:2)", "(seq_len(40) %% (i + 1L))"
  ),
  "some vector" = c("c(<vector>, 1L)", "c(s = i, <vector>)"),
  subscript = c(
    "<position>", "-<position>", "seq_len(<count>)", "-seq_len(<count>)", "c(TRUE, FALSE)",
    "c(<position>, <position>)", "(i - 3L)", "c(0, <position>)", "<test>", "c(2, NA)", "(i / 2)",
    "<label>", "c('q', <label>)", "(<array> > 1)", "which(<vector> > 1)", "c(<test>, NA)", "3:2"
  ),
  vector = list(
    leaf = c(
      "<array>", "<array>", "<array>", "<array>", "<plain vector>", "<plain vector>", "captured",
      "named", "c(a, b, 2L)", "numeric(<count>)", "<drawn vector>"
    ),
    node = c(
      "(<vector> <operator> <vector>)", "(<vector> <operator> <scalar>)", "(<vector> %% 2L)",
      "(<vector> <comparison> <scalar>)", "(<vector> & <vector>)", "(<vector> | <test>)",
      "(!<vector>)", "(<vector>^2)", "<rounding>(<vector> / 2)", "<conversion>(<vector>)",
      "c(<vector>, <scalar>)", "c(<vector>, <vector>)", "c(p = <vector>, t = <scalar>)",
      "<vector>[<subscript>]", "<vector>[<subscript>]", "<vector>[<subscript>]", "<scalar>",
      "(function(x) x[x > <scalar>])(<vector>)", "(if (<test>) <vector> else <vector>)",
      "<reshaping>(<vector>)", "<reshaping>(<vector>)", "<reshaping>(<vector>)",
      "rep(<vector>, <count>)", "rep(<vector>, each = <count>)", "rep_len(<some vector>, <count>)",
      "seq(<count>, 6, by = <size>)", "seq(i, length.out = <count>)", "which(<vector> > 1)",
      "head(<vector>, <count> - 1L)", "tail(<vector>, <count> - 1L)", "diff(<vector>, <size>)",
      "sort(<vector>, decreasing = <flag>, na.last = <flag>)", "append(<vector>, <vector>, 1)",
      "order(<vector>, decreasing = <flag>)", "rank(<vector>, ties.method = 'min')",
      "ifelse(<vector> > 1, <vector>, <scalar>)", "<pairing>(<vector>, <vector>)",
      "replace(<vector>, <position>, <scalar>)", "(function(x) setNames(x, <names>))(<vector>)",
      "tabulate(<count>:3, 4L)", "findInterval(<vector>, c(0, 2, 4))", "poke(<vector>, <scalar>)",
      "rle(as.vector(<some vector>))$lengths", "as.vector(na.omit(<vector>))",
      "<applied vector>", "<applied vector>", "<foreign vector>", "<foreign vector>"
    )
  ),
  reshaping = c(
    "rev", "sort", "order", "rank", "unique", "duplicated", "cumsum", "cummax", "cummin", "diff",
    "is.na", "is.finite", "seq_along", "range", "which.max", "which.min", "unlist", "drop"
  ),
  pairing = c("pmin", "pmax", "union", "intersect", "setdiff", "match", "`%in%`"),
  # For a vector called x.
  names = c("letters[seq_along(x)]", "rep_len(c('p', <label>), length(x))", "rev(names(x))"),
  "applied vector" = c(
    "sapply(seq_len(<size>), function(k) k * <scalar>)", "replicate(<size>, <scalar>)",
    "sapply(<some vector>, function(x) if (isTRUE(x > 1)) x else <scalar>)",
    "sapply(c('p', <label>), function(x) nchar(x) + <scalar>)", "sapply(<some list>, <summary>)",
    "vapply(<vector>, function(x) x + <scalar>, 0)", "vapply(<list>, length, 0L)",
    "mapply(function(x, y) x <operator> y, <some vector>, <some vector>)",
    "sapply(<some vector>, add, <scalar>)", "Vectorize(late)(<some vector>, <scalar>)",
    "unlist(lapply(<vector>, function(x) rep(x, <count>)))",
    "Filter(function(x) x > <scalar>, <vector>)", "Find(Negate(is.na), <vector>)",
    "Reduce(`+`, <some vector>, accumulate = TRUE, right = <flag>)", "dots(<scalar>, q = <vector>)"
  ),
  "foreign vector" = c(
    "<from strings>", "<from matrix>", "<from factor>", "<from list>", "<from frame>", "l$v"
  )
)

string_rules <- list(
  label = list(
    leaf = c("'p'", "'q'", "'r'", "c('p', 'q', 'r', 's')[i %% 4L + 1L]", "words[i]"),
    node = c(
      "(if (<test>) <label> else <label>)", "<strings>[1]", "tolower(<label>)", "typeof(<vector>)",
      "class(<anything>)[1]", "switch(<label>, p = 'q', q = <label>, 'r')",
      "paste0(<label>, i %% 3L)", "paste(words[seq_len(i %% 3L)], collapse = '-')"
    )
  ),
  "plain strings" = c(
    "words[seq_len(i)]", "c('q', words[i], 'p')", "c(p = 'r', q = words[i])", "rep('p', i %% 3L)",
    "c('r', NA, 'p', 'r')[seq_len(i %% 4L + 1L)]"
  ),
  strings = list(
    leaf = c("s", "s", "<plain strings>", "words", "<label>"),
    node = c(
      "c(<strings>, <label>)", "c(<strings>, t = <strings>)", "<strings>[<subscript>]",
      "rev(<strings>)", "unique(<strings>)", "sort(<strings>)", "rep(<strings>, <count>)",
      "ifelse(<vector> > 1, <label>, <strings>)", "(if (<test>) <strings> else <strings>)",
      "names(c(<vector>, t = 1))", "as.character(<factor>)", "levels(<factor>)", "names(<table>)",
      "paste(<strings>, <label>)", "substr(<strings>, 2, 3)", "as.character(<count>:3)",
      "union(<strings>, <strings>)", "setdiff(<strings>, <strings>)", "head(<strings>, <count>)",
      "sapply(c(<strings>, 'p'), tolower)", "c(<strings>, NA)", "as.character(<vector> > 1)"
    )
  ),
  "from strings" = c(
    "nchar(<strings>)", "(<strings> == <label>)", "(<strings> != <strings>)", "is.na(<strings>)",
    "match(<strings>, <strings>)", "duplicated(<strings>)", "order(<strings>)", "named[<strings>]",
    "startsWith(<strings>, 'p')", "grepl('q', <strings>)", "(<strings> < <label>)"
  )
)

matrix_rules <- list(
  "plain matrix" = c(
    "matrix(i + 1:6, 2)", "matrix(c(0.5, i, NA, 2), 2, dimnames = list(c('p', 'q'), c('q', 'r')))",
    "(grid * i)", "(grid > i)", "matrix(i:9, i %% 3L + 1L, 3)", "cbind(p = 1:3, q = i)",
    "matrix(1:4, 2, i %% 3L + 1L, dimnames = list(c('p', 'q'), NULL))", "rbind(p = i:4, q = 0.5)"
  ),
  margin = c(
    "", "", "1", "2", "-1", "(i %% 2L + 1L)", "2:1", "seq_len(i %% 3L)", "c(TRUE, FALSE)", "<test>",
    "c(1, 1)", "<odd margin>"
  ),
  "odd margin" = c("'q'", "<label>", "<position>", "c(1, NA)", "0", "(i - 2L)"),
  matrix = list(
    leaf = c("m", "m", "m", "<plain matrix>", "<plain matrix>", "grid"),
    node = c(
      "t(<matrix>)", "(<matrix> <operator> <scalar>)", "(<matrix> <comparison> <scalar>)",
      "(function(x) x <operator> x[, 1])(<matrix>)", "(function(x) unname(x) - x * 2L)(<matrix>)",
      "<matrix>[<margin>, <margin>, drop = FALSE]", "<matrix>[<margin>, <margin>, drop = FALSE]",
      "matrix(<some vector>, <size>, <size>, byrow = <flag>)", "matrix(<some vector>, ncol = 2)",
      "<binding>(<vector>, <some vector>)", "<binding>(p = <vector>, q = <scalar>)",
      "<binding>(<matrix>, <vector>)", "(function(x) <binding>(x, x + 1L))(<matrix>)",
      "outer(<vector>, <vector>, '<operator>')", "crossprod(<matrix>)", "tcrossprod(<matrix>)",
      "(function(x) x %*% t(x))(<matrix>)", "diag(<size>)", "as.matrix(<some vector>)",
      "t(<some vector>)", "<cellwise>(<matrix>)", "ifelse(<matrix> > 2, <scalar>, <vector>)",
      "(if (<test>) <matrix> else <matrix>)", "pmax(<matrix>, <scalar>)",
      "sapply(<some vector>, function(x) c(p = x, q = <scalar>))", "replicate(<size>, c(a, i))",
      "(function(x) sweep(x, 2, colSums(x)))(<matrix>)", "which(<matrix> > 2, arr.ind = TRUE)",
      "do.call(<binding>, lapply(<some vector>, function(x) c(x, q = i)))", "head(<matrix>, 1)",
      "tail(<matrix>, <size>)", "array(<some vector>, c(<size>, 2))", "unclass(<two way>)"
    )
  ),
  binding = c("rbind", "cbind"),
  cellwise = c("abs", "is.na", "row", "col", "upper.tri", "unname", "round", "`-`", "`!`"),
  "from matrix" = c(
    "<matrix>[<margin>, 1]", "<matrix>[(i %% 2L + 1L), <margin>]", "<matrix>[<subscript>]",
    "<matrix>[[1, <size>]]", "<matrix>[cbind(1:2, i %% 2L + 1L)]", "rowSums(<matrix>)",
    "colSums(<matrix>, na.rm = TRUE)", "round(16 * colMeans(<matrix>) + 0.123)", "dim(<matrix>)",
    "c(<matrix>)", "diag(<matrix>)", "(function(x) x[x > 2])(<matrix>)", "rev(<matrix>)",
    "(function(x) if (length(x) > 0L) apply(x, 1, <summary>))(<matrix>)", "cumsum(<matrix>)"
  ),
  "matrix result" = c(
    "<matrix>", "<matrix>", "<from matrix>", "<matrix>[<margin>, <margin>]", "dimnames(<matrix>)",
    "<matrix>[<margin>, <margin>]", "rownames(<matrix>)", "drop(<matrix>)",
    "(function(x) if (length(x) > 0L) apply(x, 2, <slicewise>))(<matrix>)",
    "(function(x) if (length(x) > 0L) apply(x, 1, <slicewise>))(<matrix>)",
    "<reshaping>(<matrix>)", "<binding>(<strings>, <label>)"
  ),
  slicewise = c("range", "rev", "cumsum", "sum", "function(y) y[1]", "function(y) y * <scalar>")
)

factor_rules <- list(
  "plain factor" = c(
    "factor(words[seq_len(i)])", "factor(c('q', words[i], 'p'), levels = c('r', 'q', 'p'))",
    "groups[seq_len(i)]", "factor(c(i, 2L, 5L, 2L))", "factor(c(p = i > 2L, q = TRUE))",
    "cut(c(i, 2, 5), c(0, 2, 4, 8))", "factor(i:3 %% 2L, 0:1, c('p', 'q'), ordered = TRUE)"
  ),
  factor = list(
    leaf = c("f", "f", "f", "<plain factor>", "<plain factor>", "groups"),
    node = c(
      "factor(c(<strings>, 'p'))", "factor(<strings>, levels = c('q', 'p', 'r'))",
      "factor(<vector>, levels = 0:3)", "as.factor(c(<vector> > 1, TRUE))", "rev(<factor>)",
      "<factor>[<subscript>]", "rep(<factor>, <size>)", "sort(<factor>)", "unique(<factor>)",
      "cut(<some vector>, c(-1, 1, 3, 9), right = <flag>)", "head(<factor>, <size>)",
      "(if (<test>) <factor> else <factor>)", "droplevels(groups[c(1L, <position>)])"
    )
  ),
  table = list(
    leaf = c("tab", "table(f)", "table(c(i, 2L, 2L))"),
    node = c(
      "table(<factor>)", "table(c(<strings>, 'q'))", "table(c(<vector> > 1, TRUE))",
      "table(g = <factor>)", "(<table> * 2L)", "table(c(<count>:3, i))",
      "(if (<test>) <table> else <table>)"
    )
  ),
  "two way" = c(
    "(function(x) table(x, rev(x)))(<factor>)", "table(p = c(i, 2L, 1L), q = c('q', words[i], 'p'))"
  ),
  "from factor" = c(
    "as.integer(<factor>)", "(<factor> == <label>)", "is.na(<factor>)", "order(<factor>)",
    "(<factor> %in% <strings>)", "c(<table>)", "c(<table>)[<subscript>]", "as.vector(<table>)",
    "which.max(<table>)", "cumsum(<table>)", "named[<factor>]", "tabulate(<factor>, 3L)",
    "(function(x) c(tapply(seq_along(x), x, <summary>)))(<factor>)", "rowSums(<two way>)",
    "(function(x) ave(seq_along(x), x, FUN = <summary>))(<factor>)", "duplicated(<factor>)"
  ),
  "factor result" = c(
    "<factor>", "<factor>", "<table>", "<table>", "<two way>", "<from factor>", "t(<two way>)",
    "proportions(<table>)", "proportions(<two way>, 1)", "(<table> > 1)", "c(<factor>, <factor>)",
    "droplevels(<factor>)", "factor(<factor>)", "<factor>[[1]]", "unclass(<factor>)",
    "(function(x) tapply(seq_along(x) * i, x, <summary>))(<factor>)", "<binding>(<factor>, i)",
    "ifelse(<vector> > 1, <factor>, 0L)", "factor(<vector>)", "<two way>[[1, 1]]"
  )
)

list_rules <- list(
  # A record has the fields of the variable l.
  record = list(
    leaf = "l",
    node = c(
      "list(s = <scalar>, v = c(<vector>, 1L), inner = list(z = <scalar>))",
      "modifyList(<record>, list(s = <scalar>))", "(if (<test>) <record> else <record>)",
      "modifyList(<record>, list(inner = list(z = <scalar>)))"
    )
  ),
  # A list holds vectors, and its length may depend on the task.
  "plain list" = c(
    "lapply(seq_len(i %% 4L), function(k) k:i)", "as.list(i:3)", "ragged[seq_len(i %% 4L)]",
    "as.list(named[seq_len(i %% 3L + 1L)])", "lapply(seq_len(i), function(k) c(p = k, q = 0.5))"
  ),
  "some list" = c("c(<list>, list(i))", "lapply(<some vector>, function(x) c(x, i))"),
  list = list(
    leaf = c("o", "o", "o", "<plain list>", "ragged"),
    node = c(
      "lapply(<vector>, function(x) x + <vector>)", "lapply(<list>, <reshaping>)", "rev(<list>)",
      "as.list(<vector>)", "c(<list>, <list>)", "c(<list>, list(<vector>))", "<list>[-1]",
      "<list>[<subscript>]", "Filter(function(x) length(x) > 1L, <list>)", "head(<list>, <count>)",
      "Map(function(x, y) c(x, y), <some vector>, <some vector>)", "list(<vector>, <vector>)",
      "(function(x) split(seq_along(x), x))(<factor>)", "(if (<test>) <list> else <list>)",
      "replicate(<count>, <vector>, simplify = FALSE)", "unname(<list>)"
    )
  ),
  "from list" = c(
    "unlist(<list>)", "unlist(<list>, use.names = FALSE)", "lengths(<list>)", "<some list>[[1]]",
    "<list>[[<size>]]", "<list>$q", "Reduce(c, <list>)", "do.call(c, <list>)", "unlist(<record>)",
    "<record>[['v']]", "<record>[[i %% 2L + 1L]]", "<record>$missing", "<record>$inn$z",
    "sapply(lapply(<some vector>, function(x) list(s = x, v = i:2)), function(x) x$s + x$v[1])"
  ),
  "list result" = c(
    "<record>", "<record>[c('v', 's')]", "<record>[-1]", "c(<record>, t = <scalar>)", "<from list>",
    "<from list>", "names(<list>)", "lapply(<record>, length)", "rev(<record>)", "rle(i:3 %/% 2L)",
    "list(<strings>, p = <factor>, <matrix>)", "sapply(list(p = <vector>, q = <matrix>), length)"
  )
)

frame_rules <- list(
  "plain frame" = c(
    "data.frame(x = i:3, y = 0.5, g = words[i])", "people[seq_len(i %% 5L), ]",
    "data.frame(x = c(i, NA, 2L), y = c(2, 1, i), g = c('q', 'p', 'q'))"
  ),
  rows = c(
    "<position>", "-<position>", "seq_len(<count>)", "c(TRUE, FALSE)", "c(2, 1, 1)", "<test>", "0"
  ),
  # A frame has the columns x, y and g.
  frame = list(
    leaf = c("df", "df", "df", "<plain frame>", "people"),
    node = c(
      "<frame>[<rows>, ]", "(function(z) z[z$x > <scalar>, ])(<frame>)", "rbind(<frame>, <frame>)",
      "(function(z) z[order(z$g, -z$x), ])(<frame>)", "subset(<frame>, x > <scalar> | g == 'p')",
      "data.frame(x = <some vector>, y = <scalar>, g = <label>)", "head(<frame>, <count>)",
      "tail(<frame>, <count>)", "(if (<test>) <frame> else <frame>)",
      "(function(z) z[complete.cases(z), ])(<frame>)",
      "do.call(rbind, lapply(seq_len(<size>), function(k) data.frame(x = k, y = a, g = <label>)))"
    )
  ),
  "from frame" = c(
    "<frame>$x", "<frame>[['y']]", "<frame>[<rows>, 'x']", "<frame>[, i %% 2L + 1L]",
    "dim(<frame>)", "with(<frame>, x[g == <label>])", "colSums(<frame>[1:2])",
    "sapply(<frame>[c('x', 'y')], <summary>)", "complete.cases(<frame>)", "<frame>[[1, 2]]"
  ),
  "frame result" = c(
    "<frame>", "<frame>", "<from frame>", "<frame>[<rows>, c('g', 'x')]", "<frame>[-1]",
    "<frame>[<rows>, 2, drop = FALSE]", "cbind(<frame>[1, ], z = <scalar>)", "as.list(<frame>)",
    "lapply(<frame>, rev)", "data.frame(h = <factor>, n = <scalar>)", "names(<frame>)",
    "data.frame(h = c(<strings>, 'p'), stringsAsFactors = TRUE)", "unlist(<frame>[1:2])",
    "as.data.frame(cbind(p = <some vector>, q = i))", "sapply(<frame>, class)"
  )
)

# Most programs draw nothing, since only a replay can check one that does.
fixed_rules <- list(
  "drawn scalar" = "(i - 3L)", "drawn test" = "(i < 3L)", "drawn vector" = "c(2L, i, 2L)"
)
drawing_rules <- list(
  "drawn scalar" = c(
    "floor(8 * runif(1))", "round(2 * rnorm(1))", "sample(5, 1)", "floor(rgamma(1, 2))",
    "{ z <- <long draw>; round(<long summary>) }"
  ),
  "drawn test" = "(runif(1) < 0.5)",
  "drawn vector" = c(
    "floor(4 * runif(<count>))", "round(rnorm(<count>))", "floor(rgamma(<count>, 3))",
    "sample(<count> + 1L)", "sample(named, <count>, TRUE)"
  ),
  "long draw" = c("runif(<long>)", "rnorm(<long>)", "rgamma(<long>, 2)", "sample(9, <long>, TRUE)"),
  long = c("301", "(290 + 7 * i)", "4099", "(4090 + 3 * i)", "70"),
  "long summary" = c(
    "sum(z)", "sum(z * z) - max(z)", "sum(z[z > 1])", "sum(z * rev(z))", "9 * z[66] + sum(z)",
    "sum(abs(diff(z)))", "sum(z * runif(length(z)))", "sum(z * c(1, 2, -1))"
  )
)
