# The worker's side of `.parallel = TRUE`.

# `ticket` is the file that marks this process as a worker, once it is one.
worker <- new.env()

process_identity <- function() {
  c(tempdir(), Sys.getpid())
}

# The `value` of the work, and the `notes` that it made. An error is returned and not signalled, so
# that the caller can tell it from the loss of a worker.
run_share <- function(parcel, work, ...) {
  if (is.null(worker$ticket) && !identical(parcel$sender, process_identity())) {
    worker$ticket <- file.path(tempdir(), sprintf("clmonte-worker-%.6f", as.double(Sys.time())))
    file.create(worker$ticket)
  }
  old <- options(parcel$options)
  on.exit(options(old))
  notes <- new_notes()
  run <- function(job) {
    job[c("notes", "memo")] <- list(notes, new.env())
    lapply(job$packages, loadNamespace)
    with_methods(job$methods, get(work)(job, ...))
  }
  value <- tryCatch(run(unpack_job(parcel$job)), error = identity)
  list(value = value, notes = packed_notes(notes))
}

# future passes conditions of this class on while the worker is still busy.
signal_progress <- function(done) {
  progress <- simpleCondition("")
  class(progress) <- c("clmonte_progress", "immediateCondition", "condition")
  progress$done <- done
  withRestarts(signalCondition(progress), muffleCondition = function() NULL)
}

# The workers on a host take the devices that are like the strongest in turn, in the order of their
# tickets. Each keeps its ticket in its own temporary folder, which R removes when it exits.
context_in_turn <- function() {
  devices <- device_table()$device
  alike <- which(devices == devices[1])
  if (is.null(worker$ticket) || length(alike) == 1) {
    return(1L)
  }
  tickets <- Sys.glob(file.path(dirname(tempdir()), "Rtmp*", "clmonte-worker-*"))
  alike[sum(basename(tickets) < basename(worker$ticket)) %% length(alike) + 1]
}
