# The equations of penalised least squares (Bates, Maechler, Bolker and Walker 2015,
# doi:10.18637/jss.v067.i01, section 3).
#
# The random effects are b = Lambda u, where u is standard normal and Lambda has a lower triangle
# for each group of each term. `theta` holds those triangles, by columns. The unknowns are u and
# then any fixed effects. The response comes last, as if it were one more.
#
# One grouping, the *lead*, comes first. No two of its groups share an observation, so each of its
# unknowns meets only those of its own group and those of the *rest*. The lower triangle of the
# equations is kept in a matrix with a column for each unknown. The first `width` rows are for a
# group of the lead, and then there is a row for each of the rest.

# The numbers of the terms, with those of the grouping that has most unknowns first.
.lead_first <- function(terms) {
  sizes <- .each_term(terms, function(term) term$count) * .term_widths(terms)
  if (!.known(sizes)) sizes <- .each_term(terms, function(term) length(term$factors))
  keys <- .each_term(terms, function(term) term$key)
  leads <- keys == keys[[which.max(sizes)]]
  list(order = order(!leads), count = sum(leads))
}

# Where the unknowns of the `terms` lie, if the `lead` first are those of the lead, and `others`
# more follow. A *kind* is a column of the designs. Observation i has, for the kind a, the unknown
# `places[i, a]`. An unknown's column of Lambda is theta from `first` on, with `below` more entries.
.arrangement <- function(terms, lead, others) {
  widths <- .term_widths(terms)
  width <- sum(widths[seq_len(lead)])
  n <- length(.field(terms, 1L)$codes)
  kinds <- rep(seq_len(width), .field(terms, 1L)$count)
  leading <- length(kinds)
  places <- NULL
  for (k in .unrolled(length(terms))) {
    term <- .field(terms, k)
    own <- sum(widths[seq_len(k - 1L)]) + seq_len(widths[[k]])
    stride <- if (k <= lead) width else widths[[k]]
    starts <- if (k <= lead) own else length(kinds) + seq_along(own)
    places <- c(places, rep(starts, each = n) + rep(term$codes - 1L, length(own)) * stride)
    if (k > lead) kinds <- c(kinds, rep(own, term$count))
  }
  random <- length(kinds)
  cells <- .triangle_cells(widths)
  # Lambda is 1 for the others, and that follows theta.
  first <- c(which(cells$row == cells$column), length(cells$row) + 1L)
  kinds <- c(kinds, rep(length(first), others))
  index <- function(x) .as(x, "index")
  list(
    width = width, leading = .extent(leading), random = .extent(random),
    size = .extent(length(kinds)), height = .extent(width + length(kinds) - leading),
    places = .stored(index(c(places, rep(random + seq_len(others), each = n)))),
    first = .stored(index(first[kinds])), below = .stored(index(c(diff(first) - 1L, 0L)[kinds])),
    is_diagonal = all(widths == 1L), n = .extent(n), kinds = sum(widths)
  )
}

# The row in which an unknown lies.
.row_of <- function(plan, unknown) {
  .select(
    unknown <= plan$leading, (unknown - 1L) %% plan$width + 1L, unknown - plan$leading + plan$width
  )
}

# The unknown that a `row` stands for in the column of `unknown`, which lies in the row `own`.
.unknown_at <- function(plan, unknown, own, row) {
  .select(row <= plan$width, unknown + (row - own), row - plan$width + plan$leading)
}

# t(values) diag(weights) values, where each column of `values` is spread over its unknowns.
# Columns between the first `used` and the last count as zeros.
.cross_products <- function(plan, values, weights = NULL, used = .ncol(values) - 1L) {
  n <- plan$n
  products <- .zeros(plan$height * plan$size)
  for (left in .positions(used + 1L)) {
    for (right in .span(left, used + 1L)) {
      a <- .select(left > used, .ncol(values), left)
      b <- .select(right > used, .ncol(values), right)
      for (i in .positions(n)) {
        row <- .row_of(plan, .at(plan$places, i + (b - 1L) * n))
        cell <- row + (.at(plan$places, i + (a - 1L) * n) - 1L) * plan$height
        term <- .entry(values, i, a) * .entry(values, i, b)
        if (!.absent(weights)) term <- term * .at(weights, i)
        products <- .put(products, cell, .at(products, cell) + term)
      }
    }
  }
  products
}

