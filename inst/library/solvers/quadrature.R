# integrate(): globally adaptive Gauss-Kronrod quadrature with extrapolation, as in Piessens, de
# Doncker-Kapenga, Ueberhuber and Kahaner (1983), "QUADPACK", sections 2.2 and 3.3. It stops at an
# error of about 1e-4, so it has to split the intervals that R splits.

# The nodes on -1..1 and the weights of the 21 point rule, or else of the 15 point one, with the
# weights of the Gauss rule within it.
.kronrod_rule <- function(finite) {
  half <- if (finite) {
    list(
      nodes = c(
        0.995657163025808081, 0.973906528517171720, 0.930157491355708226, 0.865063366688984511,
        0.780817726586416897, 0.679409568299024406, 0.562757134668604683, 0.433395394129247191,
        0.294392862701460198, 0.148874338981631211, 0
      ),
      weights = c(
        0.011694638867371874, 0.032558162307964727, 0.054755896574351996, 0.075039674810919953,
        0.093125454583697606, 0.109387158802297642, 0.123491976262065851, 0.134709217311473326,
        0.142775938577060081, 0.147739104901338491, 0.149445554002916906
      ),
      gauss = c(
        0, 0.066671344308688138, 0, 0.149451349150580593, 0, 0.219086362515982044, 0,
        0.269266719309996355, 0, 0.295524224714752870, 0
      )
    )
  } else {
    list(
      nodes = c(
        0.991455371120812639, 0.949107912342758525, 0.864864423359769073, 0.741531185599394440,
        0.586087235467691130, 0.405845151377397167, 0.207784955007898468, 0
      ),
      weights = c(
        0.022935322010529225, 0.063092092629978553, 0.104790010322250184, 0.140653259715525919,
        0.169004726639267903, 0.190350578064785410, 0.204432940075298892, 0.209482141084727828
      ),
      gauss = c(0, 0.129484966168869693, 0, 0.279705391489276668, 0, 0.381830050505118945, 0,
                0.417959183673469388)
    )
  }
  whole <- function(x, sign = 1) c(sign * x, rev(x)[-1L])
  list(nodes = whole(half$nodes, -1), weights = whole(half$weights), gauss = whole(half$gauss))
}

# The `area` of f over an interval, its `error`, and the area of |f|. The error is `capped` if it is
# no better than the spread of f.
.kronrod <- function(f, rule, from, to) {
  half <- (to - from) / 2
  heights <- .stored(f((from + to) / 2 + half * rule$nodes))
  total <- sum(rule$weights * heights)
  mass <- sum(rule$weights * abs(heights)) * abs(half)
  spread <- sum(rule$weights * abs(heights - total / 2)) * abs(half)
  error <- abs((total - sum(rule$gauss * heights)) * half)
  ratio <- 200 * error / spread
  error <- .select(spread != 0 & error != 0, spread * .pmin(1, ratio * sqrt(ratio)), error)
  error <- .pmax(error, 50 * .Machine$double.eps * mass)
  list(area = total * half, error = error, mass = mass, capped = error == spread)
}

# Wynn's epsilon algorithm. `table` holds the last two diagonals, with `size` entries, the last of
# which is the newest term. The `recent` three limits tell the error of the next.
.extrapolated <- function(sequence, term) {
  given <- size <- sequence$size + 1L
  table <- .put(sequence$table, size + 2L, term)
  limit <- term
  least <- Inf
  exact <- FALSE
  close <- function(a, b) abs(a - b) <= .Machine$double.eps * max(abs(a), abs(b))
  table <- .put(table, size, .Machine$double.xmax)
  for (column in .positions((given - 1L) %/% 2L)) {
    k <- given + 2L - 2L * column
    north <- .at(table, k - 2L)
    centre <- .at(table, k - 1L)
    south <- .at(table, k + 2L)
    west <- .at(table, k)
    exact <- .is_true(close(south, centre) & close(centre, north))
    if (exact) {
      limit <- south
      least <- abs(south - centre) + abs(centre - north)
      break
    }
    table <- .put(table, k, centre)
    inverse <- 1 / (centre - west) + 1 / (south - centre) - 1 / (centre - north)
    regular <- !close(centre, west) & !close(south, centre) & !close(centre, north)
    if (!.is_true(regular & abs(inverse * centre) > 1e-4)) {
      size <- .as(2L * column - 1L, "integer")
      break
    }
    east <- centre + 1 / inverse
    table <- .put(table, k, east)
    error <- abs(south - centre) + abs(east - south) + abs(centre - north)
    limit <- .select(error <= least, east, limit)
    least <- .pmin(error, least)
  }
  recent <- sequence$recent
  if (!exact) {
    size <- .pmin(size, 49L)
    for (k in 2L * .positions((given + 1L) %/% 2L) - given %% 2L) {
      table <- .put(table, k, .at(table, k + 2L))
    }
    for (k in .positions(size)) table <- .put(table, k, .at(table, k + given - size))
    least <- sum(abs(limit - recent))
    recent <- c(recent[[2L]], recent[[3L]], limit)
  }
  list(
    table = table, size = size, recent = recent, limit = limit,
    error = .pmax(least, 5 * .Machine$double.eps * abs(limit))
  )
}

