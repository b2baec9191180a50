# Confidence intervals of a generalised linear model, from the profile of its likelihood (Venables
# and Ripley 2002, sections 7.2 and 8.4). As there, the signed root of the deviance is found at even
# steps, and interpolated.

# The second derivatives of the cubic spline through `z`, at 1, 2, ..., n. At each end it has the
# third derivative of the cubic through four points (Forsythe, Malcolm and Moler 1977, chapter 4).
.spline_curvatures <- function(z) {
  n <- .size(z)
  bend <- function(i) .at(z, i - 1L) - 2 * .at(z, i) + .at(z, i + 1L)
  twist <- function(i) if (n > 3L) bend(i + 1L) - bend(i) else 0
  # Elimination leaves value[i] = rest[i] + ratio[i] * value[i + 1].
  ratio <- .stored(.cycle(1, n))
  values <- .stored(.cycle(-twist(2L), n))
  for (i in .span(2L, n - 1L)) {
    pivot <- 4 + .at(ratio, i - 1L)
    ratio <- .put(ratio, i, -1 / pivot)
    values <- .put(values, i, (6 * bend(i) - .at(values, i - 1L)) / pivot)
  }
  values <- .put(values, n, (twist(n - 2L) + .at(values, n - 1L)) / (1 - .at(ratio, n - 1L)))
  for (step in .positions(n - 1L)) {
    i <- n - step
    values <- .put(values, i, .at(values, i) + .at(ratio, i) * .at(values, i + 1L))
  }
  values
}

# Where that spline, as straight lines between 3n of its points, reaches each of two `heights`.
.spline_crossings <- function(z, heights) {
  n <- .size(z)
  curvatures <- .spline_curvatures(z)
  places <- c(NA_real_, NA_real_)
  spacing <- (n - 1) / (3 * n - 1)
  before <- .at(z, 1L)
  for (j in .positions(3L * n - 1L)) {
    place <- 1 + j * spacing
    i <- .pmin(.as(floor(place), "index"), n - 1L)
    t <- place - i
    height <- (1 - t) * .at(z, i) + t * .at(z, i + 1L) -
      t * (1 - t) * ((2 - t) * .at(curvatures, i) + (1 + t) * .at(curvatures, i + 1L)) / 6
    crosses <- .is_true(before <= heights & heights <= height)
    places <- .select(crosses, place - spacing * (height - heights) / (height - before), places)
    before <- height
  }
  places
}

# The limits of coefficient `j`. The profile goes up to 9 steps each way, until its root is `far`.
.profile_limits <- function(object, j, step, far, heights) {
  state <- .state_of(object)
  problem <- state$problem
  column <- .col(problem$x, j)
  offset <- problem$offset
  others <- .only_columns(problem$x, .positions(.ncol(problem$x)) != j & state$fit$kept)
  problem$x <- .matrix(.stored(others), .nrow(others), .ncol(others))
  estimate <- .at(state$fit$beta, j)
  roots <- .stored(.cycle(0, 19L))
  lowest <- highest <- 0L
  for (side in c(-1L, 1L)) {
    eta <- .bare(object$linear.predictors)
    for (k in .positions(9L)) {
      at <- side * .as(k, "integer")
      problem$offset <- .plus_offset(column * (estimate + at * step), offset)
      found <- .checked_fit(problem, eta)
      eta <- found$eta
      square <- (found$deviance - object$deviance) / .dispersion(object)
      if (!.is_true(square > -1e-3)) {
        stop("profiling has found a better solution, so original fit had not converged")
      }
      roots <- .put(roots, 10L + at, side * sqrt(max(square, 0)))
      lowest <- .pmin(lowest, at)
      highest <- .pmax(highest, at)
      if (square >= far^2) break
    }
  }
  places <- .spline_crossings(.stored(.at(roots, .span(10L + lowest, 10L + highest))), heights)
  estimate + (places - 1 + lowest) * step
}

declare(confint.glm, effects = "none", classes = fits)
confint.glm <- function(object, parm, level = 0.95) {
  fit <- .fit_of(object)
  labels <- names(object$coefficients)
  wanted <- .named(seq_along(labels), labels)
  if (!missing(parm)) wanted <- wanted[parm]
  if (anyNA(wanted)) .refuse_task("`parm` must name coefficients")
  message("Waiting for profiling to be done...")
  unit <- .has_unit_dispersion(.family_of(object))
  left <- if (unit) Inf else .frame_of(object)$n - length(labels)
  far <- qt(1 - (1 - level) / 8, left)
  steps <- .standard_errors(fit, sqrt(.dispersion(object))) * far / 5
  count <- .size(wanted)
  limits <- .stored(.cycle(NA_real_, 2L * count))
  for (k in .positions(count)) {
    j <- .at(wanted, k)
    if (!.at(fit$kept, j)) next
    found <- .profile_limits(object, j, .at(steps, j), far, c(-1, 1) * qnorm((1 + level) / 2))
    limits <- .put(.put(limits, k, .at(found, 1L)), count + k, .at(found, 2L))
  }
  drop(.matrix(limits, count, 2L, names(wanted), if (.known(level)) .limit_names(level)))
}
