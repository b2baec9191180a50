# Output. A task writes what it would print to its journal, and R prints it afterwards.

declare(cat, effects = "control", classes = "any", dims = Inf, lazy = c("...", "file"))
cat <- function(..., file = "", sep = " ", fill = FALSE, labels = NULL, append = FALSE) {
  name <- if (.code_is(.code(.thunk(file)), "stderr()")) ".cat_to_errors" else "cat"
  if (name == "cat" && !.code_is(.code(.thunk(file)), "stdout()") && !identical(file, "")) {
    .refuse_file()
  }
  .print(name, ..., sep = sep, fill = fill, labels = labels)
}

declare(writeLines, effects = "control", classes = "any", dims = Inf, lazy = c("text", "con"))
writeLines <- function(text, con = "", sep = "\n", useBytes = FALSE) {
  if (!missing(con) && !.code_is(.code(.thunk(con)), "stdout()")) .refuse_file()
  .print("writeLines", text, sep = sep, useBytes = useBytes)
}

# It takes the generic's own arguments, as R chooses the method.
declare(print, effects = "control", classes = "any", dims = Inf, like = "none")
print <- function(x, ...) {
  .print("print", x, ...)
  x
}

.refuse_file <- function() .refuse("A task on the device can write only to the console.")

# Progress bars do nothing, as the package shows a bar of its own.
declare(flush.console, close, effects = "control")
flush.console <- function() NULL
close <- function(con, ...) .refuse_file()

declare(close.txtProgressBar, effects = "control", classes = "txtProgressBar")
close.txtProgressBar <- function(con, ...) NULL

declare(txtProgressBar, effects = "control", lazy = "file")
txtProgressBar <- function(min, max, initial, char, width, title, label, style, file) {
  .set(.record(c("getVal", "up", "kill")), class = "txtProgressBar")
}

declare(setTxtProgressBar, effects = "control", lazy = c("pb", "title", "label"))
setTxtProgressBar <- function(pb, value, title = NULL, label = NULL) .withheld("value")

declare(
  cli_progress_update, package = "cli", effects = "control", lazy = c("status", "extra", "id")
)
cli_progress_update <- function(inc, set, total, status, extra, id, force) NULL
