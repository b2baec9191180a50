skip_without_device()

frame <- data.frame(x = c(1.5, NA, 3), g = factor(c("u", "v", "u")), n = 4:6)
cases <- cases_of(i = list(c(3, 1), -1, 2), j = c(1, 3, 1), v = c(2, 5, 0))

test_that("data frames are subscripted as in R", {
  expect_cases_as_in_r(
    cases,
    frame[i, ], frame[i, "g"], frame[i, c("x", "n")], frame[frame$x > v, ]$n, frame[["x"]][i],
    dim(frame[i, -2]), with(frame[i, ], x * n), subset(frame, x > v), frame[i, -2][, j %/% 2 + 1],
    sapply(frame[i, -2], sum), frame[i, "n", drop = FALSE]
  )
})

test_that("data frames are made and changed as in R", {
  expect_cases_as_in_r(
    cases,
    data.frame(i, v, label = "k"), `$<-`(frame, "z", v), `[<-`(frame, i, "x", value = v),
    `[<-`(frame, "n", value = v), `[<-`(frame, i, "g", value = "v"), `$<-`(frame[i, ], "g", NULL),
    {
      results <- data.frame(a = numeric(), b = integer())
      for (k in seq_len(v)) results[k, ] <- list(k / 2, k)
      results
    }
  )
})
