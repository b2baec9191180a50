# Who is at risk when. The observations are laid out as *rows*, by falling stratum and then falling
# time, so that a total over those at risk is a running total. Rows of one stratum and time are a
# *tie*. An observation that enters late has a second row at its entry, with a `sign` of -1, which
# takes it out of the totals again.

# Running totals that start afresh wherever `opens` is TRUE.
.running_from <- function(x, opens, combine = `+`) {
  totals <- .stored(x)
  total <- 0
  for (k in .positions(.size(totals))) {
    total <- .select(.at(opens, k), .at(totals, k), combine(total, .at(totals, k)))
    totals <- .put(totals, k, total)
  }
  totals
}

.backwards <- function(x) .at(x, .size(x) + 1L - .positions(.size(x)))

# The element before each, with `first` for the first.
.previous <- function(x, first) {
  k <- .positions(.size(x))
  .select(k == 1L, first, .at(x, .pmax(k - 1L, 1L)))
}
.following <- function(x, last) {
  k <- .positions(.size(x))
  .select(k == .size(x), last, .at(x, .pmin(k + 1L, .size(x))))
}

# Where the runs of equal codes begin.
.opens_run <- function(codes) .is_true(codes != .previous(codes, 0L)) | seq_along(codes) == 1L

# The `first` and `last` position of the run that each element is in.
.run_ends <- function(opens) {
  n <- .size(opens)
  k <- .positions(n)
  first <- .running(.select(opens, k, 1L), "max")
  last <- .backwards(.running(.backwards(.select(.following(opens, TRUE), k, n)), "min"))
  list(first = .stored(first), last = .stored(last))
}

# Falling times that differ only by rounding are one time, the least of them.
.opens_time <- function(time, merges) {
  gap <- .previous(time, Inf) - time
  distinct <- .is_true(gap > 0)
  typical <- sum(.select(distinct, abs(time), 0)) / sum(distinct)
  .stored(.is_true(gap > merges * sqrt(.Machine$double.eps) * .pmax(typical, 1)))
}

# `y` has the columns of a Surv(), with or without a start. `source` is each row's observation.
.risk_sets <- function(y, stratum = NULL, merges = TRUE) {
  n <- .nrow(y)
  enters <- .ncol(y) == 3L
  times <- if (enters) .join(.col(y, 2L), .col(y, 1L)) else .col(y, 1L)
  if (!is.finite(sum(y))) .refuse_task("the times must be finite, and nothing missing")
  rows <- .stored(.order_by(list(-times)))
  time <- .stored(.at(times, rows))
  opens <- .opens_time(time, merges)
  ends <- .run_ends(opens)
  time <- .at(time, ends$last)
  source <- function(rows) if (enters) .select(rows > n, rows - n, rows) else rows
  begins <- seq_along(rows) == 1L
  if (!.absent(stratum)) {
    by_stratum <- .stored(.order_by(list(-.at(stratum, source(rows)))))
    rows <- .stored(.at(rows, by_stratum))
    time <- .at(time, by_stratum)
    begins <- .stored(.opens_run(.at(stratum, source(rows))))
    opens <- .stored(begins | .opens_run(time))
    ends <- .run_ends(opens)
  }
  sets <- list(
    n = n, enters = enters, rows = rows, source = source(rows), time = time, begins = begins,
    opens = opens, first = ends$first, last = ends$last,
    sign = if (enters) .select(rows > n, -1, 1) else 1,
    dead = .stored(.is_true(rows <= n & .entry(y, source(rows), .ncol(y)) == 1))
  )
  if (enters && any(.by_source(sets, sets$sign * time) == 0)) {
    stop("aeqSurv exception, an interval has effective length 0")
  }
  sets
}

# Each row's value of a variable, or `default` if there is no such variable.
.by_row <- function(sets, x, default) {
  if (.absent(x)) .cycle(default, .size(sets$rows)) else .at(x, sets$source)
}

# The total of each observation's rows.
.by_source <- function(sets, x) {
  placed <- .scatter(.zeros(.size(x)), sets$rows, x)
  k <- .positions(sets$n)
  if (sets$enters) .at(placed, k) + .at(placed, k + sets$n) else .at(placed, k)
}

.tied_total <- function(sets, x) .at(.running_from(x, sets$opens), sets$last)

# Efron (1977, doi:10.1080/01621459.1977.10480613) has the deaths of a tie leave bit by bit. This is
# the share of them that has left before each.
.efron_shares <- function(sets) {
  deaths <- .running_from(.real(sets$dead), sets$opens)
  .stored(.select(sets$dead, (deaths - 1) / .at(deaths, sets$last), 0))
}

# The total of `x`, which carries the rows' signs, over those at risk at each row's time.
.at_risk <- function(sets, x, left = NULL) {
  total <- .at(.running_from(x, sets$begins), sets$last)
  if (.absent(left)) total else total - left * .tied_total(sets, .select(sets$dead, x, 0))
}

# The total of the deaths' `hazard` that each row has been exposed to.
.exposure <- function(sets, hazard, left = NULL) {
  totals <- .running_from(.backwards(hazard), .backwards(.following(sets$begins, TRUE)))
  total <- .at(totals, .size(hazard) + 1L - sets$first)
  if (.absent(left)) total else total - .select(sets$dead, .tied_total(sets, left * hazard), 0)
}

# The mean weight of the deaths in each death's tie, and 0 for other rows.
.death_weights <- function(sets, weights) {
  if (.absent(weights)) {
    return(.real(sets$dead))
  }
  total <- .tied_total(sets, .select(sets$dead, .at(weights, sets$source), 0))
  .stored(.select(sets$dead, total / .tied_total(sets, .real(sets$dead)), 0))
}

# The estimate of Kaplan and Meier just before each row's time.
.survival_before <- function(sets) {
  size <- .at_risk(sets, .cycle(sets$sign, .size(sets$rows)))
  lives <- 1 - .tied_total(sets, .real(sets$dead)) / size
  # Each tie's factor comes in at the row that follows it in time.
  factors <- .following(.select(sets$opens & !sets$begins & is.finite(lives), lives, 1), 1)
  .backwards(.running_from(.backwards(factors), .backwards(.following(sets$begins, TRUE)), `*`))
}

# The total of `x` for each of the `codes` from 1 to `count`.
.code_totals <- function(x, codes, count) {
  totals <- .zeros(count)
  for (k in .positions(.size(codes))) {
    totals <- .put(totals, .at(codes, k), .at(totals, .at(codes, k)) + .at(x, k))
  }
  totals
}
