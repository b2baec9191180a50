#' Draw random numbers from streams
#'
#' Fill a vector or matrix on the device with uniform, standard normal or exponential numbers. The
#' numbers, and the state of the streams afterwards, are those of the clrng package. They depend on
#' `streams`, `n` and `Nglobal`, and not on the device.
#'
#' The result is cut into tiles of `Nglobal[1]` by `Nglobal[2]` cells, one cell for each stream.
#' Every stream draws once for every tile, even where its cell falls outside the result. A vector is
#' one column, except in `rnormGpu()`, where it is one row. `Nglobal` only fixes that layout: any
#' value runs on the whole device.
#'
#' A uniform is a 31-bit value over 2^31, strictly between 0 and 1. Normals therefore stay within
#' 6.56 of 0, and exponentials below `21.5 / rate`. The apply family has longer tails.
#'
#' @param n A length, or `c(nrow, ncol)`. `rnormGpu()` also takes a device array of doubles or
#'   floats, and fills it in place.
#' @param streams Streams from [createStreamsGpu()], which advance in place unless the call fails.
#'   The result is on their device. If they are left out, [set.seed()] governs the numbers.
#' @param Nglobal The rows and columns of a tile. `streams` needs at least `prod(Nglobal)` rows, and
#'   for normals that product must be even.
#' @param type `"double"` or `"float"`. By default, double where the device has it. In `runifGpu()`,
#'   `"integer"` gives the generator's raw values, from 1 to 2^31 - 1.
#' @param verbose `TRUE` or 1 describes the draw, and 2 also prints the kernel.
#' @param rate A positive number, one over the mean.
#' @return A [gvector][garray-class] or a [gmatrix][garray-class].
#' @examplesIf nrow(listContexts()) > 0
#' streams <- createStreamsGpu()
#' as.vector(runifGpu(5, streams))
#'
#' set.seed(1)
#' as.matrix(rnormGpu(c(2, 3)))
#' @export
runifGpu <- function(n, streams = NULL, Nglobal = getOption("clrng.Nglobal", c(16, 8)),
                     type = getOption("clrng.type"), verbose = FALSE) {
  type <- resolve_draw_type(type, also = "integer")
  draw_from_streams("uniform", n, streams, Nglobal, type, verbose)
}

#' @rdname runifGpu
#' @export
rnormGpu <- function(n, streams = NULL, Nglobal = getOption("clrng.Nglobal", c(16, 8)),
                     type = getOption("clrng.type"), verbose = FALSE) {
  Nglobal <- checked_nglobal(Nglobal)
  if (prod(Nglobal) %% 2 == 1) {
    abort_argument("Nglobal", "two numbers with an even product, since streams pair up", Nglobal)
  }
  if (!is_garray(n)) {
    return(draw_from_streams("normal", n, streams, Nglobal, resolve_draw_type(type), verbose))
  }
  check_fill_target(n, streams, if (!missing(type)) type)
  size <- if (is.null(dim(n))) length(n) else dim(n)
  draw_from_streams("normal", size, streams, Nglobal, garray_type(n), verbose, target = n)
  invisible(n)
}

#' @rdname runifGpu
#' @export
rexpGpu <- function(n, rate = 1, streams = NULL, Nglobal = getOption("clrng.Nglobal", c(16, 8)),
                    type = getOption("clrng.type"), verbose = FALSE) {
  if (!is_one_number(rate) || !is.finite(rate) || rate <= 0) {
    abort_argument("rate", "one positive, finite number", rate)
  }
  draw_from_streams("exponential", n, streams, Nglobal, resolve_draw_type(type), verbose, rate)
}

# The core turns "double" into "single" where the device has no doubles.
resolve_draw_type <- function(type, also = NULL) {
  if (is.null(type)) "double" else match_type(type, c("double", "single", also))
}

check_fill_target <- function(target, streams, type) {
  own_type <- garray_type(target)
  if (!own_type %in% c("double", "single")) {
    abort("argument", sprintf("`n` must hold doubles or floats, not %s values.", own_type))
  }
  if (!is.null(type) && resolve_draw_type(type) == "single" && own_type == "double") {
    abort("argument", "`type` is \"float\", but `n` holds doubles.")
  }
  if (is_garray(streams) && garray_context(streams) != garray_context(target)) {
    abort("argument", "`n` and `streams` are on different devices.")
  }
}

check_draw_size <- function(n) {
  most <- if (length(n) == 1) max_length else .Machine$integer.max
  if (!length(n) %in% 1:2 || !is_whole(n, 0, most)) {
    abort_argument("n", "a length or `c(nrow, ncol)`", n)
  }
}

draw_from_streams <- function(distribution, n, streams, Nglobal, type, verbose, rate = 1,
                              target = NULL) {
  check_draw_size(n)
  Nglobal <- checked_nglobal(Nglobal)
  check_verbose(verbose)
  streams <- resolve_streams(streams, prod(Nglobal), if (!is.null(target)) garray_context(target))
  shape <- if (length(n) == 2) as.integer(n)
  layout <- if (length(n) == 2) n else if (distribution == "normal") c(1, n) else c(n, 1)
  if (verbose > 0) {
    cli::cli_alert_info(paste(
      "Drawing {format_count(prod(n))} {distribution} numbers from {prod(Nglobal)} stream{?s}",
      "on {listContexts()$device[garray_context(streams)]}."
    ))
  }
  draw_array(distribution, type, layout, Nglobal, rate, streams, shape, target, verbose > 1)
}