# t(Lambda) products Lambda.
.relative_products <- function(plan, products, theta) {
  height <- plan$height
  lambda <- .stored(c(theta, 1))
  result <- .unfilled(0, height * plan$size)
  for (unknown in .positions(plan$size)) {
    own <- .row_of(plan, unknown)
    start <- (unknown - 1L) * height
    first <- .at(plan$first, unknown)
    for (row in .span(own, height)) {
      other <- .unknown_at(plan, unknown, own, row)
      if (plan$is_diagonal) {
        factor <- .at(lambda, first) * .at(lambda, .at(plan$first, other))
        total <- .at(products, start + row) * factor
      } else {
        total <- 0
        for (right in .span(0L, .at(plan$below, unknown))) {
          for (down in .span(0L, .at(plan$below, other))) {
            # An entry above the diagonal is read from its mirror image.
            depth <- row - own + down
            cell <- start + own + .pmax(depth, right) + .pmin(depth, right) * height
            factor <- .at(lambda, first + right) * .at(lambda, .at(plan$first, other) + down)
            total <- total + .at(products, cell) * factor
          }
        }
      }
      result <- .put(result, start + row, total)
    }
  }
  result
}

# Eliminates the unknowns in turn, and skips zeros, of which nested groups have many. The penalty
# adds 1 to the diagonal of each random effect, and of a fixed one whose column is all zeros. This
# gives the `reduced` equations, with the pivots on the diagonal, the log determinant `of_random`
# effects, and the penalised sum of `squares`.
.eliminated <- function(plan, products, theta) {
  height <- plan$height
  a <- .relative_products(plan, products, theta)
  determinant <- 1
  logs <- 0
  for (unknown in .positions(plan$size - 1L)) {
    own <- .row_of(plan, unknown)
    start <- (unknown - 1L) * height
    is_random <- unknown <= plan$random
    pivot <- .at(a, start + own) + (is_random | .at(products, start + own) == 0)
    a <- .put(a, start + own, pivot)
    determinant <- determinant * .select(is_random, pivot, 1)
    if (.is_true(determinant > 1e100)) {
      logs <- logs + log(determinant)
      determinant <- 1
    }
    reciprocal <- 1 / pivot
    for (row in .span(own + 1L, height)) {
      ratio <- .at(a, start + row) * reciprocal
      target <- (.unknown_at(plan, unknown, own, row) - 1L) * height
      for (below in .span(row, .select(.is_true(ratio == 0), 0L, height))) {
        a <- .put(a, target + below, .at(a, target + below) - ratio * .at(a, start + below))
      }
    }
  }
  list(reduced = a, of_random = logs + log(determinant), squares = .at(a, height * plan$size))
}

# The unknowns, by back substitution. The response's is -1.
.solution <- function(plan, reduced) {
  x <- .stored(.cycle(-1, plan$size))
  for (step in .positions(plan$size - 1L)) {
    unknown <- plan$size - step
    own <- .row_of(plan, unknown)
    start <- (unknown - 1L) * plan$height
    total <- 0
    for (row in .span(own + 1L, plan$height)) {
      total <- total - .at(reduced, start + row) * .at(x, .unknown_at(plan, unknown, own, row))
    }
    x <- .put(x, unknown, total / .at(reduced, start + own))
  }
  x
}

# Lambda times the unknowns.
.effects_from <- function(plan, unknowns, theta) {
  lambda <- .stored(c(theta, 1))
  effects <- .zeros(plan$size)
  for (unknown in .positions(plan$size)) {
    for (down in .span(0L, if (plan$is_diagonal) 0L else .at(plan$below, unknown))) {
      part <- .at(lambda, .at(plan$first, unknown) + down) * .at(unknowns, unknown)
      effects <- .put(effects, unknown + down, .at(effects, unknown + down) + part)
    }
  }
  effects
}

# What the first `kinds` columns of `values` add to each observation.
.spread_effects <- function(plan, values, effects, kinds) {
  total <- .zeros(plan$n)
  for (a in .positions(kinds)) {
    at <- .at(plan$places, .positions(plan$n) + (a - 1L) * plan$n)
    total <- .put_run(total, 1L, total + .col(values, a) * .at(effects, at))
  }
  total
}

# The upper triangle r for which t(r) r is what random effects leave of the fixed ones' products.
.fixed_root <- function(plan, reduced) {
  p <- plan$size - plan$random - 1L
  grid <- .grid(p, p)
  start <- (plan$random + grid$row - 1L) * plan$height + (plan$height - p - 1L)
  pivots <- .at(reduced, start + grid$row)
  entries <- .at(reduced, start + .pmax(grid$column, grid$row)) / sqrt(pivots)
  .matrix(.select(grid$column >= grid$row, entries, 0), p, p)
}
