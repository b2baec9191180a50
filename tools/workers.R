# Shared by tools/fuzz and tools/sweep, which source it from the package's root: their options, and
# a pool of R processes that outlives a crash or a hang of any of them.

common_options <- list(
  seed = 1,
  processes = parallel::detectCores(),
  plan = "tasks,stages", # values of options(clmonte.plan), which take turns
  optimiser = "off", # "on" builds several times more slowly. Only PoCL heeds it
  batch = 6, # how many functions share a kernel
  seconds = 3600, # when to stop
  patience = 90 # the seconds without progress after which a process counts as hung
)

# The `defaults`, changed by words such as --count=5.
parse_options <- function(words, defaults) {
  choices <- list(
    plan = c("auto", "tasks", "groups", "stages", "pauses"), optimiser = c("on", "off"),
    shrink = c("on", "off")
  )
  for (word in words) {
    name <- sub("^--([a-z]+)=.+", "\\1", word)
    value <- sub("^[^=]*=", "", word)
    if (!name %in% names(defaults)) {
      known <- toString(paste0("--", names(defaults), "="))
      stop("can't read ", word, ". Use ", known, call. = FALSE)
    } else if (is.numeric(defaults[[name]])) {
      if (!grepl("^[1-9][0-9]{0,8}$", value)) stop(word, " needs a count.", call. = FALSE)
      value <- as.integer(value)
    } else if (name %in% names(choices)) {
      parts <- if (name == "plan") strsplit(value, ",")[[1]] else value
      if (!all(parts %in% choices[[name]])) {
        stop("--", name, " takes ", toString(choices[[name]]), ".", call. = FALSE)
      }
    }
    defaults[[name]] <- value
  }
  defaults$plan <- strsplit(defaults$plan, ",")[[1]]
  defaults
}

load_helpers <- function() {
  helpers <- new.env(parent = asNamespace("clmonte"))
  files <- list.files("tests/testthat", "^helper-(trials|programs|awkward)", full.names = TRUE)
  for (file in files) sys.source(file, helpers)
  helpers
}

now <- function() as.double(Sys.time())

new_worker <- function(settings) {
  # The kernels have few tasks, so more threads would only get in each other's way.
  env <- c(TERM = "dumb", POCL_MAX_PTHREAD_COUNT = 2, POCL_CPU_MAX_CU_COUNT = 2)
  if (settings$optimiser == "off") env[["POCL_EXTRA_BUILD_FLAGS"]] <- "-cl-opt-disable"
  session <- callr::r_session$new(callr::r_session_options(env = env), wait = FALSE)
  list(session = session, job = NULL, since = now())
}

is_idle <- function(worker) worker$session$get_state() == "idle"

# Why the worker is of no more use, or NULL. `reply` is what it has just sent, if anything.
breakdown <- function(worker, reply, patience) {
  file <- worker$job$file
  last_step <- max(worker$since, if (!is.null(file)) as.double(file.mtime(file)), na.rm = TRUE)
  if (!is.null(reply$error)) {
    paste("The process failed:", gsub("\n", " ", conditionMessage(reply$error)))
  } else if (!worker$session$is_alive()) {
    "The process ended."
  } else if (!is_idle(worker) && now() - last_step > patience) {
    sprintf("The process made no progress in %d s.", patience)
  }
}

in_worker <- function(work, job, load) {
  if (!exists(".helpers", globalenv())) assign(".helpers", load(), globalenv())
  options(clmonte.plan = job$plan, clmonte.fallback = FALSE)
  work(job, get(".helpers", globalenv()))
}

# Takes the worker's result, replaces it if it broke down, and gives it the next job.
tended <- function(worker, pool) {
  reply <- if (worker$session$poll_process(0) == "ready") worker$session$read()
  why <- breakdown(worker, reply, pool$settings$patience)
  if (!is.null(why)) {
    worker$session$kill_tree()
    if (!is.null(worker$job)) pool$queue <- c(pool$lost(worker$job, why), pool$queue)
    return(new_worker(pool$settings))
  }
  if (is_idle(worker) && !is.null(worker$job)) {
    pool$queue <- c(pool$queue, pool$done(worker$job, reply$result))
    worker["job"] <- list(NULL)
  }
  if (is_idle(worker) && length(pool$queue) > 0) {
    worker[c("job", "since")] <- list(pool$queue[[1]], now())
    pool$queue <- pool$queue[-1]
    worker$session$call(in_worker, list(pool$work, worker$job, load_helpers))
  }
  worker
}

# Runs `work(job, helpers)` for each job of the `queue`, under the job's `plan`. Then it calls
# `done(job, result)`, or `lost(job, why)` if the process broke down. Both return further jobs.
# Writing to the job's `file`, if it has one, counts as progress.
run_jobs <- function(queue, work, done, lost, settings) {
  pool <- environment()
  deadline <- now() + settings$seconds
  count <- min(settings$processes, length(queue))
  workers <- replicate(count, new_worker(settings), simplify = FALSE)
  on.exit(for (worker in workers) worker$session$kill_tree())
  while (length(queue) > 0 || any(lengths(lapply(workers, `[[`, "job")) > 0)) {
    if (now() > deadline) {
      cat("The time is up.\n")
      break
    }
    processx::poll(lapply(workers, function(worker) worker$session$get_poll_connection()), 200)
    for (k in seq_along(workers)) workers[[k]] <- tended(workers[[k]], pool)
  }
}

# Counts verdicts by kind, and notes the refusals in the folder `out`.
new_tally <- function(kinds, out) {
  dir.create(out, showWarnings = FALSE, recursive = TRUE)
  refusals <- file.path(out, "refused.txt")
  unlink(refusals)
  counts <- stats::setNames(numeric(length(kinds) + 1), c(kinds, "crashed or hung"))
  start <- now()
  list(
    add = function(label, verdict) {
      counts[verdict$kind] <<- counts[verdict$kind] + 1
      if (verdict$kind == "refused") cat(label, verdict$why, "\n", file = refusals, append = TRUE)
    },
    quit = function(what) {
      each <- toString(paste(counts, names(counts)))
      cat(sprintf("%d %s run in %.0f s: %s\n", sum(counts), what, now() - start, each))
      quit(status = sum(counts[c("different", "crashed or hung")]) > 0)
    }
  )
}
