# The fit of a linear mixed model, by its profiled deviance or REML criterion (Bates, Maechler,
# Bolker and Walker 2015, section 3.4), and what every mixed fit gives.
#
# A `problem` has the `frame`, its `terms` with the lead first, and their `order` in the frame. The
# search uses designs `z` whose columns are divided by their `scales`, and an orthonormal basis of
# the fixed effects, so that the units of the data don't matter.

.mixed_problem <- function(frame) {
  lead <- .lead_first(frame$random)
  terms <- frame$random[lead$order]
  cells <- .triangle_cells(.term_widths(terms))
  z <- matrix(.each_term(terms, function(term) as.vector(term$z)), frame$n, max(cells$row))
  sizes <- sqrt(colMeans(z^2))
  if (!all(is.finite(sizes))) stop("NA/NaN/Inf in 'x'")
  scales <- sizes + (sizes == 0)
  list(
    frame = frame, terms = terms, order = lead$order, lead = lead$count, cells = cells,
    z = as.vector(z) / rep(scales, each = frame$n), scales = scales
  )
}

# For each element of theta, the standard deviation of the effect that it belongs to.
.theta_sizes <- function(cells, theta) {
  rows <- cells$row
  .pmax(sqrt(.each(rows, 0, function(row) sum(.select(rows == row, theta^2, 0)))), 0.1)
}

.starting_theta <- function(cells) as.numeric(cells$row == cells$column)

.side_by_side <- function(n, columns, ...) .matrix(.stored(.join(...)), n, columns)

# A fit of least-squares.R, moved on by the `shift` of its effects, whose precision has the `root`.
.fixed_fit <- function(plain, shift, root) {
  p <- .size(plain$kept)
  effects <- .stored(plain$effects + shift)
  r <- .matrix(.at(plain$r, .positions(.product(p, p))), p, p)
  beta <- .bare(.substitute(r, .matrix(effects, p, 1L), p))
  list(
    beta = .select(plain$kept, beta, NA_real_), kept = plain$kept, basis_root = r,
    r = .inner_products(root, r), effects = .bare(.inner_products(root, .matrix(effects, p, 1L)))
  )
}

# The result has the `fit` of the fixed effects, the `criterion`, `sigma`, the linear predictor
# `eta`, and the `theta` and the `effects` that .term_factor() and .term_effects() read. With
# `sloped` its `search` has what Satterthwaite's method needs.
.linear_mixed_fit <- function(problem, reml, sloped = FALSE) {
  frame <- problem$frame
  weighted <- !.absent(frame$weights)
  roots <- if (weighted) sqrt(frame$weights) else 1
  y <- .numeric_response(frame)
  plain <- .least_squares(
    if (weighted) frame$x * roots else frame$x, .less_offset(y, frame$offset) * roots
  )
  p <- .ncol(frame$x)
  plan <- .arrangement(problem$terms, problem$lead, .count(p) + 1L)
  values <- .side_by_side(
    plan$n, plan$kinds + p + 1L, problem$z * roots, .bare(plain$basis), plain$residuals
  )
  products <- .cross_products(plan, values)
  df <- frame$n - reml * sum(plain$kept)
  fixed <- plan$random + .positions(p)
  fixed_cells <- (fixed - 1L) * plan$height + (fixed - plan$leading + plan$width)
  found <- .curved_minimum(
    function(theta, is_centre) {
      at <- .eliminated(plan, products, theta)
      of_fixed <- if (reml) log(prod(.at(at$reduced, fixed_cells))) else 0
      list(
        value = at$of_random + of_fixed + df * log(at$squares), reduced = at$reduced,
        watched = if (sloped) .bare(.fixed_root(plan, at$reduced)) * sqrt(df / at$squares)
      )
    },
    .starting_theta(problem$cells), function(theta) .theta_sizes(problem$cells, theta),
    if (sloped) .product(p, p) else 0L
  )
  reduced <- found$at$reduced
  effects <- .effects_from(plan, .solution(plan, reduced), found$x)
  root <- .fixed_root(plan, reduced)
  of_basis <- reml * sum(log(.entry(plain$r, .positions(p), .positions(p))^2))
  misfit <- .spread_effects(plan, values, effects, .ncol(values))
  list(
    fit = .fixed_fit(plain, .at(effects, fixed), root),
    criterion = found$at$value + df * (1 + log(2 * pi / df)) + of_basis - 2 * sum(log(roots)),
    sigma = sqrt(.at(reduced, plan$height * plan$size) / df), eta = y + misfit / roots,
    theta = found$x, effects = effects, plan = plan, converged = found$converged, df = df,
    search = if (sloped) list(hessian = found$hessian, slopes = found$slopes, root = root)
  )
}

# The kinds of the frame's term `number`.
.term_kinds <- function(problem, number) {
  widths <- .term_widths(problem$terms)
  at <- match(number, problem$order)
  sum(widths[seq_len(at - 1L)]) + seq_len(widths[[at]])
}

# The triangle of Lambda for that term, in the units of the data, with no negative diagonal.
.term_factor <- function(state, number) {
  kinds <- .term_kinds(state$problem, number)
  cells <- state$problem$cells
  q <- length(kinds)
  at <- function(row, column) match(paste(row, column), paste(cells$row, cells$column))
  rows <- rep(kinds, q)
  columns <- rep(kinds, each = q)
  signs <- .select(.at(state$found$theta, at(columns, columns)) < 0, -1, 1)
  entries <- .at(state$found$theta, at(pmax(rows, columns), columns)) * signs
  # The search ends a rounding error away from a variance of 0.
  entries <- .select(rows < columns | .is_true(abs(entries) < 1e-7), 0, entries)
  .matrix(entries / state$problem$scales[rows], q, q)
}

# The covariance of that term's effects.
.term_covariance <- function(state, number) {
  labels <- state$frame$random[[number]]$effects
  values <- .bare(tcrossprod(.term_factor(state, number))) * state$found$sigma^2
  .matrix(values, length(labels), length(labels), labels, labels)
}

# A list of that term's effects, each for all its groups.
.term_effects <- function(state, number) {
  problem <- state$problem
  plan <- state$found$plan
  term <- state$frame$random[[number]]
  stride <- if (match(number, problem$order) <= problem$lead) plan$width else length(term$effects)
  moved <- any(.term_factor(state, number) != 0)
  columns <- lapply(as.list(.term_kinds(problem, number)), function(kind) {
    first <- .at(plan$places, (kind - 1L) * plan$n + 1L) - (term$codes[[1L]] - 1L) * stride
    at <- first + (.positions(.extent(term$count)) - 1L) * stride
    .at(state$found$effects, at) * moved / problem$scales[[kind]]
  })
  setNames(columns, term$effects)
}

.fixed_effects <- function(state) {
  fit <- state$found$fit
  .where(.named(fit$beta, colnames(state$frame$x)), .usually(fit$kept))
}

.fixed_covariance <- function(state) {
  fit <- state$found$fit
  .kept_part(.covariance_of(fit, state$found$sigma^2, colnames(state$frame$x)), fit$kept)
}

.rank_of <- function(state) {
  kept <- state$found$fit$kept
  if (.known(kept) || !.holds(kept)) sum(kept) else ncol(state$frame$x)
}
