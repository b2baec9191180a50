# The warnings of R's elementwise and random functions. After the user's call of `f`, the compiler
# calls `.warns.f` with the value and the arguments. Each test is cheap beside the function, and
# leaves no code where the ranges decide it.

.no_number <- function(outside) .warn_if(outside, "NaNs produced")

.warns_of_overflow <- function(.value, e1, e2) {
  .warn_if(
    .tag(.value) == 2L & is.na(.bare(.value)) & !is.na(.bare(e1)) & !is.na(.bare(e2)),
    "NAs produced by integer overflow"
  )
}

.warns.sqrt <- function(.value, x) .no_number(.bare(x) < 0)
.warns.log2 <- .warns.sqrt
.warns.log10 <- .warns.sqrt
.warns.log <- function(.value, x, base = 1) .no_number(.bare(x) < 0 | .bare(base) < 0)
.warns.log1p <- function(.value, x) .no_number(.bare(x) < -1)
.warns.acosh <- function(.value, x) .no_number(.bare(x) < 1)
.warns.asin <- function(.value, x) .no_number(abs(.bare(x)) > 1)
.warns.acos <- .warns.asin
.warns.atanh <- .warns.asin
.warns.sin <- function(.value, x) .no_number(abs(.bare(x)) == Inf)
.warns.cos <- .warns.sin
.warns.tan <- .warns.sin
.warns.beta <- function(.value, a, b) .no_number(.bare(a) < 0 | .bare(b) < 0)
.warns.lbeta <- .warns.beta
.warns.factorial <- function(.value, x) .warns.gamma(.value, .bare(x) + 1)
.warns.gamma <- function(.value, x) .no_number(.bare(x) <= 0 & .bare(x) == trunc(.bare(x)))
.warns.digamma <- .warns.gamma

.warns.as.integer <- function(.value, x, ...) {
  if (.type(x) == "double") {
    .warn_if(abs(.bare(x)) >= 2147483648, "NAs introduced by coercion to integer range")
  }
}

.warns.cumsum <- function(.value, x) {
  if (.type(x) != "double") {
    overflows <- !anyNA(x) & is.na(.take(.bare(.value), .size(x))) & .size(x) > 0L
    .warn_if(overflows, "integer overflow in 'cumsum'; use 'cumsum(as.numeric(.))'")
  }
}

.warns.any <- function(.value, ..., na.rm = FALSE) {
  for (x in list(...)) {
    .warn_if(is.double(x) & .size(x) > 0L, "coercing argument of type 'double' to logical")
  }
}
.warns.all <- .warns.any

.warns.pmin <- function(.value, ..., na.rm = FALSE) {
  .warn_if_recycled(list(...), "an argument will be fractionally recycled")
}
.warns.pmax <- .warns.pmin

`.warns.:` <- function(.value, from, to) {
  several <- .size(from) > 1L | .size(to) > 1L
  .warn_if(several, "numerical expression has several elements: only the first used")
}

# Where the longest of the vectors is no multiple of another, and none is empty.
.warn_if_recycled <- function(parts, text) {
  longest <- 0L
  filled <- TRUE
  for (x in parts) {
    longest <- .pmax(longest, .size(x))
    filled <- filled & .size(x) > 0L
  }
  for (x in parts) if (!.is_single(x)) .warn_if(filled & longest %% .pmax(.size(x), 1L) != 0L, text)
}

# The density of a count is 0 at any other number. R's message has that number too.
.warns_of_fraction <- function(x) {
  if (.type(x) == "double") .warn_if(!.is_near_whole(.bare(x)), "non-integer x")
}

.warns.dbinom <- function(.value, x, ...) {
  .warns_of_parameters(.value, "d", .bad.binom, x = x, ...)
  .warns_of_fraction(x)
}

.warns.choose <- function(.value, n, k) {
  if (.type(k) == "double") .warn_if(!.is_near_whole(.bare(k)), "'k' must be integer, rounded")
}
.warns.lchoose <- .warns.choose

.warns.phyper <- function(.value, q, m, n, k, ...) {
  .no_number(is.nan(.bare(.value)) & !is.na(.bare(q) + .bare(m) + .bare(n) + .bare(k)))
}

.warns.dhyper <- function(.value, x, ...) {
  .warns.phyper(.value, q = x, ...)
  .warns_of_fraction(x)
}

.warns.rhyper <- function(.value, ...) .warn_if(is.na(.value), "NAs produced")

.warns.dpois <- function(.value, x, ...) {
  .warns_of_parameters(.value, "d", .bad.pois, x = x, ...)
  .warns_of_fraction(x)
}

# The compiler calls this for the functions of a distribution. `kind` is their first letter, and
# `bad` is the distribution's test below.
.warns_of_parameters <- function(.value, .kind, .bad, x, q, p, n, log = FALSE, lower.tail = TRUE,
                                 log.p = FALSE, ...) {
  # Draws use only as many of each parameter as there are draws.
  used <- function(x) if (.kind == "r" && !.is_single(x)) .cycle(x, .size(.value)) else x
  bad <- do.call(.bad, lapply(list(...), used))
  if (.kind == "r") {
    # To look for NA in a long parameter takes a loop, which only a handler is worth.
    if (.is_single(bad) || .has_warning_handler()) bad <- !.is_true(!bad)
    return(.warn_if(.size(.value) > 0L & bad, "NAs produced"))
  }
  if (.kind == "q") bad <- bad | (if (log.p) .bare(p) > 0 else .bare(p) < 0 | .bare(p) > 1)
  .no_number(.size(.value) > 0L & bad)
}

.bad.norm <- function(mean = 0, sd = 1) .bare(sd) < 0
.bad.lnorm <- function(meanlog = 0, sdlog = 1) .bare(sdlog) < 0
.bad.unif <- function(min = 0, max = 1) .bare(max) < .bare(min)
.bad.exp <- function(rate = 1) .bare(rate) < 0
.bad.pois <- function(lambda) .bare(lambda) < 0
.bad.binom <- function(size, prob) {
  fraction <- if (.type(size) == "double") !.is_near_whole(.bare(size)) else FALSE
  .bare(size) < 0 | fraction | .bare(prob) < 0 | .bare(prob) > 1
}
.bad.nbinom <- function(size, prob = 1, mu = 0) {
  .bare(size) < 0 | .bare(prob) <= 0 | .bare(prob) > 1 | .bare(mu) < 0
}
.bad.geom <- function(prob) .bare(prob) <= 0 | .bare(prob) > 1
.bad.gamma <- function(shape, rate = 1, scale = 1) {
  .bare(shape) < 0 | .bare(rate) < 0 | .bare(scale) < 0
}
.bad.beta <- function(shape1, shape2, ncp = 0) .bare(shape1) < 0 | .bare(shape2) < 0
.bad.chisq <- function(df, ncp = 0) .bare(df) < 0
.bad.t <- function(df, ncp = 0) .bare(df) <= 0
.bad.f <- function(df1, df2, ncp = 0) .bare(df1) <= 0 | .bare(df2) <= 0
.bad.weibull <- function(shape, scale = 1) .bare(shape) <= 0 | .bare(scale) < 0
.bad.cauchy <- function(location = 0, scale = 1) .bare(scale) < 0
.bad.logis <- function(location = 0, scale = 1) .bare(scale) < 0
