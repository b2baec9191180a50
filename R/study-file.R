# A study's file. docs/scripts.md describes its format.

study_format <- "clmonte study"
study_version <- 1L

check_study_path <- function(file) {
  if (!is.character(file) || !isTRUE(nzchar(file, keepNA = TRUE)) || dir.exists(file)) {
    abort_argument("file", "the path of a file", file)
  }
  if (!dir.exists(dirname(file))) {
    abort("file", sprintf("the folder `%s` does not exist.", dirname(file)))
  }
}

# The table of the whole study, of which only the replicates that the file lacks are run.
saved_table <- function(study, file) {
  file <- file.path(normalizePath(dirname(file)), basename(file))
  record <- study_record(study)
  if (file.exists(file)) {
    record <- extended_record(read_study(file), record, file)
  } else {
    write_study(record, file)
  }
  is_wanted <- function(table) table$row <= nrow(study$design) & table$replicate <= study$reps
  saved <- record$table
  is_done <- logical(study$job$total)
  is_done[((saved$row - 1) * study$reps + saved$replicate)[is_wanted(saved)]] <- TRUE
  table <- run_missing(study, record, file, rle(is_done))
  rows <- which(is_wanted(table))
  table_rows(table, rows[base::order(table$row[rows], table$replicate[rows])])
}

# Runs the stretches of tasks that are not done, in chunks that the clock sizes. They are saved as
# they end, except that writing may take only a part of the time.
run_missing <- function(study, record, file, stretches) {
  unsaved <- list()
  next_save <- 0
  save <- function() {
    started <- seconds_now()
    record$table <<- bound_tables(c(list(record$table), unsaved))
    unsaved <<- list()
    write_study(record, file)
    took <- seconds_now() - started
    next_save <<- if (took < 0.01) 0 else seconds_now() + 5 * took
  }
  on.exit(if (length(unsaved) > 0) suspendInterrupts(save()))
  total <- study$job$total
  size <- if (study$parallel) length(share_ends(total)) - 1 else 1
  ends <- cumsum(stretches$lengths)
  report <- task_progress(total, environment())
  for (k in which(!stretches$values)) {
    done <- ends[k] - stretches$lengths[k]
    while (done < ends[k]) {
      count <- min(size, ends[k] - done)
      started <- seconds_now()
      unsaved[[length(unsaved) + 1]] <- study_table(study, done, count)
      size <- next_chunk(size, count, seconds_now() - started, total, study$job$notes$whole > 0)
      report(done <- done + count)
      if (seconds_now() >= next_save) save()
    }
  }
  if (length(unsaved) > 0) save()
  record$table
}

# A chunk aims at a second. One that takes longer still grows for a while, since that time may be a
# kernel's build, or the same for many more tasks on a GPU.
next_chunk <- function(size, count, seconds, total, in_r) {
  fitting <- ceiling(count / max(seconds, 1e-3))
  if (in_r) {
    min(4 * size, fitting, ceiling(total / 16))
  } else if (count < size) {
    size
  } else {
    max(min(16 * size, fitting), if (seconds < 10) min(2 * size, ceiling(total / 16)))
  }
}

read_study <- function(file) {
  record <- tryCatch(readRDS(file), error = function(e) NULL, warning = function(w) NULL)
  if (!is.list(record) || is.object(record) || !identical(record[["format"]], study_format)) {
    abort_file(file, "format", "it is not the file of a study, or it is damaged")
  }
  if (!identical(record[["version"]], study_version)) {
    abort_file(file, "version", "another version of clmonte wrote it", "Update clmonte.")
  }
  record
}

# A kill leaves either the old file or the new one.
write_study <- function(record, file) {
  target <- if (file.exists(file)) normalizePath(file) else file
  partial <- paste0(target, ".partial")
  on.exit(unlink(partial))
  fail <- function(cause) {
    abort("file", sprintf("can't save the study in `%s`: %s", file, conditionMessage(cause)))
  }
  cause <- tryCatch(
    {
      saveRDS(record, partial, compress = FALSE, version = 3)
      file.rename(partial, target)
    },
    error = identity, warning = identity
  )
  if (inherits(cause, "condition")) fail(cause)
}

abort_file <- function(file, differs, why, hints = NULL) {
  hints <- c(hints, "The file is unchanged. To start afresh, remove it or choose another.")
  abort("file", sprintf("can't resume from `%s`: %s.", file, why), hints, differs = differs)
}
