# A slow, plain-R statement of MRG31k3p and of which number goes where in clrng 0.0.5: the
# specification that the device is held to.

m1 <- 2^31 - 1
m2 <- 2^31 - 21069

# Exact in doubles: no intermediate reaches 2^53.
mul_mod <- function(a, b, m) ((a * (b %/% 65536)) %% m * 65536 + a * (b %% 65536)) %% m

mat_mod <- function(a, b, m) {
  Reduce(`+`, lapply(1:3, function(k) outer(a[, k], b[k, ], mul_mod, m = m))) %% m
}

# One step of each component, acting on the state (newest, middle, oldest).
step1 <- rbind(c(0, 2^22, 2^7 + 1), c(1, 0, 0), c(0, 1, 0))
step2 <- rbind(c(2^15, 0, 2^15 + 1), c(1, 0, 0), c(0, 1, 0))

power_of_two <- function(a, e, m) Reduce(function(x, i) mat_mod(x, x, m), seq_len(e), a)

# Streams start 2^134 steps apart. One row each: current state (6 columns), then initial state (6).
ref_streams <- function(n, seed = rep(12345, 6)) {
  jump1 <- power_of_two(step1, 134, m1)
  jump2 <- power_of_two(step2, 134, m2)
  streams <- matrix(0, n, 12)
  for (i in seq_len(n)) {
    streams[i, ] <- seed
    seed <- c(mat_mod(jump1, matrix(seed[1:3]), m1), mat_mod(jump2, matrix(seed[4:6]), m2))
  }
  streams
}

# Advances every row of `s` by one step; `z` lies in 1..m1.
ref_step <- function(s) {
  x <- (mul_mod(s[, 2], 2^22, m1) + mul_mod(s[, 3], 2^7 + 1, m1)) %% m1
  y <- (mul_mod(s[, 4], 2^15, m2) + mul_mod(s[, 6], 2^15 + 1, m2)) %% m2
  list(
    state = cbind(x, s[, 1], s[, 2], y, s[, 4], s[, 5], deparse.level = 0),
    z = ifelse(x <= y, x - y + m1, x - y)
  )
}

# The output is cut into Nglobal[1] x Nglobal[2] tiles, taken row of tiles by row of tiles. Every
# stream draws once for every tile, whether or not its cell lies inside the output. Cell (i, j) of
# a tile, counted from 0, belongs to stream i * Nglobal[2] + j. A single `n` means n x 1 for "unif"
# and "exp", and 1 x n for "norm".
ref_draw <- function(kind, n, streams, Nglobal = c(16, 8)) {
  if (length(n) == 1) n <- if (kind == "norm") c(1, n) else c(n, 1)
  used <- seq_len(prod(Nglobal))
  tiles <- ceiling(n / Nglobal)
  out <- matrix(0, tiles[1] * Nglobal[1], tiles[2] * Nglobal[2])
  state <- streams[used, 1:6, drop = FALSE]
  for (a in seq_len(tiles[1]) - 1) {
    for (b in seq_len(tiles[2]) - 1) {
      drawn <- ref_step(state)
      state <- drawn$state
      u <- drawn$z / 2^31
      value <- switch(kind, unif = u, exp = -log(u), norm = box_muller(u))
      out[a * Nglobal[1] + seq_len(Nglobal[1]), b * Nglobal[2] + seq_len(Nglobal[2])] <-
        matrix(value, Nglobal[1], byrow = TRUE)
    }
  }
  streams[used, 1:6] <- state
  list(values = out[seq_len(n[1]), seq_len(n[2])], streams = streams)
}

# Neighbouring streams pair up: the first gives the radius, the second the angle.
box_muller <- function(u) {
  radius <- sqrt(-2 * log(u[c(TRUE, FALSE)]))
  angle <- 2 * pi * u[c(FALSE, TRUE)]
  as.vector(rbind(radius * cos(angle), radius * sin(angle)))
}
