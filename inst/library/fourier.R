# The discrete Fourier transform, by Stockham's form of the method of Cooley and Tukey (1965,
# doi:10.1090/S0025-5718-1965-0178586-1), which needs no reordering. Each pass takes one factor of
# the length, and merges that many transforms into one.

# The factor of n for the next pass: 4 if it can, and otherwise the least.
.next_radix <- function(n) {
  radix <- .as(.select(n %% 4L == 0L, 4L, 2L), "index")
  while (n %% radix != 0L) radix <- .select(radix * radix > n, n, radix + 1L)
  radix
}

# Transforms the pair `z`, as an array whose last extent is n, along that margin, which becomes the
# first. `turn` is -1, or 1 for the inverse.
.fourier <- function(z, n, turn) {
  total <- .as(.size(z$re), "index")
  angles <- 2 * (seq_len(n) - 1L) / n
  cosines <- if (.known(n)) cospi(angles) else .stored(cospi(angles))
  sines <- if (.known(n)) sinpi(angles) else .stored(sinpi(angles))
  root <- function(k) .pair(.at(cosines, k + 1L), turn * .at(sines, k + 1L))
  # A pass goes from one half of `work` to the other. Each half has the real parts, then the rest.
  work <- .put_run(.put_run(.unfilled(0, 4L * total), 1L, z$re), total + 1L, z$im)
  source <- .as(0L, "index")
  read <- function(at) .pair(.at(work, source + at + 1L), .at(work, source + total + at + 1L))
  write <- function(at, re, im) {
    target <- 2L * total - source + at + 1L
    work <<- .put(.put(work, target, re), target + total, im)
  }
  done <- .as(1L, "index")
  while (done < n) {
    radix <- .next_radix(n %/% done)
    apart <- total %/% radix
    step <- n %/% (done * radix)
    if (radix == 4L) {
      for (k in .apart(apart)) .merge_four(k - 1L, done, apart, step, turn, read, write, root)
    } else {
      for (k in .apart(apart)) .merge_any(k - 1L, radix, done, apart, step, n, read, write, root)
    }
    source <- 2L * total - source
    done <- done * radix
  }
  at <- .positions(.size(z$re)) + source
  .pair(.at(work, at), .at(work, at + total))
}

# Merges the terms at k, k + apart, ... of transforms of length `done`.
.merge_any <- function(k, radix, done, apart, step, n, read, write, root) {
  j <- k %% done
  for (q in .positions(radix) - 1L) {
    frequency <- (j + q * done) * step
    angle <- frequency
    total <- read(k)
    for (r in .positions(radix - 1L)) {
      term <- .pair_product(read(k + r * apart), root(angle))
      total <- .pair(total$re + term$re, total$im + term$im)
      angle <- angle + frequency - .select(angle + frequency >= n, n, 0L)
    }
    write((k - j) * radix + j + q * done, total$re, total$im)
  }
}

# The same for four terms, whose roots of unity need no products.
.merge_four <- function(k, done, apart, step, turn, read, write, root) {
  j <- k %% done
  term <- function(r) .pair_product(read(k + r * apart), root(r * j * step))
  a <- read(k)
  b <- term(1L)
  c <- term(2L)
  d <- term(3L)
  across <- .pair(turn * (d$im - b$im), turn * (b$re - d$re))
  at <- (k - j) * 4L + j
  write(at, (a$re + c$re) + (b$re + d$re), (a$im + c$im) + (b$im + d$im))
  write(at + done, (a$re - c$re) + across$re, (a$im - c$im) + across$im)
  write(at + 2L * done, (a$re + c$re) - (b$re + d$re), (a$im + c$im) - (b$im + d$im))
  write(at + 3L * done, (a$re - c$re) - across$re, (a$im - c$im) - across$im)
}

.transform_operand <- function(z) {
  if (is.null(z) || is.character(z) || is.list(z)) stop("non-numeric argument")
  values <- .as_pair(z)
  # Which parts of R's result are then NaN depends on the order of its sums.
  if (any(is.infinite(values$re) | is.infinite(values$im))) .refuse_task("it needs finite numbers")
  values
}

.array_transform <- function(z, inverse = FALSE) {
  values <- .transform_operand(z)
  extents <- if (.is_null(.attr(z, "dim")) || .absent(.attr(z, "dim"))) NULL else .extents(z)
  for (n in rev(.either(extents, list(.size(z))))) {
    values <- .unit(.fourier(values, n, if (inverse) 1 else -1))
  }
  .complex(.copy_attributes(values$re, .re(z)), values$im)
}

.column_transform <- function(z, inverse = FALSE) {
  if (!is.matrix(z)) stop("vector-valued (multivariate) series required")
  values <- lapply(.transform_operand(z), .by_rows, .nrow(z), .ncol(z))
  values <- .unit(.fourier(values, .nrow(z), if (inverse) 1 else -1))
  .complex(.copy_attributes(values$re, .re(z)), values$im)
}

# The ends of an open convolution are padded with zeros, so that nothing wraps around.
.convolution <- function(x, y, conj = TRUE, type = "circular") {
  type <- .choice(type, c("circular", "open", "filter"))
  if (!.known(type) || !.known(conj)) .refuse("`conj` and `type` must be the same in every task.")
  n <- length(x)
  m <- length(y)
  real <- is.numeric(x) && is.numeric(y)
  if (type == "circular") {
    if (n != m) stop("length mismatch in convolution")
    size <- n
  } else {
    if (n == 0L || m == 0L) .refuse_task("convolve() needs a value in each vector")
    size <- if (conj) nextn(n + m - 1L) else n + m - 1L
    x <- c(numeric(m - 1L), x, numeric(size - (n + m - 1L)))
    y <- c(y, numeric(size - m))
  }
  second <- fft(y)
  sums <- fft(fft(x) * (if (conj) Conj(second) else second), inverse = TRUE) / size
  if (real) sums <- Re(sums)
  switch(type,
    circular = sums,
    open = sums[seq_len(n + m - 1L)],
    filter = sums[seq_len(max(n - m + 1L, 0L)) + (m - 1L)]
  )
}

declare(fft, mvfft, convolve, nextn, effects = "none", classes = numbers, dims = Inf)
fft <- .array_transform
mvfft <- .column_transform
convolve <- .convolution

nextn <- function(n, factors = c(2, 3, 5)) {
  if (!.known(factors)) .refuse("`factors` must be the same in every task.")
  if (length(factors) == 0L || !isTRUE(all(factors >= 2))) stop("invalid factors")
  if (any(abs(n) > 1e9, na.rm = TRUE)) .refuse_task("`n` can be at most 1e9")
  .each(.as(.numeric(n), "integer"), 0L, function(least) {
    found <- .pmax(least, 1L)
    while (!is.na(found)) {
      rest <- found
      for (factor in as.list(as.integer(factors))) {
        while (rest %% factor == 0L) rest <- rest %/% factor
      }
      if (rest == 1L) break
      found <- found + 1L
    }
    found
  })
}
