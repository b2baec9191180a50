# The rules of the grammar of random programs for arrays, complex numbers, and what scripts do with
# data frames: see helper-programs-generate.R and the notes in helper-programs-data.R.

array_rules <- list(
  "plain cube" = c(
    "array(i + 1:12, c(2, 3, 2))", "array(c(0.5, i, NA), c(2, i %% 2L + 2L, 3))",
    "array(i:20, c(2, 2, 3), list(p = c('p', 'q'), q = NULL, r = c('p', 'q', 'r')))",
    "outer(grid, c(p = i, q = 2L))"
  ),
  cube = list(
    leaf = c("cube", "cube", "cube", "<plain cube>"),
    node = c(
      "aperm(<cube>)", "aperm(<cube>, c(2, 3, 1))", "(<cube> <operator> <scalar>)",
      "(<cube> <comparison> <scalar>)", "<cube>[<margin>, <margin>, <margin>, drop = FALSE]",
      "(if (<test>) <cube> else <cube>)", "array(<some vector>, c(2, <size>, 2))", "abs(<cube>)",
      "outer(<matrix>, <some vector>, '<operator>')", "unname(<cube>)", "slice.index(<cube>, 2)",
      "(function(x) sweep(x, 3, x[1, 1, ]))(<cube>)", "ifelse(<cube> > 3, <scalar>, 0L)",
      "sapply(1:2, function(k) <plain matrix> * k, simplify = 'array')", "unclass(<three way>)"
    )
  ),
  "three way" = c(
    "table(p = c(i, 2L, 1L), q = c('q', words[i], 'p'), r = c(TRUE, i > 2L, FALSE))",
    "(function(x) table(x, rev(x), seq_along(x) > 1L))(<factor>)"
  ),
  "from cube" = c(
    "<cube>[1, <margin>, 2]", "<cube>[[1, 2, <size>]]", "<cube>[cbind(1:2, 1, i %% 2L + 1L)]",
    "<cube>[<subscript>]", "dim(<cube>)", "rowSums(<cube>)", "c(colSums(<cube>, dims = 2))",
    "(function(x) if (length(x) > 0L) apply(x, 3, <summary>))(<cube>)"
  ),
  "cube result" = c(
    "<cube>", "<cube>", "<from cube>", "<cube>[<margin>, <margin>, <margin>]", "dimnames(<cube>)",
    "<cube>[, , <size>]", "which(<cube> > 4, arr.ind = TRUE)", "colSums(<cube>)", "<three way>",
    "(function(x) if (length(x) > 0L) apply(x, c(1, 3), <slicewise>))(<cube>)",
    "marginSums(<three way>, c(3, 1))", "<three way>[, , 1]", "as.data.frame(<three way>)"
  )
)

# Their parts are finite, since R's results for others depend on the C library.
complex_rules <- list(
  "plain complex" = c(
    "c(1i, i, 2 - 1i)", "complex(real = seq_len(i), imaginary = 0.5)", "(waves * i)",
    "c(p = i + 1i, q = -2i)", "waves[seq_len(i %% 4L)]", "(if (i > 3L) c(2, i) else c(1i, i))"
  ),
  "finite" = c("i", "2L", "0.5", "-1", "<count>", "1i", "(i - 2i)", "(i %% 2L == 0L)"),
  complex = list(
    leaf = c("cz", "cz", "cz", "<plain complex>", "waves"),
    node = c(
      "(<complex> <operator> <finite>)", "(<finite> <operator> <complex>)", "(<complex> / 2i)",
      "(<complex> <operator> <complex>)", "(<complex>^2)", "(<complex>^(i %% 3L))", "(-<complex>)",
      "Conj(<complex>)", "c(<complex>, <finite>)", "c(p = <finite>, <complex>)", "rev(<complex>)",
      "<complex>[-<position>]", "head(<complex>, <count>)", "rep(<complex>, <count>)",
      "cumsum(<complex>)", "diff(<complex>)", "sum(<complex>)", "(if (<test>) <complex> else 1L)",
      "sapply(seq_len(<size>), function(k) k * <finite>)", "unlist(list(<complex>, <finite>))",
      "(round(8 * fft(c(<complex>, 1)) + 0.123 + 0.123i) / 8)", "replace(<complex>, 1, <finite>)",
      "unlist(lapply(seq_len(<size>), function(k) <complex> * k))", "Reduce(`+`, <complex>, 0)"
    )
  ),
  "from complex" = c(
    "Re(<complex>)", "Im(<complex>)", "round(16 * Mod(<complex>) + 0.123)", "(<complex> == 1i)",
    "is.complex(<complex>)", "length(<complex>)", "is.na(<complex>[1:3])",
    "round(8 * convolve(c(i, 2, 1), seq_len(<size>), type = 'open') + 0.123)"
  ),
  "complex result" = c(
    "<complex>", "<complex>", "<from complex>", "typeof(<complex>)", "<binding>(<complex>, i)",
    "outer(c(<complex>, 1), waves)", "exp(<complex> / 64)", "prod(<complex>)", "fft(<complex>)"
  )
)

