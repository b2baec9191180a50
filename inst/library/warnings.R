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

# The compiler calls this for the functions of a distribution. `kind` is their first letter, and
# `bad` is the distribution's test below.
.warns_of_parameters <- function(.value, .kind, .bad, x, q, p, n, log = FALSE, lower.tail = TRUE,
                                 log.p = FALSE, ...) {
  bad <- do.call(.bad, list(...))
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
.bad.binom <- function(size, prob) .bare(size) < 0 | .bare(prob) < 0 | .bare(prob) > 1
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
