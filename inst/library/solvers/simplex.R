# The method of Nelder and Mead (1965) in the form of Nash (1990), "Compact Numerical Methods for
# Computers", algorithm 19. It stops far from the last digit, so each step has to be R's.
#
# Each round computes the function at one `trial`. That is the vertex `pending` of a new simplex, or
# else the reflection of the highest vertex, or else the point that follows a reflection.
.nelder_mead <- function(f, start, settings) {
  n <- .size(start)
  side <- .select(any(start != 0), 0.1 * max(abs(start)), 0.1)
  grid <- .grid(n, n + 1L)
  vertices <- .matrix(.at(start, grid$row) + side * (grid$column == grid$row + 1L), n, n + 1L)
  heights <- .zeros(n + 1L)
  trial <- centre <- mirrored <- .stored(start)
  extent <- n * side
  pending <- lowest <- highest <- .as(1L, "index")
  calls <- code <- 0L
  spread <- reflected <- 0
  follows <- FALSE
  repeat {
    height <- f(trial)
    calls <- calls + 1L
    if (calls == 1L) {
      if (!is.finite(height)) stop("function cannot be evaluated at initial parameters")
      spread <- settings$reltol * (abs(height) + settings$reltol)
    }
    height <- .select(is.finite(height), height, 1e35)
    if (pending > 0L) {
      heights <- .put(heights, pending, height)
      pending <- pending + 1L + (pending + 1L == lowest)
      if (pending <= n + 1L) {
        trial <- .stored(.col(vertices, pending))
        next
      }
      pending <- 0L
    } else if (!follows) {
      follows <- TRUE
      reflected <- height
      mirrored <- trial
      inner <- .select(height < .at(heights, highest), trial, .col(vertices, highest))
      trial <- .stored(.select(
        height < .at(heights, lowest),
        settings$gamma * trial + (1 - settings$gamma) * centre,
        (1 - settings$beta) * inner + settings$beta * centre
      ))
      next
    } else {
      follows <- FALSE
      if (min(height, reflected) < .at(heights, highest)) {
        vertices <- .with_entries(
          vertices, 1L, highest, .select(height < reflected, trial, mirrored)
        )
        heights <- .put(heights, highest, min(height, reflected))
      } else {
        anchor <- .at(.stored(.col(vertices, lowest)), grid$row)
        vertices <- settings$beta * (vertices - anchor) + anchor
        shrunk <- sum(abs(vertices - anchor))
        if (!.is_true(shrunk < extent)) code <- 10L
        extent <- shrunk
        pending <- 1L + (lowest == 1L)
      }
      if (calls > settings$maxit) code <- 1L
      if (code != 0L) break
      if (pending > 0L) {
        trial <- .stored(.col(vertices, pending))
        next
      }
    }
    highest <- lowest
    for (j in .positions(n + 1L)) {
      if (.at(heights, j) < .at(heights, lowest)) lowest <- j
      if (.at(heights, j) > .at(heights, highest)) highest <- j
    }
    least <- .at(heights, lowest)
    if (.at(heights, highest) <= least + spread || least <= settings$abstol) break
    centre <- .stored(-.col(vertices, highest))
    for (j in .positions(n + 1L)) centre <- .put_run(centre, 1L, centre + .col(vertices, j))
    centre <- centre / n
    trial <- .stored((1 + settings$alpha) * centre - settings$alpha * .col(vertices, highest))
  }
  list(
    x = .col(vertices, lowest), value = .at(heights, lowest), counts = c(calls, NA),
    code = .select(calls > settings$maxit, 1L, code)
  )
}
