# Running moments over batches of replicates. The batches depend only on how many replicates came
# before, and are merged in order, so the result is the same however they are shared out.

standard_error <- function(moments) sqrt(moments$squares / (moments$n - 1) / moments$n)

# Chan, Golub and LeVeque (1983), doi:10.1080/00031305.1983.10483115.
merge_moments <- function(a, b) {
  n <- a$n + b$n
  gap <- b$mean - a$mean
  list(
    n = n, mean = ifelse(is.finite(gap), a$mean + gap * (b$n / n), a$mean + b$mean),
    squares = a$squares + b$squares + gap^2 * (a$n / n) * b$n
  )
}

# The moments of `count` replicates after the first `skipped`. Their values stay on the device.
batch_moments <- function(job, skipped, count) {
  batch <- uniform_values(run_tasks(job, skipped, count, on_device = TRUE), count)
  if (is.null(batch) || batch$length == 0 || is.character(batch$data)) {
    abort("argument", "`expr` must give the same number of numbers or logicals every time.")
  }
  values <- batch$data
  width <- batch$length
  job[c("fun", "total")] <- list(function(j) {
    x <- if (width == 1) values else values[(seq_len(count) - 1) * width + j]
    centre <- mean(x)
    c(centre, sum((x - centre)^2))
  }, width)
  moments <- simplified_values(run_tasks(job), width, batch$attributes$names, TRUE)
  list(n = count, mean = moments[1, ], squares = moments[2, ])
}

# The sizes of the batches that take the run from `done` replicates to `goal`.
batch_sizes <- function(done, goal, width, most_batches) {
  largest <- max(floor(2^26 / width), 1)
  sizes <- rep(largest, min(ceiling((goal - done) / largest), most_batches))
  diff(c(done, pmin(done + cumsum(sizes), goal)))
}

# How many replicates `se` seems to need, with a margin. Infinite while none has differed.
replicates_needed <- function(moments, se) {
  reached <- max(standard_error(moments))
  if (!is.finite(reached)) {
    abort("task", "the standard error can't be reached, as `expr` gave NA or an infinite value.")
  }
  if (reached == 0) 1e9 else if (reached <= se) 0 else ceiling(1.02 * moments$n * (reached / se)^2)
}

# The moments after each round. Rounds grow fourfold, so there are few.
run_estimate <- function(job, se, parallel) {
  cli::cli_progress_bar("Estimating", total = if (is.null(se)) job$total else NA)
  moments <- batch_moments(job, 0, min(job$total, 1024))
  trace <- list(moments)
  repeat {
    goal <- min(job$total, if (!is.null(se)) replicates_needed(moments, se))
    if (moments$n >= goal) {
      return(trace)
    }
    round_end <- min(4 * moments$n, goal)
    while (moments$n < round_end) {
      sizes <- batch_sizes(moments$n, round_end, length(moments$mean), if (parallel) 1024 else 1)
      for (batch in run_batches(job, moments$n, sizes, parallel)) {
        if (length(batch$mean) != length(moments$mean)) {
          abort("argument", "`expr` must give the same number of numbers or logicals every time.")
        }
        moments <- merge_moments(moments, batch)
      }
      cli::cli_progress_update(set = moments$n, total = max(goal, moments$n + 1))
    }
    trace <- c(trace, list(moments))
  }
}

run_batches <- function(job, done, sizes, parallel) {
  starts <- done + cumsum(sizes) - sizes
  some <- function(skipped, count) {
    lapply(skipped + seq_len(count), function(k) batch_moments(job, starts[k], sizes[k]))
  }
  if (parallel) do.call(c, spread_tasks(0, length(sizes), some)) else some(0, length(sizes))
}
