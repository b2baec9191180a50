skip_without_device()

cases <- cases_of(s = list(c(k = "Heads", l = NA), "tails", character()), n = c(3L, 12L, 0L))

test_that("functions of strings are looked up", {
  expect_cases_as_in_r(
    cases,
    nchar(s), toupper(s), tolower(s), substr(s, 1, 2), startsWith(s, "He"), grepl("ai", s),
    nzchar(s), nchar(n), paste(s, n), paste0("x", seq_len(n)), paste(n > 3, s, sep = "-"),
    paste0("x", n) == "x12", paste(c("H", "T")[seq_len(n %% 5) %% 2 + 1], collapse = ""),
    paste(c(n, 1L), collapse = ", ")
  )
})

test_that("strings that can't be listed ahead are refused", {
  expect_error(lapplyGpu(c(0.5, 2), paste), "only if it is whole", class = "clmonte_unsupported")
  built <- function(n) {
    word <- ""
    for (i in seq_len(n)) word <- paste0(word, "a")
    word
  }
  expect_error(lapplyGpu(c(1, 200), built), "built up in a loop", class = "clmonte_task")
})
