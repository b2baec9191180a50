# Ten whole studies at real sizes, beside plain R and JAX. The sizes are the same on every device.
#
#   --only=lasso_path,asian_option   runs just these studies
#   --without=R,JAX,first            leaves out plain R, JAX, or the first calls. Without those,
#                                    kernels may come from the driver's cache, which saves time

folder <- file.path(dirname(suite_path), "harness")
source(file.path(folder, "studies.R"), local = TRUE)
chosen <- switch_values("only", names(studies))
if (length(chosen) == 0) chosen <- names(studies)
wanted <- setdiff(c("R", "JAX", "first"), switch_values("without", c("R", "JAX", "first")))
caches <- function() if ("first" %in% wanted) empty_caches()

timed <- c("clmonte", "clmonte, first", "R, scaled up", "JAX", "JAX, first")
seconds <- matrix(NA_real_, length(chosen), length(timed), dimnames = list(chosen, timed))
means <- matrix(NA_real_, length(chosen), 2, dimnames = list(chosen, c("clmonte", "JAX")))

# A study that fails gives NA, and the others still run.
time_on_device <- function(name) {
  libraries <- paste0("R_LIBS=", shQuote(paste(.libPaths(), collapse = .Platform$path.sep)))
  arguments <- c(file.path(folder, "time-study.R"), folder, name)
  lines <- system2(
    file.path(R.home("bin"), "Rscript"), shQuote(arguments),
    stdout = TRUE, env = c(libraries, caches())
  )
  figures <- if (is.null(attr(lines, "status"))) scan(text = tail(lines, 1), quiet = TRUE) else NA
  stats::setNames(rep_len(figures, 3), c("first", "warm", "mean"))
}

# R runs about a second's worth of evenly spaced tasks, after two in which it compiles the function.
time_in_r <- function(study) {
  total <- length(study$X)
  study$FUN(study$X[[1]])
  count <- min(total, max(2, floor(1 / seconds_for(study$FUN(study$X[[1]])))))
  items <- study$X[round(seq(1, total, length.out = count))]
  seconds_for(sapply(items, study$FUN)) * total / count
}

# Each time is also shown at once, in case the run is cut short.
for (name in chosen) {
  figures <- time_on_device(name)
  message(sprintf("%s: first %.3g s, warm %.4g ms", name, figures["first"], 1e3 * figures["warm"]))
  seconds[name, c("clmonte", "clmonte, first")] <- figures[c("warm", "first")]
  means[name, "clmonte"] <- figures["mean"]
  if ("R" %in% wanted) seconds[name, "R, scaled up"] <- time_in_r(studies[[name]])
}

if ("JAX" %in% wanted) {
  rows <- python_results(stats::setNames(rep(1, length(chosen)), chosen), caches())
  if (length(rows) == 0) message("JAX is left out, as Python has none for this kind of device.")
  for (row in rows) {
    seconds[row$work, row$who] <- row$seconds
    if (row$who == "JAX, first") means[row$work, "JAX"] <- row$amount
  }
}
if (!"first" %in% wanted) seconds[, c("clmonte, first", "JAX, first")] <- NA

# Speeds relative to the peers: above 1, clmonte is the quicker.
gains <- seconds[, c("R, scaled up", "JAX", "R, scaled up", "JAX, first"), drop = FALSE] /
  seconds[, rep(c("clmonte", "clmonte, first"), each = 2), drop = FALSE]
colnames(gains) <- c("times R", "times JAX", "first, times R", "first, times JAX")
colnames(means) <- paste("mean result,", colnames(means))

# Files the columns that were measured. Their summaries are NA if any study failed.
record_columns <- function(figures, record_one, worst = NULL) {
  for (who in colnames(figures)) {
    values <- stats::setNames(figures[, who], chosen)
    if (all(is.na(values)) && who != "clmonte") next
    if (!is.null(worst)) {
      values <- c(values, "geometric mean" = exp(mean(log(values))), worst = worst(values))
    }
    for (work in names(values)) record_one(work, who, values[[work]])
  }
}
record_number <- function(work, who, value) record(work, who, 1, value, "number")
record_columns(seconds, record, worst = max)
record_columns(gains, record_number, worst = min)
record_columns(means, record_number)
