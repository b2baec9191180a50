# The rules of the grammar of random programs that make statements and calls: see
# helper-programs-generate.R.

# What a program may use without making it. Each may use those before it, and keeps its kind of
# value whatever is assigned to it.
program_variables <- c(
  a = "i", b = "TRUE", d = "1L", total = "0L",
  u = "<plain vector>", v = "<plain vector>", w = "NULL", s = "<plain strings>",
  m = "<plain matrix>", f = "<plain factor>", tab = "table(<plain factor>)",
  l = "list(s = 1L, v = c(0.5, i), inner = list(z = i))", o = "<plain list>", df = "<plain frame>",
  cube = "<plain cube>", cz = "<plain complex>",
  bump = "function(by) total <<- total + by",
  tick = "(function(n) function() n <<- n + 1L)(i)",
  poke = "function(x, value) { x[2] <- value; x }",
  add = "function(x, by = 1L, ...) x + by",
  dots = "function(first, ...) c(..., n = nargs(), first)",
  relay = "function(...) add(...)",
  either = "function(test, yes, no = stop('planted default')) if (test) yes else no",
  late = "function(x, y = x * 2L) { x <- x + 1L; if (missing(y)) y else -y }",
  adder = "function(by) function(x) x + by",
  choice = "function(kind = c('p', 'q', 'r')) switch(match.arg(kind), p = 1L, q = 2.5, r = NA)",
  down = "function(n, x) if (n == 0) x else down(n - 1, x + n)",
  "`second<-`" = "function(x, value) { x[[2]] <- value; x }",
  inner = "function(a, b = a + 1L) <helper body>",
  outside = "function(a, d = total, u = c(a, d)) <helper body>"
)

# The values that every program captures.
program_constants <- list(
  five = 5L, captured = c(2, NA, -1, 4, 0.25, 3), named = c(p = 3L, q = 1L, r = 2L),
  words = c("q", "p", "r", "q", "st", "p"), ragged = list(p = 1:2, q = 0.5, r = c(4, NA, 1)),
  grid = matrix(c(4L, 1L, 6L, 2L, 5L, 3L), 2, dimnames = list(c("p", "q"), c("p", "q", "r"))),
  waves = c(1 + 2i, -1i, 0.5, 3 - 1i),
  groups = factor(c("q", "p", NA, "q", "r", "p"), c("r", "p", "q", "s")),
  people = data.frame(x = c(3L, 1L, 4L, 1L), y = c(0.5, 2, NA, -1), g = c("p", "q", "p", "r"))
)

call_rules <- list(
  "helper call" = c(
    "bump(<scalar>)", "tick()", "add(<scalar>)", "add(by = <scalar>, <scalar>, stop('unused'))",
    "relay(<scalar>, b = <scalar>)", "sum(dots(<scalar>, <vector>, <scalar>))", "late(<scalar>)",
    "late(<scalar>, <scalar>)", "either(<test>, <scalar>, <scalar>)", "either(i < 6L, <scalar>)",
    "either(<test>, bump(1L), tick())", "adder(<scalar>)(<scalar>)", "down(2, <scalar>)",
    "{ h <- adder(a); a <- <scalar>; h(1L) }", "choice()", "choice(<label>)",
    "do.call(add, list(by = <scalar>, x = <scalar>))", "<own call>", "<own call>", "<own call>"
  ),
  "own call" = c(
    "inner(<scalar>)", "inner(<scalar>, <scalar>)", "inner(b = <scalar>, <scalar>)",
    "outside(<scalar>)", "outside(<scalar>, u = <vector>)", "outside(<scalar>, <scalar>, <vector>)"
  ),
  "helper body" = "{ <statement>; <scalar> + a }"
)

statement_rules <- list(
  name = c("a", "b", "d"),
  statement = list(
    leaf = c(
      rep("<assignment>", 9), "<name> <- <scalar>", "if (<test>) <jump>", "<rare statement>"
    ),
    node = c(
      "if (<test>) <block>", "if (<test>) <block> else <block>",
      "for (k in seq_len(<count>)) { <loop body>; d <- d + k }",
      "for (d in <vector>[1:3]) <loop body>",
      "for (k in <items>) { <loop body>; b <- length(k) }",
      "{ n<id> <- 0; while (n<id> < 3 && <test>) { n<id> <- n<id> + 1; <loop body> } }",
      "{ n<id> <- 0L; repeat { if ((n<id> <- n<id> + 1L) > <count>) break; <loop body> } }",
      "switch(<position>, <block>, <block>)", "switch(<label>, p = <block>, q = , r = <block>)"
    )
  ),
  items = c("1:2", "<plain strings>", "<plain list>", "<plain factor>", "list(i, 'p')"),
  block = c("{ <statement> }", "{ <statement> }", "{ <statement>; <statement> }"),
  "rare statement" = c(
    "if (<test>) stop('planted ', i)", "stopifnot(<test> || i < 5L)", "bump(<scalar>)",
    "{ if (i > 2L) maybe <- <scalar>; <statement>; if (i > <position>) a <- maybe }",
    "<test> && (d <- <scalar>)", "(function() a <<- <scalar>)()", "warning('ignored')"
  )
)

