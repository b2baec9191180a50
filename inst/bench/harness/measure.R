# What a suite calls, chiefly scaled(), measure(), record() and python_peers(). run.R sets
# `suite_path` and `switches`.

results <- new.env()
results$rows <- NULL

# The first size on a GPU, and the second on a CPU device.
scaled <- function(gpu, cpu) {
  if (clmonte::currentDevice()$device_type == "gpu") gpu else cpu
}

# The names that follow a switch, as in --only=a,b. Each must be one of `choices`.
switch_values <- function(name, choices) {
  given <- switches[startsWith(switches, paste0("--", name, "="))]
  values <- unique(unlist(strsplit(sub("^[^=]*=", "", given), ",", fixed = TRUE)))
  if (!all(values %in% choices)) stop("--", name, " takes: ", toString(choices), call. = FALSE)
  values
}

# Variables for system2() that give the drivers empty caches of kernels, as on a new machine.
empty_caches <- function() {
  dir.create(folder <- tempfile())
  drivers <- c("CUDA_CACHE_PATH", "POCL_CACHE_DIR", "NEO_CACHE_DIR", "XDG_CACHE_HOME")
  paste0(drivers, "=", shQuote(folder))
}

# The time of one run, until the device has finished.
seconds_for <- function(expr) {
  start <- Sys.time()
  force(expr)
  clmonte:::finish_device()
  as.double(Sys.time()) - as.double(start)
}

# Times `expr` and files it under the row `work` and the column `who`, unless the package that it
# `needs` is absent. A `unit` of "s", "ms" or "us" reports the time. Any other reports `amount` a
# second, in thousands, millions and so on if it starts with k, M, G or T, as "GB/s" does.
measure <- function(work, who, expr, amount = NA, unit = "ms", needs = NULL) {
  if (is.null(needs) || requireNamespace(needs, quietly = TRUE)) {
    record(work, who, median_seconds(substitute(expr), parent.frame()), amount, unit)
  }
}

# Files a time that was taken some other way.
record <- function(work, who, seconds, amount = NA, unit = "ms") {
  per_second <- c(s = 1, ms = 1e3, us = 1e6)[unit]
  prefix <- c(k = 1e3, M = 1e6, G = 1e9, T = 1e12)[substr(unit, 1, 1)]
  value <- if (is.na(per_second)) {
    amount / seconds / max(prefix, 1, na.rm = TRUE)
  } else {
    seconds * per_second
  }
  results$rows <- rbind(results$rows, data.frame(work, who, value = unname(value), unit))
  invisible(seconds)
}

# The median of up to 7 warm runs, each until the device has finished. Garbage is collected between
# runs, which empties the CPU's caches, so a quick call is then made once more before it is timed.
# Calls under a millisecond are timed in batches, and slow ones are run fewer times.
median_seconds <- function(expr, env) {
  time <- function(calls = 1) {
    start <- Sys.time()
    for (call in seq_len(calls)) {
      eval(expr, env)
      clmonte:::finish_device()
    }
    (as.double(Sys.time()) - as.double(start)) / calls
  }
  time()
  gc()
  once <- time()
  run <- function() {
    gc()
    if (once < 0.02) time()
    time(if (once < 1e-3) 50 else 1)
  }
  runs <- min(7, floor(1.5 / once))
  if (runs < 2) once else stats::median(replicate(runs, run()))
}

# Runs the suite's Python file, which finds the named numbers of `sizes` in `peers.sizes`. Gives the
# work, who, seconds and amount of each line of results.
python_results <- function(sizes, env = character()) {
  python <- Filter(nzchar, Sys.which(c("python", "python3")))
  if (length(python) == 0) {
    return(list())
  }
  gc()
  clmonte:::trim_pool()
  sizes <- c(sizes, on_gpu = scaled(1, 0))
  lines <- system2(
    python[[1]], c("-B", shQuote(paste0(suite_path, ".py")), paste0(names(sizes), "=", sizes)),
    stdout = TRUE, env = env
  )
  lapply(strsplit(grep("^result\t", lines, value = TRUE), "\t"), function(row) {
    list(work = row[2], who = row[3], seconds = as.double(row[4]), amount = as.double(row[5]))
  })
}

# Files those results. They take their units from this package's rows of the same name.
python_peers <- function(...) {
  for (row in python_results(c(...))) {
    unit <- results$rows$unit[match(row$work, results$rows$work)]
    record(row$work, row$who, row$seconds, row$amount, unit)
  }
}

# Prints a Markdown table, with a row for each work and a column for each contender.
report <- function() {
  rows <- results$rows
  work <- factor(rows$work, unique(rows$work))
  figures <- vapply(signif(rows$value, 3), format, "", big.mark = ",", scientific = FALSE)
  cells <- tapply(figures, list(work, factor(rows$who, unique(rows$who))), toString, default = "")
  table <- cbind(work = levels(work), unit = rows$unit[!duplicated(work)], cells)
  table <- apply(rbind(colnames(table), "---", table), 2, format)
  cat(paste("|", apply(table, 1, paste, collapse = " | "), "|"), sep = "\n")
}
