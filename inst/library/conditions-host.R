# What R itself does for conditions.R and printing.R.

.message_text <- function(...) paste(unlist(lapply(list(...), as.character)), collapse = "")
.warnings_fail <- function() getOption("warn") >= 2
.shows_errors <- function() isTRUE(getOption("show.error.messages"))
.show_error <- function(message) {
  cat("Error : ", message, "\n", sep = "", file = getOption("try.outFile", stderr()))
}
.cat_to_errors <- function(...) cat(..., file = stderr())
.code_is <- function(code, text) identical(deparse(code), text)
