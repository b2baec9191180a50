# The rules that tasks and device arrays share. R/ runs these same definitions, through
# library_rule(), on host vectors and on device arrays. So they use no primitive but .select().

# Hyndman and Fan (1996), doi:10.2307/2684934: the quantile is (1 - g) x[j] + g x[j + 1], where j
# and g follow from the whole and fractional parts of a position. Types 4 to 9 differ in their
# plotting positions, (k - alpha) / (n + 1 - alpha - beta).
.quantile_position <- function(probs, n, type) {
  if (type == 7L) {
    position <- 1 + pmax(n - 1, 0) * probs
    return(list(j = floor(position), g = position - floor(position)))
  }
  alpha <- c(0, 0, -0.5, 0, 0.5, 0, 1, 1 / 3, 3 / 8)[[type]]
  beta <- c(1, 1, 1.5, 1, 0.5, 0, 1, 1 / 3, 3 / 8)[[type]]
  position <- alpha + probs * (n + 1 - alpha - beta)
  # The continuous types take a position within rounding error of a whole number as whole.
  slack <- 4 * .Machine$double.eps * (type > 3L)
  j <- floor(position + slack)
  rest <- position - j
  g <- switch(min(type, 4L),
    as.numeric(rest > 0),
    .select(rest > 0, 1, 0.5),
    as.numeric(rest != 0 | j %% 2 == 1),
    .select(abs(rest) < slack, 0, rest)
  )
  list(j = pmin(pmax(j, 1), n), g = .select(j < 1, 0, g))
}

# The `values` a share `g` of the way from `low` to `high`, and which of them are `blends`. Equal
# neighbours are left alone, since they may be infinite.
.quantile_between <- function(low, high, g) {
  blends <- g > 0 & g < 1 & low != high
  nearest <- .select(g == 1, high, low)
  list(values = .select(blends, (1 - g) * low + g * high, nearest), blends = blends)
}

# Which numbers in a subscript select an element, and which leave one out. The two kinds can't go
# together. The rest, which truncate to 0, do nothing.
.selects <- function(i) is.na(i) | i >= 1L
.excludes <- function(i) i <= -1L

# A mask is recycled to the `n` elements, or reaches beyond them. An empty one selects nothing.
.mask_reach <- function(size, n) .select(size == 0L, 0L, max(size, n))

# An empty or missing name matches nothing, not even itself.
.matched_names <- function(i, labels) .select(!is.na(i) & i != "", match(i, labels), NA_integer_)

# Which rows of a matrix subscript name no cell. R reads each from the left, up to a 0 or an NA.
.names_no_cell <- function(row, column) !.selects(row) | !is.na(row) & !.selects(column)
