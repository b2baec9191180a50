# Generalised linear mixed models, by Laplace's approximation around the modes of the random effects
# (Pinheiro and Chao 2006, doi:10.1198/106186006X96962).
#
# lme4 stops its search for the modes early enough to move the estimates in their third digit. So
# this starts and stops where lme4 does, and takes the determinant from the last round's weights.

# The modes for one theta, by penalised Fisher scoring from the linear predictor `eta` on. `base` is
# the part of that which is given, and the first `used` columns of `values` make the rest. It takes
# exactly `count` rounds, unless that is 0.
.conditional_modes <- function(plan, values, used, glm, base, theta, eta, count) {
  mu <- .stored(.glm_mean(eta, glm$family))
  unknowns <- .zeros(plan$size)
  least <- Inf
  rounds <- 0L
  repeat {
    working <- .working_model(glm, eta, mu)
    weights <- .stored(working$weights)
    values <- .with_entries(values, 1L, .ncol(values), eta - base + working$residuals)
    at <- .eliminated(plan, .cross_products(plan, values, weights, used), theta)
    target <- .solution(plan, at$reduced)
    rounds <- rounds + 1L
    halvings <- 0L
    repeat {
      effects <- .effects_from(plan, target, theta)
      eta <- .stored(base + .spread_effects(plan, values, effects, used))
      mu <- .stored(.glm_mean(eta, glm$family))
      penalised <- .glm_deviance(glm, mu) + sum(.at(target, .positions(plan$random))^2)
      settled <- .is_true(abs(least - penalised) < glm$tolerance * penalised) && halvings == 0L
      improves <- settled || .is_true(penalised <= least)
      if (improves || halvings == 10L) break
      target <- .stored((target + unknowns) / 2)
      halvings <- halvings + 1L
    }
    ends <- .select(count > 0L, rounds == count, settled)
    if (ends || !improves || rounds == 100L) break
    unknowns <- target
    least <- penalised
  }
  list(
    value = .select(ends, penalised + at$of_random, NaN), eta = eta, effects = effects,
    weights = weights, rounds = rounds
  )
}

# The root of the precision of the fixed effects, from the curvature of the deviance, whose last p
# parameters they are. One that the data don't bound gets a tiny precision.
.marginal_root <- function(found, p) {
  factors <- .ldl(found$hessian)
  grid <- .grid(p, p)
  row <- .size(found$x) - p + grid$row
  column <- .size(found$x) - p + grid$column
  entries <- .select(row == column, 1, .entry(factors, column, row)) / .at(found$steps, column)
  sizes <- sqrt(.pmax(.entry(factors, row, row), 1e-18) / 2)
  .matrix(.select(row <= column, entries * sizes, 0), p, p)
}

# As .linear_mixed_fit(). There are three passes, and each looks for the modes from where the one
# before it ended. The first stays at the starting theta. The second searches for theta, and finds
# the fixed effects with the modes. The third, which `jointly` leaves out, searches for both.
# `curved` says whether the covariance of the fixed effects allows for the estimate of theta.
.laplace_fit <- function(problem, glm, response, jointly, curved) {
  frame <- problem$frame
  p <- .ncol(frame$x)
  d <- length(problem$cells$row)
  eta <- .stored(.glm_link(response$start, glm$family))
  plain <- .least_squares(frame$x, .less_offset(eta, frame$offset))
  plan <- .arrangement(problem$terms, problem$lead, .count(p) + 1L)
  values <- .side_by_side(
    plan$n, plan$kinds + p + 1L, problem$z, .bare(plain$basis), .cycle(0, plan$n)
  )
  # A shift of 1 in a fixed effect moves the linear predictor by about 1.
  unit <- sqrt(frame$n)
  x <- .stored(c(.starting_theta(problem$cells), numeric(p)))
  found <- shift <- .nothing()
  for (pass in .positions(3L - jointly)) {
    searched <- (pass == 3L) * p
    given <- function(x) .select(.positions(p) <= searched, unit * .take(x, d + .positions(p)), 0)
    rounds <- 0L
    found <- .curved_minimum(
      function(x, is_centre) {
        base <- .plus_offset(.column_total(plain$basis, plain$effects + given(x)), frame$offset)
        # Differences are smooth only between points that take as many rounds.
        at <- .conditional_modes(
          plan, values, plan$kinds + p - searched, glm, base, .at(x, .positions(d)), eta,
          rounds * !is_centre
        )
        rounds <<- at$rounds
        at$value <- at$value + sum((!plain$kept) * given(x)^2)
        at
      },
      .at(x, .positions(d + searched)),
      function(x) c(.theta_sizes(problem$cells, .at(x, .positions(d))), .cycle(1, searched)),
      limit = 200L * (pass > 1L)
    )
    if (!is.finite(found$at$value)) stop("pwrssUpdate did not converge in (maxit) iterations")
    eta <- found$at$eta
    shift <- .stored(given(found$x) + .at(found$at$effects, plan$random + .positions(p)))
    x <- .stored(c(.at(found$x, .positions(d)), shift / unit))
  }
  theta <- .stored(.at(x, .positions(d)))
  products <- .cross_products(plan, values, found$at$weights)
  given_theta <- .fixed_root(plan, .eliminated(plan, products, theta)$reduced)
  root <- if (curved) .marginal_root(found, p) / unit else given_theta
  mu <- .glm_mean(eta, glm$family)
  deviance <- .glm_deviance(glm, mu)
  list(
    fit = .fixed_fit(plain, shift, root), conditional_fit = .fixed_fit(plain, shift, given_theta),
    criterion = found$at$value - deviance + .glm_misfit(response, mu, deviance, glm$family),
    sigma = 1, eta = eta, theta = theta, effects = found$at$effects, plan = plan,
    deviance = deviance, converged = found$converged
  )
}
