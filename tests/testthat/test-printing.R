# All that `code` prints and says, in order.
transcript <- function(code) {
  local_quick_builds()
  utils::capture.output(withCallingHandlers(invisible(code), message = function(m) {
    cat("message:", conditionMessage(m))
    invokeRestart("muffleMessage")
  }))
}

test_that("output comes in the order of the tasks, as R writes it", {
  task <- function(i) {
    for (k in seq_len(i)) cat("round", k, "of", i / 3, c(a = TRUE), "\n", sep = "|")
    message("at ", i, if (i > 2) "!")
    print(matrix(1:4 / i, 2, dimnames = list(c("a", "b"), NULL)), digits = 2)
    note <- sprintf("%5.2f%%", i / 7)
    if (i %% 2 == 0) cat(note, paste("half", format(i / 2, nsmall = 1)), "\n")
    print(data.frame(x = 1:2 * i, g = factor(c("u", "v"))))
    writeLines(c("one", "two")[i %% 2 + 1])
    print(i) + 1
  }
  expect_identical(transcript(values <- sapplyGpu(1:4, task)), transcript(sapply(1:4, task)))
  expect_equal(values, 2:5)
})

test_that("output is not repeated when tasks run again", {
  task <- function(i) {
    cat(i, "\n")
    length(c(1, 2, 3)[2 - i]) + length(seq_len(50 * i^2)[-1])
  }
  expect_identical(transcript(sapplyGpu(1:5, task)), transcript(sapply(1:5, task)))
})

test_that("what was printed before an error is shown", {
  task <- function(i) {
    cat("task", i, "\n")
    if (i == 3) stop(sprintf("bad %.1f", i / 2))
  }
  lines <- transcript(error <- tryCatch(lapplyGpu(1:5, task), error = identity))
  expect_identical(lines, paste("task", 1:3, ""))
  expect_match(conditionMessage(error), "task 3 failed: bad 1.5")
})

test_that("output stops at the stated cap", {
  lines <- transcript(sapplyGpu(1:3, function(i) for (k in 1:6000) cat(k, "\n")))
  expect_length(lines, 10001)
  expect_identical(lines[10000], "4000 ")
  expect_match(lines[10001], "after the first 10,000 calls is not shown")
})

test_that("progress bars are dropped", {
  bar <- NULL
  transcript(bar <- utils::txtProgressBar(0, 3))
  task <- function(i) {
    utils::setTxtProgressBar(bar, i)
    own <- txtProgressBar(0, 5, style = 3)
    for (k in 1:5) setTxtProgressBar(own, k)
    close(own)
    flush.console()
    i
  }
  expect_length(transcript(values <- sapplyGpu(1:3, task)), 0)
  expect_equal(values, 1:3)
})

test_that("text that only R can make is for printing, and files are refused", {
  expect_error(
    sapplyGpu(1:2, function(i) sprintf("%d", i)), "sprintf", class = "clmonte_unsupported"
  )
  expect_error(sapplyGpu(1:2, function(i) cat(i, file = "log")), "only to the console")
})
