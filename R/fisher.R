#' Fisher's exact test by simulation
#'
#' Draws random tables with the margins of `x` on the device, by Patefield's algorithm, and counts
#' those that are no more probable than `x`. The statistic of a table is minus the sum of the
#' log-factorials of its cells. It is compared in 64-bit fixed point, so ties count in any `type`.
#'
#' Each stream gives the same number of tables, in a fixed number of steps each, so the result does
#' not depend on how the work is spread, and few streams still fill the device. The tables are not
#' those that clrng draws from the same streams. The device holds 8 bytes for each count in `x`.
#'
#' @param x A two-way table of counts: a matrix, table, data frame or device matrix. Empty rows and
#'   columns are left out, and at least two of each must remain.
#' @param N The number of tables. It is rounded up to a multiple of `prod(Nglobal)`.
#' @param streams Streams from [createStreamsGpu()], which advance in place. By default, new ones
#'   that [set.seed()] governs.
#' @param Nglobal Two numbers whose product is how many streams are used.
#' @param type `"double"` or `"float"`: the precision of the probabilities and of `sim`.
#' @param returnStatistics Whether to return the statistic of every table.
#' @param verbose Whether to say what is run, and where.
#' @return An `htest` with these further elements:
#' * `p.value`: `(1 + counts) / (simNum + 1)`.
#' * `threshold`: the statistic of `x`.
#' * `simNum`: the number of tables drawn.
#' * `counts`: how many had a statistic at or below the threshold.
#' * `streams`: the streams.
#' * `sim`: if asked for, the statistics as a device vector.
#' @references Patefield, W. M. (1981). Algorithm AS 159: An efficient method of generating random
#'   R x C tables with given row and column totals. \doi{10.2307/2346669}
#' @examplesIf nrow(listContexts()) > 0
#' gears <- table(mtcars$cyl, mtcars$carb)
#' fisher.sim(gears, 1e5)
#' fisher.test(gears)$p.value
#' @export
fisher.sim <- function(x, N, streams = NULL, Nglobal = getOption("clrng.Nglobal", c(16, 8)),
                       type = getOption("clrng.type"), returnStatistics = FALSE, verbose = FALSE) {
  data_name <- deparse1(substitute(x))
  counts <- occupied_counts(x)
  check_count(N, "N", min = 1, max = min(max_length, 2^62 %/% length(counts)))
  Nglobal <- checked_nglobal(Nglobal)
  type <- resolve_draw_type(type)
  check_flag(returnStatistics, "returnStatistics")
  check_verbose(verbose)
  width <- prod(Nglobal)
  streams <- resolve_streams(streams, width, if (is_garray(x)) garray_context(x))
  rounds <- ceiling(N / width)
  tables <- rounds * width
  if (verbose > 0) {
    cli::cli_alert_info(paste(
      "Drawing {format_count(tables)} tables from {width} stream{?s}",
      "on {listContexts()$device[garray_context(streams)]}."
    ))
  }
  drawn <- fisher_tables(counts, nrow(counts), streams, width, rounds, type, returnStatistics)
  result <- list(
    p.value = (1 + drawn$extreme) / (tables + 1),
    method = sprintf("Fisher's exact test, simulated from %s tables", format_count(tables)),
    data.name = data_name, threshold = -sum(lfactorial(counts)), simNum = tables,
    counts = drawn$extreme, streams = streams
  )
  result$sim <- drawn$statistics
  structure(result, class = "htest")
}

# A data frame as a matrix, if all its columns are numbers.
table_values <- function(x) {
  if (!is.data.frame(x)) {
    return(x)
  }
  for (column in names(x)[!vapply(x, is.numeric, NA)]) {
    abort(
      "argument", sprintf("column `%s` of `x` holds no counts.", column),
      "Labels belong in the row names, as `read.csv(file, row.names = 1)` puts them."
    )
  }
  as.matrix(x)
}

# The rows and columns of `x` that are not empty, as a host matrix.
occupied_counts <- function(x) {
  x <- table_values(h(x))
  if (!is.numeric(x) || !is.matrix(x)) abort_argument("x", "a two-way table of counts", x)
  x <- unclass(x)
  faults <- list(missing = is.na(x), negative = x < 0, fractional = x != round(x))
  for (fault in names(faults)[vapply(faults, any, NA, na.rm = TRUE)]) {
    cell <- which(faults[[fault]], arr.ind = TRUE)[1, , drop = FALSE]
    abort("argument", sprintf(
      "`x` has a %s count, %s, in row %d, column %d.", fault, x[cell], cell[1], cell[2]
    ))
  }
  if (sum(as.double(x)) > .Machine$integer.max) {
    abort("argument", "the counts in `x` must be finite and add up to less than 2^31.")
  }
  x <- x[rowSums(x) > 0, colSums(x) > 0, drop = FALSE]
  if (any(dim(x) < 2)) {
    abort("argument", "`x` must have at least 2 rows and 2 columns that are not empty.")
  }
  x
}

#' Sum of log-factorials
#'
#' Computes `sum(lfactorial(x))` on the device. For a table of counts, that is minus the statistic
#' of [fisher.sim()].
#'
#' @param x Counts, as a vector, matrix, table or data frame, on the host or on a device. Fractions
#'   are rounded, with a warning.
#' @param Nglobal Accepted for clrng's sake. The launch is sized for the device.
#' @return A number, which is `NA` if a count is.
#' @examplesIf nrow(listContexts()) > 0
#' logfactSum(matrix(1:36, 6))
#' @export
logfactSum <- function(x, Nglobal = NULL) {
  x <- table_values(x)
  if (!is_garray(x)) {
    if (!is.numeric(x)) abort_argument("x", "counts", x)
    x <- g(as.vector(x))
  }
  counts <- round(g(x, "double"))
  if (any(counts < 0, na.rm = TRUE)) abort("argument", "`x` has a negative count.")
  if (garray_type(x) != "integer" && any(counts != x, na.rm = TRUE)) {
    warning(warningCondition("`x` was rounded to whole numbers.", class = "clmonte_rounded"))
  }
  sum(lgamma(counts + 1))
}