# The place of the greatest of the first `count` errors whose interval is wider than `width`, or 0.
.worst_interval <- function(errors, starts, ends, count, width) {
  worst <- .as(0L, "index")
  most <- -1
  for (k in .positions(count)) {
    if (.is_true(.at(errors, k) > most & abs(.at(ends, k) - .at(starts, k)) > width)) {
      worst <- k
      most <- .at(errors, k)
    }
  }
  worst
}

# Each round halves the `worst` interval, but the first takes the whole. Once the worst is `small`,
# the wider ones are refined, and the total then joins the sequence that is extrapolated. `trouble`
# numbers the messages of integrate().
.adaptive_quadrature <- function(f, rule, from, to, abs_tol, rel_tol, limit) {
  starts <- .put(.unfilled(0, limit), 1L, from)
  ends <- .put(.unfilled(0, limit), 1L, to)
  areas <- .put(.unfilled(0, limit), 1L, 0)
  errors <- .put(.unfilled(0, limit), 1L, 0)
  allowed <- function(area) max(abs_tol, rel_tol * abs(area))
  sequence <- list(table = .zeros(52L), size = 2L, recent = rep(Inf, 3L), limit = 0, error = Inf)
  best <- list(value = 0, error = Inf, correction = 0)
  area <- error <- wide_error <- goal <- mass <- 0
  small <- 0.375 * abs(to - from)
  worst <- .as(1L, "index")
  count <- trouble <- stalls <- late_stalls <- rises <- futile <- 0L
  extrapolating <- one_signed <- converged <- FALSE
  repeat {
    count <- count + 1L
    left <- .at(starts, worst)
    right <- .at(ends, worst)
    middle <- .select(count == 1L, right, (left + right) / 2)
    old <- list(area = .at(areas, worst), error = .at(errors, worst))
    new <- list(area = 0, error = 0, capped = FALSE)
    for (part in .positions(.pmin(count, 2L))) {
      at <- .select(part == 1L, worst, count)
      starts <- .put(starts, at, .select(part == 1L, left, middle))
      ends <- .put(ends, at, .select(part == 1L, middle, right))
      piece <- .kronrod(f, rule, .at(starts, at), .at(ends, at))
      areas <- .put(areas, at, piece$area)
      errors <- .put(errors, at, piece$error)
      new <- list(
        area = new$area + piece$area, error = new$error + piece$error,
        capped = new$capped | piece$capped
      )
      if (count == 1L) mass <- piece$mass
    }
    area <- area + new$area - old$area
    error <- error + new$error - old$error
    converged <- .is_true(error <= allowed(area) & !(count == 1L & new$capped) | error == 0)
    if (count == 1L) {
      one_signed <- .is_true(abs(area) >= (1 - 50 * .Machine$double.eps) * mass)
      if (.is_true(error <= 100 * .Machine$double.eps * mass & error > allowed(area))) trouble <- 2L
      sequence$table <- .put(sequence$table, 1L, area)
    } else if (!new$capped) {
      # Rounding shows where halving changes neither the area nor the error.
      stalled <- abs(old$area - new$area) <= 1e-5 * abs(new$area) & new$error >= 0.99 * old$error
      stalls <- stalls + .is_true(stalled)
      late_stalls <- late_stalls + .is_true(stalled & extrapolating)
      rises <- rises + .is_true(count > 10L & new$error > old$error)
    }
    if (stalls >= 10L || rises >= 20L) trouble <- 2L
    if (count >= limit) trouble <- 1L
    narrowest <- (1 + 100 * .Machine$double.eps) * (abs(middle) + 1000 * .Machine$double.xmin)
    if (count > 1L && max(abs(left), abs(right)) <= narrowest) trouble <- 3L
    if (converged || trouble != 0L) break
    worst <- .pmax(.worst_interval(errors, starts, ends, count, -1), 1L)
    if (count == 2L) {
      wide_error <- error
      goal <- allowed(area)
      sequence$table <- .put(sequence$table, 2L, area)
    }
    if (count <= 2L || sequence$size == 1L) next
    wide_error <- wide_error - old$error + .select(abs(middle - left) > small, new$error, 0)
    extrapolating <- extrapolating || abs(.at(ends, worst) - .at(starts, worst)) <= small
    if (!extrapolating) next
    wide <- .worst_interval(errors, starts, ends, count, small)
    if (late_stalls < 5L && .is_true(wide_error > goal) && wide > 0L) {
      worst <- wide
      next
    }
    sequence <- .extrapolated(sequence, area)
    futile <- futile + 1L
    if (futile > 5L && .is_true(best$error < 1e-3 * error)) trouble <- 4L
    if (.is_true(sequence$error < best$error)) {
      futile <- 0L
      best <- list(value = sequence$limit, error = sequence$error, correction = wide_error)
      goal <- allowed(best$value)
    }
    if (trouble != 0L || futile == 0L && best$error <= goal) break
    extrapolating <- FALSE
    small <- small / 2
    wide_error <- error
  }
  plain <- list(value = sum(.at(areas, .positions(count))), error = error, trouble = trouble)
  if (!converged && best$error < Inf) {
    plain <- .better_integral(plain, best, late_stalls >= 5L, .select(one_signed, -1, mass / 100))
  }
  c(plain, list(count = count))
}

