#' Random device vectors
#'
#' These draw as [rnorm()] and its kin do, on the device. [set.seed()] governs them, and a seed
#' gives the same numbers on any device, apart from rounding. They are not the numbers that R would
#' draw. `gset.seed()` is gmatrix's name for `set.seed()`.
#'
#' `rsample()` draws one category for each row of `P`.
#'
#' @param n The number of values.
#' @param mean,sd,min,max,shape,rate,scale,shape1,shape2,size,prob,lambda As in R, on the host or on
#'   a device. They are recycled, and an invalid one gives `NaN` or `NA`.
#' @param ncp Must be 0.
#' @param type `"double"` or `"single"`, or a first letter. Counts may also be `"integer"`.
#' @param P A matrix with the weights of the categories in each row. They need not add up to one.
#' @param log Whether `P` holds the logarithms of the weights.
#' @param seed As in [set.seed()].
#' @param total_states,silent Ignored.
#' @return A [gvector][garray-class]. From `rsample()` it holds column numbers, and `NA` for a row
#'   with an invalid weight or none above zero.
#' @examplesIf nrow(listContexts()) > 0
#' gset.seed(1)
#' grnorm(4, mean = c(0, 100))
#' \donttest{
#' mean(grpois(1e4, 3))
#' rsample(matrix(c(1, 0, 0, 1), 2), log = FALSE)
#' }
#' @export
grnorm <- function(n, mean = 0, sd = 1, type = "d") {
  z <- rnormGpu(draw_count(n), Nglobal = draw_layout, type = match_real_type(type))
  if (identical(mean, 0) && identical(sd, 1)) {
    return(z)
  }
  sd <- draw_parameter(sd, "sd", z)
  draw_parameter(mean, "mean", z) + z * nan_unless(is.finite(sd) & sd >= 0, sd)
}

#' @rdname grnorm
#' @export
grunif <- function(n, min = 0, max = 1, type = "d") {
  u <- runifGpu(draw_count(n), Nglobal = draw_layout, type = match_real_type(type))
  if (identical(min, 0) && identical(max, 1)) {
    return(u)
  }
  min <- draw_parameter(min, "min", u)
  width <- draw_parameter(max, "max", u) - min
  min + u * nan_unless(is.finite(width) & width >= 0, width)
}

#' @rdname grnorm
#' @export
grgamma <- function(n, shape, rate = 1, scale = 1 / rate, type = "d") {
  check_rate_or_scale(!missing(rate), !missing(scale))
  sample_from("gamma", n, list(shape = shape, scale = scale), match_real_type(type))
}

#' @rdname grnorm
#' @export
grbeta <- function(n, shape1, shape2, ncp = 0, type = "d") {
  check_central(ncp)
  sample_from("beta", n, list(shape1 = shape1, shape2 = shape2), match_real_type(type))
}

#' @rdname grnorm
#' @export
grbinom <- function(n, size, prob, type = "i") {
  sample_from("binom", n, list(size = size, prob = prob), match_count_type(type))
}

#' @rdname grnorm
#' @export
grpois <- function(n, lambda, type = "i") {
  sample_from("pois", n, list(lambda = lambda), match_count_type(type))
}

#' @rdname grnorm
#' @export
rsample <- function(P, log = TRUE) {
  check_matrix(P, "P")
  check_flag(log, "log")
  P <- gnamestrip(as_garray(P, "P"))
  # Each category rings after an exponential time, at its weight's rate, and the first one wins.
  type <- if (is_real_array(P)) garray_type(P) else "double"
  times <- sample_from("exp", length(P), list(), type, P)
  score <- garray_store((if (log) P else log(P)) - log(times))
  best <- garray_reduce_margin(score, "max", 1, FALSE)
  columns <- where_true(score == best, cells(P@shape, P)$column, ncol(P))
  first <- garray_reduce_margin(garray_reshaped(columns, P@shape, NULL), "index_min", 1, FALSE)
  garray_store(where_true(best > -Inf, lazy_convert(first + 1, "integer"), NA))
}

#' @rdname grnorm
#' @export
gset.seed <- function(seed = NULL, total_states = NULL, silent = TRUE) {
  set.seed(seed)
}

# Fixed, so that clrng's option for it doesn't change these numbers.
draw_layout <- c(16, 8)

match_real_type <- function(type) {
  match_type(type, c("double", "single"))
}

match_count_type <- function(type) {
  match_type(type, c("integer", "double", "single"))
}

check_rate_or_scale <- function(has_rate, has_scale) {
  if (has_rate && has_scale) {
    abort("argument", "specify `rate` or `scale`, but not both.")
  }
}

check_central <- function(ncp) {
  if (!isTRUE(all(ncp == 0))) {
    abort_argument("ncp", "0: the device has no non-central beta distribution", ncp)
  }
}

draw_count <- function(n) {
  if (length(n) > 1) {
    return(length(n))
  }
  n <- trunc(check_number(n, "n"))
  check_count(n, "n", max = max_length)
  n
}

# One host number, or a device vector with the length and the type of `draws`.
draw_parameter <- function(x, name, draws) {
  if (!is_garray(x) && length(x) == 1) {
    check_host_data(x, name)
    return(as.double(x))
  }
  recycle(plain(as_garray(x, name, draws), garray_type(draws)), length(draws))
}

nan_unless <- function(is_valid, x) {
  ifelse(is_valid, x, NaN)
}

sample_from <- function(sampler, n, parameters, type, beside = Find(is_garray, parameters)) {
  # Stands for the draws, which don't exist yet.
  draws <- lazy_convert(lazy_positions(draw_count(n), beside), sub("integer", "double", type))
  parameters <- lapply(names(parameters), function(x) draw_parameter(parameters[[x]], x, draws))
  plain(garray_draw(sampler, random_state(), c(list(draws), parameters)), type)
}
