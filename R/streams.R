#' Create random streams
#'
#' A stream is a stretch of the MRG31k3p generator, and streams start 2^134 draws apart.
#' `createStreamsGpu()` and `createStreamsCpu()` hand out the next `n` of one sequence, which
#' `setBaseCreator()` restarts. They give the same streams as the clrng package.
#'
#' Streams on a device are references: drawing from them advances them in place. To resume later,
#' save `as.matrix(streams)` and pass it to [vclMatrix()], or save the device matrix itself.
#'
#' @param n The number of streams. The default is enough for the default `Nglobal`.
#' @param initial The first stream's state: six whole numbers. The first three are below
#'   2147483647, the last three are below 2147462579, and neither three are all 0.
#' @return An integer matrix with a row for each stream, on the current device or on the host. Its
#'   columns are the current state and then the initial one. `setBaseCreator()` returns `initial`,
#'   invisibly.
#' @references L'Ecuyer, P. and Touzin, R. (2000). Fast combined multiple recursive generators with
#'   multipliers of the form a = +/-2^q +/-2^r. \doi{10.1109/WSC.2000.899781}
#' @seealso [runifGpu()], and `vignette("streams", package = "clmonte")`.
#' @examples
#' setBaseCreator(1:6)
#' t(createStreamsCpu(2))
#' if (nrow(listContexts()) > 0) dim(createStreamsGpu())
#' @export
createStreamsGpu <- function(n = prod(getOption("clrng.Nglobal", c(16, 8)))) {
  hand_out_streams(n, g)
}

#' @rdname createStreamsGpu
#' @export
createStreamsCpu <- function(n = prod(getOption("clrng.Nglobal", c(16, 8)))) {
  hand_out_streams(n, identity)
}

#' @rdname createStreamsGpu
#' @export
setBaseCreator <- function(initial = rep(12345, 6)) {
  if (!is_state(initial)) {
    abort_argument("initial", "a state of the generator", initial, paste(
      "It takes six whole numbers from 0: three below 2147483647, then three below 2147462579.",
      "Neither three may be all 0."
    ))
  }
  creator$state <- as.integer(initial)
  invisible(initial)
}

# Where the next stream starts.
creator <- list2env(list(state = rep(12345L, 6)))

stream_columns <- paste0(rep(c("current", "initial"), each = 6), ".g", rep(1:2, each = 3), ".", 1:3)

is_state <- function(x) {
  length(x) == 6 && is_whole(x, 0, state_moduli - 1) && any(x[1:3] > 0) && any(x[4:6] > 0)
}

# The sequence moves on only once `place` has put the streams where they belong.
hand_out_streams <- function(n, place) {
  check_count(n, "n", min = 1)
  made <- consecutive_streams(creator$state, n)
  dimnames(made$streams) <- list(NULL, stream_columns)
  streams <- place(made$streams)
  creator$state <- made$following
  streams
}

# clrng sets its option as it loads, so its scripts pass on an option that may be unset here.
checked_nglobal <- function(Nglobal) {
  if (is.null(Nglobal)) {
    return(c(16, 8))
  }
  if (length(Nglobal) != 2 || !is_whole(Nglobal, 1) || prod(Nglobal) > .Machine$integer.max) {
    abort_argument("Nglobal", "two positive whole numbers with a product below 2^31", Nglobal)
  }
  Nglobal
}

# `streams`, if it is a device matrix of at least `count` streams. For NULL, new streams that start
# from R's generator. The states are checked on the device, by skip_streams().
resolve_streams <- function(streams, count, context = NULL) {
  if (is.null(streams)) {
    made <- consecutive_streams(random_state(), count)
    return(to_device(made$streams, "streams", context = context))
  }
  check_streams(streams, "streams")
  shape <- streams@shape
  if (shape[1] < count) {
    abort(
      "argument",
      sprintf("`streams` has %d rows, but `Nglobal` needs %d.", shape[1], count),
      "Make more with `createStreamsGpu(prod(Nglobal))`, or pass a smaller `Nglobal`."
    )
  }
  streams
}

check_streams <- function(streams, name) {
  shape <- if (is_garray(streams)) streams@shape
  if (!identical(shape[2], 12L) || garray_type(streams) != "integer") {
    abort_argument(name, "an integer matrix of 12 columns on a device", streams, paste(
      "Make one with `createStreamsGpu()`, or move saved streams there with",
      "`vclMatrix(streams, type = \"integer\")`."
    ))
  }
}
