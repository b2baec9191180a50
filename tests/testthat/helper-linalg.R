skip_without_linalg <- function() {
  skip_without_device()
  testthat::skip_if_not(deviceHasLinearAlgebra(), "built without CLBlast")
}

normal_matrix <- function(rows, cols = rows) {
  matrix(rnorm(rows * cols), rows, cols)
}

labelled_matrix <- function(rows, cols = rows) {
  labels <- list(row = letters[seq_len(rows)], col = LETTERS[seq_len(cols)])
  array(rnorm(rows * cols), c(rows, cols), labels)
}

# The device gives the error that R gives, in these words and with this class.
expect_error_as_on_host <- function(f, ..., message, class) {
  testthat::expect_error(f(...), message)
  on_device <- lapply(list(...), g)
  testthat::expect_error(do.call(f, on_device), message, class = paste0("clmonte_", class))
}
