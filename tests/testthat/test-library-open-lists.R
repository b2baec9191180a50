skip_without_device()

counts <- cases_of(n = c(3, 1, 15))

test_that("lapply() goes over any number of elements", {
  expect_cases_as_in_r(
    cases_of(n = c(3, 0, 15)),
    unlist(lapply(seq_len(n), function(i) seq_len(i %% 3))),
    unlist(lapply(seq_len(n), function(i) if (i > 1) c(a = i))),
    sum(unlist(lapply(1:500, function(i) i * n))),
    lengths(lapply(seq_len(n), numeric)),
    do.call(rbind, lapply(seq_len(n), function(i) c(i = i, half = i / 2))),
    do.call(sum, lapply(seq_len(n), function(i) i)),
    Reduce(`+`, lapply(seq_len(n), function(i) c(i, 1)))
  )
  expect_cases_as_in_r(
    counts,
    do.call(cbind, lapply(1:n, function(i) matrix(i, 2, i %% 2 + 1))),
    do.call(rbind, lapply(1:n, function(i) data.frame(i = i, even = i %% 2 == 0, s = "k"))),
    sapply(lapply(1:n, function(i) list(a = i, b = 1:i)), function(r) r$a + sum(r$b)),
    unlist(rev(Filter(function(v) v > 1, lapply(1:n, function(i) i / 2)))),
    unlist(Map(function(a, b) a * b, c(u = 1, v = 2, w = 3)[seq_len(min(n, 3))], 2)),
    lapply(1:15, function(i) i + n)
  )
})

test_that("lists are filled and grown in loops", {
  expect_cases_as_in_r(
    counts,
    {
      res <- list()
      for (i in 1:n) res[[i]] <- c(i, n)
      do.call(rbind, res)
    },
    {
      res <- vector("list", 200)
      for (i in 1:200) if (i <= n) res[[i]] <- i
      unlist(res)
    },
    {
      res <- vector("list", n)
      res[[1]] <- 1
      for (i in seq_len(n - 1)) res[[i + 1]] <- res[[i]] * 2
      unlist(res)
    },
    {
      res <- list()
      while (length(res) < n) res[[length(res) + 1]] <- list(size = length(res), name = "k")
      total <- 0
      for (r in res) total <- total + r$size
      total
    },
    {
      res <- NULL
      for (i in 1:n) if (i != 2) res <- c(res, list(1:i))
      sapply(res, sum)
    }
  )
})

test_that("sapply() makes a matrix of lists with fixed fields", {
  trial <- function(i) list(size = i, ok = i > 1, path = 1:i)
  expect_cases_as_in_r(
    counts,
    unlist(sapply(1:n, trial)["size", ]), sapply(1:n, trial)[, 1], dim(sapply(1:n, trial)),
    sapply(1:n, trial)[["path", n]], mean(unlist(replicate(30, trial(n))[2, ]))
  )
})

test_that("what an open list can't do is refused", {
  expect_case_refused(counts, lapply(1:n, sqrt), "same length in every task")
  expect_case_refused(counts, unlist(lapply(1:n, function(i) function() i)), "must be alike")
})