# A program has one topic, which gives it these two rules. Its values are of any kind.
program_topics <- list(
  control = list(
    value = c("<scalar>", "<helper call>"),
    assignment = c(
      "<name> <- <scalar>", "<name> <- <helper call>", "{ t <- a; a <- b; b <- t }",
      "a <- b <- <scalar>", "w <- c(w, <scalar>)", "<rare statement>", "if (<test>) <jump>"
    )
  ),
  vectors = list(
    value = c("<vector>", "<vector>", "<applied vector>"),
    assignment = c(
      "<array> <- <vector>", "<array> <- <vector>", "<array> <- <array>", "w <- NULL",
      "{ t <- u; u <- v; v <- t }", "u <- rev(u)", "v <- c(v, <scalar>)", "u[] <- <scalar>",
      "<array>[<subscript>] <- <scalar>", "<array>[<subscript>] <- <scalar>",
      "<array>[<subscript>] <- <vector>", "u[[<position>]] <- <scalar>", "v[[<label>]] <- <scalar>",
      "w[length(w) + 1] <- <scalar>", "u[u > 1] <- <scalar>", "{ w <- u * 2L; u[1] <- <scalar> }",
      "v[2:1] <- c(v, 0L, 1L)[1:2]", "length(u) <- <count>", "names(v) <- NULL",
      "names(u) <- (function(x) <names>)(u)", "names(u)[1] <- <label>", "is.na(u) <- <position>",
      "second(v) <- <scalar>", "storage.mode(u) <- 'double'", "u[-1][1] <- <scalar>"
    )
  ),
  strings = list(
    value = c("<strings>", "<strings>", "<label>", "<from strings>"),
    assignment = c(
      "s <- <strings>", "s <- c(s, <label>)", "s[<subscript>] <- <label>", "s[s == 'p'] <- NA",
      "s[[<position>]] <- <label>", "u[<strings>] <- <scalar>", "u <- <from strings>",
      "names(s) <- rev(s)"
    )
  ),
  matrices = list(
    value = "<matrix result>",
    assignment = c(
      "m <- <matrix>", "m <- <matrix>", "m[<margin>, <margin>] <- <scalar>", "m <- t(m)",
      "m[<margin>, <margin>] <- <scalar>", "m[1, ] <- m[nrow(m), ] + 1L", "m[, 1] <- <vector>",
      "m[m > 2] <- <scalar>", "m[[1, <size>]] <- <scalar>", "m[cbind(1:2, <size>)] <- <scalar>",
      "m[] <- <scalar>", "diag(m) <- <scalar>", "m <- <binding>(m, <scalar>)", "u <- <from matrix>",
      "rownames(m) <- letters[seq_len(nrow(m))]", "colnames(m) <- NULL", "dim(m) <- rev(dim(m))",
      "dimnames(m) <- list(NULL, words[seq_len(ncol(m))])", "m[<size>] <- <scalar>"
    )
  ),
  factors = list(
    value = "<factor result>",
    assignment = c(
      "f <- <factor>", "f <- <factor>", "f[<subscript>] <- <label>", "f[<position>] <- NA",
      "f[1] <- f[length(f)]", "levels(f)[1] <- <label>", "levels(f) <- toupper(levels(f))",
      "tab <- <table>", "tab[1] <- <scalar>", "tab[tab > 1] <- 0L", "u <- <from factor>"
    )
  ),
  lists = list(
    value = "<list result>",
    assignment = c(
      "l <- <record>", "l$s <- <scalar>", "l$v <- c(1L, <vector>)", "l$v[<subscript>] <- <scalar>",
      "l[['inner']]$z <- <scalar>", "l['s'] <- list(<scalar>)", "o <- <list>", "o <- <list>",
      "o[[length(o) + 1L]] <- <some vector>", "o[[<size>]] <- <some vector>", "o[[1]] <- NULL",
      "o <- c(o, list(<vector>))", "if (length(o) > 0L) o[[1]][2] <- <scalar>", "u <- <from list>",
      "for (x in <list>) w <- c(w, x)"
    )
  ),
  frames = list(
    value = "<frame result>",
    assignment = c(
      "df <- <frame>", "df <- <frame>", "df$x <- df$x + <scalar>", "df$y[1] <- <scalar>",
      "df[<rows>, 'y'] <- <scalar>", "df[['g']] <- rev(df$g)", "df$g[which(df$x > 1)] <- <label>",
      "df[nrow(df) + 1L, ] <- list(<scalar>, <scalar>, <label>)", "df$y <- <scalar>",
      "df <- rbind(df, data.frame(x = <scalar>, y = 1, g = <label>))", "u <- <from frame>"
    )
  )
)