# The `plain` sum or the `extrapolated` limit. Results below `negligible` may differ in any way
# without a sign of divergence.
.better_integral <- function(plain, extrapolated, noisy, negligible) {
  value <- extrapolated$value
  error <- extrapolated$error + .select(noisy, extrapolated$correction, 0)
  trouble <- .select(plain$trouble == 0L & noisy, 2L, plain$trouble)
  relative <- value != 0 & plain$value != 0
  worse <- .select(
    relative, error / abs(value) > plain$error / abs(plain$value), error > plain$error
  )
  if (trouble != 0L && .is_true(worse)) {
    return(list(value = plain$value, error = plain$error, trouble = trouble))
  }
  ratio <- value / plain$value
  diverges <- max(abs(value), abs(plain$value)) > negligible & !(trouble != 0L & plain$value == 0) &
    (ratio < 0.01 | ratio > 100 | plain$error > abs(plain$value))
  list(value = value, error = error, trouble = .select(.is_true(diverges), 5L, trouble))
}

add_classes(records = "integrate")
declare(integrate, effects = "calls", classes = numbers, dims = 2)
integrate <- function(f, lower, upper, ..., subdivisions = 100L,
                      rel.tol = .Machine$double.eps^0.25, abs.tol = rel.tol, stop.on.error = TRUE) {
  if (.size(lower) != 1L) stop("length(lower) == 1 is not TRUE")
  if (.size(upper) != 1L) stop("length(upper) == 1 is not TRUE")
  if (subdivisions < 1L || abs.tol <= 0 && rel.tol < 50 * .Machine$double.eps) {
    stop("invalid parameter values")
  }
  lower <- .real(.numeric(lower))[[1L]]
  upper <- .real(.numeric(upper))[[1L]]
  if (is.na(lower) || is.na(upper)) stop("a limit is NA or NaN")
  f <- match.fun(f)
  finite <- is.finite(lower) & is.finite(upper)
  finite <- .holds(finite) || finite
  # An infinite range is mapped to 0..1 from its finite end, or folded at 0.
  sides <- 1L + !(is.finite(lower) | is.finite(upper))
  origin <- .select(is.finite(lower), lower, .select(is.finite(upper), upper, 0))
  heights <- function(t) {
    total <- .zeros(.size(t))
    for (side in .positions(sides)) {
      outwards <- .select(side == 2L | is.finite(upper), -1, 1)
      y <- .real(.numeric(f(.stored(.select(finite, t, origin + outwards * ((1 - t) / t))), ...)))
      if (.size(y) != .size(t)) stop("evaluation of function gave a result of wrong length")
      total <- total + .cycle(y, .size(t))
    }
    if (!is.finite(sum(0 * total))) stop("non-finite function value")
    .select(finite, total, total / t / t)
  }
  found <- .adaptive_quadrature(
    heights, .kronrod_rule(finite), .select(finite, lower, 0), .select(finite, upper, 1), abs.tol,
    rel.tol, .size_argument(subdivisions, "subdivisions")
  )
  messages <- c(
    "OK", "maximum number of subdivisions reached", "roundoff error was detected",
    "extremely bad integrand behaviour", "roundoff error is detected in the extrapolation table",
    "the integral is probably divergent"
  )
  for (k in .unrolled(5L)) if (stop.on.error && found$trouble == k) stop(messages[[k + 1L]])
  result <- .record(
    c("value", "abs.error", "subdivisions", "message", "call"),
    value = found$value, abs.error = found$error, subdivisions = found$count,
    message = .take(messages, found$trouble + 1L)
  )
  .set(result, class = "integrate")
}
