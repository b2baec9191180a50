# Running moments over batches of replicates, each cut into parts that workers can share. Batches
# and parts depend only on how many replicates came before, and are merged in order, so the result
# is the same however they are shared out.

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

part_size <- function(batch_size) pmax(ceiling(batch_size / 16), 32)

# The moments of each part among the `count` replicates after the first `skipped`. These lie in a
# batch of `size` that begins after `start`. Their values stay on the device.
part_moments <- function(job, skipped, count, start, size) {
  batch <- uniform_values(run_tasks(job, skipped, count, TRUE, report = invisible), count)
  if (is.null(batch) || batch$length == 0 || is.character(batch$data)) {
    abort_uneven()
  }
  values <- batch$data
  width <- batch$length
  step <- part_size(size)
  before <- skipped - start
  job[c("fun", "total")] <- list(function(task) {
    first <- (task - 1) %/% width * step
    rows <- seq_len(min(step, size - first)) + (first - before - 1)
    x <- values[rows * width + ((task - 1) %% width + 1)]
    centre <- mean(x)
    c(centre, sum((x - centre)^2))
  }, ceiling(size / step) * width)
  parts <- ceiling(count / step)
  moments <- array(run_tasks(job, before / step * width, parts * width)$data, c(2, width, parts))
  lapply(seq_len(parts), function(k) {
    row <- function(i) stats::setNames(moments[i, , k], batch$attributes$names)
    list(n = min(step, count - (k - 1) * step), mean = row(1), squares = row(2))
  })
}

abort_uneven <- function() {
  abort("argument", "`expr` must give the same number of numbers or logicals every time.")
}

# The same for replicates that may span several of the batches between `edges`.
share_moments <- function(job, skipped, count, edges) {
  cuts <- pmin(pmax(edges, skipped), skipped + count)
  do.call(c, lapply(which(diff(cuts) > 0), function(k) {
    part_moments(job, cuts[k], cuts[k + 1] - cuts[k], edges[k], edges[k + 1] - edges[k])
  }))
}

# `moments`, which may be NULL, with batches of the given `sizes` added.
add_batches <- function(moments, job, sizes, parcel) {
  edges <- max(moments$n, 0) + cumsum(c(0, sizes))
  parts <- if (is.null(parcel)) {
    share_moments(job, edges[1], sum(sizes), edges)
  } else {
    starts <- Map(seq, edges[-length(edges)], edges[-1] - 1, part_size(sizes))
    cuts <- c(unlist(starts), max(edges))
    do.call(c, spread_tasks(parcel, cuts[share_ends(length(cuts) - 1) + 1], "share_moments", edges))
  }
  parts <- c(if (!is.null(moments)) list(moments), parts)
  if (length(unique(lengths(lapply(parts, `[[`, "mean")))) > 1) {
    abort_uneven()
  }
  Reduce(merge_moments, parts)
}

# The sizes of the batches that take the run from `done` replicates to `goal`.
batch_sizes <- function(done, goal, width, most_batches) {
  largest <- max(floor(2^26 / width), 1)
  sizes <- rep(largest, min(ceiling((goal - done) / largest), most_batches))
  diff(c(done, pmin(done + cumsum(sizes), goal)))
}

# How many replicates `se` seems to need, with a margin. A billion while none has differed.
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
  parcel <- if (parallel) job_parcel(job)
  moments <- add_batches(NULL, job, min(job$total, 1024), parcel)
  trace <- list(moments)
  repeat {
    goal <- min(job$total, if (!is.null(se)) replicates_needed(moments, se))
    if (moments$n >= goal) {
      return(trace)
    }
    round_end <- min(4 * moments$n, goal)
    while (moments$n < round_end) {
      sizes <- batch_sizes(moments$n, round_end, length(moments$mean), if (parallel) 1024 else 1)
      moments <- add_batches(moments, job, sizes, parcel)
      cli::cli_progress_update(set = moments$n, total = max(goal, moments$n + 1))
    }
    trace <- c(trace, list(moments))
  }
}
