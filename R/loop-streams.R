# What the tasks of scripts and studies do with their streams. inst/library/rounds.R has the
# device's versions of the first two functions.

# Goes to the state with these six words, or with `hashed` to an unrelated one that depends on all
# of them.
enter_stream <- function(a, b, c, d, e, f, hashed) {
  state <- as.integer(base::c(a, b, c, d, e, f))
  start_streams(if (hashed) state_from_fork(state) else state, 1)
  NULL
}

# A number that changes with every draw.
stream_mark <- function() sum(as.double(c(task_stream(), globalenv()$.Random.seed[2:4])))

# Whether any of the first `count` tasks of a job draws. They must have no effects but printing.
tasks_draw <- function(job, count) {
  job$fun <- watching_task(job$fun)
  job[c("notes", "memo")] <- list(new_notes(), new.env())
  ask <- function(code) quietly(tryCatch(any(unlist(code)), clmonte_error = function(e) TRUE))
  # The first task mostly settles it, and R needs no kernel for that.
  count > 0 && (ask(replay_tasks(job, 1)) || ask(job_values(job, 0, count)))
}

watching_task <- function(task) {
  force(task)
  function(i) {
    before <- stream_mark()
    task(i)
    stream_mark() != before
  }
}

# For work that is repeated, and has had its say.
quietly <- function(code) {
  hushed <- with_output_held(suppressWarnings(code))
  hushed$value
}

# The `value` of the code, and a function that will `release()` its output and its messages.
with_output_held <- function(code) {
  output <- rawConnection(raw(), "w")
  sink(output)
  on.exit({
    sink()
    close(output)
  })
  messages <- list()
  places <- numeric()
  value <- withCallingHandlers(code, message = function(m) {
    messages[[length(messages) + 1]] <<- m
    places[length(places) + 1] <<- seek(output)
    tryInvokeRestart("muffleMessage")
  })
  bytes <- rawConnectionValue(output)
  ends <- c(0, places, length(bytes))
  list(value = value, release = function() {
    for (k in seq_along(ends[-1])) {
      cat(rawToChar(bytes[ends[k] + seq_len(ends[k + 1] - ends[k])]))
      if (k <= length(messages)) message(messages[[k]])
    }
  })
}