# A frame of "frame" or "verb" has the columns x, y and g.
verb_rules <- list(
  verb = c(
    "transform(<frame>, y = y + x * <scalar>)", "within(<frame>, { x <- rev(x); y[x > 1] <- 0 })",
    "unique(<frame>)", "subset(<frame>, x > <scalar>, x:g)", "data.frame(<frame>[1:2], g = <label>)"
  ),
  "verb result" = c(
    "<verb>", "transform(<frame>, z = x - <scalar>, g = NULL)", "(<frame>[1:2] * <scalar>)",
    "within(<frame>, { z <- x + <scalar>; t <- g == <label> })", "(<frame>[1:2] > <scalar>)",
    "data.frame(<plain matrix>, k = <scalar>)", "as.data.frame(<plain matrix>)",
    "data.frame(p = <frame>[1:2], <scalar> + 1L)", "aggregate(x ~ g, df, <summary>)",
    "(function(z) aggregate(cbind(x, y) ~ g, z, <summary>))(<frame>)",
    "round(<frame>[1:2] / 4 + 0.01)",
    "(function(z) aggregate(z$x, list(z$g, k = z$x > 1), range))(<frame>)", "duplicated(<frame>)",
    "merge(<frame>, people, by = 'g')", "merge(<frame>[-2], <frame>[2:3], all.x = <flag>)",
    "merge(<frame>[1:2], people[-2], all = TRUE, sort = <flag>)", "data.matrix(<frame>[1:2])",
    "(function(z) c(by(z, z$g, function(part) sum(part$x))))(<frame>)",
    "(function(z) unlist(lapply(split(z, z$g), nrow)))(<frame>)",
    "table(<frame>$g, useNA = 'always')",
    "cut(c(i, 7, <count>), <size> + 1L)", "table(cut(c(2.5, i, 0), c(-1, i / 3, 9)))",
    "coef(lm(as.formula(paste('y ~', 'x')), data.frame(x = 1:4, y = c(2, i, 7, 1))))"
  )
)

object_topics <- list(
  arrays = list(
    value = "<cube result>",
    assignment = c(
      "cube <- <cube>", "cube <- <cube>", "cube[<margin>, <margin>, <margin>] <- <scalar>",
      "cube[1, , ] <- cube[2, , ]", "cube[cube > 4] <- <scalar>", "cube[, , 1] <- <scalar>",
      "cube[[1, 2, <size>]] <- <scalar>", "dimnames(cube) <- NULL", "u <- <from cube>"
    )
  ),
  complex = list(
    value = "<complex result>",
    assignment = c(
      "cz <- <complex>", "cz <- <complex>", "cz[1] <- <finite>", "cz <- c(cz, <finite>)",
      "cz[Mod(cz) > 2.1] <- <finite>", "cz[[length(cz) + 1L]] <- <finite>", "u <- <from complex>",
      "for (x in <complex>) cz <- cz + x", "names(cz) <- NULL"
    )
  ),
  verbs = list(
    value = "<verb result>",
    assignment = c(
      "df <- <verb>", "df <- <verb>", "df <- <frame>", "df[1:2] <- df[1:2] + <scalar>",
      "df[1:2] <- lapply(df[1:2], rev)", "df$y <- ave(df$x, df$g, FUN = <summary>)"
    )
  )
)
