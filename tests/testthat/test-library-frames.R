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

test_that("data frames are made from matrices, frames and tables, with R's names", {
  expect_cases_as_in_r(
    cases,
    data.frame(matrix(1:4 * v, 2), a = cbind(j, b = 1), j + 1:2), cbind(frame, frame$n * v, j),
    as.data.frame(table(g = frame$g, frame$n > v)), as.data.frame(v),
    data.frame(e = c(a = v, b = 2))[2:1, , drop = FALSE], data.frame(e = c(a = v, b = 2))["b", "e"],
    `$<-`(frame, "m", cbind(1:3, v))$m, round(frame[-2] * v / 7, 1), data.matrix(frame[i, ])[[2]],
    `[<-`(frame[-2], is.na(frame[-2] + v), value = v)
  )
  expect_cases_as_in_r(
    cases,
    rbind(frame, list(v, "v", 1L), make.row.names = FALSE)$g, stack(list(a = i, b = v)),
    cbind(frame[-2], s = c("p", "q")[j %/% 2 + 1], stringsAsFactors = TRUE)
  )
  expect_case_error(cases, data.frame(1:2, seq_len(j)), "differing number of rows: 2, 3")
  named_or_not <- kinds_on(cases, if (v > 2) data.frame(e = c(a = v)) else data.frame(e = NA))
  expect_all(named_or_not, "agreeing")
})
