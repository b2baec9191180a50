# The line search of More and Thuente (1994), "Line search algorithms with guaranteed sufficient
# decrease". The caller computes the function, so a search is a list that each trial moves on.
#
# A point has a step `t`, a `value` and a `slope`. The search keeps the `best` point and an `other`,
# which lie on both sides of a minimum once it is `bracketed`.

.line_point <- function(t, value, slope) list(t = t, value = value, slope = slope)

.new_search <- function(value, slope, step, longest) {
  origin <- .line_point(0, value, slope)
  list(
    origin = origin, best = origin, other = origin, step = step, longest = longest, low = 0,
    high = 5 * step, bracketed = FALSE, tilted = TRUE, width = longest, older_width = 2 * longest,
    trials = 0L, done = FALSE
  )
}

.either_point <- function(test, a, b) {
  .line_point(
    .select(test, a$t, b$t), .select(test, a$value, b$value), .select(test, a$slope, b$slope)
  )
}

# The minimum of the cubic through two points, as a `share` of the way from a to b.
.cubic_minimum <- function(a, b) {
  bend <- 3 * (a$value - b$value) / (b$t - a$t) + a$slope + b$slope
  unit <- max(abs(bend), abs(a$slope), abs(b$slope))
  root <- unit * sqrt(.pmax((bend / unit)^2 - a$slope / unit * (b$slope / unit), 0))
  root <- .select(b$t < a$t, -root, root)
  share <- (root - a$slope + bend) / (root - a$slope + root + b$slope)
  list(t = a$t + share * (b$t - a$t), beyond = .is_true(share < 0 & root != 0))
}

# The four cases of section 4, for the points `best`, `new` and `other`.
.safeguarded_step <- function(best, new, other, search) {
  higher <- new$value > best$value
  turns <- new$slope * sign(best$slope) < 0
  flattens <- abs(new$slope) < abs(best$slope)
  cubic <- .cubic_minimum(
    .either_point(higher, best, new),
    .either_point(higher, new, .either_point(turns | flattens, best, other))
  )
  gap <- new$t - best$t
  secant <- new$t - new$slope / (new$slope - best$slope) * gap
  farthest <- .select(gap > 0, search$high, search$low)
  if (.is_true(higher)) {
    parabola <- best$t + best$slope / ((best$value - new$value) / gap + best$slope) / 2 * gap
    .select(abs(cubic$t - best$t) < abs(parabola - best$t), cubic$t, (cubic$t + parabola) / 2)
  } else if (.is_true(turns)) {
    .select(abs(cubic$t - new$t) > abs(secant - new$t), cubic$t, secant)
  } else if (.is_true(flattens)) {
    ahead <- .select(cubic$beyond, cubic$t, farthest)
    nearer <- abs(ahead - new$t) < abs(secant - new$t)
    step <- .select(nearer == search$bracketed, ahead, secant)
    limit <- new$t + 0.66 * (other$t - new$t)
    within <- .select(gap > 0, .pmin(step, limit), .pmax(step, limit))
    .select(search$bracketed, within, .pmax(.pmin(step, search$high), search$low))
  } else {
    .select(search$bracketed, cubic$t, farthest)
  }
}

# The search after the function gave this value and slope at its `step`.
.searched <- function(search, value, slope) {
  search$trials <- search$trials + 1L
  step <- search$step
  if (!is.finite(value + slope)) {
    search$step <- search$longest <- search$best$t + (step - search$best$t) / 4
    return(search)
  }
  wanted <- 1e-3 * search$origin$slope
  enough <- value <= search$origin$value + step * wanted
  search$done <- .is_true(
    .is_cornered(search, step) | step == 0 |
      enough & (abs(slope) <= -0.9 * search$origin$slope | step == search$longest & slope <= wanted)
  )
  if (search$done) {
    return(search)
  }
  # Until a step has fallen enough and rises again, the function is taken less the fall it needs.
  search$tilted <- search$tilted & !.is_true(enough & slope >= 0)
  tilt <- .select(search$tilted & value <= search$best$value & !enough, wanted, 0)
  seen <- function(point) .line_point(point$t, point$value - point$t * tilt, point$slope - tilt)
  new <- .line_point(step, value, slope)
  step <- .safeguarded_step(seen(search$best), seen(new), seen(search$other), search)
  higher <- .is_true(seen(new)$value > seen(search$best)$value)
  turns <- .is_true(seen(new)$slope * sign(seen(search$best)$slope) < 0)
  search$other <- .either_point(higher, new, .either_point(turns, search$best, search$other))
  search$best <- .either_point(higher, search$best, new)
  search$bracketed <- search$bracketed | higher | turns
  .narrowed(search, step)
}

# Whether the bracket leaves no room for progress.
.is_cornered <- function(search, step) {
  search$bracketed &
    (step <= search$low | step >= search$high | search$high - search$low <= 0.1 * search$high)
}

.narrowed <- function(search, step) {
  best <- search$best$t
  other <- search$other$t
  if (search$bracketed) {
    if (.is_true(abs(other - best) >= 0.66 * search$older_width)) step <- best + (other - best) / 2
    search$older_width <- search$width
    search$width <- abs(other - best)
  }
  search$low <- .select(search$bracketed, .pmin(best, other), step + 1.1 * (step - best))
  search$high <- .select(search$bracketed, .pmax(best, other), step + 4 * (step - best))
  step <- .pmin(.pmax(step, 0), search$longest)
  search$step <- .select(.is_true(!.is_cornered(search, step) & step >= 0), step, best)
  search
}
